"""`Analyzer`: the one way from texts to pieces and terms."""

from __future__ import annotations

import warnings
import zlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise
from os import PathLike
from types import MappingProxyType
from typing import Any

from wenheng.core.arrays import Array
from wenheng.core.atomic import StrPath
from wenheng.core.errors import AnalysisVersionWarning, check_choice, check_type
from wenheng.core.lazy import lazy
from wenheng.core.messages import tr
from wenheng.core.tables import Table
from wenheng.core.threads import collector_paused, map_threads
from wenheng.text.batch import Texts, as_text, chunks
from wenheng.text.boilerplate import Boilerplate, without_credits
from wenheng.text.learning.discovery import discover_words
from wenheng.text.learning.routes import Learned, learned_nodes
from wenheng.text.learning.sample import sample_of
from wenheng.text.lexicon import CURRENT, JIEBA, LEXICONS, Lexicon, lexicon
from wenheng.text.pieces import Pieces
from wenheng.text.segmenter.cut_kernels import append_pieces, cut
from wenheng.text.segmenter.extras_kernels import number_unlisted, replace_extras
from wenheng.text.strings import Strings, substrings
from wenheng.text.terms import STEMMER_VERSION, TERM_TABLES
from wenheng.text.tokens import Tokens
from wenheng.text.user_words import clean_words, read_words, user_trie

# Raise this with any change to our rules that gives some text other terms.
RULES_VERSION = 1
# A longer text is worth the cost of letting other threads run while it is cut.
_SHORT_TEXT = 1000


class PieceLists(list[list[str]]):
    """Each text's pieces."""

    def to_table(self) -> Table:
        """A row for each text, with its pieces in the column `words`."""
        return {"words": list(self)}


