"""Text that is safe to show on a terminal."""

import re

# Control codes, and the marks that reorder or break a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line that cannot drive a terminal. Line breaks and tabs become spaces."""
    return _UNSAFE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)
