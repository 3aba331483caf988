"""The inputs as a report speaks of them: what each row is called, and what was read."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from os.path import commonprefix

from wenheng.core.messages import tr, tr_plural
from wenheng.files import Records
from wenheng.files.column_choice import find_column, name_key
from wenheng.files.columns import values
from wenheng.files.records import Part
from wenheng.reports.report import NamedTexts, listing

# The heading of a column that says whose a row is, the surest first. A form has "1、您的姓名：".
_NAME_HEADINGS = (
    "^姓名$|(学生|學生|考生)的?姓名|^(student|full)'?s?name$",
    "姓名|名字|yourname|^name$",
    "^(学生|學生|考生|student|作者|author)$",
    "(昵称|暱稱|nickname)$|^(用户名?|user(name)?)$",
)
# What the reader calls the lines of a document.
_LINES_COLUMN = "text"


def named_texts(records: Records, by_person: bool) -> NamedTexts:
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


def column_heading(records: Records, wanted: str | None) -> str:
    """An option may give a column by its number."""
    return find_column(wanted, records.names) if wanted and records.parts else ""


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


def files_read(records: Records) -> Iterator[str]:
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


def pages_unread(batches: Iterable[Records]) -> list[str]:
    return [
        tr("{name}: {problem}", name=part.source, problem=part.note.unread_pages)
        for batch in batches
        for part in batch.parts
        if part.note.unread_pages
    ]
