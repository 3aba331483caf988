"""Files with one record a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import compress, count

from wenheng.files.columns import Column
from wenheng.files.read.formats import FASTTEXT_PREFIX

_FASTTEXT_LABEL = re.compile(rf"{FASTTEXT_PREFIX}(\S+?),?(?:\s+,(?=\s))?(?=\s|$|{FASTTEXT_PREFIX})")


def numbered_lines(blocks: Iterable[str]) -> Iterator[tuple[list[str], list[int]]]:
    """The lines of each block that are not blank, and their numbers."""
    done = 0
    for block in blocks:
        lines = block.removesuffix("\n").split("\n")
        filled = list(map(str.strip, lines))
        yield list(compress(lines, filled)), list(compress(count(done + 1), filled))
        done += len(lines)


def fasttext_table(lines: list[str], *, labelled: bool) -> dict[str, Column]:
    texts, labels = [], []
    for line in lines:
        pieces = _FASTTEXT_LABEL.split(line)
        texts.append("".join(pieces[::2]).strip())
        marks = list(dict.fromkeys(pieces[1::2]))
        labels.append(marks if labelled and marks[1:] else " ".join(marks))
    return {"text": texts, "label": labels}
