"""Folding that also sees through a letter swapped for one of the same shape."""

from functools import cache

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text import characters
from wenheng.text.language.accents import unaccented
from wenheng.text.lexicon import lexicon
from wenheng.text.strings import code_points

# Letters as they are folded, each of which has the shape of the one below it in either case.
_SAME_SHAPE = (
    ("авсԁеһніјкӏморԛѕтѵԝхуү", "abcdehhijklmopqstvwxyy"),  # Cyrillic
    ("αβϲεηιϳκμνορτυχγζω", "abcehijkmnoptyxyzw"),  # Greek
    ("օոսհց", "onuhg"),  # Armenian
    ("ɑɡıɩȷ", "agiij"),  # Phonetic and dotless letters
    ("ロカエタトニハー", "口力工夕卜二八一"),  # Katakana
)
# Small letters that look like another Latin letter than their capitals do.
_SMALL = ("νυημ", "vunu")
_ACCENTED = (*range(0xC0, 0x530), *range(0x1E00, 0x2000))


@cache
def folding_table() -> Array:
    """The lexicon's table of classes and folded codes, without accents and look-alikes."""
    table = lexicon().table
    plain = np.arange(len(table), dtype=np.uint32)
    plain[list(_ACCENTED)] = [ord(unaccented(chr(code))) for code in _ACCENTED]
    shaped = table.copy()
    for odd, usual in _SAME_SHAPE:
        shaped[code_points(odd)] = table[code_points(usual)]
    folded: Array = shaped[plain[table & characters.CODE_MASK]]
    folded[code_points(_SMALL[0])] = table[code_points(_SMALL[1])]
    return folded


def fold(text: str) -> str:
    return characters.fold(folding_table(), text)
