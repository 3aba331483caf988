"""Which words decided a prediction, and which terms stand for a class."""

from itertools import pairwise

import numpy as np

from wenheng.classify.results import DecidingWord, DecidingWords
from wenheng.classify.table import WeightTable, bag_of
from wenheng.classify.weights import dense, rows_at_once
from wenheng.core.arrays import Array, rows_of, span_indices
from wenheng.vectors.bag import Bag
from wenheng.vectors.foreground import heaviest
from wenheng.vectors.keys import SPAN_MASK, SPAN_SHIFT, WORD

BEST = -1
"""In place of a column: that of the text's best class."""


def deciding_words(
    table: WeightTable, texts: list[str], columns: Array, class_count: int, top: int
) -> list[DecidingWords]:
    """The words that favour each text's column, heaviest first, where each first occurs."""
    bag = bag_of(table.features, texts)
    if BEST in columns:
        best = table.scores(table.look_up(bag))[0][:, :class_count].argmax(axis=1)
        columns = np.where(columns == BEST, best, columns)
    tokens, owners = bag.tokens, rows_of(bag.tokens.piece_offsets)
    weights = _by_word(bag, owners, _advantages(table, bag, columns))
    pieces = np.flatnonzero(weights > 0)
    pieces = pieces[np.lexsort((-weights[pieces], owners[pieces]))]
    pieces = pieces[np.arange(len(pieces)) - owners[pieces].searchsorted(owners[pieces]) < top]
    if table.features.synonyms:  # Respelling has moved the pieces.
        tokens = table.features.analyzer.tokenize(list(map(str.strip, texts)))
    indents = np.array([len(text) - len(text.lstrip()) for text in texts])
    shifts = (indents - tokens.text_offsets[:-1])[owners[pieces]]
    starts, ends = tokens.bounds[pieces] + shifts, tokens.bounds[pieces + 1] + shifts
    found = [DecidingWords() for _ in texts]
    chosen = (each.tolist() for each in (owners[pieces], starts, ends, weights[pieces]))
    for row, start, end, weight in zip(*chosen, strict=True):
        found[row].append(DecidingWord(texts[row][start:end], start, end, weight))
    return found


def top_terms(table: WeightTable, class_count: int, top: int) -> list[list[str]]:
    """The words that favour each class most and most often, as first typed."""
    words = np.flatnonzero(table.vocabulary.kinds == WORD)
    weights, step = table.weights, rows_at_once(len(table.bias))
    leaders, leads = np.zeros(len(words), np.int64), np.zeros(len(words))
    for start in range(0, len(words), step):
        some = slice(start, start + step)
        rows = dense(weights[words[some]])
        leaders[some] = rows.argmax(axis=1)
        first = rows.max(axis=1)
        # Against the strongest rival, or a word that two classes share would lead both lists.
        rows[np.arange(len(rows)), leaders[some]] = -np.inf
        leads[some] = first - rows.max(axis=1)
    order = heaviest(leads * np.log1p(table.vocabulary.df[words]), None)
    order = order[np.argsort(leaders[order], kind="stable")]
    ends = leaders[order].searchsorted(np.arange(class_count + 1))
    spellings = table.vocabulary.spellings
    return [spellings.tolist(words[order[start:end][:top]]) for start, end in pairwise(ends)]


def _advantages(table: WeightTable, bag: Bag, columns: Array) -> Array:
    """What each entry adds to its text's column, above the mean of what it adds to the others."""
    offsets, features, factors = table.contributions(bag)
    entries = rows_of(offsets)
    distinct, places = np.unique(features, return_inverse=True)
    weights = table.weights[distinct].astype(np.float64)
    own = dense(weights[places, columns[rows_of(bag.offsets)[entries]]]).ravel()
    others = (weights.sum(axis=1)[places] - own) / (len(table.bias) - 1)
    return np.bincount(entries, (own - others) * factors, len(bag.keys))


def _by_word(bag: Bag, owners: Array, weights: Array) -> Array:
    """The entries' weights by piece, where each word of a text first occurs. `owners` has its text.

    Characters and pairs are features too: each gives its weight to the words that it covers.
    """
    ids, bounds = bag.tokens.ids, bag.tokens.bounds
    positions, offsets = span_indices(bag.spans >> SPAN_SHIFT, bag.spans & SPAN_MASK)
    lengths = np.diff(offsets)
    words = owners.astype(np.int64) << 32 | ids.view(np.uint32)
    _, firsts, places = np.unique(words, return_index=True, return_inverse=True)
    covered = np.repeat(firsts[places], np.diff(bounds))[positions]
    summed: Array = np.bincount(covered, np.repeat(weights / lengths, lengths), len(ids))
    return summed * (ids >= 0)
