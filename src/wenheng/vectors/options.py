"""The four options that every job shares, read and checked in one place."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from wenheng.core.atomic import StrPath
from wenheng.core.errors import InputError
from wenheng.core.model_file import Stored
from wenheng.text.analyzer import Analyzer, resolve_analyzer
from wenheng.text.characters import TERM_CHARACTERS
from wenheng.text.respelling import keeping_whole, prepared_synonyms
from wenheng.text.stop_words import StopList, StopWords, read_stop_words
from wenheng.text.synonyms import CILIN, SynonymList, read_synonyms
from wenheng.vectors.bag import Features
from wenheng.vectors.idf_table import IdfTable

Idf = IdfTable | StrPath
"""What `idf=` takes: a table, or the path of one or of a jieba file."""

_IDF_PREFIX = "idf table."


class Options:
    """How a job reads and weighs texts. Every file has been read by the time that this exists.

    Args:
        analyzer: Cuts and folds the texts. The words of `idf` and `synonyms` are added to its own.
        stop_words: Words and phrases that do not count.
        synonyms: Groups whose words count as one word: the first.
        idf: A table that fixes the idf, whatever texts the job is given.
    """

    def __init__(
        self,
        analyzer: Analyzer | None = None,
        stop_words: StopList | None = None,
        synonyms: SynonymList | None = None,
        idf: Idf | None = None,
    ) -> None:
        self.idf = _open_table(idf, analyzer)
        self.analyzer = self.idf.analyzer_with(analyzer) if self.idf else resolve_analyzer(analyzer)
        self.synonyms = None
        if groups := read_synonyms(synonyms):
            self.analyzer = keeping_whole(self.analyzer, groups)
            self.synonyms = prepared_synonyms(self.analyzer, groups)
        entries = read_stop_words(stop_words)
        self.stop_words = StopWords(self.analyzer, entries) if entries else None
        is_cilin = isinstance(synonyms, str) and synonyms == CILIN
        self.arguments: dict[str, Any] = {
            "analyzer": self.analyzer,
            "stop_words": True if entries == [True] else entries or None,
            "synonyms": CILIN if is_cilin else groups or None,
        } | ({"idf": self.idf} if self.idf else {})
        """Arguments that give these options again, and name no file."""

    def with_analyzer(self, analyzer: Analyzer) -> Options:
        """These options, for texts that are cut another way."""
        return Options(**{**self.arguments, "analyzer": analyzer})

    def features(
        self, kinds: Iterable[str] = ("words",), characters: int = TERM_CHARACTERS
    ) -> Features:
        return Features(self.analyzer, kinds, characters, self.stop_words, self.synonyms)


def _open_table(idf: object, analyzer: Analyzer | None) -> IdfTable | None:
    if idf is None or isinstance(idf, IdfTable):
        return idf
    if not isinstance(idf, str | PathLike):
        raise InputError(
            "is {value!r:.40}; give a wenheng.IdfTable or its file", value=idf, about="idf"
        )
    if not Path(idf).exists():
        raise InputError(
            "is {path!r:.80}, and there is no such IDF table", path=str(idf), about="idf"
        )
    return IdfTable.open(idf, analyzer=analyzer)


def store_arguments(arguments: Mapping[str, Any]) -> Stored:
    """An estimator's arguments for its file, with `Options.arguments` in place of those given."""
    settings = {k: v.item() if isinstance(v, np.generic) else v for k, v in arguments.items()}
    del settings["analyzer"]  # The features keep it.
    if not isinstance(arguments.get("idf"), IdfTable):
        return Stored(settings, {})
    settings["idf"], arrays = arguments["idf"].to_stored()
    return Stored(settings, {_IDF_PREFIX + name: array for name, array in arrays.items()})


def restore_arguments(stored: Stored, analyzer: Analyzer) -> dict[str, Any]:
    """Undo `store_arguments`, given the analyzer of the model's own features."""
    arguments = stored.settings | {"analyzer": analyzer}
    if isinstance(table := arguments.get("idf"), dict):
        names = [name for name in stored.arrays if name.startswith(_IDF_PREFIX)]
        arrays = {name.removeprefix(_IDF_PREFIX): stored.arrays[name] for name in names}
        arguments["idf"] = IdfTable.from_stored(Stored(table, arrays))
    return arguments
