"""Listing each common passage once, with the texts that hold it."""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.similarity.copies.align_kernels import END, SOURCE, SOURCE_END, SOURCE_START, START
from wenheng.similarity.copies.align_kernels import TEXT as HOLDER
from wenheng.similarity.copies.evidence import FEW_HOLDERS, NEARLY_ALL
from wenheng.similarity.copies.letters import Letters, typed_spans
from wenheng.similarity.copies.matches import run_starts
from wenheng.similarity.copies.results import CommonPassage


def list_common(texts: Letters, matches: Array) -> list[CommonPassage]:
    """Quote each passage from its first holder, since every other holder was matched with that one.

    Its edges are those that most holders agree on, which keeps neighbouring quotations apart.
    """
    later = matches[matches[:, HOLDER] > matches[:, SOURCE]]
    rows = later[np.lexsort((later[:, SOURCE_END], later[:, SOURCE_START]))]
    sources, starts, ends = (rows[:, column] for column in (SOURCE, SOURCE_START, SOURCE_END))
    distinct = np.flatnonzero(run_starts(starts, ends))
    by_votes = distinct[np.lexsort((-np.diff(distinct, append=len(rows)), sources[distinct]))]
    firsts, lasts = (sources.searchsorted(sources[by_votes], side) for side in ("left", "right"))
    candidates = np.column_stack((starts[by_votes], ends[by_votes], firsts, lasts))
    listed = np.zeros(len(texts.codes), np.bool_)
    found = []
    for start, end, first, last in candidates[lasts - firsts + 1 >= FEW_HOLDERS].tolist():
        if 2 * np.count_nonzero(listed[start:end]) > end - start:
            continue
        incoming = rows[first:last]
        overlaps = np.minimum(ends[first:last], end) - np.maximum(starts[first:last], start)
        holding = incoming[overlaps >= NEARLY_ALL * (end - start)]
        holders = sorted({int(incoming[0, SOURCE]), *holding[:, HOLDER].tolist()})
        if len(holders) < FEW_HOLDERS:
            continue
        listed[start:end] = True
        for match in holding.tolist():
            head, tail = max(start - match[SOURCE_START], 0), max(match[SOURCE_END] - end, 0)
            listed[match[START] + head : match[END] - tail] = True
        found.append((start, end, holders))

    found.sort(key=lambda passage: (-len(passage[2]), passage[0] - passage[1]))
    starts, ends = np.array([item[:2] for item in found], np.int64).reshape(-1, 2).T
    spans = typed_spans((texts, starts, ends))
    return [
        CommonPassage(holders[0], start, end, holders)
        for (start, end), (_, _, holders) in zip(spans.tolist(), found, strict=True)
    ]
