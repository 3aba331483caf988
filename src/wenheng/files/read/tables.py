"""A table's rows become records, with a note of whatever was chosen on the user's behalf."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from wenheng.core.errors import InputError
from wenheng.files import limits
from wenheng.files.column_choice import ColumnChoice, Roles, listed, unread_columns
from wenheng.files.columns import Column, row_count
from wenheng.files.read.grid import OpenTable, RowBlock, without_totals
from wenheng.files.records import Part


def table_parts(table: OpenTable, choice: ColumnChoice) -> Iterator[Part]:
    if table.header and table.header.doubtful:
        raise InputError(
            f"{table.name}: cannot tell whether {listed(table.header.cells)} is a header",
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
            roles = choice.roles(seen | columns, table.name)
            _check_computed(table, roles)
        seen |= {name: [] for name in new}
        if len(seen) > limits.COLUMNS:
            raise InputError(
                f"{table.name}: it has over {limits.COLUMNS:,} columns, which is the limit"
            )
        if not following:
            columns = without_totals(columns, roles.text)
        rows = row_count(columns)
        numbers = range(done + 1, done + rows + 1) if numbers is None else numbers[:rows]
        unread = (
            [] if choice.text_columns else unread_columns(new, roles, more_rows=bool(following))
        )
        note = _note(table, roles, unread, numbers, is_first)
        if rows or note or not done:
            yield Part(table.name, columns, roles, numbers, note=note)
            done += rows


def _check_computed(table: OpenTable, roles: Roles) -> None:
    for name in (*roles.text, roles.second_text, roles.id, roles.label):
        if name and name in table.uncomputed:
            raise InputError(
                f"{table.name}: row {table.uncomputed[name]} of {name} is a formula with no stored "
                "value; open the workbook in Excel or WPS, and save it again"
            )


def _note(
    table: OpenTable, roles: Roles, unread: list[str], numbers: Sequence[int], is_first: bool
) -> str:
    """Empty unless a header was guessed, or something that may hold text was left out."""
    header = table.header
    guess = header.guess if header and is_first and numbers else ""
    sheets = table.other_sheets if is_first else ()
    if not (guess or unread or sheets):
        return ""
    names = [name for name in (*roles.text, roles.second_text) if name]
    if header and not header.cells:
        names = [str(header.names.index(name) + 1) for name in names if name in header.names]
    note = f"read the text from {_named('column', names)}"
    note += f" of sheet {table.sheet}" if sheets else ""
    note += f", from row {numbers[0]}, {guess}" if guess else ""
    left = [_named(kind, names) for kind, names in (("column", unread), ("sheet", sheets)) if names]
    return f"{note}; not from {' or '.join(left)}" if left else note


def _named(kind: str, names: Sequence[str]) -> str:
    return f"{kind}{'s' * (len(names) > 1)} {listed(names)}"
