"""Refit the keyword ranker on CSL (Apache-2.0), and write the file that the package ships.

    python -m scripts.fit_keyword_ranker CORPORA

Run it after any change to the roles, the salience or the features.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit

from benchmarks.corpora import Corpora
from wenheng.core import model_file
from wenheng.core.arrays import Array, rows_of
from wenheng.keywords.candidates.roles import ROLE_COUNT
from wenheng.keywords.candidates.shortlist import Shortlist
from wenheng.keywords.candidates.units import WordFilter
from wenheng.keywords.ranking import ranker_kernels as layout
from wenheng.keywords.ranking.ranker import FILE_KIND, SHIPPED_FILE, WordTable
from wenheng.text.analyzer import DEFAULT_ANALYZER
from wenheng.text.lexicon import lexicon
from wenheng.text.strings import Strings
from wenheng.vectors.options import Options

Paper = dict[str, Any]

CREDIT = "Fitted on CSL (Li and others, 2022; Apache-2.0): https://github.com/ydli-ai/CSL"
# An ensemble of small networks from different seeds, stored side by side as one.
NETWORKS = 4
HIDDEN_NODES = layout.NODES // NETWORKS
EPOCHS = 14
BATCH_ROWS = 1024
LEARNING_RATE = 0.01
DENSE_PENALTY, ROLE_PENALTY, LABEL_PENALTY = 1e-3, 3e-4, 1e-4
# The share of the negative examples that each network sees.
NEGATIVE_SHARE = 0.6
# A word or a character gets a weight if it occurs in this many papers.
LEAST_PAPERS = 4
# The share of a word's frequency in titles that is taken to follow the background.
BACKGROUND_SHARE = 0.2
MOST_ACADEMIC = 2
# The prior share of a word's uses that start or end a run, and how many uses the prior is worth.
EDGE_PRIOR, EDGE_PRIOR_USES = 0.4, 2
CLIPPING_QUANTILES = (0.002, 0.998)


def shortlist_of(texts: list[str]) -> Shortlist:
    tokens = DEFAULT_ANALYZER.tokenize(texts)
    every_word = WordFilter(Options())
    return Shortlist.of(tokens, every_word, None, top=10)


def word_table(titles: list[str]) -> WordTable:
    """Statistics of the lexicon's words that the unlabelled titles use more than once."""
    units, size = shortlist_of(titles).units.records, lexicon().size
    words, joined = units["word"], units["joined"]
    counts = np.bincount(words, minlength=size)[:size]
    kept = np.flatnonzero(counts > 1)
    background = np.exp(-lexicon().idf.astype(float))
    ratio = (counts[kept] - 1) / counts.sum() / (background[kept] / background.sum())

    def share_with(at_edge: Array) -> Array:
        uses = np.bincount(words, at_edge, size)[kept]
        return (uses + EDGE_PRIOR * EDGE_PRIOR_USES) / (counts[kept] + EDGE_PRIOR_USES)

    statistics = np.zeros((len(kept) + 1, layout.WORD_COLUMNS), np.float16)
    statistics[0] = 0, EDGE_PRIOR, EDGE_PRIOR, np.log(BACKGROUND_SHARE)
    statistics[1:, layout.FAMILIARITY] = np.log1p(counts[kept])
    statistics[1:, layout.STARTS] = share_with(~joined)
    statistics[1:, layout.ENDS] = share_with(~np.append(joined[1:], False))
    academic = np.log(BACKGROUND_SHARE + (1 - BACKGROUND_SHARE) * ratio)
    statistics[1:, layout.ACADEMIC] = np.minimum(academic, MOST_ACADEMIC)
    return WordTable(lexicon(), lexicon().words.take(kept), statistics)


def examples(papers: list[Paper], words: WordTable) -> tuple[Array, Array, Array, Array]:
    """Features, labels, whether each candidate is a keyword, and its paper.

    Every third paper comes again with no title, and every third as its title alone.
    """
    numbers = list(range(len(papers)))
    texts = [f"{paper['title']}。{paper['text']}" for paper in papers]
    texts += [paper["text"] for paper in papers[::3]] + [paper["title"] for paper in papers[1::3]]
    shortlist = shortlist_of(texts)
    features, labels, trust = words.describe(shortlist)
    owners = np.array(numbers + numbers[::3] + numbers[1::3])[rows_of(shortlist.arrays.offsets)]
    starts, ends = shortlist.spans(np.arange(len(owners)))
    terms = Strings.at(shortlist.tokens.folded, starts, ends).tolist()
    keywords = [set(map(lexicon().fold, paper["keywords"])) for paper in papers]
    right = np.array([term in keywords[owner] for term, owner in zip(terms, owners, strict=True)])
    described = trust > 0
    return features[described], labels[described], right[described], owners[described]


