"""Which of a feed's entries are new.

Many feeds give no guid, or one guid or link to every entry, and entries are edited. So an entry
is remembered twice: by its name, which is its guid or else its link, and by all that it says.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wenheng.service.database import AMONG, Database, Transaction
from wenheng.service.intake.feed_reading import Entry


class Sighting(NamedTuple):
    # Each new entry, by the id of its item.
    new: dict[str, Entry]
    any_known: bool
    unrecorded: dict[str, str]

    def record(self, transaction: Transaction) -> None:
        transaction.executemany("REPLACE INTO feed_entries VALUES (?, ?)", self.unrecorded.items())


def sight(database: Database, number: int, url: str, entries: Sequence[Entry]) -> Sighting:
    """A name holds for one address, since guids need only be unique within a feed."""
    names = [_key(url, each.guid or each.link or (each.title, each.body)) for each in entries]
    wholes = [_key(number, each.guid, each.link, each.title, each.body) for each in entries]
    query = f"SELECT key, stamp FROM feed_entries WHERE key {AMONG}"
    seen = dict(map(tuple, database.rows(query, [json.dumps(names + wholes)])))
    bearers = Counter(name for name, _ in set(zip(names, wholes, strict=True)))
    new, any_known = {}, False
    stamps: dict[str, str] = {}
    for entry, name, whole in zip(entries, names, wholes, strict=True):
        # A link, unlike a guid, may pass to another entry, which then has another title or date.
        stamp = "" if entry.guid else _key(entry.title, entry.date)
        is_own = bearers[name] == 1
        if whole in seen or (is_own and name in seen and seen[name] in (None, stamp)):
            any_known = True
        else:
            new[name if is_own and name not in seen else whole] = entry
        stamps |= {name: stamp, whole: ""}
    unrecorded = {key: stamp for key, stamp in stamps.items() if seen.get(key) != stamp}
    return Sighting(new, any_known, unrecorded)


def _key(*parts: object) -> str:
    return f"feed:{hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]}"
