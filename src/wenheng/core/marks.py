"""Showing part of a text: its marked stretches, or its beginning."""

from collections.abc import Iterable
from typing import NamedTuple


class MarkedText(NamedTuple):
    """A stretch of text. `mark` is the number of the span's owner, or None where unmarked."""

    text: str
    mark: int | None


def marked_runs(text: str, spans: Iterable[tuple[int, int, int]]) -> list[MarkedText]:
    """Runs that join to `text`, from spans of (start, end, mark) in any order.

    Where spans overlap, the one that starts first keeps the shared part; of two that start
    together, the longer. The `marked` macro shows each mark in a colour of its own.
    """
    runs = []
    done = 0
    for start, end, mark in sorted(spans, key=lambda span: (span[0], -span[1])):
        start = max(start, done)
        if end > start:
            runs += [MarkedText(text[done:start], None), MarkedText(text[start:end], mark)]
            done = end
    runs.append(MarkedText(text[done:], None))
    return [run for run in runs if run.text]


def excerpt(text: str, length: int) -> str:
    """The text, or its first `length` characters and an ellipsis."""
    return f"{text[:length]}…" if len(text) > length else text
