"""The reports of `duplicates`: what can be dropped, and two lists matched."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from wenheng.core.marks import excerpt
from wenheng.core.messages import tr, tr_later, tr_plural
from wenheng.core.tables import Table
from wenheng.reports.report import NamedTexts, Report, at, side_by_side
from wenheng.similarity.duplicates import Duplicates, Pair

MAX_LISTED = 100
MAX_NAMES = 20
MAX_CHARACTERS = 200

_DIFFERENCES = {
    "number": tr_later("A number: {left} ≠ {right}"),
    "negation": tr_later("A negation: {left} ≠ {right}"),
    "name": tr_later("A name: {left} ≠ {right}"),
    "word": tr_later("A word: {left} ≠ {right}"),
    "addition": tr_later("An addition: {left} ≠ {right}"),
}


class _PairedReport(Report):
    """`others` is the second list, or else `rows` again."""

    template = "duplicates.html"

    found: Duplicates
    rows: NamedTexts
    others: NamedTexts

    def _difference(self, pair: Pair) -> str:
        found = self.found.difference(pair.left, pair.right)
        if not found:
            return ""
        if not found.right:
            return tr("Only the first has “{words}”", words=found.left)
        if not found.left:
            return tr("Only the second has “{words}”", words=found.right)
        return tr(_DIFFERENCES[found.kind], left=found.left, right=found.right)

    def _listed(self, pairs: Sequence[Pair]) -> list[tuple[object, ...]]:
        return [
            (_quote(self.rows, p.left), _quote(self.others, p.right), p.score, self._difference(p))
            for p in pairs[:MAX_LISTED]
        ]

    def _pair_sheet(self, rows: Sequence[int], pairs: Sequence[Pair | None]) -> Table:
        theirs = self.others.own([pair and pair.right for pair in pairs])
        return side_by_side(
            self.rows.own(rows),
            {
                tr("Similarity"): [pair and round(pair.score, 3) for pair in pairs],
                tr("Difference"): [pair and self._difference(pair) for pair in pairs],
            },
            {tr("Match: {column}", column=name): cells for name, cells in theirs.items()},
        )


class DuplicatesReport(_PairedReport):
    """With `similar`, which takes far longer, also the texts that are alike but both stay."""

    def __init__(
        self,
        found: Duplicates,
        similar: bool,
        safe: bool,
        rows: NamedTexts,
        others: NamedTexts | None = None,
    ) -> None:
        self.found, self.similar, self.safe = found, similar, safe
        self.rows, self.others = rows, rows if others is None else others

    def title(self) -> str:
        return tr("Duplicates")

    def answer(self) -> list[str]:
        kept = len(self.found.kept)
        return [
            tr(
                "Of {count:,} texts, {kept:,} stay and {dropped:,} can be dropped.",
                count=len(self.rows),
                kept=kept,
                dropped=len(self.rows) - kept,
            ),
            tr("A duplicate differs only in layout and credits; one changed word keeps both texts.")
            if self.safe
            else tr("Similar texts count as duplicates here, even if they say something else."),
        ]

    def figures(self) -> dict[str, int | str]:
        return {
            tr("Texts"): len(self.rows),
            tr("Kept"): len(self.found.kept),
            tr("Can be dropped"): len(self.rows) - len(self.found.kept),
            tr("Sets of duplicates"): len(self.found.groups),
        }

    def page(self) -> dict[str, Any]:
        groups = sorted(self.found.groups, key=len, reverse=True)
        return {
            "groups": [
                (_quote(self.others, first), len(rest), at(self.rows.names, rest[:MAX_NAMES]))
                for first, *rest in groups[:MAX_LISTED]
            ],
            "group_count": len(groups),
            "pairs_heading": tr("Similar but kept"),
            "pairs": self._listed(self._similar),
            "pair_count": len(self._similar),
            "unmatched": [],
        }

    def sheets(self) -> dict[str, Table]:
        firsts, sizes = self.found.duplicate_of, self.found.to_table()["group_size"]
        outcomes = tr("Kept"), tr("Can be dropped")
        results = {
            tr("Result"): [outcomes[first is not None] for first in firsts],
            tr("Duplicate of"): at(self.others.names, firsts),
            tr("Times it occurs"): sizes,
        }
        sheets = {
            tr("Without duplicates"): self.rows.own(self.found.kept),
            tr("Each text"): side_by_side(self.rows.own(), results),
        }
        if pairs := self._similar:
            sheets[tr("Similar but kept")] = self._pair_sheet([pair.left for pair in pairs], pairs)
        return sheets

    @cached_property
    def _similar(self) -> list[Pair]:
        firsts, is_within = self.found.duplicate_of, self.others is self.rows
        pairs = (
            pair
            for pair in (self.found.pairs() if self.similar else ())
            if firsts[pair.left] is None and not (is_within and firsts[pair.right] is not None)
        )
        return sorted(pairs, key=lambda pair: -pair.score)


class MatchesReport(_PairedReport):
    """`joined` is the table of each row's best pairs, by position."""

    def __init__(
        self, found: Duplicates, joined: Table, rows: NamedTexts, others: NamedTexts
    ) -> None:
        self.found, self.rows, self.others = found, rows, others
        self.matches: list[list[Pair]] = [[] for _ in rows.texts]
        for pair in map(Pair, joined["a"], joined["b"], joined["score"]):
            if pair.right is not None:
                self.matches[pair.left].append(pair)

    def title(self) -> str:
        return tr("Two lists matched")

    def answer(self) -> list[str]:
        sentences = [
            tr(
                "{matched:,} of {count:,} rows have a match in the second list.",
                matched=len(self.rows) - len(self._unmatched),
                count=len(self.rows),
            )
        ]
        if self._inexact:
            sentences.append(
                tr_plural(
                    "{count:,} match is not exact, so check it.",
                    "{count:,} matches are not exact, so check them.",
                    len(self._inexact),
                )
            )
        return sentences

    def figures(self) -> dict[str, int | str]:
        inexact, unmatched = len(self._inexact), len(self._unmatched)
        return {
            tr("The same"): len(self.rows) - inexact - unmatched,
            tr("Similar"): inexact,
            tr("No match"): unmatched,
            tr("Unused in the second list"): len(self._unused),
        }

    def page(self) -> dict[str, Any]:
        return {
            "groups": [],
            "pairs_heading": tr("Matches to check, the weakest first"),
            "pairs": self._listed(self._inexact),
            "pair_count": len(self._inexact),
            "unmatched": [_quote(self.rows, row) for row in self._unmatched[:MAX_LISTED]],
            "unmatched_count": len(self._unmatched),
        }

    def sheets(self) -> dict[str, Table]:
        rows = [row for row, own in enumerate(self.matches) for _ in range(len(own) or 1)]
        pairs: list[Pair | None] = []
        for own in self.matches:
            pairs += own or [None]
        return {
            tr("Matches"): self._pair_sheet(rows, pairs),
            tr("No match"): self.rows.own(self._unmatched),
            tr("Unused in the second list"): self.others.own(self._unused),
        }

    @cached_property
    def _inexact(self) -> list[Pair]:
        best = (own[0] for own in self.matches if own)
        return sorted(filter(self._difference, best), key=lambda pair: pair.score)

    @cached_property
    def _unmatched(self) -> list[int]:
        return [row for row, own in enumerate(self.matches) if not own]

    @cached_property
    def _unused(self) -> list[int]:
        used = {pair.right for own in self.matches for pair in own}
        return [row for row in range(len(self.others)) if row not in used]


def _quote(texts: NamedTexts, row: int) -> tuple[str, str]:
    return texts.names[row], excerpt(texts.texts[row].strip(), MAX_CHARACTERS)
