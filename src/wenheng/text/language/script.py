"""Which characters are Chinese, and which texts."""

import re
from collections.abc import Sequence

HAN_RANGES = ((0x3007, 0x3008), (0x3400, 0x4DC0), (0x4E00, 0xA000), (0x20000, 0x40000))
HAN_CLASS = "".join(f"{chr(start)}-{chr(end - 1)}" for start, end in HAN_RANGES)
"""The same, to put between the brackets of a regular expression."""

# PDFs draw these ideographs with a radical that looks the same, and that Unicode keeps apart.
MORE_RADICALS = (
    "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳⺟",
    "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟母",
)

# From here up, a character is a syllable or more: ideographs, kana and hangul.
FIRST_WIDE = 0x2E80

# Traditional script spells these words with a character that is another word in simplified script,
# so folding one character at a time cannot restore them.
VARIANT_WORDS = {"想像": "想象", "家俱": "家具", "座标": "坐标", "项炼": "项链", "金炼": "金链"}

_SAMPLE_TEXTS = 500
_SAMPLE_CHARACTERS = 500


def is_chinese(texts: Sequence[str]) -> bool:
    """Whether a sample of the texts has at least as many Han characters as Latin words."""
    spread = texts[:: 1 + len(texts) // _SAMPLE_TEXTS]
    sample = " ".join(text[:_SAMPLE_CHARACTERS] for text in spread)
    han = sum(map(len, re.findall(f"[{HAN_CLASS}]+", sample)))
    return han >= len(re.findall("[A-Za-z]+", sample))


def word_list(words: str) -> frozenset[str]:
    """A list as this package writes it, with white space between its words."""
    return frozenset(words.split())


def any_of(*patterns: str) -> str:
    """A regular expression that matches any of these."""
    return f"(?:{'|'.join(patterns)})"


def any_word(words: str) -> str:
    """A regular expression that matches any word of a list, the longest first."""
    return any_of(*sorted(word_list(words), key=lambda word: (-len(word), word)))
