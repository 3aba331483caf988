"""Whether a text is safe to drop for a similar one that is kept, and if not, why not.

The two wordings are aligned, and each edit between them is judged. In a short text every word
counts. A long text may be reworded, cut or framed, as long as no fact changes and little is new.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from rapidfuzz.distance import OSA

from wenheng.similarity.duplicates import contraries
from wenheng.similarity.duplicates.edits import ANCHOR, Edit, edits_between, take
from wenheng.similarity.duplicates.figures import figures_at, times_differ
from wenheng.similarity.duplicates.wording import Word, Wording
from wenheng.text.language.surnames import SURNAMES

Kind = Literal["number", "negation", "name", "word", "addition"]

# All sizes are in units: Han characters, or words in letters.
# From this size a text is long.
LONG = 120
# Under this size a text may be a notice, in which one other character is no typo but the point.
ARTICLE = 400
# From this size a text may gain or lose a first or last line.
FRAMED = 40
# The most that such a frame may hold.
MAX_FRAME = 80
# The share of a text that may be new, its frame included.
MAX_NEW_SHARE = 0.25
# An edit up to this size changes a statement; a larger one adds or removes statements.
MAX_SWAP = 12
# In a word of up to this many letters, one letter makes another word.
MAX_SHORT_WORD = 4


class Difference(NamedTuple):
    """Why two similar texts both stay: what each has, as typed, in the place where they differ."""

    kind: Kind
    left: str
    right: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.left or '∅'} ≠ {self.right or '∅'}"


def is_safe(kept: Wording, other: Wording) -> bool:
    """Whether `other` can be dropped for `kept`."""
    if _are_equal(kept, other):
        return True
    if min(len(kept.units), len(other.units)) < FRAMED:
        return False
    return next(_Alignment(kept, other).conflicts(), None) is None


def find_difference(kept: Wording, other: Wording) -> Difference | None:
    """The weightiest reason why `other` cannot be dropped for `kept`, or None if it can."""
    if _are_equal(kept, other):
        return None
    alignment = _Alignment(kept, other)
    for kind, edit in alignment.conflicts():
        if kind == "negation" and not (edit.old and edit.new):  # Show what is denied.
            edit = alignment.extend(edit, 0, 1)
        shown = alignment.widen(edit)
        return Difference(kind, kept.text_at(shown.old), other.text_at(shown.new))
    return None


def _are_equal(kept: Wording, other: Wording) -> bool:
    """Capitals alone can change the units, since an "A" may be a name where an "a" is not."""
    return kept.units == other.units or kept.typed.lower() == other.typed.lower()


class _Alignment:
    def __init__(self, kept: Wording, other: Wording) -> None:
        self.kept, self.other = kept, other
        self.size = min(len(kept.units), len(other.units))
        self.edits = edits_between(kept.units, other.units)
        if self.size >= FRAMED:  # Hard wraps fall inside words and numbers too.
            self.edits = [
                edit for edit in self.edits if kept.unwrapped(edit.old) != other.unwrapped(edit.new)
            ]

    def conflicts(self) -> Iterator[tuple[Kind, Edit]]:
        """The edits that change the meaning, the weightiest and cheapest to find first."""
        body = [edit for edit in self.edits if not self._is_frame(edit)]
        for edit in body:
            if self._changes_figure(edit):
                yield "number", edit
        for edit in body:
            is_swap = edit.size <= MAX_SWAP or self.size < LONG
            if kind := self._change_in_swap(edit) if is_swap else self._news_in_passage(edit):
                yield kind, edit
        if self.size < LONG:
            for edit in body:
                yield "word" if edit.old and edit.new else "addition", edit
        for edit in self.edits:
            if self._retracts(edit):
                yield "negation", edit
        if self._adds_much():
            yield "addition", max(self.edits, key=lambda edit: len(edit.new))

    def widen(self, edit: Edit) -> Edit:
        """An edit with as much around it as makes whole words of both sides."""
        old, new = self.kept.widen(edit.old), self.other.widen(edit.new)
        before = max(edit.old.start - old.start, edit.new.start - new.start)
        after = max(old.stop - edit.old.stop, new.stop - edit.new.stop)
        return self.extend(edit, before, after)

    def extend(self, edit: Edit, before: int, after: int) -> Edit:
        return Edit(
            *(
                range(max(units.start - before, 0), min(units.stop + after, len(wording.units)))
                for units, wording in zip(edit, (self.kept, self.other), strict=True)
            )
        )

    def _is_frame(self, edit: Edit) -> bool:
        """Whether one text only has this before or after all the rest, as it might a credit."""
        if (edit.old and edit.new) or edit.size > MAX_FRAME or self.size < FRAMED:
            return False
        wording, units = (self.kept, edit.old) if edit.old else (self.other, edit.new)
        if units.start > 0 and units.stop < len(wording.units):
            return False
        if edit.new and units.start > 0 and (self.size < LONG or wording.ends_in_full_stop):
            return False  # A sentence more at the end is how a story is updated.
        gap = wording.gap_before(units.start or units.stop)
        if self.size >= LONG:
            return "\n" in gap or bool(gap.strip()) or edit.size > ANCHOR
        if edit.size > ANCHOR and edit.new and not self._unseen(edit):
            return True  # A longer title, made of the text's own words.
        return "\n" in gap and not contraries.denials(_texts(wording.words_at(units)))

    def _changes_figure(self, edit: Edit) -> bool:
        olds, news = figures_at(self.kept.units, edit.old), figures_at(self.other.units, edit.new)
        old_keys, new_keys = [old.key for old in olds], [new.key for new in news]
        if old_keys == new_keys:
            return False
        is_replaced = not (_within(old_keys, new_keys) or _within(new_keys, old_keys))
        if is_replaced and edit.size <= MAX_SWAP:
            return True
        if self.size < LONG:
            changed = set(old_keys) ^ set(new_keys)
            return any(figure.is_clear and figure.key in changed for figure in olds + news)
        added = [new for new in news if new.is_clear and new.key not in old_keys]
        added = [new for new in added if new.mention not in self.kept.figures]
        # Giving a date in full changes nothing, unless another date has made way for it.
        return any(not new.date_part or new.date_part in self._lost_date_parts for new in added)

    def _change_in_swap(self, edit: Edit) -> Kind | None:
        wide = self.widen(self.widen(edit))  # A word of one side may end inside one of the other.
        old, new = self.kept.words_at(wide.old), self.other.words_at(wide.new)
        old_text, new_text = " ".join(_texts(old)), " ".join(_texts(new))
        if contraries.negations_differ(_texts(old), _texts(new)):
            return "negation"
        if times_differ(old_text, new_text):
            return "number"
        if old and new and contraries.are_opposites(old_text, new_text):
            return "word"
        return self._change_of_subject(edit, _unlike(old, new), _unlike(new, old))

    def _change_of_subject(self, edit: Edit, old: list[Word], new: list[Word]) -> Kind | None:
        """Whether these words are about another person or thing, and no rewording or typo."""
        gone, come = _missing(old, self.other), _missing(new, self.kept)
        if not (edit.old and edit.new):
            # One character more is a typo, however much the result looks like a name.
            adds_word = len(edit.new) > 1 or any(map(str.isascii, take(self.other.units, edit.new)))
            return "addition" if adds_word and _has_name(come) else None
        if _has_name(old) and _has_name(new):
            return "name"
        # A word that is replaced throughout is what the text is about.
        if _recurs(gone, self.kept) and _recurs(come, self.other):
            return "word"
        if edit.size == 1:
            was, now = self.kept.units[edit.old[0]], self.other.units[edit.new[0]]
            if was.isascii() or now.isascii():
                if len(was) > MAX_SHORT_WORD and OSA.distance(was, now) == 1:
                    return None
            elif was in SURNAMES and now in SURNAMES:
                return "name"
            elif self.size < ARTICLE:
                return "word"
            elif len(old) != len(new) or any(word.is_guess for word in old + new):
                return None  # A word that falls apart is a typo.
        is_telling = _is_telling(gone + come) or (_is_telling(old) and _is_telling(new))
        return "word" if is_telling else None

    def _news_in_passage(self, edit: Edit) -> Kind | None:
        """What a passage states that the kept text does not."""
        unseen = (range(unit, unit + 1) for unit in self._unseen(edit))
        words = [word for unit in unseen for word in self.other.words_at(unit)]
        if contraries.denials(_texts(words)):
            return "negation"
        # A passage in the place of another is a template's slot; a further one is only an addition.
        is_slot = len(edit.old) >= ANCHOR and _is_telling(_missing(words, self.kept))
        return "word" if is_slot else None

    def _retracts(self, edit: Edit) -> bool:
        was_said = contraries.retracts("".join(take(self.kept.units, edit.old)))
        is_said = contraries.retracts("".join(take(self.other.units, edit.new)))
        return is_said and not was_said and bool(self._unseen(edit))

    def _adds_much(self) -> bool:
        most = MAX_NEW_SHARE * self.size
        if sum(len(edit.new) for edit in self.edits) <= most:
            return False
        return sum(len(self._unseen(edit)) for edit in self.edits) > most

    def _unseen(self, edit: Edit) -> list[int]:
        """The new units of an edit, leaving out those that have only moved."""
        units, seen = self.other.units, set[int]()
        for start in range(edit.new.start, edit.new.stop - ANCHOR + 1):
            if tuple(units[start : start + ANCHOR]) in self._kept_runs:
                seen.update(range(start, start + ANCHOR))
        return [unit for unit in edit.new if unit not in seen]

    @cached_property
    def _kept_runs(self) -> set[tuple[str, ...]]:
        return set(zip(*(self.kept.units[skip:] for skip in range(ANCHOR)), strict=False))

    @cached_property
    def _lost_date_parts(self) -> set[str | None]:
        olds = (old for edit in self.edits for old in figures_at(self.kept.units, edit.old))
        return {
            old.date_part for old in olds if old.date_part and old.mention not in self.other.figures
        }


def _missing(words: list[Word], wording: Wording) -> list[Word]:
    return [word for word in words if word.text not in wording.folded]


def _recurs(words: list[Word], wording: Wording) -> bool:
    return any(wording.folded.count(word.text) > 1 for word in words)


def _texts(words: list[Word]) -> list[str]:
    return [word.text for word in words]


def _unlike(words: list[Word], others: list[Word]) -> list[Word]:
    """The words that `others` lack; all of them, if only the order differs."""
    return [word for word in words if word not in others] or words * (len(words) == len(others))


def _has_name(words: list[Word]) -> bool:
    return any(word.is_name for word in words)


def _is_telling(words: list[Word]) -> bool:
    return any(word.is_telling for word in words)


def _within(few: list[tuple[str, str]], many: list[tuple[str, str]]) -> bool:
    """Whether `few` can be had by leaving some of `many` out."""
    remaining = iter(many)
    return all(item in remaining for item in few)
