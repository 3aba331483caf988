"""On a command's first run, spare cores compile the kernels that it is about to need.

Numba learns a kernel's types only when it is called, so `first_runs.jsonl` has them as recorded on
the examples. The command compiles from the front of that list as it goes, and its children from the
back into the cache. A stale line wastes a child's time and changes no result.
"""

import atexit
import gc
import json
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

from wenheng.core.children import start_child
from wenheng.core.threads import thread_count

RECORD = Path(__file__).with_name("first_runs.jsonl")
# With more, the command's own share sets the pace.
_MOST_CHILDREN = 3

_expected: list[str] = []


def expect(command: str) -> None:
    """Only a process that is ours says this; the library starts no children to compile."""
    _expected.append(command)


def start_children() -> None:
    for command in filter(_calls_of, _expected):
        count = min(thread_count() - 1, _MOST_CHILDREN)
        for share in range(count):
            with suppress(OSError):  # The command then compiles it all.
                child = start_child(_compile, command, share, count, stdin=DEVNULL, stdout=DEVNULL)
                atexit.register(_end, child)


def _end(child: Any) -> None:
    """On Windows, it would keep its working folder from being removed."""
    child.kill()
    child.wait()


def _calls_of(command: str) -> list[tuple[str, list[Any]]]:
    lines = map(json.loads, RECORD.read_bytes().splitlines())
    return [(name, types) for name, commands, types in lines if command in commands.split()]


def _compile(command: str, share: int, count: int) -> None:
    gc.disable()
    for name, types in _calls_of(command)[::-1][share::count]:
        _named(name).compile(tuple(map(parse_type, types)))


def parse_type(written: str | dict[str, list[Any]]) -> Any:
    """From "int64", "int32 2C" for an array, or {"list", "tuple" or a named tuple: its members}."""
    from numba import from_dtype, types

    if isinstance(written, str):
        name, _, shape = written.partition(" ")
        scalar = from_dtype(_named(name)) if "." in name else getattr(types, name)
        return types.Array(scalar, int(shape[0]), shape[1]) if shape else scalar
    ((name, inside),) = written.items()
    members = list(map(parse_type, inside))
    if name == "list":
        return types.ListType(*members)
    return types.BaseTuple.from_types(members, tuple if name == "tuple" else _named(name))


def _named(name: str) -> Any:
    module, _, attribute = name.rpartition(".")
    return getattr(import_module(module), attribute)
