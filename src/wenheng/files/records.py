"""`Records`: rows or documents as they were read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from wenheng.core.errors import InputError
from wenheng.core.messages import tr_as
from wenheng.files.column_choice import Roles, find_column
from wenheng.files.columns import (
    Column,
    cell_text,
    concatenate,
    row_count,
    take,
    text_cells,
    values,
)

# How 问卷星 exports a question with no answer.
_UNANSWERED = ("(空)", "(跳过)")


def in_file(name: str, error: InputError) -> InputError:
    """The same error, opening with the file that it is about."""
    return InputError("{name}: {problem}", name=name, problem=error.problem, advice=error.advice)


class ReaderNote(NamedTuple):
    """What the reader chose or left out, as clauses. Any of them may be empty."""

    text_columns: str = ""
    header: str = ""
    unread_columns: str = ""
    unread_sheets: str = ""
    unread_pages: str = ""

    def __str__(self) -> str:
        return tr_as("between clauses", "; ").join(filter(None, self))


NO_NOTE = ReaderNote()


@dataclass(frozen=True)
class Part:
    """Records from one place, all with the same columns.

    `numbers` are the rows' numbers within their file. Whole documents have none. A `note` is on the
    first part that it holds for.
    """

    source: str
    columns: dict[str, Column]
    roles: Roles
    numbers: Sequence[int] | None = None
    folder_labels: list[str] | None = None
    file: Path | None = None
    one_of_several: bool = False
    sheet: str = ""
    note: ReaderNote = NO_NOTE

    def __len__(self) -> int:
        return row_count(self.columns)

    def cells(self, name: str | None) -> list[str]:
        cells = text_cells(self.columns[name]) if name in self.columns else [""] * len(self)
        if any(marker in cells for marker in _UNANSWERED):
            return ["" if cell in _UNANSWERED else cell for cell in cells]
        return cells

    def texts(self) -> list[str]:
        first, *more = map(self.cells, self.roles.text)
        for column in more:
            first = [f"{a}\n{b}" if a and b else a or b for a, b in zip(first, column, strict=True)]
        return first

    def ids(self) -> list[str]:
        typed = list(map(str.strip, self.cells(self.roles.id)))
        if self.numbers is None or all(typed):
            return typed
        return [id_ or f"{self.source}:{n}" for id_, n in zip(typed, self.numbers, strict=True)]

    def labels(self) -> list[str]:
        cells: list[Any] = self.label_cells()
        if list in map(type, cells):
            raise InputError(
                "{path}: a record has several labels; it can have only one", path=self.source
            )
        return cells

    def label_cells(self) -> list[str | list[str]]:
        typed = self.folder_labels or map(str.strip, self.cells(self.roles.label))
        cells = values(self.columns.get(self.roles.label or "", [None] * len(self)))
        return [
            [cell_text(each).strip() for each in cell] if type(cell) is list and cell[1:] else label
            for cell, label in zip(cells, typed, strict=True)
        ]

    def take(self, positions: Sequence[int]) -> Part:
        return replace(
            self,
            columns={name: take(column, positions) for name, column in self.columns.items()},
            numbers=self.numbers and [self.numbers[row] for row in positions],
            folder_labels=self.folder_labels and take(self.folder_labels, positions),
        )


class Preview(NamedTuple):
    """How the first readable one of `files` is read. `roles` is None where the user must choose.

    A table has `has_header`, and a workbook `sheets`. `rows` are the first, under `columns`.
    """

    files: int
    source: str
    columns: list[str]
    rows: list[list[str]]
    roles: Roles | None
    is_table: bool = False
    has_header: bool = False
    sheet: str = ""
    sheets: Sequence[str] = ()


@dataclass(frozen=True)
class Records:
    """Texts with their ids, labels and other columns. Every list has an item for each record."""

    parts: list[Part] = field(default_factory=list)

    @classmethod
    def join(cls, batches: Iterable[Records]) -> Records:
        return cls([part for batch in batches for part in batch.parts])

    def __len__(self) -> int:
        return sum(map(len, self.parts))

    def __repr__(self) -> str:
        return f"<{len(self)} records with columns {', '.join(self.names)}>"

    @cached_property
    def texts(self) -> list[str]:
        """Where a table has a title and a body, the title is the first line."""
        return list(chain.from_iterable(part.texts() for part in self.parts))

    @cached_property
    def ids(self) -> list[str]:
        """The id column as typed; or else a document's path, or `file:row`."""
        return list(chain.from_iterable(part.ids() for part in self.parts))

    @cached_property
    def labels(self) -> list[str]:
        """Without the spaces around them. A record that has no label has an empty one."""
        return list(chain.from_iterable(part.labels() for part in self.parts))

    @cached_property
    def label_cells(self) -> list[str | list[str]]:
        """`labels`, but with a list for a record that the file marks with several."""
        return list(chain.from_iterable(part.label_cells() for part in self.parts))

    @cached_property
    def second_texts(self) -> list[str]:
        """The other half of each pair, for a table that was read with `paired=True`."""
        return list(chain.from_iterable(p.cells(p.roles.second_text) for p in self.parts))

    @property
    def names(self) -> list[str]:
        """The names of the input's own columns."""
        return list(dict.fromkeys(name for part in self.parts for name in part.columns))

    @property
    def notes(self) -> list[str]:
        """Where the reader chose a table's sheet, header or columns, a line that says how."""
        return list(dict.fromkeys(f"{p.source}: {p.note}" for p in self.parts if any(p.note)))

    def column(self, name: str) -> list[str]:
        """Any column, by its name in any letter case, as strings without spaces around them."""
        if not self.parts:
            return []
        try:
            found = find_column(name, self.names)
        except InputError as error:
            raise in_file(self.parts[0].source, error) from None
        return [cell.strip() for part in self.parts for cell in part.cells(found)]

    def own_columns(self) -> dict[str, Column]:
        """The input's own columns, with their own types."""
        if len(self.parts) == 1:
            return dict(self.parts[0].columns)
        return {
            name: concatenate([part.columns.get(name, [None] * len(part)) for part in self.parts])
            for name in self.names
        }

    def take(self, positions: Sequence[int]) -> Records:
        """The records at these positions, in the order given. Positions may repeat."""
        import numpy as np

        wanted = np.asarray(positions, np.int64)
        if not len(wanted):
            return Records([part.take([]) for part in self.parts[:1]])
        starts = np.cumsum([0, *map(len, self.parts)])
        homes = np.searchsorted(starts, wanted, "right") - 1
        cuts = np.flatnonzero(np.diff(homes)) + 1
        runs = zip(homes[np.r_[0, cuts]], np.split(wanted - starts[homes], cuts), strict=True)
        return Records([self.parts[home].take(rows.tolist()) for home, rows in runs])
