"""Which pushes say nothing that an earlier one did not."""

from collections.abc import Sequence

from wenheng.service.push.outbox import Push
from wenheng.similarity.duplicates import find_duplicates


def find_repeats(new: Sequence[Push], earlier: Sequence[Push]) -> dict[int, int]:
    """Maps the id of each duplicate among `new` to the item that it repeats."""
    pushes = [*earlier, *new]
    originals = find_duplicates([push.item.content for push in pushes]).duplicate_of
    found = zip(new, originals[len(earlier) :], strict=True)
    return {push.id: pushes[first].item.seq for push, first in found if first is not None}