class Analyzer:
    """Segments Chinese and English text, and folds words into the terms that get counted.

    Args:
        words: The user's own words. Each may hold any character, and always stays one piece.
        dictionaries: Files of more such words, in jieba's format.
        stem: Whether English words are counted by their stem, so that "cars" meets "car".
        lexicon: "current", or "jieba" to cut Han text exactly as jieba does.

    An analyzer never changes, and any number of threads may share it.
    """

    _learned: Learned = ()
    _uses_hmm = True

    def __init__(
        self,
        words: Iterable[str] = (),
        *,
        dictionaries: Iterable[StrPath] | StrPath | None = None,
        stem: bool = True,
        lexicon: str = CURRENT,
    ) -> None:
        check_choice("lexicon", lexicon, LEXICONS)
        paths = [dictionaries] if isinstance(dictionaries, str | PathLike) else dictionaries
        from_files = [word for path in paths or () for word in read_words(path)]
        self.words = clean_words([*clean_words(words), *from_files])
        self.stem = bool(stem)
        self.lexicon = lexicon

    def segment(self, text: str) -> list[str]:
        """Every piece as typed, punctuation and spaces too, so that they join to the text."""
        if type(text) is not str or len(text) > _SHORT_TEXT:
            return self._segment_chunk([as_text(text)])[0]
        pieces: list[str] = []
        append_pieces(id(pieces), id(text), len(text), *self._tables)
        return pieces

    def segment_many(self, texts: Texts) -> PieceLists:
        """`segment` for each text, on every core."""
        with collector_paused():
            return PieceLists(chain.from_iterable(map_threads(self._segment_chunk, chunks(texts))))

    def terms(self, text: str) -> list[str]:
        """The terms that get counted: folded and stemmed, with no spaces or punctuation."""
        tokens = self.tokenize([as_text(text)])
        return tokens.terms(tokens.ids[tokens.ids >= 0])

    def term_of(self, word: str) -> str:
        """The term that `word` is counted as, wherever it stands as one piece."""
        return TERM_TABLES[self.stem][self.built_in.fold(word)]

    def cut(self, texts: Strings, *, han_words: bool = True) -> Pieces:
        """The pieces alone, for a job that needs no terms. A word outside the lexicon is UNLISTED.

        A job that counts Han text by characters alone saves most of the time with
        `han_words=False`, which leaves each Han run as one piece that is no term.
        """
        return Pieces._make(cut(texts.codes, texts.offsets, *self._tables, han_words))

    def tokenize(self, chunk: Sequence[str]) -> Tokens:
        """Analyse one list from `batch.chunks`, on the caller's thread."""
        texts = Strings.of(chunk)
        folded, classes, piece_offsets, bounds, ids, kinds = cut(
            texts.codes, texts.offsets, *self._tables, True
        )
        codes, offsets, unsettled = number_unlisted(folded, bounds, ids, kinds, self.built_in.size)
        extras = Strings(codes, offsets)
        if len(unsettled):
            extras = self._settle(extras, unsettled, ids)
        return Tokens(
            texts.codes,
            texts.offsets,
            folded,
            classes,
            piece_offsets,
            bounds,
            ids,
            kinds,
            extras,
            self.built_in,
        )

    def learn(self, texts: Texts) -> Analyzer:
        """A new analyzer that also knows the Chinese names and terms that recur in these texts.

        The texts are read once, and a large input is sampled. Unlike a user word, a learned word
        does not always win: it competes with the lexicon's words by its frequency.
        """
        return self._learn_from(without_credits(sample_of(texts, only_chinese=True)))

    @lazy
    def learned(self) -> Mapping[str, int]:
        """Each learned word, best first, with its count in the texts that `learn` sampled."""
        return MappingProxyType(dict(self._learned))

    def with_learned(self, learned: Mapping[str, int]) -> Analyzer:
        """This analyzer, with more learned words. Those that it knows keep their counts."""
        fold = self.built_in.fold
        known = {fold(word) for word, _ in self._learned}
        new = [entry for entry in learned.items() if not known or fold(entry[0]) not in known]
        return self._changed(learned=[*self._learned, *new])

    def with_words(self, words: Iterable[str]) -> Analyzer:
        """This analyzer, with more user words."""
        return self._changed(words=[*self.words, *words])

    def keeping_lexicon_of(self, stored: Analyzer) -> Analyzer:
        """What this means beside a stored file: what is left at its default gives way.

        That is the lexicon, and the learned words, which add to it.
        """
        name = stored.lexicon if self.lexicon == CURRENT else self.lexicon
        return self._changed(lexicon=name, learned=self._learned or stored._learned)

    def to_settings(self) -> dict[str, Any]:
        """What a stored file keeps, so that it analyses new text as it did the old."""
        return self.__getstate__() | {"version": self.version}

    @classmethod
    def restored(cls, settings: dict[str, Any]) -> Analyzer:
        """Undo `to_settings`. Format 1 names no lexicon, and had only jieba's."""
        name = settings.get("lexicon", JIEBA)
        analyzer = cls(settings["words"], stem=settings["stem"], lexicon=name)
        analyzer._learned = tuple(map(tuple, settings.get("learned", ())))
        return analyzer

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> Analyzer:
        """`restored`, with a warning if the rules have changed since."""
        analyzer = cls.restored(settings)
        if settings["version"] != analyzer.version:
            warnings.warn(
                tr(
                    "this file was made under analysis version {stored}, and this "
                    "installation has {current}; some scores may differ until you refit it",
                    stored=settings["version"],
                    current=analyzer.version,
                ),
                AnalysisVersionWarning,
                stacklevel=2,
            )
        return analyzer

    def __getstate__(self) -> dict[str, Any]:
        state = {"words": self.words, "stem": self.stem, "lexicon": self.lexicon}
        return state | {"learned": self._learned}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(self.restored(state)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Analyzer) and self.__getstate__() == other.__getstate__()

    def __hash__(self) -> int:
        return hash(tuple(self.__getstate__().values()))

    def __repr__(self) -> str:
        learned = f", {len(self._learned)} learned" if self._learned else ""
        words = f"<{len(self.words)} user words{learned}>"
        return f"Analyzer({words}, stem={self.stem}, lexicon={self.lexicon!r})"

    @lazy
    def version(self) -> str:
        """Differs whenever our rules, OpenCC's table or the stemmer could give other terms."""
        han_folding = zlib.crc32(self.built_in.table[0x3400:0xA000].data)
        return f"{RULES_VERSION}-{han_folding:08x}-{STEMMER_VERSION}"

    @lazy
    def built_in(self) -> Lexicon:
        return lexicon(self.lexicon)

    @lazy
    def _tables(self) -> tuple[Array, Array, Array, Array, Array, Array, Array, bool]:
        built_in = self.built_in
        return (
            built_in.table,
            built_in.alphabet,
            learned_nodes(self._learned, built_in) if self._learned else built_in.nodes,
            built_in.hmm if self._uses_hmm else built_in.hmm[:0],
            built_in.names,
            *user_trie(self.words, built_in),
            bool(self.words),
        )

    def _learn_from(self, blanked: list[str]) -> Analyzer:
        plain = self._changed(learned=(), stem=False)
        plain._uses_hmm = False  # It would join the parts of new words to their neighbours.
        return self.with_learned(discover_words(blanked, plain.tokenize, self.built_in))

    def _changed(self, **settings: Any) -> Analyzer:
        return Analyzer.restored(self.__getstate__() | settings)

    def _segment_chunk(self, chunk: list[str]) -> list[list[str]]:
        texts = Strings.of(chunk)
        _, _, piece_offsets, bounds, _, _ = self.cut(texts)
        pieces = substrings(texts.codes, bounds[:-1], bounds[1:])
        return [pieces[start:end] for start, end in pairwise(piece_offsets.tolist())]

    def _settle(self, extras: Strings, unsettled: Array, ids: Array) -> Strings:
        """Turn the words among the extras into terms."""
        words = extras.tolist(unsettled)
        terms = list(map(TERM_TABLES[self.stem].__getitem__, words))
        if terms == words:
            return extras
        new, first_id = Strings.of(terms), self.built_in.size
        return Strings(
            *replace_extras(
                extras.codes, extras.offsets, unsettled, new.codes, new.offsets, ids, first_id
            )
        )


DEFAULT_ANALYZER = Analyzer()


def resolve_analyzer(analyzer: Analyzer | None) -> Analyzer:
    """The analyzer that an `analyzer=` argument stands for."""
    check_type("analyzer", analyzer, Analyzer)
    return analyzer or DEFAULT_ANALYZER


def learn_words_and_lines(analyzer: Analyzer, sample: list[str]) -> tuple[Analyzer, Boilerplate]:
    """All that a sample teaches a job that shows words to a person."""
    blanked = without_credits(sample)
    return analyzer._learn_from(sample_of(blanked, only_chinese=True)), Boilerplate.learn(blanked)


def segment(text: str, *, analyzer: Analyzer | None = None) -> list[str]:
    """Cut a text into pieces as typed, punctuation and spaces too, that join to the text again."""
    return (DEFAULT_ANALYZER if analyzer is None else resolve_analyzer(analyzer)).segment(text)
