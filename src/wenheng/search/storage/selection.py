"""The rows that a filter leaves to be searched."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.errors import InputError
from wenheng.core.messages import tr
from wenheng.search.filters import Conditions, Interval, allows_missing, asks_dates, compares_text
from wenheng.search.ranking.index_kernels import (
    NO_POOL,
    Segments,
    SegmentTables,
    append_segment,
    start_segments,
)
from wenheng.search.storage.segment import Segment

# A filter that keeps at most one row in so many lists them, and the work follows their number.
POOL_SHARE = 32
_NO_ROWS = np.zeros(0, np.int32)


class Selection(NamedTuple):
    """Each segment's tables, also as kernels take them, and its pool if it has one."""

    tables: Sequence[SegmentTables]
    typed: Segments
    pool_sizes: Array
    pools: Array

    @classmethod
    def of(cls, tables: Sequence[SegmentTables]) -> "Selection":
        return cls(tables, _typed(tables), np.full(len(tables), NO_POOL, np.int64), _NO_ROWS)

    def where(self, segments: Sequence[Segment], conditions: Conditions) -> "Selection":
        """What a filter leaves of a whole index."""
        for name, intervals in conditions:
            is_known = any(segment.file.column(name).is_present for segment in segments)
            if not (is_known or allows_missing(intervals)):
                raise _unknown_field(name, segments)
            check = _check_stored_dates if asks_dates(intervals) else _check_wanted_values
            check(segments, name, intervals)
        tables, sizes, pools = list(self.tables), [], [_NO_ROWS]
        for number, segment in enumerate(segments):
            rows = segment.rows_of(_passing(segment, conditions))
            if len(rows) * POOL_SHARE <= segment.rows:
                sizes.append(len(rows))
                pools.append(rows)
            else:
                sizes.append(NO_POOL)
                lengths = np.full_like(segment.lengths, np.inf)
                lengths[rows] = segment.lengths[rows]
                tables[number] = _with_lengths(tables[number], lengths)
        typed = _typed(tables) if NO_POOL in sizes else self.typed
        return Selection(tables, typed, np.array(sizes, np.int64), np.concatenate(pools))

    def without(self, number: int, rows: Array) -> "Selection":
        """Less some rows of one segment."""
        tables = list(self.tables)
        lengths = tables[number].scoring.lengths.copy()
        lengths[rows] = np.inf
        tables[number] = _with_lengths(tables[number], lengths)
        return self._replace(tables=tables, typed=_typed(tables))


def _typed(tables: Sequence[SegmentTables]) -> Segments:
    typed = start_segments(tables[0])
    for own in tables[1:]:
        append_segment(typed, own)
    return typed


def _with_lengths(tables: SegmentTables, lengths: Array) -> SegmentTables:
    return tables._replace(scoring=tables.scoring._replace(lengths=lengths))


def _passing(segment: Segment, conditions: Conditions) -> Array:
    """The documents that meet every condition, perhaps with repeats."""
    kept, *others = (segment.file.column(name).select(wanted) for name, wanted in conditions)
    for other in others:
        passes = np.zeros(segment.size, np.bool_)
        passes[other] = True
        kept = kept[passes[kept]]
    return kept


def _check_wanted_values(
    segments: Sequence[Segment], name: str, intervals: Sequence[Interval]
) -> None:
    """Among dates, 5/20/2024 would find nothing, and up to 今天 everything."""
    columns = [segment.file.column(name) for segment in segments]
    if (
        intervals
        and any(column.holds_dates for column in columns)
        and not allows_missing(intervals)
        and (compares_text(intervals) or not any(len(each.select(intervals)) for each in columns))
    ):
        raise InputError(
            "gives no clear date for {name!r:.40}, a field of dates; write one as 2024-05-01",
            name=name,
            about="where",
        )


def _check_stored_dates(
    segments: Sequence[Segment], name: str, intervals: Sequence[Interval]
) -> None:
    columns = [segment.file.column(name) for segment in segments]
    must_be_dates = not any(column.may_mean_otherwise(intervals) for column in columns)
    for segment, column in zip(segments, columns, strict=True):
        for document, value in column.unclear_dates(must_be_dates=must_be_dates):
            if not segment.is_removed[document]:
                raise InputError(
                    "asks for dates in {name!r:.40}, but {id} has {value!r:.40} there, which is "
                    "not clearly a date; add the documents again with dates such as 2024-05-01",
                    name=name,
                    id=segment.id_at(document),
                    value=value,
                    about="where",
                )


def _unknown_field(name: str, segments: Sequence[Segment]) -> InputError:
    known = sorted({key for segment in segments for row in segment.file.fields() for key in row})
    likely = get_close_matches(name, known, 1)
    hint = (
        tr("did you mean {likely}?", likely=repr(likely[0]))
        if likely
        else tr("they have {names}", names=", ".join(["id", *known][:20]))
    )
    return InputError(
        "names {name!r:.40}, a field that no document has; {hint}",
        name=name,
        hint=hint,
        about="where",
    )
