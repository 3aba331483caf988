"""The places where two lists of units differ."""

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

# Fewer equal units than this in a row are chance.
ANCHOR = 3
# With a hint, the time follows the number of differences and not the square of the length.
_EXPECTED_DIFFERENCES = 64
# Books that differ in more units than this would take minutes to align, and count as one edit.
MAX_DIFFERENCES = 10_000


class Edit(NamedTuple):
    """These units of the kept text stand where those of the other text do."""

    old: range
    new: range

    @property
    def size(self) -> int:
        return max(len(self.old), len(self.new))


def edits_between(old: list[str], new: list[str]) -> list[Edit]:
    """What lies between the runs of at least ANCHOR units that the two have in common."""
    if max(len(old), len(new)) > MAX_DIFFERENCES and _are_far_apart(old, new):
        return [_trimmed(Edit(range(len(old)), range(len(new))), old, new)]
    edits = []
    old_start = new_start = 0
    operations = Levenshtein.editops(old, new, score_hint=_EXPECTED_DIFFERENCES)
    for block in operations.as_matching_blocks():
        if block.size >= ANCHOR or not block.size:  # An empty block closes the list.
            if block.a > old_start or block.b > new_start:
                edit = Edit(range(old_start, block.a), range(new_start, block.b))
                edits.append(_trimmed(edit, old, new))
            old_start, new_start = block.a + block.size, block.b + block.size
    return [edit for edit in edits if edit.size]


def take(units: list[str], place: range) -> list[str]:
    return units[place.start : place.stop]


def _are_far_apart(old: list[str], new: list[str]) -> bool:
    return Levenshtein.distance(old, new, score_cutoff=MAX_DIFFERENCES) > MAX_DIFFERENCES


def _trimmed(edit: Edit, old: list[str], new: list[str]) -> Edit:
    """Without the units that both sides start or end with.

    An added first line may begin as the text does, and a last line end as it does. Trimming the
    inner end first leaves such a line whole.
    """

    def without_start(edit: Edit) -> Edit:
        same = Prefix.similarity(take(old, edit.old), take(new, edit.new))
        return Edit(edit.old[same:], edit.new[same:])

    def without_end(edit: Edit) -> Edit:
        same = Postfix.similarity(take(old, edit.old), take(new, edit.new))
        return Edit(*(range(side.start, side.stop - same) for side in edit))

    if edit.old.start == 0:
        return without_start(without_end(edit))
    return without_end(without_start(edit))
