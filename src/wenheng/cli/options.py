"""The options that commands share, declared once.

A command is the function `command` in `cli/<name>.py`; `segment.py` is the shortest. A parameter
annotated with an `OptionGroup` stands for all of that group's options, and any other is a plain
Typer parameter. The docstring is the help text. Import the library inside the function, so that
`--help` is quick. A module with subcommands has `COMMANDS = {"add": add, ...}` instead.

Before a command runs, each `output_path`, such as `-o`, is checked against every other `Path`.
`console.say` and `console.progress` talk to the user. Raise a `WenhengError` for their mistakes.
"""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, fields, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from wenheng.cli import console
from wenheng.cli.wording import flag
from wenheng.core.errors import InputError
from wenheng.core.messages import tr
from wenheng.files import Reader, Records, Writer
from wenheng.files.columns import Table
from wenheng.files.read.spool import Spool
from wenheng.files.write.writer import FORMATS

if TYPE_CHECKING:
    from wenheng.text.analyzer import Analyzer

# Where it is set, each reading of files is added to it.
READINGS: ContextVar[list[tuple[Reader, list[Path]]]] = ContextVar("readings")


class OptionGroup:
    """A dataclass whose fields are Typer parameters."""

    @property
    def given(self) -> list[str]:
        """The options that the user set."""
        every = fields(self)  # type: ignore[arg-type]
        return [flag(f.name) for f in every if getattr(self, f.name) not in (f.default, [])]

    def in_force(self) -> AbstractContextManager[None]:
        """The command runs inside this."""
        return nullcontext()


def output_path(*names: str, help: str, **settings: Any) -> Any:
    """An option for a file that the command writes, which may not be one of its inputs."""
    return typer.Option(*names, help=help, writable=True, readable=False, **settings)


def panel_option(panel: str, name: str, metavar: str | None, help: str) -> Any:
    """An option that the help lists under the heading `panel`."""
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel=panel, show_default=False)


@dataclass(frozen=True, kw_only=True)
class Reading(OptionGroup):
    """How files are read. For a command that declares its own positional arguments."""

    text_column: Annotated[
        list[str] | None,
        panel_option("Input", "--text-column", "NAME", "The text's column. Repeat to use several."),
    ] = None
    id_column: Annotated[
        str | None, panel_option("Input", "--id-column", "NAME", "The ids' column.")
    ] = None
    label_column: Annotated[
        str | None, panel_option("Input", "--label-column", "NAME", "The labels' column.")
    ] = None
    lines: Annotated[
        bool, panel_option("Input", "--lines", None, "Each line is a text of its own.")
    ] = False
    header: Annotated[
        bool | None,
        panel_option(
            "Input", "--header/--no-header", None, "Whether the first row names the columns."
        ),
    ] = None
    sheet: Annotated[
        str | None, panel_option("Input", "--sheet", "NAME", "A workbook's sheet, or * for all.")
    ] = None
    encoding: Annotated[
        str | None,
        panel_option("Input", "--encoding", "NAME", "Such as gbk, if the guess is wrong."),
    ] = None
    input_format: Annotated[
        str | None,
        panel_option(
            "Input", "--input-format", "NAME", "Such as csv, whatever the extension says."
        ),
    ] = None

    def reader(self, *used: str | None, labelled: bool = False, paired: bool = False) -> Reader:
        """`used` names the other columns that the command reads, such as that of `--by`."""
        return Reader(
            other_columns=list(filter(None, used)),
            text_columns=self.text_column or (),
            id_column=self.id_column,
            label_column=self.label_column,
            lines=self.lines,
            header=self.header,
            sheet=self.sheet,
            encoding=self.encoding,
            format=self.input_format,
            labelled=labelled,
            paired=paired,
        )

    def read_other(self, paths: Path | Sequence[Path], *, labelled: bool = False) -> Records:
        """More inputs. Columns that the user named are used where these files have them."""
        return Records.join(
            _batches(replace(self.reader(labelled=labelled), names_optional=True), paths)
        )

    def read_option(self, option: str, paths: list[Path] | None) -> Records:
        """`read_other`, if the option was given. With no text in it, results would mislead."""
        records = self.read_other(paths) if paths else Records()
        if paths and not any(map(str.strip, records.texts)):
            raise InputError(
                "{option} holds no text: {paths}", option=option, paths=", ".join(map(str, paths))
            )
        return records

    def read_second(
        self,
        name: str,
        paths: list[Path] | None,
        columns: list[str] | None,
        sheet: str | None,
        lines: bool,
    ) -> Records:
        """`read_option` for --NAME, with its own --NAME-column, --NAME-sheet and --NAME-lines."""
        if (columns or sheet or lines) and not paths:
            raise InputError(
                "{option}-column, {option}-sheet and {option}-lines need {option}",
                option=flag(name),
            )
        reading = replace(
            self,
            text_column=columns or self.text_column,
            sheet=sheet or self.sheet,
            lines=lines or self.lines,
            # A column that is named shows that this file has a header, whatever the first has.
            header=self.header if all(map(str.isdecimal, columns or ())) else None,
        )
        try:
            records = reading.read_option(flag(name), paths)
        except InputError as error:
            for general, own in (("text_columns", "column"), ("sheet", "sheet")):
                error.advice = error.advice.replace("{" + general, f"{{{name}_{own}")
            raise
        for column in columns or ():
            records.column(column)  # The reader falls back on its own choice if a name is missing.
        return records


