"""Listing each common passage once, with the texts that hold it."""

from itertools import pairwise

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
    listed = np.zeros(len(texts.codes), np.bool_)
    found = []
    for first, last in pairwise([*np.flatnonzero(run_starts(rows[:, SOURCE])), len(rows)]):
        if last - first + 1 < FEW_HOLDERS:
            continue
        incoming = rows[first:last]
        starts, ends = incoming[:, SOURCE_START], incoming[:, SOURCE_END]
        distinct = np.flatnonzero(run_starts(starts, ends))
        votes = np.diff(distinct, append=len(incoming))
        for row in distinct[np.argsort(-votes, kind="stable")].tolist():
            start, end = int(starts[row]), int(ends[row])
            if 2 * np.count_nonzero(listed[start:end]) > end - start:
                continue
            overlaps = np.minimum(ends, end) - np.maximum(starts, start)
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
