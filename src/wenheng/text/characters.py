"""Character classes, and the table that folds each character to the one it is counted as."""

import unicodedata

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text.language.script import HAN_RANGES, MORE_RADICALS
from wenheng.text.strings import code_points, text_of

# Classes are bits, so that a set of them is a mask.
HAN = 1
LETTER = 2
DIGIT = 4
EMOJI = 8
MARK = 16
PUNCTUATION = 32
SPACE = 64
ALPHANUMERIC = LETTER | DIGIT
TERM_CHARACTERS = HAN | LETTER | DIGIT | EMOJI

# A table entry is the class above the folded code point.
CLASS_SHIFT = 24
CODE_MASK = (1 << CLASS_SHIFT) - 1

_EMOJI_RANGES = (
    (0x231A, 0x231C),
    (0x23E9, 0x23FB),
    (0x2600, 0x2768),
    (0x2795, 0x27C0),
    (0x2B1B, 0x2B1D),
    (0x2B50, 0x2B56),
    (0x1F000, 0x1FB00),
)
# Decompositions that change only the look. Others (², ①) would glue digits onto a number.
_SAME_MEANING = ("<wide>", "<narrow>", "<font>", "<small>", "<vertical>", "<noBreak>")
_RADICALS = range(0x2E80, 0x2FE0)
_CATEGORY_CLASSES = {"L": LETTER, "Nl": LETTER, "Nd": DIGIT, "M": MARK, "Z": SPACE}
_CATEGORY_CLASSES |= {"Cc": SPACE, "Cf": SPACE}
# Taiwan's variant table takes the simplified 么 for a form of 幺.
_NO_VARIANT = "么"
# OpenCC converts these only inside certain words (瞭解, 回覆), or leaves both forms standing.
_MORE_VARIANTS = ("瞭藉甦覆彷暱揹甯薰锺馀谘迳钜腭妳", "了借苏复仿昵背宁熏钟余咨径巨颚你")
SOFT_HYPHEN = "\u00ad"


def build_table(*, radicals: bool = True) -> Array:
    """The uint32 entry of every code point. Folding a folded character changes nothing.

    Without `radicals`, only those that Unicode equates with an ideograph become one.
    """
    folded = np.arange(0x110000, dtype=np.uint32)
    classes = np.full(0x110000, PUNCTUATION, np.uint32)
    for code in (*range(0x20000), *range(0x2F800, 0x2FA20), *range(0xE0000, 0xE01F0)):
        character = chr(code)
        category = unicodedata.category(character)
        classes[code] = _CATEGORY_CLASSES.get(category) or _CATEGORY_CLASSES.get(
            category[0], PUNCTUATION
        )
        folded[code] = ord(_plain_form(character))
    for ranges, character_class in ((HAN_RANGES, HAN), (_EMOJI_RANGES, EMOJI)):
        for start, end in ranges:
            classes[start:end] = character_class
    folded[ord("’")] = ord("'")
    folded[[ord("‐"), ord("‑")]] = ord("-")
    folded[ord("ς")] = ord("σ")
    _simplify(folded, np.flatnonzero(classes[:0x32400] == HAN))
    folded[code_points(_MORE_VARIANTS[0])] = code_points(_MORE_VARIANTS[1])
    if radicals:
        folded[code_points(MORE_RADICALS[0])] = code_points(MORE_RADICALS[1])
    classes[ord(SOFT_HYPHEN)] = MARK  # It is unseen, and stands inside a word.
    for _ in range(3):  # Follow chains such as a compatibility form of a traditional character.
        folded = folded[folded]
    table: Array = classes[folded] << CLASS_SHIFT | folded
    return table


def fold(table: Array, text: str) -> str:
    """Fold width, case and script. The result has the same length as `text`."""
    return text_of(fold_codes(table, code_points(text)))


def fold_codes(table: Array, codes: Array) -> Array:
    folded: Array = table.take(codes) & CODE_MASK
    return folded


def _plain_form(character: str) -> str:
    decomposition = unicodedata.decomposition(character)
    if decomposition:
        looks_only = decomposition.startswith(_SAME_MEANING) or ord(character) in _RADICALS
        plain = unicodedata.normalize("NFKC" if looks_only else "NFC", character)
        character = plain if len(plain) == 1 else character
    return character.lower()[0]


def _simplify(folded: Array, han: Array) -> None:
    from opencc import OpenCC

    characters = [chr(code) for code in han.tolist()]
    # Regional variants fill only the gaps that the standard table leaves.
    for configuration in ("t2s", "tw2s", "hk2s"):
        converted = OpenCC(configuration).convert("\n".join(characters)).split("\n")
        for old, new in zip(characters, converted, strict=True):
            if old != new and len(new) == 1 and old != _NO_VARIANT and folded[ord(old)] == ord(old):
                folded[ord(old)] = ord(new)
