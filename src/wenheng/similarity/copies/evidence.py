"""Which matches are evidence, which are common passages, and which are chance.

Lengths here are weights: two for an ideograph, one for any other letter.
"""

from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array, offsets_of
from wenheng.similarity.copies.align_kernels import END, SCORE, SOURCE, START, TEXT
from wenheng.similarity.copies.letters import Letters, coverage_depth
from wenheng.similarity.copies.matches import match_texts, run_starts
from wenheng.similarity.copies.seed_kernels import MOST_HOLDERS, SEED_WEIGHT
from wenheng.text.strings.span_kernels import GOLDEN

# The shortest match, which counts only together with others, and the longest edit within a match.
FRAGMENT = 20
REACH = 32
# A template is matched across typos only, or it would absorb short answers.
TEMPLATE_REACH = 4
# Matches this close together in a text are judged as one, whatever their order in the source.
NEARBY = 24
# Scattered matches count where they make up DENSE_SHARE of a text, provided that each is
# longer than the technical terms that any two answers to one question share.
DISTINCTIVE = 28
DENSE_SHARE = 0.12

# A passage is common, and so not counted, when enough texts hold it: FEW_HOLDERS as a rule;
# MANY_SHARE of the texts if it is long or the pair shares half of the text. That share is clipped
# to LEAST_MANY and MOST_MANY texts. However many hold it, a passage is never common where the pair
# shares NEARLY_ALL of the text, nor is a long one that makes MUCH of it.
FEW_HOLDERS = 4
LEAST_MANY = 10
MOST_MANY = MOST_HOLDERS - 10  # Holders are counted only up to MOST_HOLDERS, and a few are missed.
MANY_SHARE = 0.25
LONG_PASSAGE = 240
MUCH, HALF, NEARLY_ALL = 1 / 3, 0.5, 0.8
# Among sources, only a phrase shorter than this can be common.
STOCK_PHRASE = 100

# The score of a row that has been set apart as common.
_COMMON = -1


class JudgedMatches(NamedTuple):
    """Rows of matches, in the order of `match_texts`."""

    copied: Array
    common: Array


def template_matches(texts: Letters, template: Letters) -> Array:
    return match_texts(texts, template, SEED_WEIGHT, TEMPLATE_REACH)


def gather_evidence(texts: Letters, sources: Letters, sizes: Array, least: int) -> JudgedMatches:
    """Match and judge. `sizes` counts each text's letters; a lone passage needs `least`."""
    many = min(max(LEAST_MANY, round(MANY_SHARE * len(texts))), MOST_MANY)

    def keep(rows: Array) -> Array:
        first, last = rows[:, START].min(), rows[:, END].max()
        starts, ends = rows[:, START] - first, rows[:, END] - first
        weights = texts.weights(first, last)
        before = offsets_of(weights)
        lengths = before[ends] - before[starts]
        new_pair = run_starts(rows[:, TEXT], rows[:, SOURCE])
        shares = (ends - starts) / sizes[rows[:, TEXT]]
        pair_shares = group_totals(shares, new_pair)
        holders = coverage_depth(starts, ends, len(weights)) + (sources is texts)

        def held_by(count: int) -> Array:
            """Whether each match lies mostly in `count` texts, and its rest is under `least`."""
            held_before = offsets_of(weights * (holders >= count))
            held = held_before[ends] - held_before[starts]
            mostly: Array = lengths - held < np.minimum(held, least)
            return mostly

        if sources is texts:
            is_half = pair_shares >= HALF
            groups = _held_together(rows[:, SOURCE], starts, ends, new_pair)
            is_long = np.bincount(groups, lengths)[groups] >= LONG_PASSAGE
            is_much = is_long & (np.bincount(groups, shares)[groups] >= MUCH)
            common = np.where(is_long | is_half, held_by(many), held_by(FEW_HOLDERS))
            shown = common = common & ~is_much & (pair_shares < NEARLY_ALL)
        else:
            common = held_by(FEW_HOLDERS) & (lengths < STOCK_PHRASE) & (pair_shares < HALF)
            shown = common & (lengths >= least)

        new_stretch = new_pair.copy()
        new_stretch[1:] |= before[starts[1:]] - before[ends[:-1]] > NEARBY
        scores = rows[:, SCORE] * ~common
        distinctive = scores >= DISTINCTIVE
        dense = group_totals(shares * distinctive, new_pair) >= DENSE_SHARE
        counts = (
            (group_totals(scores, new_stretch) >= least)
            | (dense & distinctive & (group_totals(scores * distinctive, new_pair) >= least))
            | (pair_shares >= NEARLY_ALL)
        )
        rows[common, SCORE] = _COMMON
        kept: Array = rows[np.where(common, shown, counts)]
        return kept

    rows = match_texts(texts, sources, min(FRAGMENT, least), REACH, keep)
    common = rows[:, SCORE] == _COMMON
    return JudgedMatches(rows[~common], rows[common])


def _held_together(holders: Array, starts: Array, ends: Array, new_pair: Array) -> Array:
    """For each match, a number that it shares with those of its pair that the same texts hold.

    So what a group of students shares is long even in pieces, while each quotation has holders of
    its own. A sum of hashes stands for a set of holders.
    """
    mixed = holders.astype(np.int64) * GOLDEN + GOLDEN
    hashes = ((mixed ^ mixed >> 32) * GOLDEN >> 32).astype(np.int32)
    sets = coverage_depth(starts, ends, ends.max(), hashes)[(starts + ends) // 2]
    _, groups = np.unique((np.cumsum(new_pair) << 32) + sets, return_inverse=True)
    return groups


def group_totals(values: Array, new_group: Array) -> Array:
    """For each row, the sum over its group."""
    groups = np.cumsum(new_group) - 1
    totals: Array = np.bincount(groups, values)[groups]
    return totals
