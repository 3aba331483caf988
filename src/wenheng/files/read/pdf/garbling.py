"""Whether a text layer is language at all. A font with no map to Unicode gives arbitrary codes."""

import unicodedata
from collections import Counter

from wenheng.text.language.script import HAN_RANGES

_MAX_ODD_SHARE = 0.3
# Languages in the Latin alphabet have a third or more. With the letters shifted, far fewer.
_MIN_VOWEL_SHARE = 0.22
_ENOUGH_LETTERS = 200
_BIG5_FREQUENT = (b"\xa4\x40", b"\xc6\x7e")


def is_garbled(text: str) -> bool:
    counts = Counter(text.casefold())
    kinds: Counter[str] = Counter()
    for character, count in counts.items():
        kinds[_kind(character)] += count
    del kinds["neutral"]
    total, latin = kinds.total(), kinds.pop("LATIN", 0)
    common, rare = kinds.pop("CJK", 0), kinds.pop("rare", 0)
    # Each font has its own map, so the Chinese may be garbled amid sound English.
    if rare > max(_ENOUGH_LETTERS, _MAX_ODD_SHARE * (common + rare)):
        return True
    known = latin + common
    kinds.pop("odd", 0)
    # A real text has at most one more script. Arbitrary codes fall in many.
    known += max(kinds.values(), default=0)
    vowels = sum(counts[vowel] for vowel in "aeiouy")
    shifted = latin > max(_ENOUGH_LETTERS, 0.8 * total) and vowels < _MIN_VOWEL_SHARE * latin
    return shifted or total - known > _MAX_ODD_SHARE * total


def _kind(character: str) -> str:
    """A letter's script; or whether it is a rare ideograph, odd in any text, or neutral."""
    category = unicodedata.category(character)
    if character.isspace():
        return "neutral"
    if category[0] == "C" or character in '\ufffd!"#$&*@^~' or "\xa1" <= character <= "\xff":
        return "neutral" if character in "·°×±«»" else "odd"
    if any(start <= ord(character) < end for start, end in HAN_RANGES):
        big5 = character.encode("big5", "ignore")
        frequent = _BIG5_FREQUENT[0] <= big5 <= _BIG5_FREQUENT[1]
        return "CJK" if frequent or character.encode("gb2312", "ignore") else "rare"
    if category[0] != "L":
        return "neutral"
    script = unicodedata.name(character, "odd").split()[0]
    return "CJK" if script in ("HIRAGANA", "KATAKANA", "FULLWIDTH") else script
