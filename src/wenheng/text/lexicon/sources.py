"""The data files of jieba and cutword, read in place. Importing either package is slow."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.errors import WenhengError
from wenheng.text.strings import Strings, StringTable

Fold = Callable[[str], str]

# The median of the background table, which is also what jieba gives to a word that it lacks.
UNLISTED_IDF = 11.95


class WordCounts(NamedTuple):
    """Folded words, with their counts among `total` words and their tags."""

    words: Strings
    counts: Array
    tags: Array
    total: float

    def take(self, rows: Array) -> WordCounts:
        return WordCounts(self.words.take(rows), self.counts[rows], self.tags[rows], self.total)

    def commonest_first(self) -> WordCounts:
        return self.take(np.argsort(-self.counts, kind="stable"))

    def distinct(self) -> WordCounts:
        """The first entry of each word."""
        return self.take(np.unique(StringTable().add(self.words), return_index=True)[1])

    def followed_by(self, other: WordCounts) -> WordCounts:
        """With those of the other's words that this lacks."""
        counts, tags = np.append(self.counts, other.counts), np.append(self.tags, other.tags)
        words = Strings.join([self.words, other.words])
        return WordCounts(words, counts, tags, self.total).distinct()

    def rows_of(self, words: Strings) -> Array:
        """Where each of these words stands among distinct ones, or -1."""
        return StringTable.of(self.words).find(words)


def read_counts(package: str, name: str, fold: Fold, least: int = 0) -> WordCounts:
    """A file of `word count tag` lines. Where spellings fold together, the commonest decides."""
    lines = _read(package, name)
    # Most of a large file's lines have a count of one digit, and are not worth folding.
    rare = f"(?![0-{least - 1}]\\s)" if least else ""
    fields = fold(" ".join(re.findall(rf"^\S+\s+{rare}\d+[ \t]+\S+", lines, re.MULTILINE))).split()
    counts = np.fromiter(map(int, fields[1::3]), np.float64)
    listed = WordCounts(Strings.of(fields[0::3]), counts, np.array(fields[2::3]), counts.sum())
    return listed.commonest_first().distinct()


def read_idf(fold: Fold) -> tuple[Strings, Array]:
    """The folded words of jieba's background table, and their natural-log idf."""
    fields = fold(_read("jieba", "analyse/idf.txt")).split()
    return Strings.of(fields[0::2]), np.fromiter(map(float, fields[1::2]), np.float64)


def read_hmm_table(name: str) -> Any:
    """The "start", "trans" or "emit" table: a Python literal that is JSON but for its quotes."""
    literal = re.split(r"P\s*=", _read("jieba", f"finalseg/prob_{name}.py"), maxsplit=1)[1]
    return json.loads(literal.replace("'", '"'))


def _read(package: str, name: str) -> str:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise WenhengError(
            "the data files of {package} are missing; install wenheng again", package=package
        )
    return (Path(spec.origin).parent / name).read_text(encoding="utf-8")
