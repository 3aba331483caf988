"""Letters without their accents."""

import unicodedata

# Unicode does not decompose these.
_STROKED = dict(zip("øłđħıØŁĐĦ", "oldhiOLDH", strict=True))


def unaccented(letter: str) -> str:
    """é as e, and ł as l. Kana and Hangul, which also decompose, stay as they are."""
    base, *marks = list(unicodedata.normalize("NFD", letter))
    is_accented = all("\u0300" <= mark <= "\u036f" for mark in marks)
    return _STROKED.get(base, base) if is_accented else letter
