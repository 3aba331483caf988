"""`Vectorizer`: texts to a sparse TF-IDF matrix."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from wenheng.core import model_file
from wenheng.core.arrays import Array
from wenheng.core.atomic import StrPath
from wenheng.core.errors import InputError, check_count
from wenheng.core.estimator import Estimator, not_fitted
from wenheng.core.messages import tr
from wenheng.core.model_file import Stored
from wenheng.core.threads import map_threads
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import Texts, chunks
from wenheng.text.characters import TERM_CHARACTERS
from wenheng.text.stop_words import StopList
from wenheng.text.synonyms import SynonymList
from wenheng.vectors.bag import Features
from wenheng.vectors.corpus import Corpus, idf_of
from wenheng.vectors.keys import KIND_NAMES, LETTER_TRIPLE, WORD_PAIR
from wenheng.vectors.options import Idf, Options, restore_arguments, store_arguments
from wenheng.vectors.vocabulary import Vocabulary
from wenheng.vectors.weighting import IDF_SCHEMES, Rows, Weighting, column_numbers

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_FILE_KIND = "vectorizer"


class _Columns(NamedTuple):
    """The part of the vocabulary that the limits let through, and how it is weighed."""

    kept: Array
    numbers: Array  # See `column_numbers`.
    idf: Array
    mean_length: float
    weighting: Weighting

    def weigh(self, counts: Rows) -> Rows:
        if len(self.kept) + 1 < len(self.numbers):
            counts = counts._replace(columns=self.numbers.take(counts.columns))
        return self.weighting.weigh(counts, self.idf, self.mean_length)


@dataclass
class _Fit:
    """What was counted, and under which arguments. The rest is worked out when it is needed."""

    arguments: dict[str, Any]
    features: Features
    vocabulary: Vocabulary

    @cached_property
    def columns(self) -> _Columns:
        vocabulary, vectorizer = self.vocabulary, Vectorizer(**self.arguments)
        least, most = vectorizer.df_limits(vocabulary.text_count)
        kept = np.flatnonzero((vocabulary.df >= least) & (vocabulary.df <= most))
        if vectorizer.max_features is not None:
            by_frequency = np.argsort(-vocabulary.totals[kept], kind="stable")
            kept = np.sort(kept[by_frequency[: vectorizer.max_features]])
        if not len(vocabulary):
            raise InputError("there are no terms to count: the texts hold none")
        if not len(kept):
            raise InputError("there are no terms to count: min_df and max_df leave none")
        table, weighting = vectorizer._table_and_weighting()
        idf = idf_of(vocabulary, table, None if table else weighting)[kept]
        numbers = column_numbers(kept, len(vocabulary))
        return _Columns(kept, numbers, idf, vocabulary.mean_length, weighting)

    @cached_property
    def names(self) -> list[str]:
        vocabulary, kept = self.vocabulary, self.columns.kept
        names, kinds = vocabulary.spellings.tolist(kept), vocabulary.kinds[kept]
        # As typed, a triple hides the edge of its word, and a pair of words where it is cut.
        uses = Counter(compress(names, kinds == WORD_PAIR))
        is_shared = np.array([uses[name] > 1 for name in names]) if uses else False
        unclear = np.flatnonzero((kinds == LETTER_TRIPLE) | (kinds == WORD_PAIR) & is_shared)
        for column, term in zip(unclear.tolist(), vocabulary.terms(kept[unclear]), strict=True):
            names[column] = term
        if len(self.features.kinds) > 1:
            prefixes = ["", *(f"{kind}:" for kind in KIND_NAMES[1:])]
            names = [
                prefixes[kind] + name for kind, name in zip(kinds.tolist(), names, strict=True)
            ]
        return names

    @cached_property
    def column_of(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}


class Vectorizer(Estimator):
    """Turns texts, or lists of ready tokens, into a SciPy CSR matrix with a row for each.

    Args:
        features: Any of "words", "chars", "char_pairs", "word_pairs" and "letter_triples".
        analyzer, stop_words, synonyms: As in every job; see `Options`. Ready tokens are not cut
            or folded.
        min_df, max_df: Keep features that are in this many texts (an int) or this share (a float).
        max_features: Keep at most this many, the most frequent first.
        tf, idf, norm, base, k1, b: See `Weighting`. The defaults are scikit-learn's. `idf` may
            also be a table, as in every job.

    Columns go by first appearance, where scikit-learn sorts them by name.
    """

    _fit: _Fit | None = None

    def __init__(
        self,
        *,
        features: Sequence[str] = ("words",),
        analyzer: Analyzer | None = None,
        stop_words: StopList | None = None,
        synonyms: SynonymList | None = None,
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
        tf: str = "raw",
        idf: Idf | None = "smooth",
        norm: str | None = "l2",
        base: float = math.e,
        k1: float = 1.2,
        b: float = 0.75,
    ) -> None:
        self.features = features
        self.analyzer = analyzer
        self.stop_words = stop_words
        self.synonyms = synonyms
        self.min_df = min_df
        self.max_df = max_df
        self.max_features = max_features
        self.tf = tf
        self.idf = idf
        self.norm = norm
        self.base = base
        self.k1 = k1
        self.b = b

    def fit(self, texts: Texts, y: object = None) -> Self:
        """Learn the features and their idf, forgetting any earlier fit."""
        self.fit_counts(partial(_count, texts))
        self._fitted().columns  # noqa: B018  # Refuses texts with no terms now, and not later.
        return self

    def partial_fit(self, texts: Texts, y: object = None) -> Self:
        """Learn from more texts. Any number of calls equals one `fit` on all of them."""
        if self._fit is None:
            return self.fit_counts(partial(_count, texts))
        # Counted apart, so that a bad text leaves the fit as it was.
        self._fit.vocabulary.merge(_count(texts, self._fit.features))
        self._fit = replace(self._fit)
        return self

    def fit_counts(self, count: Callable[[Features], Vocabulary]) -> Self:
        """Fit on texts that `count` counts elsewhere, such as on a cluster."""
        arguments, features = self._prepare()
        self._fit = _Fit(arguments, features, count(features))
        return self

    def fit_transform(self, texts: Texts, y: object = None) -> csr_matrix:
        """`fit` and `transform` in one pass over the texts."""
        arguments, features = self._prepare()
        corpus = Corpus(features.lexicon, features.bags(texts, allow_tokens=True))
        self._fit = _Fit(arguments, features, corpus.vocabulary)
        return corpus.weigh(self._fit.columns.weigh).to_csr(len(self._fit.columns.kept))

    def transform(self, texts: Texts) -> csr_matrix:
        """Weigh texts. Features that the fit did not keep are left out."""
        fit = self._fitted()
        columns = fit.columns

        def weigh(chunk: list[Any]) -> Rows:
            bag = fit.features.bag(chunk)
            return columns.weigh(Rows(bag.offsets, fit.vocabulary.find(bag), bag.counts))

        parts = map_threads(weigh, chunks(texts, allow_tokens=True))
        return Rows.stack(parts).to_csr(len(columns.kept))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Each column as it was first typed. A letter triple has a space for the edge of its word.

        In a mix of features, all but words have their kind in front: "猫", "chars:猫".
        """
        return np.array(self._fitted().names, object)

    @property
    def idf_(self) -> Array:
        """The idf of each column."""
        return self._fitted().columns.idf

    @property
    def vocabulary_(self) -> dict[str, int]:
        """The column of each name."""
        return self._fitted().column_of

    def save(self, path: StrPath) -> None:
        """Write a file that needs no other, and can go on learning."""
        model_file.save(path, _FILE_KIND, self._to_stored())

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open a file that `save` wrote."""
        settings, arrays = model_file.load(path, _FILE_KIND)
        settings = settings if "parameters" in settings else _from_format_1(settings)
        loaded = cls()
        vars(loaded).update(loaded._restore(Stored(settings, arrays)))
        return loaded

    def set_params(self, **params: Any) -> Self:
        """Also forgets the fit, whose counts were made under the old parameters."""
        super().set_params(**params)
        if params:
            self._fit = None
        return self

    def df_limits(self, text_count: int) -> list[float]:
        """The least and the most texts that a kept feature may be in."""
        if self.max_features is not None:
            check_count("max_features", self.max_features)
        limits: list[float] = []
        for name, limit in (("min_df", self.min_df), ("max_df", self.max_df)):
            is_count = isinstance(limit, Integral)
            if not (isinstance(limit, Real) and limit >= 0 and (is_count or limit <= 1)):
                raise InputError(
                    "is {value!r}; give a number of texts or a share up to 1",
                    value=limit,
                    about=name,
                )
            limits.append(limit if is_count else limit * text_count)
        return limits

    def __sklearn_is_fitted__(self) -> bool:
        return self._fit is not None

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import TransformerTags

        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags(preserves_dtype=[])
        return tags

    def _prepare(self) -> tuple[dict[str, Any], Features]:
        """Check every argument, so that mistakes show before the work."""
        self.df_limits(1)
        table = self._table_and_weighting()[0]
        options = Options(self.analyzer, self.stop_words, self.synonyms, table)
        features = options.features(self.features)
        return self.get_params() | options.arguments | {"features": features.kinds}, features

    def _table_and_weighting(self) -> tuple[Any, Weighting]:
        """A bare word is the name of a formula, rightly spelled or not, unless it is a file's."""
        idf: Any = self.idf
        is_name = isinstance(idf, str) and (
            idf in IDF_SCHEMES or (idf.isalpha() and not Path(idf).exists())
        )
        table, formula = (None, idf) if is_name else (idf, None)
        return table, Weighting(self.tf, formula, self.norm, self.base, self.k1, self.b)

    def _fitted(self) -> _Fit:
        if self._fit is None:
            raise not_fitted(tr("this {kind} is not fitted yet", kind=type(self).__name__))
        return self._fit

    def _to_stored(self) -> Stored:
        fit = self._fitted()
        parameters, arrays = store_arguments(fit.arguments)
        if arrays:  # The table may have been updated since the fit.
            arrays["idf"] = fit.columns.idf
        settings = {"parameters": parameters, "features": fit.features.to_settings()}
        return Stored(settings, arrays | fit.vocabulary.to_arrays())

    def _restore(self, stored: Stored) -> dict[str, Any]:
        settings, arrays = stored
        features = Features.from_settings(settings["features"])
        arguments = restore_arguments(Stored(settings["parameters"], arrays), features.analyzer)
        arguments["features"] = features.kinds
        self._fit = _Fit(arguments, features, Vocabulary.from_arrays(features.lexicon, arrays))
        if "idf" in arrays:
            self._fit.columns.idf[:] = arrays["idf"]
        return arguments


def _count(texts: Texts, features: Features) -> Vocabulary:
    return Vocabulary.of(features.lexicon, features.bags(texts, allow_tokens=True))


def _from_format_1(parameters: dict[str, Any]) -> dict[str, Any]:
    """There, stop words took out whole terms alone: no phrase, and none of their characters."""
    stop_words = parameters["stop_words"]
    features = {
        "analyzer": parameters["analyzer"],
        "kinds": parameters["features"],
        "characters": TERM_CHARACTERS,
        "stop_words": stop_words and ([True] if stop_words is True else stop_words, True),
    }
    return {"parameters": parameters, "features": features}
