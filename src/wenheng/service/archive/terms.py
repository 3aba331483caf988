"""Texts and filters as terms of the full-text index.

Han text is indexed by its characters, and a word is sought as a phrase. So a word is found
wherever it stands, however the text around it would be segmented.
"""

import hashlib
import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from wenheng.text import characters
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import chunks
from wenheng.text.strings import Strings, substrings

# Raise this with any change that gives some item other terms. The index then rebuilds itself.
TERMS_VERSION = 1
# Punctuation never stays in a text's terms, so no text can spell a term that starts with this.
_RESERVED = "§"
_ALONE = characters.HAN | characters.EMOJI
_QUOTED = re.compile('["“”「」]([^"“”「」]*)["“”「」]')


def spaced(texts: Sequence[str], analyzer: Analyzer) -> list[str]:
    """Each text folded, with spaces between ideographs, runs of letters and runs of digits."""
    return [terms for chunk in chunks(texts) for terms in _spaced(Strings.of(chunk), analyzer)]


def phrases(query: str, analyzer: Analyzer) -> list[str]:
    """In FTS5's syntax: each word of the query, and whole, whatever stands in quotation marks."""
    parts = _QUOTED.split(query)
    words = [*analyzer.segment(" ".join(parts[::2])), *parts[1::2]]
    return [f'"{terms}"' for terms in dict.fromkeys(spaced(words, analyzer)) if terms.strip()]


@lru_cache(4096)
def facet(name: str, value: str = "") -> str:
    """The term of the items that have this property."""
    digest = hashlib.sha256(ascii((name, value)).encode()).hexdigest()[:10]
    return f"{_RESERVED}{digest}0"  # The stemmer leaves a word that ends in a digit alone.


def content_term(content: str) -> str:
    """A term that items with the same content share, as may a few others."""
    return f"{_RESERVED}{zlib.crc32(content.encode(errors='replace'))}"


def _spaced(texts: Strings, analyzer: Analyzer) -> list[str]:
    entries = analyzer.built_in.table[texts.codes]
    classes = entries >> characters.CLASS_SHIFT
    in_term = classes & characters.TERM_CHARACTERS > 0
    # A combining mark is dropped, and does not end its word.
    kept = classes != characters.MARK
    classes = classes[np.maximum.accumulate(np.where(kept, np.arange(len(kept)), 0))]
    opens = (classes & _ALONE > 0) | (classes != np.roll(classes, 1))
    ends = np.cumsum(in_term * (1 + opens))
    codes = np.full(ends.max(initial=0), ord(" "), np.uint32)
    codes[ends[in_term] - 1] = entries[in_term] & characters.CODE_MASK
    bounds = np.r_[0, ends][texts.offsets].astype(np.int32)
    return substrings(codes, bounds[:-1], bounds[1:])
