"""Turns a command's function, with its option groups, into one that Typer can call."""

import functools
import inspect
import os
from collections.abc import Callable
from contextlib import ExitStack
from inspect import Parameter
from pathlib import Path
from typing import Any

from wenheng.cli.console import say
from wenheng.cli.options import Inputs, OptionGroup
from wenheng.core.decoding import decode
from wenheng.core.errors import InputError
from wenheng.core.messages import tr
from wenheng.files.write.overwriting import check_outputs


def bind(command: Callable[..., None]) -> Callable[..., None]:
    """Spread each option group into its fields, check the outputs first, and name them last."""
    declared = _parameters(command)
    groups = {name: p.annotation for name, p in declared.items() if _is_group(p.annotation)}
    # A field is known as group__field, so that it cannot clash with the command's own names.
    spread: dict[str, Parameter] = {}
    for name, parameter in declared.items():
        if name in groups:
            spread |= {f"{name}__{field}": p for field, p in _parameters(groups[name]).items()}
        else:
            spread[name] = parameter

    @functools.wraps(command)
    def run(**given: Any) -> None:
        given = {name: _as_typed(value) for name, value in given.items()}
        arguments = {name: given[name] for name in declared if name not in groups}
        for name, group in groups.items():
            arguments[name] = group(**{f: given[f"{name}__{f}"] for f in _parameters(group)})
        outputs = [p for n in spread if _is_output(spread[n]) for p in _paths(given[n])]
        inputs = [p for n in spread if not _is_output(spread[n]) for p in _paths(given[n])]
        if any(isinstance(value, Inputs) and not value.paths for value in arguments.values()):
            inputs.append(Path("-"))
        check_outputs(outputs, inputs)
        with ExitStack() as stack:
            for name in groups:
                stack.enter_context(arguments[name].in_force())
            command(**arguments)
            for path in filter(Path.is_file, outputs):
                say(tr("Wrote {path}.", path=path))

    run.__annotations__ = {name: parameter.annotation for name, parameter in spread.items()}
    run.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [p.replace(name=name, kind=Parameter.KEYWORD_ONLY) for name, p in spread.items()]
    )
    return run


def check_order(command: Any, arguments: list[str]) -> None:
    """In `essays/ --sources a.docx b.docx`, the parser would take `b.docx` for an essay."""
    options = {name: p for p in command.params for name in p.opts if name.startswith("-")}
    inputs: list[Path] = []
    suspects: list[tuple[str, Path, int]] = []
    words = iter(arguments)
    last: tuple[str, Path] | None = None  # An option for paths, if its value was the word before.
    for word in words:
        name, joined, value = word.partition("=")
        if not word.startswith("-"):
            suspects += [(*last, len(inputs))] if last else []
            inputs.append(Path(word))
        last = None
        if (option := options.get(name)) and not option.is_flag:
            value = value if joined else next(words, "")
            if option.multiple and option.metavar == "PATH":
                last = (name, Path(value))
    for name, path, place in suspects:
        alike = [(p.parent, p.suffix) == (path.parent, path.suffix) for p in inputs]
        if place or (path.suffix and alike[0] and not all(alike)):
            raise InputError(
                "{option} takes one path, so {path} would be an input; repeat {option} "
                "before each path, and put the inputs first",
                option=name,
                path=inputs[place],
            )


def _as_typed(value: Any) -> Any:
    """Bytes that the locale cannot read reach Python as lone surrogates, which match no text."""
    if isinstance(value, list):
        return list(map(_as_typed, value))
    if isinstance(value, str) and any("\udc80" <= character <= "\udcff" for character in value):
        return decode(os.fsencode(value), "an argument")
    return value


def _parameters(function: Callable[..., Any]) -> dict[str, Parameter]:
    return dict(inspect.signature(function, eval_str=True).parameters)


def _is_group(annotation: object) -> bool:
    return OptionGroup in getattr(annotation, "__mro__", ())


def _is_output(parameter: Parameter) -> bool:
    notes = getattr(parameter.annotation, "__metadata__", ())
    return any(getattr(note, "writable", False) for note in notes)


def _paths(value: object) -> list[Path]:
    return [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, Path)]
