"""How many items each label got on each day, counted as they come."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date, timedelta

from wenheng.service.database import Database, Transaction


def tally(transaction: Transaction, when: float, counts: Mapping[str, int]) -> None:
    day = date.fromtimestamp(when).isoformat()
    transaction.executemany(
        "INSERT INTO volume VALUES (?, ?, ?) "
        "ON CONFLICT (day, label) DO UPDATE SET count = count + excluded.count",
        [(day, label, count) for label, count in counts.items()],
    )


def volumes(database: Database, span: int) -> tuple[list[str], Mapping[str, list[int]]]:
    """The last `span` days, and each label's count on each. Items with no label are under ""."""
    days = [(date.today() - timedelta(ago)).isoformat() for ago in reversed(range(span))]
    counts: dict[str, list[int]] = defaultdict(lambda: [0] * span)
    query = "SELECT day, label, count FROM volume WHERE day BETWEEN ? AND ?"
    for day, label, count in database.rows(query, (days[0], days[-1])):
        counts[label][days.index(day)] = count
    return days, counts
