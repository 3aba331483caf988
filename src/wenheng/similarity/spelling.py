"""Ways to type one name that should not change its score: accents, and spaces in a model number."""

import re
import unicodedata
from itertools import chain, pairwise

import numpy as np

from wenheng.text.characters import ALPHANUMERIC, CLASS_SHIFT
from wenheng.text.strings import Strings
from wenheng.vectors.options import Options

# One letter belongs to its number (C919, 5G), unless it is a unit after several digits (512G).
_JOINT = re.compile(r"(?<=[a-z]{2})(?=\d)|(?<=\d)(?=[a-z]{2})|(?<=\d\d)(?=[a-z])")
_RUN = re.compile(r"[a-z\d]+")
_ADDRESS = re.compile(r"://|@|^www\.")
_PRINTABLE = re.compile(r"[!-~]*")
# Only this far around a joint is searched for the run and the address that hold it.
_REACH = 64


def unaccented(letter: str) -> str:
    """é as e. Kana and Hangul, which also decompose, stay as they are."""
    parts = unicodedata.normalize("NFD", letter)
    return parts[0] if all("\u0300" <= mark <= "\u036f" for mark in parts[1:]) else letter


class ModelNumbers:
    """Puts the spaces into `iPhone15Pro`. Addresses stay whole, as do the words in `options`."""

    def __init__(self, options: Options) -> None:
        self._lexicon = options.analyzer.built_in
        stop_words = options.stop_words.entries if options.stop_words else ()
        groups = options.synonyms.groups if options.synonyms else ()
        words = chain(options.analyzer.words, stop_words, *groups)
        given = " ".join(word for word in words if isinstance(word, str))
        self._whole = set(_RUN.findall(self._lexicon.fold(given)))

    def spaced(self, texts: list[str]) -> list[str]:
        joined = Strings.of(texts)
        classes = (self._lexicon.table.take(joined.codes) >> CLASS_SHIFT).astype(np.uint8)
        places = np.flatnonzero(classes[1:] | classes[:-1] == ALPHANUMERIC) + 1
        owners = np.searchsorted(joined.offsets, places, "right") - 1
        joints: dict[int, list[int]] = {}
        for owner, at in zip(
            owners.tolist(), (places - joined.offsets[owners]).tolist(), strict=True
        ):
            joints.setdefault(owner, []).append(at)
        spaced = list(texts)
        for owner, candidates in joints.items():
            text = texts[owner]
            folded = self._lexicon.fold(text)
            cuts = [at for at in candidates if self._parts_at(folded, at)]
            spaced[owner] = " ".join(text[a:b] for a, b in pairwise([0, *cuts, len(text)]))
        return spaced

    def _parts_at(self, folded: str, at: int) -> bool:
        if not _JOINT.match(folded, at):
            return False
        backwards, onwards = folded[max(at - _REACH, 0) : at][::-1], folded[at : at + _REACH]

        def around(pattern: re.Pattern[str]) -> str:
            return f"{pattern.findall(backwards)[0][::-1]}{pattern.findall(onwards)[0]}"

        return around(_RUN) not in self._whole and not _ADDRESS.search(around(_PRINTABLE))
