"""`IdfTable`: the idf of a domain, gathered once from any amount of text."""

from __future__ import annotations

import math
from typing import Self

import numpy as np

from wenheng.core import model_file
from wenheng.core.arrays import Array
from wenheng.core.atomic import StrPath, replacing
from wenheng.core.decoding import read_text
from wenheng.core.errors import InputError, StoredFileError
from wenheng.core.foreign_errors import os_reason
from wenheng.text.analyzer import DEFAULT_ANALYZER, Analyzer, resolve_analyzer
from wenheng.text.batch import Texts
from wenheng.text.lexicon.sources import UNLISTED_IDF
from wenheng.text.strings import Strings
from wenheng.vectors.background import background_idf
from wenheng.vectors.bag import Features
from wenheng.vectors.idf import blend
from wenheng.vectors.keys import KIND_NAMES, KIND_SHIFT, WORD
from wenheng.vectors.vocabulary import Vocabulary
from wenheng.vectors.weighting import Weighting

_FILE_KIND = "IDF table"


class IdfTable:
    """Counts in how many texts each word and character occurs, and turns that into an idf.

    The counts outweigh the built-in background as they grow; see `idf.blend`. A job that is given
    a table takes its weights from the table alone, whatever other texts it sees. Any number of
    threads may read a table, while none updates it.
    """

    def __init__(self, *, analyzer: Analyzer | None = None) -> None:
        self.analyzer = resolve_analyzer(analyzer)
        self.vocabulary = Vocabulary(self.analyzer.built_in)
        # The values of a jieba file, for the first columns. They take the background's place.
        self._stated: Array = np.zeros(0)
        self._background_scale = 1.0
        self._counted_kinds: Array = np.zeros(len(KIND_NAMES), np.bool_)

    def __repr__(self) -> str:
        return f"IdfTable(<{self.word_count:,} words from {self.text_count:,} texts>)"

    @property
    def text_count(self) -> int:
        return self.vocabulary.text_count

    @property
    def word_count(self) -> int:
        return int(np.count_nonzero(self.vocabulary.kinds == WORD))

    @property
    def mean_length(self) -> float:
        """A counted text's mean number of words."""
        words = self.vocabulary.totals[self.vocabulary.kinds == WORD].sum()
        return max(int(words), 1) / max(self.text_count, 1)

    @property
    def features(self) -> Features:
        """What `update` counts."""
        return Features(self.analyzer, ("words", "chars"))

    def update(self, texts: Texts) -> Self:
        """Count more texts, as a stream. Any number of calls equals one call on all of them."""
        # Counted apart, so that a bad text leaves the table as it was.
        return self.merge(Vocabulary.of(self.analyzer.built_in, self.features.bags(texts)))

    def merge(self, vocabulary: Vocabulary) -> Self:
        """Add counts that were gathered elsewhere, such as from the bags of `features`."""
        self.vocabulary.merge(vocabulary)
        self._counted_kinds[vocabulary.kinds[vocabulary.df > 0]] = True
        return self

    def idf(self, word: str) -> float:
        """The idf of one word."""
        words = Vocabulary(self.analyzer.built_in)
        words.add_words([self.analyzer.term_of(word)])
        return float(self.idf_of_keys(words.keys, words.extras)[0])

    def idf_of_keys(self, keys: Array, extras: Strings, formula: Weighting | None = None) -> Array:
        """The float64 idf of the keys of a `Bag` or a `Vocabulary`, given its extras.

        A kind of feature that the table has not counted keeps its background idf. A `formula`
        takes the table's counts alone.
        """
        columns = self.vocabulary.find_keys(keys, extras)
        if formula:
            if not self.text_count and self.word_count and formula.idf not in (None, "none"):
                raise InputError(
                    "has no counts for a formula; give one made from texts", about="idf"
                )
            return formula.idf_of(self._df(columns), self.text_count)
        prior = background_idf(self.analyzer.built_in, keys, extras) * self._background_scale
        is_stated = (columns >= 0) & (columns < len(self._stated))
        prior[is_stated] = self._stated[columns[is_stated]]
        blended = blend(prior, self._df(columns), self.text_count)
        return np.where(self._counted_kinds[keys >> KIND_SHIFT], blended, prior)

    def analyzer_with(self, analyzer: Analyzer | None) -> Analyzer:
        """How a job must cut texts to weigh them by this table: as it did, plus any new words."""
        given = resolve_analyzer(analyzer)
        if given in (DEFAULT_ANALYZER, self.analyzer):
            return self.analyzer
        if self.analyzer.stem and not given.stem:
            raise InputError("stems English words; this job must do the same", about="idf")
        if given.stem and not self.analyzer.stem:
            raise InputError("does not stem English words; this job must do the same", about="idf")
        if given.keeping_lexicon_of(self.analyzer).lexicon != self.analyzer.lexicon:
            raise InputError(
                "was counted with the lexicon {lexicon!r}; use the same here",
                lexicon=self.analyzer.lexicon,
                about="idf",
            )
        return self.analyzer.with_words(given.words).with_learned(given.learned)

    def save(self, path: StrPath) -> None:
        """Write a file that holds the counts and the user's words, and can be updated later."""
        model_file.save(path, _FILE_KIND, self.to_stored())

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open a file that `save` wrote."""
        return cls.from_stored(model_file.load(path, _FILE_KIND))

    def to_stored(self) -> model_file.Stored:
        arrays = {**self.vocabulary.to_arrays(), "stated": self._stated}
        return model_file.Stored({"analyzer": self.analyzer.to_settings()}, arrays)

    @classmethod
    def from_stored(cls, stored: model_file.Stored) -> Self:
        table = cls(analyzer=Analyzer.from_settings(stored.settings["analyzer"]))
        table._state(stored.arrays["stated"])
        return table.merge(Vocabulary.from_arrays(table.analyzer.built_in, stored.arrays))

    @classmethod
    def open(cls, path: StrPath, *, analyzer: Analyzer | None = None) -> Self:
        """`load` or `read_jieba`, whichever the file needs. Only the second takes `analyzer`."""
        try:
            is_ours = model_file.is_model_file(path)
        except OSError as error:
            raise StoredFileError(
                "cannot read {path}: {reason}", path=path, reason=os_reason(error)
            ) from error
        return cls.load(path) if is_ours else cls.read_jieba(path, analyzer=analyzer)

    @classmethod
    def read_jieba(cls, path: StrPath, *, analyzer: Analyzer | None = None) -> Self:
        """Read `word idf` lines. Where several words fold to one term, the lowest idf counts.

        A word that neither the file nor the lexicon has gets the file's median, as in jieba.
        Other words and characters get their background idf, scaled to that median.
        """
        table = cls(analyzer=analyzer)
        words, values = _parse_jieba(path)
        columns = table.vocabulary.add_words(list(map(table.analyzer.term_of, words)), words)
        stated = np.full(len(table.vocabulary), np.inf)
        np.minimum.at(stated, columns, values)
        table._state(stated)
        return table

    def write_jieba(self, path: StrPath) -> None:
        """Write `word idf` lines for `jieba.analyse.set_idf_path`, each word as first typed."""
        columns = np.flatnonzero(self.vocabulary.kinds == WORD)
        values = self.idf_of_keys(self.vocabulary.keys[columns], self.vocabulary.extras)
        lines = (
            f"{word} {value:.9g}\n"
            for word, value in zip(self.vocabulary.spellings.tolist(columns), values, strict=True)
            if len(word.split()) == 1  # jieba cannot read a word with a space in it.
        )
        try:
            with replacing(path) as draft:
                draft.write_text("".join(lines), "utf-8", "replace", newline="\n")
        except OSError as error:
            raise StoredFileError(
                "cannot write {path}: {reason}", path=path, reason=os_reason(error)
            ) from error

    def _df(self, columns: Array) -> Array:
        df = np.zeros(len(columns), np.int64)
        df[columns >= 0] = self.vocabulary.df[columns[columns >= 0]]
        return df

    def _state(self, values: Array) -> None:
        self._stated = values
        self._background_scale = float(np.median(values)) / UNLISTED_IDF if len(values) else 1.0


def _parse_jieba(path: StrPath) -> tuple[list[str], list[float]]:
    words, values = [], []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip():
            continue
        try:
            word, figure = line.strip().rsplit(maxsplit=1)
            value = float(figure)
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise InputError(
                "{path}, line {number}: expected a word and its idf, such as '电池 7.5', "
                "not {line!r:.40}",
                path=path,
                number=number,
                line=line,
            )
        words.append(word)
        values.append(max(value, 0.0))  # log(N / (df + 1)) dips below 0 for a word in every text.
    if not words:
        raise InputError(
            "{path} is empty; an IDF file has a word and its idf on each line", path=path
        )
    return words, values
