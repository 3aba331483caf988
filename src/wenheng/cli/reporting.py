"""`--report`: from the records that a command read to its page and its workbook."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os.path import commonprefix
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

import typer

from wenheng.cli import console
from wenheng.cli.options import READINGS, OptionGroup, Reading, output_path
from wenheng.cli.wording import in_options
from wenheng.core.errors import InputError
from wenheng.core.messages import language, speaking, stated_language, tr, tr_plural
from wenheng.core.tables import Table
from wenheng.files import Records
from wenheng.files.column_choice import name_key
from wenheng.files.columns import values
from wenheng.files.read.finding import REPORT_EXTENSIONS, find_files
from wenheng.files.read.skipping import SkippedWarning
from wenheng.files.records import Part
from wenheng.files.write.destination import destination
from wenheng.reports.report import InputsRead, NamedTexts, Report, ShareColumn, listing

# The heading of a column that says whose a row is, the surest first. A form has "1、您的姓名：".
_NAME_HEADINGS = (
    "^姓名$|(学生|學生|考生)的?姓名|^(student|full)'?s?name$",
    "姓名|名字|yourname|^name$",
    "^(学生|學生|考生|student|作者|author)$",
    "(昵称|暱稱|nickname)$|^(用户名?|user(name)?)$",
)
# A sheet with more rows is for filtering and not for reading, so its rows stay one line high.
_WRAPPED_ROWS = 300
# What the reader calls the lines of a document.
_LINES_COLUMN = "text"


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
            report = build(*(_named(records, not inputs.id_column) for records in subjects))
            read = [line for records in (*subjects, *also_read) for line in _files_read(records)]
            files = InputsRead(list(dict.fromkeys(read)), list(dict.fromkeys(unread)))
            for path in self.report:
                self._write(path, report, files)

    def _unread_in(self, spoken: str, read: Iterable[Records]) -> list[str]:
        """If the texts chose another language than the reader spoke, it is asked again."""
        unread, readings = self._unread + _pages_unread(read), READINGS.get()
        if not unread or spoken == language():
            return unread
        if not all(file.path.is_file() for _, paths in readings for file in find_files(paths)):
            return unread  # A pipe can be read only once.
        with warnings.catch_warnings(record=True, action="always") as caught, speaking(spoken):
            pages = _pages_unread(b for reader, paths in readings for b in reader.batches(paths))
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


def _named(records: Records, by_person: bool) -> NamedTexts:
    tables = [part for part in records.parts if part.numbers is not None]
    own = records.own_columns() if tables else {}
    text_columns = [name for part in tables for name in (*part.roles.text, part.roles.second_text)]
    columns = {name: values(cells) for name, cells in own.items()}
    if list(columns) == [_LINES_COLUMN]:
        text_columns = [tr("Text")]
        columns = {tr("Text"): columns[_LINES_COLUMN]}
    names = _row_names(records, by_person)
    has_ids = all(cell.strip() for part in records.parts for cell in part.cells(part.roles.id))
    return NamedTexts(
        names,
        records.texts,
        columns,
        set(filter(None, text_columns)),
        named_in_columns=(has_ids and len(tables) == len(records.parts))
        or names in columns.values(),
    )


def _row_names(records: Records, by_person: bool) -> list[str]:
    """A person's name, or else an id or a place. A name that rows share gets that too."""
    sources = list(dict.fromkeys(part.source for part in records.parts))
    folder = _shared_folder(sources)
    row_name = tr("Row {row}") if len(sources) == 1 else tr("{file}, row {row}")
    people: list[str] = []
    places: list[str] = []
    for part in records.parts:
        file = part.source.removeprefix(folder)
        people += map(str.strip, part.cells(_name_column(part) if by_person else None))
        if part.numbers is None:
            places.append(file)
            continue
        ids = zip(map(str.strip, part.cells(part.roles.id)), part.numbers, strict=True)
        # A bare number beside a text reads as a count, so it gets its heading: 学号 12.
        places += [
            f"{part.roles.id} {id_}"
            if id_.isdecimal()
            else id_ or row_name.format(file=file, row=row)
            for id_, row in ids
        ]
    uses, both = Counter(people), tr("{name} ({place})")
    return [
        both.format(name=person, place=place) if person and uses[person] > 1 else person or place
        for person, place in zip(people, places, strict=True)
    ]


def _name_column(part: Part) -> str | None:
    taken = (*part.roles.text, part.roles.second_text, part.roles.label)
    keys = {name_key(name): name for name in part.columns if name not in taken}
    found = (keys[key] for heading in _NAME_HEADINGS for key in keys if re.search(heading, key))
    return next(found, None)


def _shared_folder(paths: Sequence[str]) -> str:
    """A report is handed on, and its reader has no use for the folder that the files were in."""
    start = commonprefix(paths)  # noqa: RUF071 (a sheet's name may follow the path)
    return start[: max(start.rfind("/"), start.rfind("\\")) + 1]


def _files_read(records: Records) -> Iterator[str]:
    rows: Counter[str] = Counter()
    for part in records.parts:
        rows[part.source] += len(part)
    folder = _shared_folder(list(rows))
    for source, part in {part.source: part for part in records.parts}.items():
        file = source.removeprefix(folder)
        if part.numbers is None:
            yield file
            continue
        if part.sheet and not source.endswith(f"[{part.sheet}]"):
            file = tr("{file}, sheet “{sheet}”", file=file, sheet=part.sheet)
        if list(part.columns) == [_LINES_COLUMN]:
            yield tr_plural(
                "{file}: {count:,} row", "{file}: {count:,} rows", rows[source], file=file
            )
            continue
        yield tr_plural(
            "{file}: {count:,} row, with the text in {columns}",
            "{file}: {count:,} rows, with the text in {columns}",
            rows[source],
            file=file,
            columns=listing(filter(None, (*part.roles.text, part.roles.second_text))),
        )


def _pages_unread(batches: Iterable[Records]) -> list[str]:
    """The reader's note on a PDF names its scanned pages."""
    return [
        tr("{name}: {problem}", name=part.source, problem=part.note)
        for batch in batches
        for part in batch.parts
        if part.note and part.source.lower().endswith(".pdf")
    ]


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
