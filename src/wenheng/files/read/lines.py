"""Files with one record a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import compress, count

from wenheng.files.columns import Column
from wenheng.files.read.formats import FASTTEXT_PREFIX
from wenheng.files.read.source import Source

_FASTTEXT_LABEL = re.compile(rf"{FASTTEXT_PREFIX}(\S+?),?(?:\s+,(?=\s))?(?=\s|$)")


def numbered_lines(blocks: Iterable[str]) -> Iterator[tuple[list[str], list[int]]]:
    """The lines of each block that are not blank, and their numbers."""
    done = 0
    for block in blocks:
        lines = block.removesuffix("\n").split("\n")
        filled = list(map(str.strip, lines))
        yield list(compress(lines, filled)), list(compress(count(done + 1), filled))
        done += len(lines)


def fasttext_table(
    lines: list[str], numbers: list[int], source: Source, *, labelled: bool
) -> dict[str, Column]:
    texts, labels = [], []
    for line, number in zip(lines, numbers, strict=True):
        pieces = _FASTTEXT_LABEL.split(line)
        if labelled and len(set(pieces[1::2])) > 1:
            raise source.error(f"line {number} has several labels; a text can have only one")
        texts.append("".join(pieces[::2]).strip())
        labels.append(" ".join(dict.fromkeys(pieces[1::2])))
    return {"text": texts, "label": labels}
