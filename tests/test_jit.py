import os
import subprocess
import sys

KERNEL = """
from outer import Outer
from wenheng.core.jit import kernel

@kernel
def first(outer):
    return outer.inner.a
"""
OUTER = "from inner import *\nclass Outer(NamedTuple):\n    inner: tuple"
CALL = "import kernels, outer; print(kernels.first(outer.Outer(outer.{}(a=1, b=2))))"


def test_the_kernel_cache_follows_a_nested_named_tuple(tmp_path):
    (tmp_path / "kernels.py").write_text(KERNEL)
    (tmp_path / "outer.py").write_text(OUTER)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for name, fields in [("Inner", "ab"), ("Inner", "ba"), ("Renamed", "ab")]:
        body = "".join(f"\n    {field}: int" for field in fields)
        source = f"from typing import NamedTuple\nclass {name}(NamedTuple):{body}"
        (tmp_path / "inner.py").write_text(source)
        command = [sys.executable, "-B", "-c", CALL.format(name)]
        assert subprocess.check_output(command, cwd=tmp_path, env=environment).strip() == b"1"