@dataclass(frozen=True, kw_only=True)
class Inputs(Reading):
    """The positional inputs, and how they are read."""

    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="INPUTS",
            help="Documents, tables or folders. - or nothing reads standard input.",
            show_default=False,
            readable=False,
        ),
    ] = None

    def batches(
        self, *used: str | None, labelled: bool = False, paired: bool = False
    ) -> Iterator[Records]:
        if not self.paths and (sys.stdin is None or sys.stdin.isatty()):
            raise InputError("name a file or a folder to read, or pipe text in; see --help")
        return _batches(
            self.reader(*used, labelled=labelled, paired=paired), self.paths or Path("-")
        )

    def texts(self) -> Iterator[str]:
        return chain.from_iterable(batch.texts for batch in self.batches())

    @contextmanager
    def twice(self) -> Iterator[tuple[Iterator[str], Iterator[Records]]]:
        """The texts, to learn from; and after them the same records again, to work on.

        Each input is read once, so a pipe will do, and no PDF is parsed or named twice.
        """

        def first_pass() -> Iterator[list[str]]:
            for batch in self.batches():
                spool.add(batch.parts)
                yield batch.texts

        def second_pass() -> Iterator[Records]:
            deque(texts, maxlen=0)
            with console.progress(tr("Working")) as advance:
                for done, parts in enumerate(spool):
                    advance(done / len(spool))
                    yield Records(parts)

        with closing(Spool()) as spool:
            texts = chain.from_iterable(first_pass())
            yield texts, second_pass()

    def read(self, *used: str | None, labelled: bool = False, paired: bool = False) -> Records:
        return Records.join(self.batches(*used, labelled=labelled, paired=paired))


def _batches(reader: Reader, paths: Path | Sequence[Path]) -> Iterator[Records]:
    said = set()
    READINGS.get([]).append((reader, [paths] if isinstance(paths, Path) else list(paths)))
    with console.progress(tr("Reading")) as advance:
        for batch in reader.batches(paths, advance):
            for part in batch.parts:
                # Once for a folder of tables that are alike, but for each document.
                key = (part.note, part.numbers is None and part.source)
                if any(part.note) and key not in said:
                    said.add(key)
                    console.say(f"wenheng: {part.source}: {part.note}")
            yield batch


@dataclass(frozen=True)
class Output(Writer, OptionGroup):
    """Where the results go: a `Writer`, made from options."""

    path: Annotated[
        Path | None,
        output_path(
            "--output",
            "-o",
            help="Write to this file, in the format of its extension.",
            metavar="FILE",
            rich_help_panel="Output",
        ),
    ] = None
    format: Annotated[
        str | None, panel_option("Output", "--format", "NAME", f"One of {', '.join(FORMATS)}.")
    ] = None

    def stream(self, batches: Iterable[Records], work: Callable[[Records], Table]) -> None:
        super().stream(batches if self.path or not sys.stdout.isatty() else _quiet(batches), work)


def _quiet(batches: Iterable[Records]) -> Iterator[Records]:
    """Results that scroll by are their own sign of progress, and a bar would tear them."""
    for batch in batches:
        console.hide_progress()
        yield batch


@dataclass(frozen=True, kw_only=True)
class Analysis(OptionGroup):
    """How text is cut into words."""

    word: Annotated[
        list[str] | None,
        panel_option("Words", "--word", "WORD", "A word that always stays whole. Repeat for more."),
    ] = None
    dictionary: Annotated[
        list[Path] | None,
        panel_option("Words", "--dictionary", "FILE", "Such words, one a line, as for jieba."),
    ] = None
    no_stem: Annotated[
        bool, panel_option("Words", "--no-stem", None, "Count English words as typed, not by stem.")
    ] = False
    lexicon: Annotated[
        Literal["current", "jieba"] | None,
        panel_option("Words", "--lexicon", None, "jieba cuts exactly as jieba does."),
    ] = None

    def analyzer(self) -> "Analyzer":
        from wenheng.text.analyzer import Analyzer

        workbooks = [path for path in self.dictionary or () if path.suffix.lower() == ".xlsx"]
        listed = (
            Reader(text_columns=["word"], names_optional=True).read(workbooks).texts
            if workbooks
            else []
        )
        return Analyzer(
            [*(self.word or ()), *listed],
            dictionaries=[path for path in self.dictionary or () if path not in workbooks],
            stem=not self.no_stem,
            lexicon=self.lexicon or "current",
        )
