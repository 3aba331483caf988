import os
import re

import pytest

from wenheng.core.errors import InputError
from wenheng.core.isolation import isolated, limit_step


def run(function, *arguments, seconds=60):
    return isolated(function, *arguments, memory=300 << 20, seconds=seconds)


def stuck_in_a_step():
    limit_step(0.1)
    while True:
        pass


def test_one_other_process_serves_every_call():
    run(len, "")  # Retires an earlier child, if it is large for this limit.
    child = run(os.getpid)
    assert run(print, "noise") is None
    with pytest.raises(RuntimeError, match="ValueError"):
        run(int, "a")
    assert run(os.getpid) == child != os.getpid()


@pytest.mark.parametrize(
    ("call", "seconds", "cause"),
    [
        ((list, range(50_000_000)), 60, "300 MB of memory"),
        ((re.match, "(a+)+b", "a" * 99), 0.1, "more time"),
        ((stuck_in_a_step,), 1e6, "more time"),
        ((os._exit, 1), 60, "damaged"),
    ],
)
def test_a_call_that_ends_the_child_costs_only_that_call(call, seconds, cause):
    with pytest.raises(InputError, match=cause):
        run(*call, seconds=seconds)
    assert run(len, "abc") == 3
