"""The data files of jieba and cutword, read in place. Importing either package is slow."""

import json
import re
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from wenheng.core.errors import WenhengError

Fold = Callable[[str], str]

# The median of the background table, which is also what jieba gives to a word that it lacks.
UNLISTED_IDF = 11.95


class WordCounts(NamedTuple):
    """Folded words, the commonest first, with their counts among `total` words and their tags."""

    counts: dict[str, float]
    tags: dict[str, str]
    total: float


def read_counts(package: str, name: str, fold: Fold, least: int = 0) -> WordCounts:
    """A file of `word count tag` lines. Where spellings fold together, the commonest decides."""
    lines = _read(package, name)
    # Most of a large file's lines have a count of one digit, and are not worth folding.
    rare = f"(?![0-{least - 1}]\\s)" if least else ""
    fields = fold(" ".join(re.findall(rf"^\S+\s+{rare}\d+[ \t]+\S+", lines, re.MULTILINE))).split()
    words, counts, tags = fields[0::3], list(map(int, fields[1::3])), fields[2::3]
    order = sorted(range(len(words)), key=counts.__getitem__, reverse=True)
    commonest = {words[row]: row for row in reversed(order)}
    rows = [commonest[word] for word in dict.fromkeys(map(words.__getitem__, order))]
    return WordCounts(
        {words[row]: counts[row] for row in rows},
        {words[row]: tags[row] for row in rows},
        sum(counts),
    )


def read_idf(fold: Fold) -> tuple[list[str], list[float]]:
    """The folded words of jieba's background table, and their natural-log idf."""
    fields = fold(_read("jieba", "analyse/idf.txt")).split()
    return fields[0::2], list(map(float, fields[1::2]))


def read_hmm_table(name: str) -> Any:
    """The "start", "trans" or "emit" table: a Python literal that is JSON but for its quotes."""
    literal = re.split(r"P\s*=", _read("jieba", f"finalseg/prob_{name}.py"), maxsplit=1)[1]
    return json.loads(literal.replace("'", '"'))


def _read(package: str, name: str) -> str:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise WenhengError(f"the data files of {package} are missing; install wenheng again")
    return (Path(spec.origin).parent / name).read_text(encoding="utf-8")
