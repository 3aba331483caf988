"""Compiling jieba's data into the lexicon's arrays. `Lexicon` describes each of them."""

from functools import partial

import numpy as np

from wenheng.core.arrays import Array, rows_of
from wenheng.text import characters
from wenheng.text.language.function_words import chinese_function_words
from wenheng.text.lexicon import jieba_data
from wenheng.text.lexicon.jieba_data import UNLISTED_IDF
from wenheng.text.lexicon.trie import build_trie
from wenheng.text.lexicon.trie_kernels import NO_ROUTE
from wenheng.text.lexicon.word_classes import UNKNOWN_CLASS, WORD_CLASSES
from wenheng.text.segmenter.han_kernels import COST_SCALE, EMISSION_ROW, START_ROW
from wenheng.text.strings import Strings

# Among words in both of jieba's tables, idf is close to -log(probability) less this.
_IDF_SHIFT = 3.5
_LEAST_CHARACTER_IDF = 0.5
_HMM_STATES = "BMES"
# Low enough never to win, high enough that adding it does not round the other terms away.
_IMPOSSIBLE = -1e6


def build_arrays() -> dict[str, Array]:
    table = characters.build_table()
    fold = partial(characters.fold, table)
    listed, frequencies, classes = jieba_data.read_dictionary(fold)
    idf_words, idf_values = jieba_data.read_idf(fold)
    emissions = jieba_data.read_hmm_table("emit")

    # Words that only the idf table or the HMM knows get an id too, but no part in a route.
    emitted = fold("".join("".join(by_state) for by_state in emissions.values()))
    alone = sorted(set("".join(listed + idf_words) + emitted))
    by_frequency = np.argsort(np.negative(frequencies), kind="stable").tolist()
    every = list(dict.fromkeys([listed[row] for row in by_frequency] + idf_words + alone))
    han_counts = _han_counts(table, every)
    words = [word for word, han in zip(every, han_counts, strict=True) if han == len(word)]
    mixed = set(listed).intersection(
        word for word, han in zip(every, han_counts, strict=True) if 0 < han < len(word)
    )

    # The extra last row takes the entries that are not wholly Han.
    ids = dict(zip(words, range(len(words)), strict=True))
    listed_ids = np.array([ids.get(word, -1) for word in listed])
    frequency = np.zeros(len(words) + 1)
    np.maximum.at(frequency, listed_ids, frequencies)
    surprise = np.log(sum(frequencies) / np.maximum(frequency[:-1], 1))
    idf = np.full(len(words) + 1, np.inf)
    np.minimum.at(idf, [ids.get(word, -1) for word in idf_words], idf_values)
    idf = np.where(np.isinf(idf[:-1]), np.minimum(surprise - _IDF_SHIFT, UNLISTED_IDF), idf[:-1])
    class_codes = {name: code for code, name in enumerate(WORD_CLASSES)}
    word_class = np.full(len(words) + 1, UNKNOWN_CLASS, np.uint8)
    for row in reversed(by_frequency):  # Where spellings fold together, the commonest decides.
        word_class[listed_ids[row]] = class_codes[classes[row]]
    is_function_word = np.zeros(len(words), np.bool_)
    known = {word: WORD_CLASSES[word_class[index]] for word, index in ids.items()}
    is_function_word[[ids[word] for word in chinese_function_words(known, fold)]] = True

    strings = Strings.of(words)
    trie = build_trie(strings, np.where(frequency[:-1] > 0, surprise * COST_SCALE, NO_ROUTE))
    return {
        "table": table,
        "alphabet": trie.alphabet,
        "nodes": trie.nodes,
        "hmm": _hmm(trie.alphabet, emissions),
        "word_codes": strings.codes,
        "word_offsets": strings.offsets,
        "frequency": frequency[:-1].astype(np.int32),
        "word_class": word_class[:-1],
        "is_function_word": is_function_word,
        "idf": idf.astype(np.float32),
        "character_idf": _character_idf(trie.alphabet, strings, idf),
        **Strings.of(sorted(mixed)).pack("mixed"),
    }


def _han_counts(table: Array, words: list[str]) -> list[int]:
    strings = Strings.of(words)
    is_han = table[strings.codes] >> characters.CLASS_SHIFT == characters.HAN
    counts: list[int] = np.add.reduceat(is_han, strings.offsets[:-1], dtype=np.int64).tolist()
    return counts


def _hmm(alphabet: Array, emissions: dict[str, dict[str, float]]) -> Array:
    hmm = np.full((EMISSION_ROW + alphabet.max() + 1, len(_HMM_STATES)), _IMPOSSIBLE)
    starts, transitions = jieba_data.read_hmm_table("start"), jieba_data.read_hmm_table("trans")
    for column, state in enumerate(_HMM_STATES):
        hmm[START_ROW, column] = max(starts[state], _IMPOSSIBLE)
        for following, value in transitions[state].items():
            hmm[column, _HMM_STATES.index(following)] = value
        for character, value in emissions[state].items():
            # A character that folds away has no code, and takes the emissions of its folded form.
            if ord(character) < len(alphabet) and (code := alphabet[ord(character)]):
                hmm[EMISSION_ROW + code, column] = value
    return hmm


def _character_idf(alphabet: Array, words: Strings, idf: Array) -> Array:
    """A character is in a document if any of its words is, taking the words as independent."""
    expected = np.bincount(alphabet[words.codes], np.exp(-idf)[rows_of(words.offsets)])
    expected = np.maximum(expected, np.exp(-UNLISTED_IDF))
    by_code: Array = np.maximum(-np.log(-np.expm1(-expected)), _LEAST_CHARACTER_IDF)
    return by_code.astype(np.float32)
