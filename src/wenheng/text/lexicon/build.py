"""Compiling a lexicon's words into its arrays. `Lexicon` describes each of them."""

from functools import partial
from itertools import chain

import numpy as np

from wenheng.core.arrays import Array, rows_of
from wenheng.text import characters
from wenheng.text.language.function_words import chinese_function_words
from wenheng.text.lexicon import sources
from wenheng.text.lexicon.built_in import JIEBA
from wenheng.text.lexicon.current import current_words
from wenheng.text.lexicon.sources import UNLISTED_IDF
from wenheng.text.lexicon.trie import build_trie
from wenheng.text.lexicon.trie_kernels import NO_ROUTE
from wenheng.text.lexicon.unknown_words import hmm_table, name_table, no_names
from wenheng.text.lexicon.word_classes import UNKNOWN_CLASS, WORD_CLASSES
from wenheng.text.segmenter.han_kernels import COST_SCALE
from wenheng.text.strings import Strings

# Among words in both of jieba's tables, idf is close to -log(probability) less this.
_IDF_SHIFT = 3.5
_LEAST_CHARACTER_IDF = 0.5


def build_arrays(name: str) -> dict[str, Array]:
    is_jieba = name == JIEBA
    table = characters.build_table(radicals=not is_jieba)
    fold = partial(characters.fold, table)
    listed = jieba = sources.read_counts("jieba", "dict.txt", fold)
    idf_words, idf_values = sources.read_idf(fold)
    # These get an id too, but no part in a route: each character, and what jieba's HMM can find.
    others = []
    if is_jieba:
        emitted = fold("".join(chain.from_iterable(sources.read_hmm_table("emit").values())))
        others = [idf_words, Strings.of(emitted)]
    else:
        listed = current_words(jieba, fold)
    alone = np.flatnonzero(np.bincount(Strings.join([listed.words, *others]).codes))
    unlisted = Strings.join([*others[:1], Strings.of(list(map(chr, alone.tolist())))])
    unknown = np.full(len(unlisted), WORD_CLASSES[UNKNOWN_CLASS])
    listed = listed.followed_by(sources.WordCounts(unlisted, np.zeros(len(unlisted)), unknown, 0))
    listed = listed.take(np.flatnonzero(_han_shares(table, listed.words) == 1))
    shares = _han_shares(table, jieba.words)
    mixed = jieba.words.tolist(np.flatnonzero((shares > 0) & (shares < 1)))

    strings, counts = listed.words, listed.counts
    surprise = np.log(listed.total / np.where(counts > 0, counts, 1))
    idf = np.full(len(strings) + 1, np.inf)  # The last takes the words that have no id.
    np.minimum.at(idf, listed.rows_of(idf_words), idf_values)
    idf = np.where(np.isinf(idf[:-1]), np.minimum(surprise - _IDF_SHIFT, UNLISTED_IDF), idf[:-1])
    classes = dict(zip(strings.tolist(), listed.tags.tolist(), strict=True))
    class_codes = {tag: code for code, tag in enumerate(WORD_CLASSES)}
    is_function_word = np.zeros(len(strings), np.bool_)
    is_function_word[listed.rows_of(Strings.of([*chinese_function_words(classes, fold)]))] = True

    alphabet, nodes = build_trie(strings, np.where(counts > 0, surprise * COST_SCALE, NO_ROUTE))
    return {
        "table": table,
        "alphabet": alphabet,
        "nodes": nodes,
        "hmm": hmm_table(alphabet) if is_jieba else np.zeros((0, 4)),
        "names": no_names(alphabet) if is_jieba else name_table(alphabet, classes),
        "word_codes": strings.codes,
        "word_offsets": strings.offsets,
        "probability": (counts / listed.total).astype(np.float32),
        "word_class": np.fromiter(map(class_codes.__getitem__, classes.values()), np.uint8),
        "is_function_word": is_function_word,
        "idf": idf.astype(np.float32),
        "character_idf": _character_idf(alphabet, strings, idf),
        **Strings.of(sorted(mixed)).pack("mixed"),
    }


def _han_shares(table: Array, words: Strings) -> Array:
    is_han = table[words.codes] >> characters.CLASS_SHIFT == characters.HAN
    shares: Array = np.add.reduceat(is_han, words.offsets[:-1], dtype=np.int64) / words.lengths
    return shares


def _character_idf(alphabet: Array, words: Strings, idf: Array) -> Array:
    """A character is in a document if any of its words is, taking the words as independent."""
    expected = np.bincount(alphabet[words.codes], np.exp(-idf)[rows_of(words.offsets)])
    expected = np.maximum(expected, np.exp(-UNLISTED_IDF))
    by_code: Array = np.maximum(-np.log(-np.expm1(-expected)), _LEAST_CHARACTER_IDF)
    return by_code.astype(np.float32)
