"""Withholds the pushes that say nothing that a recent one did not."""

import time
from collections.abc import Callable, Sequence

from wenheng.service.items import Item
from wenheng.service.push.outbox import Outbox, Push
from wenheng.similarity.duplicates import find_duplicates
from wenheng.similarity.duplicates.forms import form_keys

RECENT_SECONDS = 24 * 3600


def screen(
    outbox: Outbox, subscription: int, new: Sequence[Push], wording: Callable[[Item], str]
) -> None:
    """Only pushes with the same fingerprint are read, so the time does not grow with the outbox."""

    def texts(pushes: Sequence[Push]) -> list[str]:
        return [wording(push.item) for push in pushes]

    since = time.time() - RECENT_SECONDS
    # Those from before an upgrade, or from when the destination was of another kind.
    if unmarked := outbox.alike(subscription, None, since):
        outbox.set_fingerprints(unmarked, form_keys(texts(unmarked)).tolist())
    fingerprints = form_keys(texts(new)).tolist()
    earlier = outbox.alike(subscription, fingerprints, since)
    pushes = [*earlier, *new]
    firsts = find_duplicates(texts(pushes)).duplicate_of[len(earlier) :]
    originals = {
        push.id: pushes[first].item.seq
        for push, first in zip(new, firsts, strict=True)
        # One that already names its original was released by hand.
        if first is not None and push.duplicate_of is None
    }
    outbox.admit(new, fingerprints, originals)
