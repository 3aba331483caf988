"""jieba's data files, read in place. Importing jieba itself is slow and prints warnings."""

import json
import re
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from wenheng.core.errors import WenhengError

Fold = Callable[[str], str]

# The median of the background table, which is also what jieba gives to a word that it lacks.
UNLISTED_IDF = 11.95


def read_dictionary(fold: Fold) -> tuple[list[str], list[int], list[str]]:
    """The folded words, their frequencies and their word classes, as three columns."""
    fields = fold(_read("dict.txt")).split()
    return fields[0::3], list(map(int, fields[1::3])), fields[2::3]


def read_idf(fold: Fold) -> tuple[list[str], list[float]]:
    """The folded words of the background table, and their natural-log idf."""
    fields = fold(_read("analyse/idf.txt")).split()
    return fields[0::2], list(map(float, fields[1::2]))


def read_hmm_table(name: str) -> Any:
    """The "start", "trans" or "emit" table: a Python literal that is JSON but for its quotes."""
    literal = re.split(r"P\s*=", _read(f"finalseg/prob_{name}.py"), maxsplit=1)[1]
    return json.loads(literal.replace("'", '"'))


def _read(name: str) -> str:
    spec = find_spec("jieba")
    if spec is None or spec.origin is None:
        raise WenhengError("jieba's data files are missing: pip install jieba==0.42.1")
    return (Path(spec.origin).parent / name).read_text(encoding="utf-8")
