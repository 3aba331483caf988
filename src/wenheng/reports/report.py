"""What every report is made of. It is then written as a page, as a workbook, or as both."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from wenheng.core.marks import excerpt
from wenheng.core.messages import tr, tr_as, tr_plural
from wenheng.core.tables import Table

_DOCUMENT_CHARACTERS = 2000


class ShareColumn(list[float | None]):
    """A workbook's column of fractions, which it shows as percentages."""


@dataclass(frozen=True)
class NamedTexts:
    """Texts, what a person calls each, and the columns of the table that they came from, if any."""

    names: list[str]
    texts: list[str]
    columns: Table
    text_columns: Collection[str] = ()
    named_in_columns: bool = False

    def __len__(self) -> int:
        return len(self.texts)

    def blank_note(self) -> list[str]:
        """A sentence on the blank texts, if there are any, since they lower every share."""
        count = sum(not text.strip() for text in self.texts)
        sentence = tr_plural(
            "{count:,} text is blank, and counts in the total.",
            "{count:,} texts are blank, and count in the total.",
            count,
        )
        return [sentence] if count else []

    def own(self, rows: Sequence[int | None] | None = None, *, texts: bool = True) -> Table:
        """The user's columns at these rows. A sheet that repeats rows leaves `texts` out."""
        table = {n: c for n, c in self.columns.items() if texts or n not in self.text_columns}
        if not (self.named_in_columns and table):
            table = side_by_side({tr("Row or file"): self.names}, table)
        if texts and not self.text_columns:
            openings = [excerpt(text, _DOCUMENT_CHARACTERS) for text in self.texts]
            table = side_by_side(table, {tr("Text"): openings})
        return table if rows is None else {name: at(cells, rows) for name, cells in table.items()}


class InputsRead(NamedTuple):
    """A line for each file that was read, and for each that was not."""

    read: Sequence[str] = ()
    unread: Sequence[str] = ()


class Report(ABC):
    """One task's result, for a person. Each method speaks the language then in force."""

    template: ClassVar[str]
    script: ClassVar[str] = "pictures.js"

    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def answer(self) -> list[str]:
        """The result in a few sentences."""

    @abstractmethod
    def figures(self) -> dict[str, int | str]:
        """The main counts, by their labels."""

    @abstractmethod
    def page(self) -> dict[str, Any]:
        """What else the template needs. A page may cut a list short, if it says so."""

    @abstractmethod
    def sheets(self) -> dict[str, Table]:
        """The workbook's sheets after its summary, with every list in full."""

    def summary(self, inputs: InputsRead) -> Table:
        """The workbook's first sheet."""
        rows: list[tuple[str, object]] = [
            *((tr("In brief"), sentence) for sentence in self.answer()),
            *self.figures().items(),
            *((tr("Read"), line) for line in inputs.read),
            *((tr("Not read"), line) for line in inputs.unread),
        ]
        return table_of(rows, self.title(), tr("Details"))


def at(cells: Sequence[Any], rows: Iterable[int | None]) -> list[Any]:
    return [None if row is None else cells[row] for row in rows]


def table_of(rows: Sequence[Sequence[Any]], *headings: str) -> Table:
    return {heading: [row[place] for row in rows] for place, heading in enumerate(headings)}


def side_by_side(*tables: Table) -> Table:
    """A heading that is taken gets a number, so that no column of the user's is lost."""
    joined: Table = {}
    for table in tables:
        for heading, cells in table.items():
            name, number = heading, 1
            while name in joined:
                number += 1
                name = f"{heading} ({number})"
            joined[name] = cells
    return joined


def listing(items: Iterable[object]) -> str:
    return tr_as("between the items of a list", ", ").join(map(str, items))
