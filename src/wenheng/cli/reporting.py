"""`--report`: from the records that a command read to its page and its workbook."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

import typer

from wenheng.cli import console
from wenheng.cli.options import READINGS, OptionGroup, Reading, output_path
from wenheng.cli.report_inputs import files_read, named_texts, pages_unread
from wenheng.cli.wording import in_options
from wenheng.core.errors import InputError
from wenheng.core.messages import language, speaking, stated_language, tr
from wenheng.core.tables import Table
from wenheng.files import Records
from wenheng.files.read.finding import REPORT_EXTENSIONS, find_files
from wenheng.files.read.skipping import SkippedWarning
from wenheng.files.write.destination import destination
from wenheng.reports.report import InputsRead, Report, ShareColumn

# A sheet with more rows is for filtering and not for reading, so its rows stay one line high.
_WRAPPED_ROWS = 300


@dataclass(frozen=True, kw_only=True)
class Reports(OptionGroup):
    """What a command writes for people. It is true if any of that was asked for."""

    EXTENSIONS: ClassVar[tuple[str, ...]] = (*REPORT_EXTENSIONS, ".xlsx")

    report: Annotated[
        list[Path] | None,
        output_path(
            "--report",
            metavar="FILE",
            help="Also write a report for people: a page (.html) or a workbook (.xlsx). "
            "Repeat for both.",
            rich_help_panel="Output",
        ),
    ] = None
    language: Annotated[
        Literal["zh", "en"] | None,
        typer.Option(
            "--language",
            help="The language of reports. By default the system's, or else that of the texts.",
            rich_help_panel="Output",
        ),
    ] = None
    _unread: list[str] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        for path in self.report or ():
            if path.suffix and path.suffix.lower() not in self.EXTENSIONS:
                raise InputError(
                    "the report {path} must end in .html or .xlsx; for other tables, use -o",
                    path=path,
                )

    def __bool__(self) -> bool:
        return bool(self.report)

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Keep the reader's warnings too, since a report outlives the terminal that showed them."""
        show = warnings.showwarning

        def note(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
            if isinstance(message, SkippedWarning):
                self._unread.append(in_options(message.error))
            show(message, category, *place, **more)

        readings = READINGS.set([])
        try:
            with warnings.catch_warnings(), speaking(self.language):
                warnings.showwarning = note
                yield
        finally:
            READINGS.reset(readings)

    def write(
        self,
        build: Callable[..., Report],
        inputs: Reading,
        *subjects: Records,
        also_read: Sequence[Records] = (),
    ) -> None:
        """`build` takes the `NamedTexts` of each of `subjects`.

        Rows go by people's names, unless the user chose the ids: that keeps names off a page.
        """
        if not self.report:
            return
        from wenheng.text.language.script import is_chinese

        texts = next(filter(None, subjects), subjects[0]).texts
        spoken = stated_language() or ("zh" if is_chinese(texts) else "en")
        unread = self._unread_in(spoken, [*subjects, *also_read])
        with console.progress(tr("Writing the report")), speaking(spoken):
            report = build(*(named_texts(records, not inputs.id_column) for records in subjects))
            read = [line for records in (*subjects, *also_read) for line in files_read(records)]
            files = InputsRead(list(dict.fromkeys(read)), list(dict.fromkeys(unread)))
            for path in self.report:
                self._write(path, report, files)

    def _unread_in(self, spoken: str, read: Iterable[Records]) -> list[str]:
        """If the texts chose another language than the reader spoke, it is asked again."""
        unread, readings = self._unread + pages_unread(read), READINGS.get()
        if not unread or spoken == language():
            return unread
        if not all(file.path.is_file() for _, paths in readings for file in find_files(paths)):
            return unread  # A pipe can be read only once.
        with warnings.catch_warnings(record=True, action="always") as caught, speaking(spoken):
            pages = pages_unread(b for reader, paths in readings for b in reader.batches(paths))
            said = (warning.message for warning in caught)
            return [in_options(w.error) for w in said if isinstance(w, SkippedWarning)] + pages

    def _write(self, path: Path, report: Report, inputs: InputsRead) -> None:
        if _is_workbook(path):
            _write_workbook(path, {tr("Summary"): report.summary(inputs), **report.sheets()})
            return
        from wenheng.reports.page import render, write_page

        where_rest = (
            tr("The workbook has them all.")
            if any(map(_is_workbook, self.report or ()))
            else tr("For all of them, add --report with an .xlsx file.")
        )
        write_page(path, render(report, inputs, where_rest))


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _write_workbook(path: Path, sheets: dict[str, Table]) -> None:
    from wenheng.files.write.xlsx import Worksheet, write_sheets

    worksheets = (
        Worksheet(
            name,
            [table],
            [heading for heading, cells in table.items() if isinstance(cells, ShareColumn)],
            filters=place > 0,
            wraps=max(map(len, table.values())) <= _WRAPPED_ROWS,
        )
        for place, (name, table) in enumerate(sheets.items())
    )
    with destination(path, seekable=True) as out:
        write_sheets(worksheets, out)
