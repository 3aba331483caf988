"""Items, as they come in and as they are stored."""

import json
import re
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Annotated, NamedTuple, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from wenheng.core.errors import NotFoundError
from wenheng.service import limits
from wenheng.service.database import AMONG, Database
from wenheng.service.outbound import is_web_url

Text = Annotated[str, Field(max_length=limits.TEXT_CHARACTERS)]
ItemId = Annotated[
    str, Field(min_length=1, max_length=limits.ID_CHARACTERS, coerce_numbers_to_str=True)
]
COLUMNS = "seq, items.id, text, title, url, received, items.label, pushable"
API_SOURCE = "api"
DELETED_COUNT = "deleted_items"
_BLOCK_ROWS = 1000
# A stream that repeats itself is searched no further back than this many times the rows wanted.
_REPEATS = 5
_SURROGATES = re.compile("[\ud800-\udfff]")


class NewItem(TypedDict):
    id: ItemId
    text: Text
    title: NotRequired[Annotated[str, Field(max_length=limits.TITLE_CHARACTERS)] | None]
    url: NotRequired[Annotated[str, Field(max_length=limits.URL_CHARACTERS)] | None]


class Item(NamedTuple):
    seq: int
    id: str
    text: str
    title: str
    url: str
    received: int
    first_label: str
    pushable: bool

    @property
    def link(self) -> str | None:
        return self.url if is_web_url(self.url) else None

    @property
    def content(self) -> str:
        return content_of(self.title, self.text)


class ItemOrigin(NamedTuple):
    source: str
    pushed: bool


def mended(text: str) -> str:
    """Replace lone surrogates, as left by a sender that cut an emoji in two."""
    return _SURROGATES.sub("\ufffd", text)


def content_of(title: str, text: str) -> str:
    """What is classified, judged and trained on."""
    return (text if text.startswith(title) else f"{title}\n{text}").strip()


class Items:
    """Reads the stored items. `seq` numbers them from 1 in order of arrival."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def last(self) -> int:
        """The latest `seq`, whether or not its item has been deleted since."""
        return int(self._database.value("SELECT max(seq) FROM items") or 0)

    def deleted(self) -> int:
        return int(self._database.setting(DELETED_COUNT) or 0)

    def count(self) -> int:
        return self.last() - self.deleted()

    def day_of(self, seq: int) -> date:
        query = "SELECT received FROM items WHERE seq = ?"
        return date.fromtimestamp(self._database.value(query, [seq]))

    def origins(self, seqs: Sequence[int]) -> dict[int, ItemOrigin]:
        query = f"SELECT seq, source, pushed FROM items WHERE seq {AMONG}"
        rows = self._database.rows(query, [json.dumps(seqs)])
        return {seq: ItemOrigin(source, bool(pushed)) for seq, source, pushed in rows}

    def conflicts(self, items: Sequence[NewItem]) -> list[str]:
        """The ids of those whose id is stored with another text."""
        stored = {item.id: item.content for item in self.with_ids(item["id"] for item in items)}
        sent = ((item["id"], content_of(item.get("title") or "", item["text"])) for item in items)
        return list(dict.fromkeys(id_ for id_, text in sent if stored.get(id_, text) != text))

    def get(self, item_id: str) -> Item:
        if found := self._select("id = ?", item_id):
            return found[0]
        raise NotFoundError("there is no item with the id {id!r:.80}", id=item_id)

    def with_ids(self, ids: Iterable[str]) -> list[Item]:
        return self._select(f"id {AMONG}", json.dumps(list(ids)))

    def at(self, seqs: Iterable[int]) -> list[Item]:
        """In order of arrival."""
        return self._select(f"seq {AMONG}", json.dumps(list(seqs)))

    def before(self, seq: int, count: int) -> list[Item]:
        """Newest first."""
        return self._select("seq < ? ORDER BY seq DESC LIMIT ?", seq, count)

    def recent(self, count: int, characters: int) -> dict[str, int]:
        """The latest distinct contents, each with its `seq`, until either bound is reached."""
        found: dict[str, int] = {}
        end = self.last() + 1
        for _ in range(0, _REPEATS * count, _BLOCK_ROWS):
            if not (block := self.before(end, _BLOCK_ROWS)):
                break
            end = block[-1].seq
            for item in block:
                if (content := item.content) and content not in found:
                    found[content] = item.seq
                    characters -= len(content)
            if len(found) >= count or (characters <= 0 and len(found) >= 2 * _BLOCK_ROWS):
                break
        return found

    def _select(self, condition: str, *values: object) -> list[Item]:
        query = f"SELECT {COLUMNS} FROM items WHERE NOT deleted AND {condition}"
        rows = self._database.rows(query, values)
        return list(map(Item._make, rows))
