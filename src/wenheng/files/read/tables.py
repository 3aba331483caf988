"""A table's rows become records, with a note of whatever was chosen on the user's behalf."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from wenheng.core.errors import InputError
from wenheng.core.messages import tr
from wenheng.files.column_choice import ColumnChoice, Roles, listed
from wenheng.files.columns import Column, row_count
from wenheng.files.read.grid import OpenTable, RowBlock, without_totals
from wenheng.files.read.header import TAKEN_FOR_HEADER
from wenheng.files.read.source import Source
from wenheng.files.records import NO_NOTE, Part, ReaderNote


def table_parts(table: OpenTable, source: Source, choice: ColumnChoice) -> Iterator[Part]:
    source.place = table.name
    if table.header and table.header.guess == TAKEN_FOR_HEADER and choice.text_places:
        raise InputError(
            "cannot tell whether {cells} is a header",
            cells=listed(table.header.cells),
            advice="say so with {header:=True}, or else {header:=False}",
        )
    roles, done = None, 0
    seen: dict[str, Column] = {}
    blocks = (block for block in table.blocks if block.columns)
    for (columns, numbers), (following, _) in pairwise(chain(blocks, [RowBlock({})])):
        new = {name: column for name, column in columns.items() if name not in seen}
        is_first = roles is None
        # In JSON, the first record with a body or an id may come late.
        if roles is None or any(map(choice.knows, new)):
            roles = choice.roles(seen | columns)
            _check_computed(table, roles, numbers[0] if numbers else 1)
        seen |= {name: [] for name in new}
        source.note_records(0, len(seen))
        if not following:
            columns = without_totals(columns, roles.text)
        rows = row_count(columns)
        numbers = range(done + 1, done + rows + 1) if numbers is None else numbers[:rows]
        unread = choice.unread(new, roles, more_rows=bool(following))
        note = _note(table if is_first else OpenTable("", ()), roles, unread, numbers)
        if rows or any(note) or not done:
            yield Part(table.name, columns, roles, numbers, sheet=table.sheet, note=note)
            done += rows


def _check_computed(table: OpenTable, roles: Roles, first_row: int) -> None:
    for name in (*roles.text, roles.second_text, roles.id, roles.label):
        if name and table.uncomputed.get(name, 0) >= first_row:
            raise InputError(
                "row {row} of {name} is a formula with no stored value; open the workbook in "
                "Excel or WPS, and save it again",
                row=table.uncomputed[name],
                name=name,
            )


def _note(table: OpenTable, roles: Roles, unread: list[str], numbers: Sequence[int]) -> ReaderNote:
    """Empty unless a header was guessed, or something that may hold text was left out."""
    header, names = table.header, [name for name in (*roles.text, roles.second_text) if name]
    if header and not header.cells:
        names = [str(header.names.index(name) + 1) for name in names if name in header.names]
    note = NO_NOTE
    if header and header.guess and numbers:
        note = note._replace(header=tr(header.guess, row=numbers[0]))
    if unread:
        note = note._replace(unread_columns=tr("columns left out: {names}", names=listed(unread)))
    if table.unread_sheets:
        sheets = tr(
            "sheet read: {sheet}; sheets left out: {names}",
            sheet=table.sheet,
            names=listed(table.unread_sheets),
        )
        note = note._replace(unread_sheets=sheets)
    read = tr("columns read as text: {names}", names=listed(names))
    return note._replace(text_columns=read) if any(note) else note
