"""Each topic's figures as they stood at each training, to show which way they are moving."""

from dataclasses import dataclass
from typing import Literal

from wenheng.service.database import Database, Transaction
from wenheng.service.learning.figures import Estimate, Estimates
from wenheng.service.learning.labels import Label
from wenheng.service.learning.model import Model

# A figure is compared with its last reading before this share of the judgements were made.
EARLIER_SHARE = 2 / 3
# It has moved if the change is this share of its range, and at least this much.
RANGE_SHARE, LEAST_CHANGE = 0.25, 0.03


@dataclass(frozen=True)
class Movement:
    """Against the `earlier` value, which the figure had after so many `judgements`."""

    direction: Literal["rising", "falling", "steady"]
    earlier: float
    judgements: int


def record(database: Database, model: Model, judgements: int) -> None:
    rows = [
        (topic, judgements, *(each.value for each in model.topic_figures(topic)))
        for topic in model.topics
    ]
    with database.write() as transaction:
        transaction.execute("DELETE FROM readings WHERE judgements >= ?", [judgements])
        transaction.executemany("INSERT OR IGNORE INTO readings VALUES (?, ?, ?, ?)", rows)


def replace_topic(transaction: Transaction, old: str, new: Label, *, merging: bool) -> None:
    """A merged topic is another than either of its parts, and starts afresh."""
    if new is None or merging:
        transaction.execute("DELETE FROM readings WHERE label IN (?, ?)", (old, new))
    transaction.execute("UPDATE OR REPLACE readings SET label = ? WHERE label = ?", (new, old))


def movements(
    database: Database, topic: str, now: Estimates, judgements: int
) -> tuple[Movement | None, Movement | None]:
    """Of the precision and of the recall. None until there is an earlier reading."""
    rows = database.rows(
        "SELECT * FROM readings WHERE label = ? AND judgements <= ? AND precision IS NOT NULL "
        "ORDER BY judgements DESC LIMIT 1",
        (topic, judgements * EARLIER_SHARE),
    )
    if not rows:
        return None, None
    _, then, precision, recall = rows[0]
    return _movement(now.precision, precision, then), _movement(now.recall, recall, then)


def _movement(now: Estimate, earlier: float, judgements: int) -> Movement | None:
    if now.value is None or now.low is None or now.high is None:
        return None
    if abs(now.value - earlier) < max(LEAST_CHANGE, RANGE_SHARE * (now.high - now.low)):
        return Movement("steady", earlier, judgements)
    return Movement("rising" if now.value > earlier else "falling", earlier, judgements)
