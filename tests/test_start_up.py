"""What happens in a new process: imports, caches and compiling."""

import os
import shutil
import subprocess
import sys

import pytest

from benchmarks.processes import COMMAND, ROOT
from scripts.record_first_runs import recorded
from wenheng.core.cache import cache_folder
from wenheng.core.compile_ahead import RECORD
from wenheng.core.threads import thread_count
from wenheng.text.lexicon import lexicon

SEGMENT = "import wenheng; assert wenheng.segment('猫吃鱼') == list('猫吃鱼')"


def start(code, *arguments, **environment):
    return subprocess.Popen(
        [sys.executable, "-B", "-c", code, *arguments],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process):
    errors = process.communicate()[1]
    assert process.returncode == 0, errors
    return errors


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import wenheng", "numpy numba"),
        ("from wenheng.cli import main\ntry: main()\nexcept SystemExit: pass", "numpy numba"),
        ("import wenheng; wenheng.Vectorizer().fit_transform(['猫'])", "sklearn jieba pyarrow"),
    ],
)
def test_heavy_modules_stay_unloaded(code, absent):
    check = f"import sys; assert not (found := sys.modules.keys() & {absent.split()}), found"
    finish(start(f"{code}\n{check}", "--help"))


@pytest.mark.cold
def test_two_processes_start_cold_together_and_the_next_is_warm(tmp_path):
    folders = {"WENHENG_CACHE": tmp_path, "NUMBA_CACHE_DIR": ""}
    for process in [start(SEGMENT, **folders), start(SEGMENT, **folders)]:
        assert finish(process).count("compiling") == 1
    assert finish(start(SEGMENT, **folders)) == ""


@pytest.mark.cold
def test_the_record_of_first_runs_is_current():
    assert RECORD.read_text() == recorded(), "run python -m scripts.record_first_runs"


@pytest.mark.cold
@pytest.mark.skipif(thread_count() == 1, reason="there is no spare core")
def test_children_compile_all_that_a_command_needs(tmp_path):
    only_children = """
import psutil
from wenheng.core import compile_ahead
compile_ahead.expect("copies")
compile_ahead.start_children()
psutil.wait_procs(psutil.Process().children())
"""
    lexicon()
    for built in cache_folder().glob("lexicon-*.bin"):  # The command builds that itself.
        shutil.copy(built, tmp_path)
    folders = {"WENHENG_CACHE": tmp_path, "NUMBA_CACHE_DIR": ""}
    finish(start(only_children, **folders))
    essays = ROOT / "examples" / "essays"
    command = start(f"import sys; {COMMAND}", "copies", essays, **folders)
    assert "compiling" not in finish(command)


@pytest.mark.cold
def test_works_where_nothing_is_writable(tmp_path):
    # Permissions do not bind root, so make every attempt to create a file fail instead.
    refuse_writes = """
import os, sys
def refuse(event, arguments):
    if event == "os.mkdir" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        raise PermissionError(13, "read-only")
sys.addaudithook(refuse)
"""
    said = finish(start(refuse_writes + SEGMENT, WENHENG_CACHE=tmp_path, NUMBA_CACHE_DIR=""))
    assert "for this run alone" in said and list(tmp_path.iterdir()) == []


def test_bounds_checking_catches_a_bad_read_even_after_unchecked_code_was_cached():
    read = """
import numpy as np
from wenheng.text.strings.span_kernels import copy_spans
copy_spans(np.zeros(9, np.uint32)[:3], np.array([0], np.int32), np.array([5], np.int32))
"""
    finish(start(read, NUMBA_BOUNDSCHECK=0))
    assert "IndexError" in start(read, NUMBA_BOUNDSCHECK=1).communicate()[1]
