"""Showing a word where it was said."""

import re

from wenheng.core.marks import MarkedText, marked_runs

# How many a page shows for a word.
SENTENCES = 5
# Characters shown on either side of a word, if its sentence is longer.
_CONTEXT = 70
_SENTENCE_END = re.compile(r"[。！？!?\n\r\f]+[”’」\"]?|\.\s")


def sentence_around(text: str, start: int, end: int) -> list[MarkedText]:
    earliest, latest = max(start - _CONTEXT, 0), end + _CONTEXT
    ends_before = [mark.end() for mark in _SENTENCE_END.finditer(text, earliest, start)]
    end_after = _SENTENCE_END.search(text, end, latest)
    before = text[ends_before[-1] : start] if ends_before else text[earliest:start]
    after = text[end : end_after.end() if end_after else latest].rstrip()
    before = f"…{before}" if earliest and not ends_before else before.lstrip()
    after = f"{after}…" if latest < len(text) and not end_after else after
    word = text[start:end]
    return marked_runs(before + word + after, [(len(before), len(before + word), 0)])
