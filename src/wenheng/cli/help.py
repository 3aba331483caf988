"""The help, and what is wrong with a command line, in the user's language."""

import gettext
import os
from collections.abc import Iterator
from typing import Any, get_args

import typer

from wenheng.core.foreign_errors import fault_reason
from wenheng.core.messages import CATALOGUE, language, tr, tr_later

# Typer looks these up in gettext's default domain.
TYPER_MESSAGES = (
    *(tr_later("Arguments"), tr_later("Options"), tr_later("Commands")),
    *(tr_later("[default: {}]"), tr_later("[required]")),
    *(tr_later("Missing command."), tr_later("No such command {name!r}.")),
)


def translate(command: Any) -> None:
    for holder, attribute in help_texts(command):
        setattr(holder, attribute, tr(getattr(holder, attribute)))


def hide_flag_types(command: Any) -> None:
    """Typer shows `--lines <bool>`, as if the flag took a value."""
    for holder, _ in help_texts(command):
        if getattr(holder, "is_flag", False):
            holder.metavar = ""


def lend_catalogue_to_typer() -> None:
    """For a process that is the command's own."""
    if language() == "zh":
        os.environ["LANGUAGE"] = "zh"
        gettext.bindtextdomain(gettext.textdomain(CATALOGUE.stem), CATALOGUE.parents[2])


def help_texts(command: Any) -> Iterator[tuple[Any, str]]:
    """Where each text of the help is: an object, and the name of its attribute."""
    context = typer.Context(command, help_option_names=["-h", "--help"])
    for holder in (command, *command.get_params(context)):
        yield from ((holder, n) for n in ("help", "rich_help_panel") if getattr(holder, n, None))
    for subcommand in getattr(command, "commands", {}).values():
        yield from help_texts(subcommand)


def misuse(error: Any) -> str:
    """Typer words these in English alone, and does not export their classes."""
    match type(error).__name__:
        case "NoSuchOption" if error.possibilities:
            message = tr_later("No such option: {name} (Possible options: {others})")
            return tr(message, name=error.option_name, others=", ".join(error.possibilities))
        case "NoSuchOption":
            return tr("No such option: {name}", name=error.option_name)
        case "BadOptionUsage" if "requires" in error.message:
            return tr("Option {name!r} requires an argument.", name=error.option_name)
        case "BadOptionUsage":
            return tr("Option {name!r} does not take a value.", name=error.option_name)
        case "MissingParameter":
            return tr("Missing {name}.", name=error.param.get_error_hint())
        case "BadParameter" if hasattr(error.__cause__, "errors"):
            fault = error.__cause__.errors()[0]
            if fault["type"] == "value_error" and (choices := _choices(error.param)):
                fault = {"type": "literal_error", "ctx": {"expected": choices}}
            name, reason = error.param.get_error_hint(), fault_reason(fault)
            return tr("Invalid value for {name}: {reason}", name=name, reason=reason)
    return str(error.format_message())


def _choices(parameter: Any) -> str:
    values = get_args(parameter.type_descriptor.annotation)
    return " / ".join(value for value in values if isinstance(value, str))
