"""Which reviewer has which texts before them, so that no two are asked the same."""

import threading
import time
from collections.abc import Callable, Iterable

from wenheng.service.learning.review import QueuedItem

# An open page renews its claim well within this.
CLAIM_SECONDS = 90.0


class Claims:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._claims: dict[str, tuple[float, set[str]]] = {}

    def hand_out(
        self,
        reviewer: str | None,
        count: int,
        queue: Callable[[int], list[QueuedItem]],
        kept: Iterable[str] = (),
    ) -> list[QueuedItem]:
        """The next that nobody else has. With `kept`, they replace this reviewer's claim.

        A caller with no name claims nothing.
        """
        with self._lock:
            now = time.monotonic()
            self._claims = {
                name: (since, texts)
                for name, (since, texts) in self._claims.items()
                if name != reviewer and now - since < CLAIM_SECONDS
            }
            taken = {text for _, texts in self._claims.values() for text in texts}
            entries = queue(count + len(taken))
            free = [entry for entry in entries if entry.item.content not in taken][:count]
            if reviewer:
                self._claims[reviewer] = now, {*kept, *(entry.item.content for entry in free)}
            return free
