"""Labelled rows as scored by models that never saw them, and the threshold for a precision."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wenheng.service.learning.labels import Label

# A wanted precision counts as verified once its 90% interval is this narrow on either side.
TOLERANCE = 0.05
_Z = 1.645
# With fewer spot checks than this, no threshold is drawn from them.
MIN_CHECKS = 30


class Scored(NamedTuple):
    """`weight` is the number of stream items that a spot check stands for, and 0 for other rows."""

    text: str
    truth: Label
    label: Label
    score: float
    weight: float
    probabilities: Mapping[str, float]


@dataclass(frozen=True)
class Cutoff:
    """The least score that gives a wanted precision. None: too few spot checks to place it."""

    score: float | None
    verified: bool
    checks: int
    needed: int


def cutoff_for(checks: Sequence[Scored], labels: Collection[str], precision: float) -> Cutoff:
    """The lowest threshold at which the spot checks with these labels have the wanted precision.

    If none has it, the threshold that keeps the best `MIN_CHECKS` of them, never verified.
    """
    short = precision - TOLERANCE  # The true precision that the checks must be able to rule out.
    needed = math.ceil(short * (1 - short) * (_Z / TOLERANCE) ** 2)
    ranked = sorted((row for row in checks if row.label in labels), key=lambda row: -row.score)
    if len(ranked) < MIN_CHECKS:
        return Cutoff(None, False, len(ranked), needed)
    # The lowest passing threshold is biased by selection, so aim a little high.
    aim = precision + min(TOLERANCE / 2, (1 - precision) / 4)
    right = total = squares = 0.0
    reach = worth = 0
    for count, row in enumerate(ranked, 1):
        right += row.weight * (row.label == row.truth)
        total += row.weight
        squares += row.weight**2
        tied = count < len(ranked) and ranked[count].score == row.score
        if right >= aim * total and not tied:
            reach, worth = count, round(total**2 / squares)  # Unequal weights count for less.
    return Cutoff(ranked[max(reach, MIN_CHECKS) - 1].score, worth >= needed, worth, needed)
