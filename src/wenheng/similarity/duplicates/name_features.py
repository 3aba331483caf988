"""What a name is made of, for matching: parts that do not depend on where its words end."""

from functools import partial

import numpy as np

from wenheng.core.arrays import Array, rows_of
from wenheng.text.batch import chunks
from wenheng.text.characters import ALPHANUMERIC, DIGIT, EMOJI, HAN, LETTER, TERM_CHARACTERS
from wenheng.text.language.accents import unaccented
from wenheng.text.language.numbers import PLAIN_NUMERALS
from wenheng.text.strings import Strings, StringTable, code_points
from wenheng.text.tokens import Tokens
from wenheng.vectors.keys import KIND_SHIFT, TRIPLE_BITS
from wenheng.vectors.options import Options

CHARACTER, CHARACTER_PAIR, NUMBER, WORD_FRONT, TRIPLE, COUNTED = range(6)
_KIND_WEIGHTS = np.array([1.0, 0.5, 4.0, 1.0, 0.25, 0.25])
_NUMERALS = code_points(f"一{PLAIN_NUMERALS}")
_SUFFIXES = code_points("+#")
_FIRST_ACCENTED = 0xC0


def feature_keys(texts: list[str], options: Options) -> list[Array]:
    """Each text's distinct int64 keys, sorted. A key's top bits are its kind."""
    features, numbers = options.features(("chars",)), StringTable()
    found: list[Array] = []
    for chunk in chunks(texts):
        owners, keys = _keys(features.tokenize(chunk), numbers)
        order = np.lexsort((keys, owners))
        owners, keys = owners[order], keys[order]
        is_new = (np.diff(owners, prepend=-1) | np.diff(keys, prepend=-1)) != 0
        found += np.split(keys[is_new], np.searchsorted(owners[is_new], range(1, len(chunk))))
    return found


def kind_weights(keys: Array) -> Array:
    weights: Array = _KIND_WEIGHTS[keys >> KIND_SHIFT]
    return weights


def is_number(keys: Array) -> Array:
    """Runs of digits, and the numerals that tell 第一医院 from 第二医院."""
    found: Array = (keys >> KIND_SHIFT == NUMBER) | np.isin(keys, _NUMERALS)
    return found


def _keys(tokens: Tokens, numbers: StringTable) -> tuple[Array, Array]:
    """The text and the key of every feature in a chunk."""
    places = np.flatnonzero((tokens.classes & TERM_CHARACTERS != 0) | _is_suffix(tokens))
    owners, classes = rows_of(tokens.text_offsets)[places], tokens.classes[places]
    codes = _without_accents(tokens.folded[places])
    following = partial(np.roll, shift=-1)
    has_next = np.diff(owners, append=-1) == 0
    run_goes_on = has_next & (np.diff(places, append=0) == 1) & (following(classes) == classes)
    starts_run = ~np.roll(run_goes_on, 1)
    is_wide, is_narrow = (classes & mask != 0 for mask in (HAN | EMOJI, ALPHANUMERIC))
    wide_pair, narrow_pair = (sort & following(sort) & has_next for sort in (is_wide, is_narrow))

    second, third = following(codes) << TRIPLE_BITS, np.roll(codes, -2) << 2 * TRIPLE_BITS
    fronts = codes | run_goes_on * (second | following(run_goes_on) * third)
    starts_number = starts_run & (classes == DIGIT)
    starts, lasts = np.flatnonzero(starts_number), np.flatnonzero(~run_goes_on & (classes == DIGIT))
    number_ids = np.zeros_like(codes)
    number_ids[starts] = numbers.add(
        Strings.at(codes.astype(np.uint32), starts.astype(np.int32), lasts.astype(np.int32) + 1)
    )
    kinds = {
        CHARACTER: (is_wide | np.isin(codes, _SUFFIXES), codes),
        CHARACTER_PAIR: (wide_pair, codes | second),
        NUMBER: (starts_number, number_ids),
        WORD_FRONT: (starts_run & (classes == LETTER), fronts),
        TRIPLE: (narrow_pair & following(narrow_pair), codes | second | third),
        # What a number counts tells 3栋2单元 from 2栋3单元.
        COUNTED: ((classes == DIGIT) & following(is_wide) & has_next, codes | second),
    }
    return (
        np.concatenate([owners[found] for found, _ in kinds.values()]),
        np.concatenate([kind << KIND_SHIFT | keys[found] for kind, (found, keys) in kinds.items()]),
    )


def _is_suffix(tokens: Tokens) -> Array:
    """The signs that end a name, as in S24+, C++ and C#, and not those that join, as in 12+512G."""
    is_narrow, is_sign = tokens.classes & ALPHANUMERIC != 0, np.isin(tokens.folded, _SUFFIXES)
    same_text = np.diff(rows_of(tokens.text_offsets), append=-1) == 0
    follows_word = np.roll(is_narrow & same_text, 1)
    found: Array = is_sign & follows_word & ~(np.roll(is_narrow, -1) & same_text)
    return found


def _without_accents(codes: Array) -> Array:
    plain = codes.astype(np.int64)
    others = np.flatnonzero(codes >= _FIRST_ACCENTED)
    distinct, inverse = np.unique(codes[others], return_inverse=True)
    plain[others] = np.array([ord(unaccented(chr(code))) for code in distinct.tolist()])[inverse]
    return plain
