"""What each word of a lexicon can be within a new word, as bits."""

from functools import cache

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text.language import function_words, negations, numbers
from wenheng.text.language.surnames import PLAIN_SURNAMES, RARE_SURNAMES, SURNAMES
from wenheng.text.lexicon import Lexicon
from wenheng.text.lexicon.word_classes import WORD_CLASSES
from wenheng.text.strings import Strings, code_points

PART = 1 << 0  # May be in a word at all. A piece that is not Han has no role.
LONG = 1 << 1  # A listed word of two characters or more.
GRAMMAR = 1 << 2  # Shows that a word ends beside it.
OPENS_PHRASE = 1 << 3  # 很, 不, 更
ENDS_PHRASE = 1 << 4  # 着, 里
VERB = 1 << 5
PERSON = 1 << 6
NUMERAL = 1 << 7
SURNAME = 1 << 8
GUESSED = 1 << 9  # A name that is in no route, but that the segmenter joined.
SUFFIX = 1 << 10  # 市, 率, 化
ADJECTIVE = 1 << 11
UNIT = 1 << 12

# A suffix ends this many listed words, and this many times as many as it opens.
_SUFFIX_WORDS, _SUFFIX_ODDS = 80, 3
_NEVER_PARTS = "的"
# The lexicon has these as nouns.
_LOCATIVES = "内时"
# These stand before a measure word as a number does: 这句话, 那条路.
_DETERMINERS = "这那哪每"
_GRAMMAR = function_words.FUNCTION_CHARACTERS + negations.PLAIN_NEGATING_CHARACTERS


@cache
def roles_of(built_in: Lexicon) -> Array:
    """uint16 by id. The last serves every Han piece that the lexicon lacks."""
    words = built_in.words
    initials, lengths = words.codes[words.offsets[:-1]], words.lengths
    is_long = lengths > 1

    def among(listed: frozenset[str] | str) -> Array:
        found = np.zeros(built_in.size, np.bool_)
        ids = built_in.find(Strings.of(list(listed)))
        found[ids[ids >= 0]] = True
        return found

    def of_class(*prefixes: str) -> Array:
        chosen = np.array([name.startswith(prefixes) for name in WORD_CLASSES])
        return chosen.take(built_in.word_class)

    def starts_with(characters: str) -> Array:
        return np.isin(initials, code_points(characters), kind="table")

    is_surname = among(SURNAMES + RARE_SURNAMES)
    is_grammar = among(_GRAMMAR) | (built_in.is_function_word & ~is_surname)
    is_grammar |= is_long & (
        of_class("c", "d", "f", "p", "r", "u") | among(negations.CHINESE_NEGATIONS)
    )
    is_grammar |= of_class("m") & starts_with(_DETERMINERS)
    is_numeral = of_class("m") & starts_with(numbers.NUMERALS + numbers.NUMBER_PREFIXES)
    is_person = np.where(lengths == 2, starts_with(PLAIN_SURNAMES), starts_with(SURNAMES))
    is_person |= of_class("nrfg") & (lengths == 3)
    closes = among(function_words.PHRASE_ENDINGS + _LOCATIVES) | of_class("f")
    bits = {
        PART: ~((is_grammar & is_long) | among(_NEVER_PARTS) | among(numbers.CHINESE_DATES)),
        LONG: is_long,
        GRAMMAR: is_grammar,
        OPENS_PHRASE: is_grammar | among(function_words.PHRASE_OPENINGS),
        ENDS_PHRASE: is_grammar | closes | built_in.is_function_word,
        VERB: of_class("v") & ~of_class("vn"),
        PERSON: of_class("nr") & is_person & is_long & (lengths <= 3),
        NUMERAL: is_numeral | among(_DETERMINERS),
        SURNAME: is_surname,
        ADJECTIVE: of_class("a"),
        UNIT: among(numbers.CHINESE_AMOUNTS),
        SUFFIX: ~is_long & _is_suffix(built_in)[initials],
    }
    roles = sum(has * np.uint16(bit) for bit, has in bits.items())
    roles = np.where(is_long & (built_in.probability == 0), PART | GUESSED, roles)
    return np.append(roles, PART | GUESSED).astype(np.uint16)


def _is_suffix(built_in: Lexicon) -> Array:
    """By code point: whether it makes many listed words after another word, and few before one."""
    words = built_in.words
    starts = words.offsets[:-1][words.lengths == 3].astype(np.int32)

    def uses(affix: int, stem: int) -> Array:
        stems = built_in.find(Strings.at(words.codes, starts + stem, starts + stem + 2))
        affixes = words.codes[starts[stems >= 0] + affix]
        return np.bincount(affixes, minlength=len(built_in.alphabet))

    after, before = uses(affix=2, stem=0), uses(affix=0, stem=1)
    is_suffix: Array = (after >= _SUFFIX_WORDS) & (after >= _SUFFIX_ODDS * before)
    return is_suffix
