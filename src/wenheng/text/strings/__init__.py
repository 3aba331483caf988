"""Many strings as flat arrays, with no Python object for any of them."""

from wenheng.text.strings.flat import (
    MAX_CHARACTERS,
    NO_STRINGS,
    Strings,
    code_points,
    substrings,
    text_of,
)
from wenheng.text.strings.table import StringTable

__all__ = [
    "MAX_CHARACTERS",
    "NO_STRINGS",
    "StringTable",
    "Strings",
    "code_points",
    "substrings",
    "text_of",
]
