"""The rows that a filter leaves to be searched."""

from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.errors import InputError
from wenheng.search.filters import Conditions, allows_missing
from wenheng.search.ranking.max_score_kernels import ScoringTables
from wenheng.search.storage.segment import Segment

Selection = Sequence[ScoringTables | None]
"""For each segment, its tables under the filter, or None if nothing of it is left."""

# A filter that keeps at most one row in so many lists them, and the work follows their number.
POOL_SHARE = 32


def select(
    segments: Sequence[Segment], tables: Sequence[ScoringTables], conditions: Conditions
) -> Selection:
    for name, intervals in conditions:
        is_known = any(segment.file.column(name).is_present for segment in segments)
        if segments and not (is_known or allows_missing(intervals)):
            raise _unknown_field(name, segments)
    return [
        _narrowed(own, segment.rows_of(_passing(segment, conditions)))
        for segment, own in zip(segments, tables, strict=True)
    ]


def without_rows(tables: ScoringTables | None, rows: Array) -> ScoringTables | None:
    if tables is None:
        return None
    lengths = tables.lengths.copy()
    lengths[rows] = np.inf
    return tables._replace(lengths=lengths)


def _passing(segment: Segment, conditions: Conditions) -> Array:
    """The documents that meet every condition, perhaps with repeats."""
    kept, *others = (segment.file.column(name).select(wanted) for name, wanted in conditions)
    for other in others:
        passes = np.zeros(segment.size, np.bool_)
        passes[other] = True
        kept = kept[passes[kept]]
    return kept


def _narrowed(tables: ScoringTables, rows: Array) -> ScoringTables | None:
    if len(rows) * POOL_SHARE <= len(tables.lengths):
        return tables._replace(pool=rows) if len(rows) else None
    lengths = np.full_like(tables.lengths, np.inf)
    lengths[rows] = tables.lengths[rows]
    return tables._replace(lengths=lengths)


def _unknown_field(name: str, segments: Sequence[Segment]) -> InputError:
    known = sorted({key for segment in segments for row in segment.file.fields() for key in row})
    likely = get_close_matches(name, known, 1)
    hint = (
        f"did you mean {likely[0]!r}?" if likely else f"they have {', '.join(['id', *known][:20])}"
    )
    return InputError(f"names {name!r:.40}, a field that no document has; {hint}", about="where")
