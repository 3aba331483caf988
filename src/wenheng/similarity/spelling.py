"""Ways to type one name that should not change its score: its spaces and accents."""

import re
from functools import cache
from itertools import chain, pairwise

import numpy as np

from wenheng.similarity.spelling_kernels import ACCENTS_END, FIRST_ACCENT, REACH, find_joints
from wenheng.text.language.accents import unaccented
from wenheng.text.strings import Strings
from wenheng.vectors.options import Options

_RUN = re.compile(f"[A-Za-z\\d{chr(FIRST_ACCENT)}-{chr(ACCENTS_END - 1)}]+")


class Respeller:
    """Spaces `iPhone15Pro`, and makes `cafe` of `café`. The words in `options` stay as they are."""

    def __init__(self, options: Options) -> None:
        self._lexicon = options.analyzer.built_in
        stop_words = options.stop_words.entries if options.stop_words else ()
        groups = options.synonyms.groups if options.synonyms else ()
        words = chain(options.analyzer.words, stop_words, *groups)
        given = " ".join(word for word in words if isinstance(word, str))
        self._whole = set(_RUN.findall(self._lexicon.fold(given)) if given else ())

    def respelled(self, texts: list[str]) -> list[str]:
        joined = Strings.of(texts)
        owners, places, has_accents = find_joints(joined.codes, joined.offsets, self._lexicon.table)
        joints: dict[int, list[int]] = {}
        for owner, at in zip(owners.tolist(), places.tolist(), strict=True):
            if not (self._whole and self._run_at(texts[owner], at) in self._whole):
                joints.setdefault(owner, []).append(at)
        plain = list(texts)
        for owner, cuts in joints.items():
            plain[owner] = " ".join([texts[owner][a:b] for a, b in pairwise([0, *cuts, None])])
        for owner in np.flatnonzero(has_accents).tolist():
            plain[owner] = _RUN.sub(self._unaccented, plain[owner])
        return plain

    def _unaccented(self, run: re.Match[str]) -> str:
        if run[0].isascii() or (self._whole and self._lexicon.fold(run[0]) in self._whole):
            return run[0]
        return run[0].translate(_plain_letters())

    def _run_at(self, text: str, at: int) -> str:
        sides = text[max(at - REACH, 0) : at][::-1], text[at : at + REACH]
        backwards, onwards = (_RUN.findall(self._lexicon.fold(side))[0] for side in sides)
        return f"{backwards[::-1]}{onwards}"


def accented_words(text: str) -> dict[str, str]:
    """A text's words that have accents, by their spelling without them."""
    runs = () if text.isascii() else _RUN.findall(text)
    return {run.translate(_plain_letters()): run for run in reversed(runs) if not run.isascii()}


@cache
def _plain_letters() -> dict[int, str | None]:
    letters = {code: unaccented(chr(code)) for code in range(FIRST_ACCENT, ACCENTS_END)}
    return letters | dict.fromkeys(range(0x300, 0x370))
