"""Labelled rows as scored by models that never saw them, and what that says of precision."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wenheng.service.learning.labels import Label

# A wanted precision counts as verified once its 90% interval is this narrow on either side.
TOLERANCE = 0.05
_Z = 1.645
# With fewer spot checks than this, a share is not shown and no threshold is drawn from them.
MIN_CHECKS = 30
_SIGNIFICANT = 2.5


class Scored(NamedTuple):
    """`weight` is the number of stream items that a spot check stands for, and 0 for other rows."""

    text: str
    truth: Label
    label: Label
    score: float
    weight: float


@dataclass(frozen=True)
class Share:
    """An estimate with its 90% margin. Both are None while too few spot checks stand behind it."""

    value: float | None
    margin: float | None
    checks: int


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
    right = total = 0.0
    reach = 0
    for count, row in enumerate(ranked, 1):
        right += row.weight * (row.label == row.truth)
        total += row.weight
        tied = count < len(ranked) and ranked[count].score == row.score
        if right >= aim * total and not tied:
            reach = count
    return Cutoff(ranked[max(reach, MIN_CHECKS) - 1].score, reach >= needed, reach, needed)


def precision_and_recall(
    checks: Sequence[Scored], least_scores: dict[str, float]
) -> tuple[Share, Share]:
    """Of the items that have one of these labels with at least its score."""

    def taken(row: Scored) -> bool:
        return row.label is not None and row.score >= least_scores.get(row.label, math.inf)

    hits = [(row, taken(row) and row.label == row.truth) for row in checks]
    return (
        _share([(row.weight, hit) for row, hit in hits if taken(row)]),
        _share([(row.weight, hit) for row, hit in hits if row.truth in least_scores]),
    )


def _share(outcomes: Sequence[tuple[float, bool]]) -> Share:
    if len(outcomes) < MIN_CHECKS:
        return Share(None, None, len(outcomes))
    total = sum(weight for weight, _ in outcomes)
    value = sum(weight for weight, hit in outcomes if hit) / total
    # Unequal weights lower the effective sample size. The added z^2 keeps a margin at 0 and at 1.
    size = total**2 / sum(weight**2 for weight, _ in outcomes) + _Z**2
    centre = value + (0.5 - value) * _Z**2 / size
    return Share(value, _Z * math.sqrt(centre * (1 - centre) / size), len(outcomes))


def clearly_worse(outcomes: Sequence[tuple[bool, bool]], share: float) -> bool:
    """Whether the new model loses over this share of the rows, and more than chance explains.

    Each outcome says whether the old and the new model got a row right.
    """
    lost = sum(old and not new for old, new in outcomes)
    won = sum(new and not old for old, new in outcomes)
    return lost - won > max(share * len(outcomes), _SIGNIFICANT * math.sqrt(lost + won))
