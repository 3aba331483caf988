"""Passes over sparse float32 rows, each for all columns at once. See `simd` for the tables."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy import float32

from wenheng.core.arrays import Array
from wenheng.core.jit import kernel, step
from wenheng.core.simd import FLOATS, LANES, add_row, broadcast, lanes_at, prefetch_row

# Added to each feature's sum in each component, once the components are scaled to one size.
SMOOTHING = 0.1
# Sizes change slowly, so what depends on them is worked out only this often in a sweep.
RESIZINGS = 500
# A component this far behind the best gets no share of a row.
NEGLIGIBLE_LOGIT = -9.0
TINY = 1e-3

# The rows of a sweep's scratch table.
EVIDENCE, OWN, SCALES, PULLS, CHANGE = range(5)

_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
_MANTISSA_BITS = 23
# log2(1 + m) is m + _BULGE m (1 - m) to within 0.008, for m from 0 to 1.
_BULGE = 0.3466


class Components(NamedTuple):
    """What the members add up to."""

    sums: Array  # A table: each feature's summed weight in each component.
    masses: Array  # float64: the table's column sums.
    sizes: Array  # float64: the members' summed trust.


class Members(NamedTuple):
    """Rows of the vectors, and by their place here, what is known of each."""

    rows: Array  # int64
    trust: Array  # float32: how many rows it counts as.
    memberships: Array  # A table: its share in each component.
    scores: Array  # float32: its log-likelihood in each component, less their mean.
    allowed: Array  # bool: the components that it may join. Places past the end may join any.


@kernel
def multiply(
    offsets: Array, columns: Array, values: Array, rows: Array, table: Array, scores: Array
) -> None:
    """Add each of the rows times the table to its row of `scores`."""
    for place in range(len(rows)):
        for entry in range(offsets[rows[place]], offsets[rows[place] + 1]):
            add_row(scores, place, table, columns[entry], values[entry])


@kernel
def accumulate(
    offsets: Array,
    columns: Array,
    values: Array,
    rows: Array,
    shares: Array,
    share_rows: Array,
    trust: Array,
    table: Array,
) -> None:
    """Add each of the rows to the table's columns, divided among them by its row of `shares`."""
    for place in range(len(rows)):
        for entry in range(offsets[rows[place]], offsets[rows[place] + 1]):
            add_row(table, columns[entry], shares, share_rows[place], values[entry] * trust[place])


def _log2(builder: Any, values: Any) -> Any:
    """A float's bits, read as an integer, are its exponent followed by its mantissa."""
    bits = builder.sub(*(builder.bitcast(each, _INTEGERS) for each in (values, FLOATS(1.0))))
    fraction = builder.and_(bits, _INTEGERS((1 << _MANTISSA_BITS) - 1))
    straight, mantissa = (
        builder.fmul(builder.sitofp(each, FLOATS), FLOATS(2.0**-_MANTISSA_BITS))
        for each in (bits, fraction)
    )
    bulge = builder.fmul(mantissa, builder.fsub(FLOATS(1.0), mantissa))
    return builder.fadd(straight, builder.fmul(bulge, FLOATS(_BULGE)))


def _add_evidence(context: Any, work: Any, sums: Any, feature: Any, lane: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        places = [
            lanes_at(context, builder, work, arguments[0], cgutils.intp_t(row), arguments[3])
            for row in (EVIDENCE, OWN, SCALES)
        ]
        places.append(lanes_at(context, builder, sums, arguments[1], arguments[2], arguments[3]))
        evidence, own, scales, summed = (builder.load(place, align=4) for place in places)
        values, one = broadcast(builder, arguments[4]), FLOATS(1.0)
        others = builder.fsub(summed, builder.fmul(own, values))
        rates = builder.fadd(builder.fmul(others, scales), one)
        rates = builder.select(builder.fcmp_ordered(">", rates, one), rates, one)  # Rounding.
        added = builder.fmul(values, _log2(builder, rates))
        builder.store(builder.fadd(evidence, added), places[0], align=4)

    return types.void(work, sums, types.intp, types.intp, types.float32), emit


add_evidence: Callable[[Array, Array, Any, int, Any], None] = intrinsic(_add_evidence)
"""For one vector of lanes, EVIDENCE += value log2(1 + SCALES (sums[feature] - value OWN))."""


@step
def resize(components: Components, pull: float, work: Array) -> None:
    """Components are brought to one mass before smoothing, or rare features would favour some."""
    mean = 0.0
    for mass in components.masses:
        mean += mass / len(components.masses)
    for column in range(len(components.masses)):
        work[SCALES, column] = mean / max(components.masses[column], TINY) / SMOOTHING
        work[PULLS, column] = -pull * math.log(max(components.sizes[column], TINY))


@step
def share_out(members: Members, place: int, scale: float, bias: Array, work: Array) -> None:
    """Set a row's memberships to the softmax of its logits, and note the CHANGE."""
    best, total = float32(-np.inf), float32(0)
    for column in range(len(bias)):
        logit = members.scores[place, column] * float32(scale) + bias[column] + work[PULLS, column]
        if place < len(members.allowed) and not members.allowed[place, column]:
            logit = float32(-np.inf)
        work[CHANGE, column], best = logit, max(best, logit)
    for column in range(len(bias)):
        logit = work[CHANGE, column] - best
        work[CHANGE, column] = math.exp(logit) if logit > NEGLIGIBLE_LOGIT else float32(0)
        total += work[CHANGE, column]
    for column in range(len(bias)):
        members.memberships[place, column] = share = work[CHANGE, column] / total
        work[CHANGE, column] = share * members.trust[place] - work[OWN, column]


@kernel
def sweep(
    offsets: Array,
    columns: Array,
    values: Array,
    members: Members,
    components: Components,
    scale: float,
    bias: Array,
    pull: float,
) -> None:
    """Score each member against all the others, and move it at once to where it fits.

    The components stay the sum of their members throughout. With a `scale` of 0 nothing moves,
    and only the scores are written.
    """
    sums, count = components.sums, len(bias)
    stride = 1 + len(members.rows) // RESIZINGS
    work = np.zeros((CHANGE + 1, sums.shape[1]), np.float32)
    for place in range(len(members.rows)):
        if place % stride == 0:
            resize(components, pull, work)
        for column in range(sums.shape[1]):
            work[EVIDENCE, column] = 0
            work[OWN, column] = members.memberships[place, column] * members.trust[place]
        first, last = offsets[members.rows[place]], offsets[members.rows[place] + 1]
        following = members.rows[min(place + 1, len(members.rows) - 1)]
        for entry in range(offsets[following], offsets[following + 1]):
            prefetch_row(sums, columns[entry])
        mass = mean = float32(0)
        for entry in range(first, last):
            feature, value = columns[entry], values[entry]
            mass += value
            for lane in range(0, sums.shape[1], LANES):
                add_evidence(work, sums, feature, lane, value)
        for column in range(count):
            mean += work[EVIDENCE, column]
        for column in range(count):
            members.scores[place, column] = work[EVIDENCE, column] - mean / float32(count)
        if scale:
            share_out(members, place, scale, bias, work)
            for column in range(count):
                components.sizes[column] += work[CHANGE, column]
                components.masses[column] += work[CHANGE, column] * mass
            for entry in range(first, last):
                add_row(sums, columns[entry], work, CHANGE, values[entry])
