"""The `wenheng` command. `options.py` shows how each of its commands is written."""

import atexit
import errno
import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer

from wenheng import __version__
from wenheng.cli.binding import bind, check_order
from wenheng.cli.console import hide_progress, say
from wenheng.cli.help import hide_flag_types, lend_catalogue_to_typer, misuse, translate
from wenheng.cli.interrupts import handle_interrupts
from wenheng.cli.wording import in_options
from wenheng.core import compile_ahead
from wenheng.core.errors import WenhengError
from wenheng.core.foreign_errors import os_reason
from wenheng.core.messages import tr
from wenheng.core.statuses import FAILED, INCOMPLETE, INTERRUPTED, MISUSED, PIPE_CLOSED
from wenheng.files.read.skipping import SkippedWarning, UnreadableFileWarning

COMMANDS = (
    *("app", "words", "keywords", "topics", "compare", "duplicates", "copies"),
    *("label", "train", "classify", "evaluate", "serve", "segment", "idf", "search", "index"),
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status. With no arguments, it owns the process."""
    if arguments is None:
        _own_process()
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    warned: set[type[Warning]] = set()

    def show_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        warned.add(category)
        skipped = isinstance(message, SkippedWarning) and in_options(message.error)
        problem = tr("skipped {problem}", problem=skipped) if skipped else message
        say(tr("wenheng: warning: {problem}", problem=problem))

    with warnings.catch_warnings():
        warnings.simplefilter("always", UnreadableFileWarning)
        warnings.showwarning = show_warning
        status = _run(arguments)
    return status or (INCOMPLETE if UnreadableFileWarning in warned else 0)


def _own_process() -> None:
    # Commands make many small lists and few cycles, so frequent garbage collection is wasted.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    handle_interrupts()
    compile_ahead.expect("".join(sys.argv[1:2]))
    lend_catalogue_to_typer()
    sys.meta_path.insert(0, _WithoutPandas())
    # A stream that the shell closed is None, and `print` would send messages among the results.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115


class _WithoutPandas:
    """No command uses pandas, but Arrow loads it for its first array wherever it is installed."""

    def find_spec(self, name: str, *_: Any, **__: Any) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("the wenheng command runs without pandas", name=name)


def _run(arguments: list[str]) -> int:
    try:
        try:
            # Only the command that was asked for is loaded.
            app = build_app([arguments[0]] if arguments[0] in COMMANDS else COMMANDS)
            command = typer.main.get_command(app)
            translate(command)
            hide_flag_types(command)
            if arguments[0] in COMMANDS:
                check_order(command.commands[arguments[0]], arguments[1:])  # type: ignore[attr-defined]
            with command.make_context("wenheng", arguments) as context:
                command.invoke(context)
        finally:
            hide_progress()
            sys.stdout.flush()
    except typer.Exit as done:
        return done.exit_code
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except typer.TyperException as error:
        say(tr("wenheng: {problem} (see --help)", problem=misuse(error)))
        return MISUSED
    except WenhengError as error:
        return _fail(in_options(error))
    except OSError as error:
        if _is_closed_pipe(error):
            # Python flushes standard output once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return PIPE_CLOSED
        return _fail(": ".join(map(str, filter(None, (error.filename, os_reason(error))))))
    except MemoryError:
        return _fail(tr("out of memory; try fewer inputs at a time"))
    return 0


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to one as an invalid argument."""
    invalid = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (invalid and not sys.stdout.isatty())


def _fail(message: str) -> int:
    say(f"wenheng: {message}")
    return FAILED


def build_app(names: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_frame)
    for name in names:
        module = import_module(f"wenheng.cli.{name}")
        if hasattr(module, "COMMANDS"):
            group = typer.Typer(help=module.__doc__)
            for subname, command in module.COMMANDS.items():
                group.command(subname)(bind(command))
            app.add_typer(group, name=name)
        else:
            app.command(name)(bind(module.command))
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"wenheng {__version__}")
        raise typer.Exit


def _frame(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Keywords, similarity and classification for Chinese and English text.

    Example: wenheng keywords news.jsonl --top 5
    """