def one_hot(labels: Array, width: int, owners: Array) -> sparse.csr_matrix:
    """A block of `width` columns for each column of `labels`, without the rare ones."""
    columns = labels + width * np.arange(labels.shape[1])
    met = np.unique(columns * (owners.max() + 1) + owners[:, None]) // (owners.max() + 1)
    values = (np.bincount(met)[columns] >= LEAST_PAPERS).astype(np.float32)
    offsets = np.arange(len(labels) + 1) * labels.shape[1]
    shape = (len(labels), width * labels.shape[1])
    return sparse.csr_matrix((values.ravel(), columns.ravel(), offsets), shape)


def fit_network(dense: Array, roles: Any, ends: Any, right: Array, seed: int) -> list[Array]:
    """Adam on the log loss. `dense` and `roles` feed the hidden layer, and `ends` the output."""
    random = np.random.default_rng(seed)
    rows = random.permutation(np.flatnonzero(right | (random.random(len(right)) < NEGATIVE_SHARE)))
    batches = [
        (dense[batch], roles[batch], ends[batch], right[batch])
        for batch in np.array_split(rows, max(1, len(rows) // BATCH_ROWS))
    ]
    weights = [
        random.normal(0, 0.1, (dense.shape[1], HIDDEN_NODES)),
        np.zeros((roles.shape[1], HIDDEN_NODES)),
        np.zeros(HIDDEN_NODES),
        random.normal(0, 0.2, HIDDEN_NODES),
        np.full(1, -2.5),
        np.zeros(ends.shape[1]),
    ]
    penalties = (DENSE_PENALTY, ROLE_PENALTY, 0, DENSE_PENALTY, 0, LABEL_PENALTY)
    moments = [(np.zeros_like(array), np.zeros_like(array)) for array in weights]
    by_dense, by_role, hidden_bias, by_hidden, bias, by_end = weights
    for step, (x, role, end, y) in enumerate(batches * EPOCHS, 1):
        hidden = np.maximum(x @ by_dense + role @ by_role + hidden_bias, 0)
        error = (expit(hidden @ by_hidden + bias + end @ by_end) - y) / len(y)
        back = np.outer(error, by_hidden) * (hidden > 0)
        slopes = x.T @ back, role.T @ back, back.sum(0), error @ hidden, error.sum(), end.T @ error
        rate = LEARNING_RATE * (1 - step / (len(batches) * EPOCHS))
        for array, slope, penalty, (mean, square) in zip(
            weights, slopes, penalties, moments, strict=True
        ):
            gradient = slope + penalty * array
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            array -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-5)
    bias += np.log(NEGATIVE_SHARE)
    return weights


def fit(papers: list[Paper], words: WordTable) -> dict[str, Array]:
    """The arrays of a `Ranker`."""
    features, labels, right, owners = examples(papers, words)
    limits = np.quantile(features, CLIPPING_QUANTILES, axis=0).astype(np.float32)
    features = features.clip(*limits)
    mean, spread = features.mean(0), features.std(0) + 1e-3
    role_labels, word_labels, character_labels = np.split(
        labels, np.cumsum([layout.ROLE_LABELS, layout.WORD_LABELS]), axis=1
    )
    characters, character_numbers = np.unique(character_labels, return_inverse=True)
    by_word = one_hot(word_labels, len(words.statistics), owners)
    ends = sparse.hstack([by_word, one_hot(character_numbers, len(characters), owners)], "csr")
    dense, roles = (features - mean) / spread, one_hot(role_labels, ROLE_COUNT, owners)
    networks = [fit_network(dense, roles, ends, right, seed) for seed in range(NETWORKS)]

    by_dense, by_role, hidden_bias, by_hidden, bias, by_end = zip(*networks, strict=True)
    unscaled = np.hstack(by_dense) / spread[:, None]
    word_weights, character_weights = np.split(np.mean(by_end, 0), [by_word.shape[1]])
    character_weights = character_weights.reshape(layout.CHARACTER_LABELS, -1)
    used = character_weights.any(0)
    role_weights = np.hstack(by_role).reshape(layout.ROLE_LABELS, ROLE_COUNT, -1)
    hidden_weights = np.vstack([unscaled, np.hstack(hidden_bias) - mean @ unscaled])
    return {
        **words.words.pack("words"),
        "word_statistics": words.statistics.astype(np.float16),
        "limits": limits,
        "hidden_weights": hidden_weights.astype(np.float32),
        "role_weights": role_weights.astype(np.float16),
        "output_weights": np.append(np.hstack(by_hidden) / NETWORKS, np.mean(bias)),
        "word_weights": word_weights.reshape(layout.WORD_LABELS, -1).astype(np.float16),
        "characters": characters[used].astype(np.uint16),
        "character_weights": character_weights[:, used].astype(np.float16),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora; see docs/benchmarks.md")
    corpora = Corpora(parser.parse_args().data)
    arrays = fit(corpora.rows("csl-keywords/dev"), word_table(corpora.column("csl-category/train")))
    model_file.save(SHIPPED_FILE, FILE_KIND, model_file.Stored({"credit": CREDIT}, arrays))
    print(f"wrote {SHIPPED_FILE} ({SHIPPED_FILE.stat().st_size:,} bytes)")


if __name__ == "__main__":
    main()
