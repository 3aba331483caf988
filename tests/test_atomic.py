import subprocess
import sys

from wenheng.core.atomic import replacing

KILLED = """
import os, sys
from wenheng.core.atomic import replacing
with replacing(sys.argv[1]):
    os._exit(0)
"""


def test_a_save_removes_the_draft_of_a_killed_process_but_not_of_a_running_one(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED, tmp_path / "a"], check=True)
    (abandoned,) = tmp_path.iterdir()
    with replacing(tmp_path / "b"), replacing(tmp_path / "c"):
        assert not abandoned.exists()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b", "c"]
