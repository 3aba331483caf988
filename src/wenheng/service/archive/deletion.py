"""Takes items out of the store, the pushes that are owed, and what is learned from."""

import json
from collections.abc import Sequence

from wenheng.service.archive.finder import Finder
from wenheng.service.database import AMONG, Database, put_setting
from wenheng.service.items import DELETED_COUNT, Items
from wenheng.service.learning.labels import Labels
from wenheng.service.learning.trainer import Trainer

BLOCK_ROWS = 2000
# The id is freed, since no text equals a blob.
_BLANK = (
    "UPDATE items SET deleted = 1, text = '', title = '', url = '', label = '', "
    f"id = CAST(seq AS BLOB) WHERE seq {AMONG} AND NOT deleted"
)


class Deletion:
    def __init__(
        self, database: Database, finder: Finder, labels: Labels, trainer: Trainer
    ) -> None:
        self._database, self._items = database, Items(database)
        self._finder, self._labels, self._trainer = finder, labels, trainer

    def delete(self, seqs: Sequence[int]) -> None:
        """A text's judgement goes with its last item, and first, so that a crash strands none."""
        labelled = dict(self._labels.training_set())
        blocks = [seqs[start : start + BLOCK_ROWS] for start in range(0, len(seqs), BLOCK_ROWS)]
        contents = (item.content for block in blocks for item in self._items.at(block))
        learned = {content for content in contents if content in labelled}
        self._labels.forget(learned - self._finder.still_stored(learned, set(seqs)))
        for block in blocks:
            self._blank(json.dumps(list(block)))
        self._trainer.note_judgement()

    def _blank(self, seqs: str) -> None:
        with self._database.write() as transaction:
            for table in ("outbox", "held", "spot_checks"):
                transaction.execute(f"DELETE FROM {table} WHERE item {AMONG}", [seqs])
            transaction.execute(f"UPDATE judgements SET item = NULL WHERE item {AMONG}", [seqs])
            deleted = transaction.execute(_BLANK, [seqs]).rowcount
            put_setting(transaction, DELETED_COUNT, self._items.deleted() + deleted)
