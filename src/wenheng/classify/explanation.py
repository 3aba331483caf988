"""Which words decided a prediction, and which terms stand for a class."""

from itertools import pairwise

import numpy as np

from wenheng.classify.results import DecidingWord
from wenheng.classify.table import WeightTable, bag_of
from wenheng.classify.weights import Weights, dense, rows_at_once
from wenheng.core.arrays import Array, span_indices
from wenheng.vectors.foreground import heaviest
from wenheng.vectors.keys import SPAN_MASK, SPAN_SHIFT, WORD


def deciding_words(
    table: WeightTable, text: str, columns: Array, top: int | None
) -> list[DecidingWord]:
    """The words that favour the best of these columns, heaviest first, where each first occurs.

    Characters and pairs are features too: each gives its weight to the words that it covers.
    """
    bag = bag_of(table.features, [text])
    if not len(bag.keys):
        return []
    added = table.contributions(bag)
    column = columns[(added.sum(axis=0) + table.bias)[columns].argmax()]
    positions, offsets = span_indices(bag.spans >> SPAN_SHIFT, bag.spans & SPAN_MASK)
    lengths, tokens = np.diff(offsets), bag.tokens
    covered = tokens.ids[np.searchsorted(tokens.bounds, positions, side="right") - 1]
    spread = np.repeat(_advantage(added, column) / lengths, lengths)
    words, places = np.unique(covered[covered >= 0], return_inverse=True)
    weights = np.bincount(places, spread[covered >= 0], len(words))
    ids, first_pieces = np.unique(tokens.ids, return_index=True)
    chosen = heaviest(weights, top)
    pieces = first_pieces[np.searchsorted(ids, words[chosen])]
    if table.features.synonyms:  # Respelling has moved the pieces.
        tokens = table.features.analyzer.tokenize([text.strip()])
    bounds = tokens.bounds + (len(text) - len(text.lstrip()))
    spans = zip(bounds[pieces].tolist(), bounds[pieces + 1].tolist(), strict=True)
    return [
        DecidingWord(text[start:end], start, end, weight)
        for (start, end), weight in zip(spans, weights[chosen].tolist(), strict=True)
    ]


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


def _advantage(added: Weights, column: int) -> Array:
    """A feature's weight in this column, above its mean in the others."""
    contrast = np.full(added.shape[1], -1 / (added.shape[1] - 1))
    contrast[column] = 1
    advantage: Array = (added * contrast).sum(axis=1)
    return advantage
