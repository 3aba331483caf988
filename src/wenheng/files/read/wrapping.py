"""A line that wraps leaves a space between Latin words, and nothing beside Chinese."""

import re

from wenheng.text.language.script import HAN_CLASS

# With its punctuation, but without the full-width Latin letters.
CHINESE_CLASS = f"{HAN_CLASS}\u3000-\u303f\uf900-\ufaff\uff00-\uff20\uff3b-\uff40\uff5b-\uffef"
_CHINESE = re.compile(f"[{CHINESE_CLASS}]")


def unwrapped(lines: list[str]) -> str:
    """The lines of one paragraph as one line."""
    pieces: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        if pieces and not _CHINESE.search(pieces[-1][-1] + line[0]):
            pieces.append(" ")
        pieces.append(" ".join(line.split()))
    return "".join(pieces)
