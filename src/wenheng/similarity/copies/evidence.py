"""Which matches are evidence, which are common property, and which are chance.

Lengths here are weights: two for an ideograph, one for any other letter.
"""

from dataclasses import dataclass

import numpy as np

from wenheng.core.arrays import Array, offsets_of
from wenheng.similarity.copies.align_kernels import END, SCORE, SOURCE, START, TEXT
from wenheng.similarity.copies.letters import Letters, depth_of
from wenheng.similarity.copies.matches import match_texts, run_starts
from wenheng.similarity.copies.seed_kernels import MOST_HOLDERS, SEED_WEIGHT
from wenheng.text.strings.span_kernels import GOLDEN

# The least match, which counts only in company, and the heaviest edit within a match.
FRAGMENT = 20
REACH = 32
# A template is followed through slips of the pen only, or it would swallow short answers.
TEMPLATE_REACH = 4
# Matches this close together in a text are judged as one, whatever their order in the source.
NEARBY = 24
# Matches count however scattered where they make up this share of a text, provided that each is
# longer than the terms of art that any two answers to one question share.
TELLING = 28
DENSE_SHARE = 0.12

# A short passage is common once a few texts hold it. It takes a crowd to excuse a long passage or
# half of a text, and half of the texts where it is both. Nothing excuses nearly all of a text.
FEW_HOLDERS = 4
LEAST_CROWD = 10
MOST_CROWD = MOST_HOLDERS - 10  # Holders are counted no further than that, and a few get missed.
CROWD_SHARE = 0.25
LONG_PASSAGE = 240
HALF, NEARLY_ALL = 0.5, 0.8
# Among sources, only a phrase shorter than this is excused by a few of them holding it.
STOCK_PHRASE = 100

# The score of a row that has been set apart as common.
_COMMON = -1


@dataclass(frozen=True)
class JudgedMatches:
    """Rows of matches, in the order of `match_texts`."""

    copied: Array
    common: Array


def template_matches(texts: Letters, template: Letters) -> Array:
    return match_texts(texts, template, SEED_WEIGHT, TEMPLATE_REACH)


def gather_evidence(texts: Letters, sources: Letters, sizes: Array, least: int) -> JudgedMatches:
    """Match and judge. `sizes` counts each text's letters; `least` is the least lone passage."""
    crowd, majority = (
        min(max(LEAST_CROWD, round(share * len(texts))), MOST_CROWD)
        for share in (CROWD_SHARE, HALF)
    )

    def sift(rows: Array) -> Array:
        first, last = rows[:, START].min(), rows[:, END].max()
        starts, ends = rows[:, START] - first, rows[:, END] - first
        weights = texts.weights(first, last)
        before = offsets_of(weights)
        lengths = before[ends] - before[starts]
        new_pair = run_starts(rows[:, TEXT], rows[:, SOURCE])
        shares = (ends - starts) / sizes[rows[:, TEXT]]
        pair_shares = _totals(shares, new_pair)
        holders = depth_of(starts, ends, len(weights)) + (sources is texts)

        def held_by(many: int) -> Array:
            """Whether each match is mostly held by so many, with too little else to stand alone."""
            held_before = offsets_of(weights * (holders >= many))
            held = held_before[ends] - held_before[starts]
            mostly: Array = lengths - held < np.minimum(held, least)
            return mostly

        if sources is texts:
            is_half = pair_shares >= HALF
            together = _held_together(rows[:, SOURCE], starts, ends, lengths, new_pair)
            is_long = together >= LONG_PASSAGE
            common = np.select(
                [is_long & is_half, is_long | is_half],
                [held_by(majority), held_by(crowd)],
                held_by(FEW_HOLDERS),
            )
            shown = common = common & (pair_shares < NEARLY_ALL)
        else:
            common = held_by(FEW_HOLDERS) & (lengths < STOCK_PHRASE) & (pair_shares < HALF)
            shown = common & (lengths >= least)

        new_stretch = new_pair.copy()
        new_stretch[1:] |= before[starts[1:]] - before[ends[:-1]] > NEARBY
        scores = rows[:, SCORE] * ~common
        telling = scores >= TELLING
        dense = _totals(shares * telling, new_pair) >= DENSE_SHARE
        counts = (
            (_totals(scores, new_stretch) >= least)
            | (dense & telling & (_totals(scores * telling, new_pair) >= least))
            | (pair_shares >= NEARLY_ALL)
        )
        rows[common, SCORE] = _COMMON
        kept: Array = rows[np.where(common, shown, counts)]
        return kept

    rows = match_texts(texts, sources, min(FRAGMENT, least), REACH, sift)
    common = rows[:, SCORE] == _COMMON
    return JudgedMatches(rows[~common], rows[common])


def _held_together(
    holders: Array, starts: Array, ends: Array, lengths: Array, new_pair: Array
) -> Array:
    """For each match, the length of all those of its pair that the very same texts hold.

    So a ring's passage is long even in pieces, while each quotation has holders of its own. A sum
    of hashes stands for a set of holders.
    """
    mixed = holders.astype(np.int64) * GOLDEN + GOLDEN
    hashes = ((mixed ^ mixed >> 32) * GOLDEN >> 32).astype(np.int32)
    sets = depth_of(starts, ends, ends.max(), hashes)[(starts + ends) // 2]
    _, groups = np.unique((np.cumsum(new_pair) << 32) + sets, return_inverse=True)
    totals: Array = np.bincount(groups, lengths)[groups]
    return totals


def _totals(values: Array, new_group: Array) -> Array:
    """For each row, the sum over its group."""
    groups = np.cumsum(new_group) - 1
    totals: Array = np.bincount(groups, values)[groups]
    return totals
