import os
import subprocess
import sys

import pytest

from wenheng.core.jit import kernel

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


def double(number):
    return 2 * number


def compiles():
    """Whether a new dispatcher has to compile, as a new process would."""
    fresh = kernel(double)
    assert fresh(21) == 42
    return not fresh.stats.cache_hits


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data[:999] + b"?!" + data[1001:]],
    ids=["emptied", "truncated", "changed"],
)
def test_a_damaged_cache_costs_one_compile(damage, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert [compiles(), compiles()] == [True, False]
    (stored,) = tmp_path.glob("*/*")
    stored.write_bytes(damage(stored.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_a_full_disk_costs_a_compile(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(os, "fsync", fail)
    assert compiles()
    assert list(tmp_path.glob("*/*")) == []
