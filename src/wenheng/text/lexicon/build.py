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
    # These get an id too, but no part in a route: what jieba's HMM can find.
    others = list(idf_words) if is_jieba else []
    if is_jieba:
        others += fold("".join(chain.from_iterable(sources.read_hmm_table("emit").values())))
    else:
        listed = current_words(jieba, fold)
    alone = sorted(set("".join([*listed.counts, *others])))
    every = list(dict.fromkeys([*listed.counts, *others[: len(idf_words)], *alone]))
    han_counts = _han_counts(table, every)
    words = [word for word, han in zip(every, han_counts, strict=True) if han == len(word)]
    mixed = [word for word, han in zip(every, han_counts, strict=True) if 0 < han < len(word)]

    ids = dict(zip(words, range(len(words)), strict=True))
    counts = np.array([listed.counts.get(word, 0) for word in words])
    surprise = np.log(listed.total / np.where(counts > 0, counts, 1))
    idf = np.full(len(words) + 1, np.inf)  # The last takes the words that have no id.
    np.minimum.at(idf, [ids.get(word, -1) for word in idf_words], idf_values)
    idf = np.where(np.isinf(idf[:-1]), np.minimum(surprise - _IDF_SHIFT, UNLISTED_IDF), idf[:-1])
    classes = {word: listed.tags.get(word, WORD_CLASSES[UNKNOWN_CLASS]) for word in words}
    class_codes = {tag: code for code, tag in enumerate(WORD_CLASSES)}
    is_function_word = np.zeros(len(words), np.bool_)
    is_function_word[[ids[word] for word in chinese_function_words(classes, fold)]] = True

    strings = Strings.of(words)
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
        **Strings.of(sorted(jieba.counts.keys() & mixed)).pack("mixed"),
    }


def _han_counts(table: Array, words: list[str]) -> list[int]:
    strings = Strings.of(words)
    is_han = table[strings.codes] >> characters.CLASS_SHIFT == characters.HAN
    counts: list[int] = np.add.reduceat(is_han, strings.offsets[:-1], dtype=np.int64).tolist()
    return counts


def _character_idf(alphabet: Array, words: Strings, idf: Array) -> Array:
    """A character is in a document if any of its words is, taking the words as independent."""
    expected = np.bincount(alphabet[words.codes], np.exp(-idf)[rows_of(words.offsets)])
    expected = np.maximum(expected, np.exp(-UNLISTED_IDF))
    by_code: Array = np.maximum(-np.log(-np.expm1(-expected)), _LEAST_CHARACTER_IDF)
    return by_code.astype(np.float32)
