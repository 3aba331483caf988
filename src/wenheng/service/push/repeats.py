"""Which pushes say nothing that an earlier one did not."""

from collections.abc import Sequence

from wenheng.service.push.outbox import Push
from wenheng.similarity.duplicates import find_duplicates


def find_repeats(new: Sequence[Push], earlier: Sequence[Push]) -> dict[int, int]:
    """Maps the id of each safe duplicate among `new` to the item that it repeats."""
    repeats: dict[int, int] = {}
    if earlier:
        found = find_duplicates(_contents(new), against=_contents(earlier))
        repeats |= _originals(new, found.duplicate_of, earlier)
    rest = [push for push in new if push.id not in repeats]
    if len(rest) > 1:
        repeats |= _originals(rest, find_duplicates(_contents(rest)).duplicate_of, rest)
    return repeats


def _contents(pushes: Sequence[Push]) -> list[str]:
    return [push.item.content for push in pushes]


def _originals(
    pushes: Sequence[Push], positions: Sequence[int | None], kept: Sequence[Push]
) -> dict[int, int]:
    found = zip(pushes, positions, strict=True)
    return {push.id: kept[position].item.seq for push, position in found if position is not None}
