"""The built-in Chinese words, mapped from the user's cache."""

import threading
import unicodedata
import zlib
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.cache import cache_folder
from wenheng.core.jit import begin_compiling
from wenheng.core.threads import collector_paused
from wenheng.text import characters
from wenheng.text.lexicon.cache import load_or_build
from wenheng.text.lexicon.trie_kernels import find_words
from wenheng.text.strings import Strings

CURRENT, JIEBA = LEXICONS = ("current", "jieba")

# The modules whose code decides what the compiled lexicon holds.
_RECIPE = ("lexicon/*.py", "language/*.py", "characters.py", "segmenter/han_kernels.py")
_loading = threading.Lock()


class Lexicon:
    """Folded Han words with ids from 0 to `size`, commonest first. Ids are never stored."""

    def __init__(self, name: str, arrays: dict[str, Array]) -> None:
        self.name = name
        self.table = arrays["table"]
        """uint32 by code point: the character's class above its folded form."""
        self.alphabet, self.nodes = arrays["alphabet"], arrays["nodes"]
        self.hmm, self.names = arrays["hmm"], arrays["names"]
        """How words that it lacks are found; see `han_kernels`."""
        self.words = Strings(arrays["word_codes"], arrays["word_offsets"])
        self.size = len(self.words)
        self.probability = arrays["probability"]
        """float32 by id: the word's share of running text, or 0 if it is in no route."""
        self.word_class = arrays["word_class"]
        """uint8 by id: a position in `WORD_CLASSES`."""
        self.is_function_word = arrays["is_function_word"]
        self.idf = arrays["idf"]
        """float32 by id: the background idf, in natural log."""
        self.character_idf = arrays["character_idf"]
        """float32 by the character's code in `alphabet`."""
        self.mixed_words = Strings.unpack(arrays, "mixed")
        """Dictionary words with Latin letters in them, such as t恤. They match as user words do."""

    def __reduce__(self) -> tuple[Any, ...]:
        return lexicon, (self.name,)

    def fold(self, text: str) -> str:
        """Fold width, case and script, one character to one."""
        return characters.fold(self.table, text)

    def fold_codes(self, codes: Array) -> Array:
        """`fold` for uint32 code points."""
        return characters.fold_codes(self.table, codes)

    def find(self, words: Strings) -> Array:
        """The int32 id of each folded word; negative where the lexicon lacks it."""
        return find_words(self.alphabet, self.nodes, words.codes, words.offsets)

    def word_ids(self, terms: Strings) -> tuple[Array, Strings]:
        """The int64 ids of whole-word terms, and the extras that those from `size` up refer to."""
        ids = self.find(terms).astype(np.int64)
        unlisted = np.flatnonzero(ids < 0)
        ids[unlisted] = self.size + np.arange(len(unlisted))
        return ids, terms.take(unlisted)

    def word_terms(self, ids: Array, extras: Strings) -> Strings:
        """Undo `word_ids`."""
        listed = ids < self.size
        if listed.all():
            return self.words.take(ids)
        both = Strings.join([extras.take(ids[~listed] - self.size), self.words.take(ids[listed])])
        # The inverse of the order in which `both` holds them.
        return both.take(np.argsort(np.argsort(listed, kind="stable"), kind="stable"))


@cache
def lexicon(name: str = CURRENT) -> Lexicon:
    """A process has one of each. Once it is loaded no lock is taken, so a fork inherits none."""
    with _loading:
        return _load(name)


@cache
def _load(name: str) -> Lexicon:
    path = cache_folder() / f"lexicon-{name}-{_recipe_stamp():08x}.bin"
    return Lexicon(name, load_or_build(path, partial(_build, name)))


def _build(name: str) -> dict[str, Array]:
    from wenheng.text.lexicon.build import build_arrays

    begin_compiling()
    with collector_paused():
        return build_arrays(name)


def _recipe_stamp() -> int:
    """Changes with our code, Unicode's tables, or the installed release of a data package."""
    parts = [unicodedata.unidata_version.encode()]
    for pattern in _RECIPE:
        parts += [path.read_bytes() for path in sorted(Path(__file__).parents[1].glob(pattern))]
    for package in ("opencc", "stopwordsiso"):
        # Listing one folder is many times quicker than importlib.metadata's search.
        if (spec := find_spec(package)) and spec.origin:
            names = (entry.name.lower() for entry in Path(spec.origin).parents[1].iterdir())
            parts += sorted(name.encode() for name in names if name.startswith(f"{package}-"))
    return zlib.crc32(b"\0".join(parts))
