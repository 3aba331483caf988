"""`Collection`: the words of some texts, as a person would want to see them."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from wenheng.core.arrays import Array, with_room
from wenheng.core.threads import map_threads
from wenheng.text.analyzer import learn_words_and_lines
from wenheng.text.batch import Texts, chunks
from wenheng.text.language.numbers import AMOUNT_CLASSES
from wenheng.text.language.script import HAN_CLASS
from wenheng.text.learning.sample import sampled_chunks
from wenheng.text.lexicon.word_classes import CLASS_NAMES, LATIN_CLASS, UNLISTED_CLASS, class_mask
from wenheng.text.stop_words import StopWords
from wenheng.text.strings import StringTable
from wenheng.vectors.bag import Bag
from wenheng.vectors.options import Options
from wenheng.vectors.vocabulary import Vocabulary
from wenheng.words.denials import DenyingFeatures

# The class of a term that the lexicon lacks, by the first of these that it matches.
_UNLISTED = re.compile(
    rf"(?P<{UNLISTED_CLASS}>.*[{HAN_CLASS}])|(?P<m>[\d\W]*\d[\d\W]*$)"
    rf"|(?P<x>.*(?:://|@)|www\.|\W+$)|(?P<{LATIN_CLASS}>)"
)


class Collection:
    """Counts the texts as `bags` is read. After that it can name and choose their words.

    Args:
        word_classes: Choose the words of these classes. By default, all that name something.
        every_word: By default, choose function words, numbers and addresses too.
        learn: Whether to learn the texts' own words and repeated lines first.
        join_negations: Whether a negation makes one word with what it denies.
    """

    def __init__(
        self,
        texts: Texts,
        options: Options,
        word_classes: Iterable[str] | None,
        every_word: bool,
        learn: bool,
        *,
        join_negations: bool = False,
    ) -> None:
        self._classes = None if word_classes is None else class_mask(word_classes)
        self._every_word = every_word
        sample, self._chunks = sampled_chunks(texts) if learn else ([], chunks(texts))
        analyzer, self.boilerplate = learn_words_and_lines(options.analyzer, sample)
        options = options.with_analyzer(analyzer)
        self.features = DenyingFeatures(options) if join_negations else options.features()
        self.vocabulary = Vocabulary(analyzer.built_in)
        # For each spelling of an unlisted term: its column, and how many texts use it first.
        self._spellings = StringTable()
        self._uses = np.zeros((0, 2), np.int64)

    def bags(self) -> Iterator[tuple[Bag, Array]]:
        """Each chunk's bag, with the columns of its entries."""
        for bag in map_threads(self.features.bag, map(self.boilerplate.blank, self._chunks)):
            columns = self.vocabulary.add(bag)
            unlisted = np.flatnonzero(bag.keys >= bag.tokens.lexicon.size)
            numbers = self._spellings.add(bag.spellings(unlisted))
            self._uses = with_room(self._uses, len(self._spellings))
            self._uses[numbers, 0] = columns[unlisted]
            np.add.at(self._uses[:, 1], numbers, 1)
            yield bag, columns

    def names(self) -> Array:
        """Each column's word. Of "Batteries" and "battery", it is the one that more texts use."""
        names = np.array(self.vocabulary.spellings.tolist(), object)
        columns, uses = self._uses[: len(self._spellings)].T
        commonest_first = np.argsort(-uses, kind="stable")
        named, firsts = np.unique(columns[commonest_first], return_index=True)
        names[named] = self._spellings.strings.tolist(commonest_first[firsts])
        return names

    def classes(self) -> Array:
        """Each column's position in `CLASS_NAMES`."""
        keys, built_in = self.vocabulary.keys, self.features.analyzer.built_in
        denied = self.features.classes if isinstance(self.features, DenyingFeatures) else {}
        matches = filter(None, map(_UNLISTED.match, self.vocabulary.extras.tolist()))
        unlisted = [denied.get(m.string, CLASS_NAMES.index(str(m.lastgroup))) for m in matches]
        by_id: Array = np.append(built_in.word_class, np.array(unlisted, np.uint8))[keys]
        return by_id

    def chosen(self, classes: Array) -> Array:
        """Whether each column is wanted, given `classes()`."""
        if self._classes is not None or self._every_word:
            return np.ones(len(classes), bool) if self._classes is None else self._classes[classes]
        keys, analyzer = self.vocabulary.keys, self.features.analyzer
        is_grammar = StopWords(analyzer, [True]).by_id(self.vocabulary.extras)[keys]
        is_symbol = (classes == CLASS_NAMES.index("x")) & (keys >= analyzer.built_in.size)
        is_wanted: Array = ~(is_grammar | is_symbol | class_mask(AMOUNT_CLASSES)[classes])
        return is_wanted
