"""Whether a text is safe to drop for a similar one that is kept, and if not, why not.

The two wordings are aligned, and each edit between them is judged. In a short text every word
counts. A long text may be reworded, cut or framed, as long as no fact changes and little is new.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from wenheng.similarity.duplicates import facts
from wenheng.similarity.duplicates.wording import Word, Wording

Kind = Literal["number", "negation", "name", "word", "addition"]

# All sizes are in units: Han characters, or words in letters.
# From this size a text is long.
LONG = 150
# From this size a text may gain or lose a first or last line.
FRAMED = 40
# The most that such a frame may hold.
MAX_FRAME = 80
# The share of a text that may be new, its frame included.
MAX_NEW_SHARE = 0.25
# An edit up to this size changes a statement; a larger one adds or removes statements.
MAX_SWAP = 12
# Fewer equal units than this between two edits are chance, and a run of this many is no news.
ANCHOR = 3


class Difference(NamedTuple):
    """Why two similar texts both stay: what each has, as typed, in the place where they differ."""

    kind: Kind
    left: str
    right: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.left or '∅'} ≠ {self.right or '∅'}"


class Edit(NamedTuple):
    """These units of the kept text stand where those of the other text do."""

    old: range
    new: range

    @property
    def size(self) -> int:
        return max(len(self.old), len(self.new))


def is_safe(kept: Wording, other: Wording) -> bool:
    """Whether `other` can be dropped for `kept`."""
    if kept.units == other.units:
        return True
    if min(len(kept.units), len(other.units)) < FRAMED:
        return False
    return next(_Alignment(kept, other).conflicts(), None) is None


def find_difference(kept: Wording, other: Wording) -> Difference | None:
    """The weightiest reason why `other` cannot be dropped for `kept`, or None if it can."""
    for kind, edit in _Alignment(kept, other).conflicts():
        return Difference(kind, kept.text_at(edit.old), other.text_at(edit.new))
    return None


class _Alignment:
    def __init__(self, kept: Wording, other: Wording) -> None:
        self.kept, self.other = kept, other
        self.size = min(len(kept.units), len(other.units))
        self.edits = _edits(kept.units, other.units, ANCHOR if self.size >= FRAMED else 1)

    def conflicts(self) -> Iterator[tuple[Kind, Edit]]:
        """The edits that change the meaning, the weightiest and cheapest to find first."""
        body = [edit for edit in self.edits if not self._is_frame(edit)]
        is_long = self.size >= LONG
        swaps = [edit for edit in body if edit.size <= MAX_SWAP or not is_long]
        passages = [edit for edit in body if edit.size > MAX_SWAP and is_long]
        yield from (("number", edit) for edit in swaps if self._changes_figure(edit))
        yield from (("number", edit) for edit in passages if self._adds_figure(edit))
        yield from ((kind, edit) for edit in swaps if (kind := self._change_of_words(edit)))
        if not is_long:
            yield from (("word" if edit.old and edit.new else "addition", edit) for edit in body)
        yield from ((kind, edit) for edit in passages if (kind := self._news_in(edit)))
        yield from (("negation", edit) for edit in self.edits if self._retracts(edit))
        if sum(len(self._unseen(edit)) for edit in self.edits) > MAX_NEW_SHARE * self.size:
            yield "addition", max(self.edits, key=lambda edit: len(edit.new))

    def _is_frame(self, edit: Edit) -> bool:
        """Whether one text only has this before or after all the rest, as it might a credit."""
        if (edit.old and edit.new) or edit.size > MAX_FRAME or self.size < FRAMED:
            return False
        wording, units = (self.kept, edit.old) if edit.old else (self.other, edit.new)
        if units.start > 0 and units.stop < len(wording.units):
            return False
        gap = wording.gap_before(units.start or units.stop)
        return "\n" in gap or (self.size >= LONG and (bool(gap.strip()) or edit.size > ANCHOR))

    def _changes_figure(self, edit: Edit) -> bool:
        old, new = _take(self.kept, edit.old), _take(self.other, edit.new)
        if facts.figures_differ(old, new):
            return True
        # What follows a number is its unit of measure.
        before = self.kept.units[edit.old.start - 1] if edit.old.start else None
        return bool(
            before and facts.is_clear_figure(before) and facts.is_measure(old[:1] + new[:1])
        )

    def _adds_figure(self, edit: Edit) -> bool:
        return any(facts.is_clear_figure(self.other.units[unit]) for unit in self._unseen(edit))

    def _change_of_words(self, edit: Edit) -> Kind | None:
        old, new = self.kept.words_at(edit.old), self.other.words_at(edit.new)
        old_texts, new_texts = [word.text for word in old], [word.text for word in new]
        old_text, new_text = " ".join(old_texts), " ".join(new_texts)
        if facts.negations_differ(old_texts, new_texts):
            return "negation"
        if facts.times_differ(old_text, new_text):
            return "number"
        if not (old and new):
            return None
        gone, come = _missing(old, self.other), _missing(new, self.kept)
        if any(word.is_name for word in old) and any(word.is_name for word in new):
            return "name"
        # A word that is replaced throughout is what the text is about.
        if _recurs(gone, self.kept) and _recurs(come, self.other):
            return "word"
        return "word" if facts.are_opposites(old_text, new_text) else None

    def _news_in(self, edit: Edit) -> Kind | None:
        """What a passage states that the kept text does not."""
        unseen = [range(unit, unit + 1) for unit in self._unseen(edit)]
        words = [word for unit in unseen for word in self.other.words_at(unit)]
        if facts.denials(word.text for word in words):
            return "negation"
        if edit.old and any(word.is_name for word in _missing(words, self.kept)):
            return "name"
        return None

    def _retracts(self, edit: Edit) -> bool:
        old, new = (
            "".join(side) for side in (_take(self.kept, edit.old), _take(self.other, edit.new))
        )
        return facts.retracts(new) and not facts.retracts(old) and bool(self._unseen(edit))

    def _unseen(self, edit: Edit) -> list[int]:
        """The new units of an edit, leaving out those that have only moved."""
        units, seen = self.other.units, set[int]()
        if len(edit.new) > ANCHOR:
            for start in range(edit.new.start, edit.new.stop - ANCHOR + 1):
                if tuple(units[start : start + ANCHOR]) in self._kept_runs:
                    seen.update(range(start, start + ANCHOR))
        return [unit for unit in edit.new if unit not in seen]

    @cached_property
    def _kept_runs(self) -> set[tuple[str, ...]]:
        return set(zip(*(self.kept.units[skip:] for skip in range(ANCHOR)), strict=False))


def _edits(old: list[str], new: list[str], anchor: int) -> list[Edit]:
    """What lies between the runs of at least `anchor` units that the two have in common."""
    edits = []
    old_start = new_start = 0
    # The hint makes the time follow the number of differences, not the square of the length.
    for block in Levenshtein.editops(old, new, score_hint=64).as_matching_blocks():
        at_edge = block.a == block.b == 0 or (
            block.a + block.size == len(old) and block.b + block.size == len(new)
        )
        if block.size >= anchor or at_edge:
            if block.a > old_start or block.b > new_start:
                edits.append(Edit(range(old_start, block.a), range(new_start, block.b)))
            old_start, new_start = block.a + block.size, block.b + block.size
    return edits


def _take(wording: Wording, units: range) -> list[str]:
    return wording.units[units.start : units.stop]


def _missing(words: list[Word], wording: Wording) -> list[Word]:
    return [word for word in words if word.text not in wording.folded]


def _recurs(words: list[Word], wording: Wording) -> bool:
    return any(wording.folded.count(word.text) > 1 for word in words)
