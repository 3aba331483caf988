"""`Vectorizer`: texts to a sparse TF-IDF matrix."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from wenheng.core import model_file
from wenheng.core.arrays import Array
from wenheng.core.atomic import StrPath
from wenheng.core.errors import InputError, check_count
from wenheng.core.estimator import Estimator, not_fitted
from wenheng.core.threads import map_threads
from wenheng.text.analyzer import Analyzer, resolve_analyzer
from wenheng.text.batch import Texts, chunks
from wenheng.text.stop_words import StopWords
from wenheng.vectors.bag import Features
from wenheng.vectors.keys import KIND_NAMES, WORD
from wenheng.vectors.vocabulary import Vocabulary
from wenheng.vectors.weighting import Rows, Weighting

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_FILE_KIND = "vectorizer"


@dataclass(frozen=True)
class _Columns:
    """The part of the vocabulary that the limits let through, and how it is weighed."""

    kept: Array
    # By vocabulary column. A last entry of -1 serves the unknown features, whose column is -1.
    renumbered: Array
    idf: Array
    mean_length: float
    weighting: Weighting

    def weigh(self, counts: Rows) -> Rows:
        offsets, columns, values = counts
        if len(self.kept) + 1 < len(self.renumbered):
            columns = self.renumbered.take(columns)
        counts = Rows(offsets, columns, values.astype(np.int32, copy=False))
        return self.weighting.weigh(counts, self.idf, self.mean_length)


class Vectorizer(Estimator):
    """Turns texts, or lists of ready tokens, into a SciPy CSR matrix with a row for each.

    Args:
        features: Any of "words", "chars", "char_pairs", "word_pairs" and "letter_triples".
        analyzer: Cuts and folds the texts. Ready tokens are taken as they are.
        stop_words: Words to leave out, or True for the Chinese and English function words.
        min_df, max_df: Keep features that are in this many texts (an int) or this share (a float).
        max_features: Keep at most this many, the most frequent first.
        tf, idf, norm, base, k1, b: See `Weighting`. The defaults are scikit-learn's.

    Columns go by first appearance, where scikit-learn sorts them by name.
    """

    def __init__(
        self,
        *,
        features: Sequence[str] = ("words",),
        analyzer: Analyzer | None = None,
        stop_words: Collection[str] | bool | None = None,
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
        tf: str = "raw",
        idf: str | None = "smooth",
        norm: str | None = "l2",
        base: float = math.e,
        k1: float = 1.2,
        b: float = 0.75,
    ) -> None:
        self.features = features
        self.analyzer = analyzer
        self.stop_words = stop_words
        self.min_df = min_df
        self.max_df = max_df
        self.max_features = max_features
        self.tf = tf
        self.idf = idf
        self.norm = norm
        self.base = base
        self.k1 = k1
        self.b = b
        self._fitted: tuple[Features, Vocabulary] | None = None
        self._columns: _Columns | None = None

    def fit(self, texts: Texts, y: object = None) -> Self:
        """Learn the features and their idf, forgetting any earlier fit."""
        deque(self._learn(texts), maxlen=0)
        self._chosen_columns()
        return self

    def partial_fit(self, texts: Texts, y: object = None) -> Self:
        """Learn from more texts. Any number of calls equals one `fit` on all of them."""
        added = Vocabulary()  # Apart, so that a bad text leaves the fit as it was.
        vocabulary = self._fitted[1] if self._fitted else Vocabulary()
        features = self.make_features()
        for bag in features.bags(texts, allow_tokens=True):
            added.add(bag)
        vocabulary.merge(added)
        return self.fit_vocabulary(vocabulary)

    def fit_vocabulary(self, vocabulary: Vocabulary) -> Self:
        """Take over counts that were gathered elsewhere, from the bags of `make_features`."""
        self._fitted, self._columns = (self.make_features(), vocabulary), None
        return self

    def fit_transform(self, texts: Texts, y: object = None) -> csr_matrix:
        """`fit` and `transform` in one pass over the texts."""
        counted = deque(self._learn(texts))
        chosen = self._chosen_columns()
        capacity = sum(len(counts.columns) for counts in counted)
        draining = (counted.popleft() for _ in range(len(counted)))
        return Rows.stack(map_threads(chosen.weigh, draining), capacity).to_csr(len(chosen.kept))

    def transform(self, texts: Texts) -> csr_matrix:
        """Weigh texts. Features that the fit did not keep are left out."""
        (features, vocabulary), chosen = self._state(), self._chosen_columns()

        def weigh(chunk: list[Any]) -> Rows:
            bag = features.bag(chunk)
            return chosen.weigh(Rows(bag.offsets, vocabulary.find(bag), bag.counts))

        parts = map_threads(weigh, chunks(texts, allow_tokens=True))
        return Rows.stack(parts).to_csr(len(chosen.kept))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Each column as it was first typed.

        In a mix of features, all but words have their kind in front: "猫", "chars:猫".
        """
        (features, vocabulary), kept = self._state(), self._chosen_columns().kept
        names = vocabulary.spellings.tolist(kept)
        if len(features.kinds) > 1:
            names = [
                name if kind == WORD else f"{KIND_NAMES[kind]}:{name}"
                for name, kind in zip(names, vocabulary.kinds[kept].tolist(), strict=True)
            ]
        return np.array(names, object)

    @property
    def idf_(self) -> Array:
        """The idf of each column."""
        return self._chosen_columns().idf

    @property
    def vocabulary_(self) -> dict[str, int]:
        """The column of each name."""
        return {name: column for column, name in enumerate(self.get_feature_names_out())}

    def save(self, path: StrPath) -> None:
        """Write a file that holds everything, the user's words too, and can go on learning."""
        features, vocabulary = self._state()
        settings = {
            name: value.item() if isinstance(value, np.generic) else value
            for name, value in self.get_params().items()
        }
        settings |= {"features": features.kinds, "analyzer": features.analyzer.to_settings()}
        if isinstance(self.stop_words, Collection):
            settings["stop_words"] = sorted(self.stop_words)
        model_file.save(path, _FILE_KIND, model_file.Stored(settings, vocabulary.to_arrays()))

    @classmethod
    def load(cls, path: StrPath) -> Self:
        settings, arrays = model_file.load(path, _FILE_KIND)
        settings["analyzer"] = Analyzer.from_settings(settings["analyzer"])
        settings["features"] = tuple(settings["features"])
        return cls(**settings).fit_vocabulary(Vocabulary.from_arrays(arrays))

    def make_features(self) -> Features:
        """What these parameters count. It checks them all, so mistakes show before the work."""
        self._weighting()
        self.df_limits(1)
        analyzer = resolve_analyzer(self.analyzer)
        stop_words = None
        if self.stop_words is True:
            stop_words = StopWords(analyzer, function_words=True)
        elif self.stop_words is not None and self.stop_words is not False:
            stop_words = StopWords(analyzer, self.stop_words)
        return Features(analyzer, self.features, stop_words=stop_words)

    def set_params(self, **params: Any) -> Self:
        """Also forgets the fit, whose counts were made under the old parameters."""
        super().set_params(**params)
        if params:
            self._fitted = self._columns = None
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {"params": self.get_params(), "vocabulary": self._fitted and self._fitted[1]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Vectorizer.__init__(self, **state["params"])
        if state["vocabulary"] is not None:
            self.fit_vocabulary(state["vocabulary"])

    def __sklearn_is_fitted__(self) -> bool:
        return self._fitted is not None

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import TransformerTags

        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags(preserves_dtype=[])
        return tags

    def _learn(self, texts: Texts) -> Iterator[Rows]:
        vocabulary = Vocabulary()
        for bag in self.make_features().bags(texts, allow_tokens=True):
            # These are held until the idf is known, and most counts fit in a byte.
            narrow = np.min_scalar_type(bag.counts.max(initial=0))
            yield Rows(bag.offsets, vocabulary.add(bag), bag.counts.astype(narrow))
        self.fit_vocabulary(vocabulary)

    def _state(self) -> tuple[Features, Vocabulary]:
        if self._fitted is None:
            raise not_fitted("this Vectorizer is not fitted yet")
        return self._fitted

    def _weighting(self) -> Weighting:
        return Weighting(self.tf, self.idf, self.norm, self.base, self.k1, self.b)

    def df_limits(self, text_count: int) -> list[float]:
        """The least and the most texts that a kept feature may be in."""
        if self.max_features is not None:
            check_count("max_features", self.max_features)
        limits: list[float] = []
        for name, limit in (("min_df", self.min_df), ("max_df", self.max_df)):
            is_count = isinstance(limit, Integral)
            if not (isinstance(limit, Real) and limit >= 0 and (is_count or limit <= 1)):
                raise InputError(f"{name} is {limit!r}; give a number of texts or a share up to 1")
            limits.append(limit if is_count else limit * text_count)
        return limits

    def _chosen_columns(self) -> _Columns:
        if self._columns is not None:
            return self._columns
        vocabulary, weighting = self._state()[1], self._weighting()
        least, most = self.df_limits(vocabulary.text_count)
        kept = np.flatnonzero((vocabulary.df >= least) & (vocabulary.df <= most))
        if self.max_features is not None:
            by_frequency = np.argsort(-vocabulary.totals[kept], kind="stable")
            kept = np.sort(kept[by_frequency[: self.max_features]])
        if not len(kept):
            cause = "min_df and max_df leave none" if len(vocabulary) else "the texts hold none"
            raise InputError(f"there are no terms to count: {cause}")
        renumbered = np.full(len(vocabulary) + 1, -1, np.int32)
        renumbered[kept] = np.arange(len(kept))
        idf = weighting.idf_of(vocabulary.df[kept], vocabulary.text_count)
        mean_length = vocabulary.occurrences / vocabulary.text_count
        self._columns = _Columns(kept, renumbered, idf, mean_length, weighting)
        return self._columns
