"""Ways to type one name that should not change its score: spaces in a model number."""

import re
from itertools import chain, pairwise

from wenheng.similarity.spelling_kernels import REACH, find_joints
from wenheng.text.strings import Strings
from wenheng.vectors.options import Options

_RUN = re.compile(r"[a-z\d]+")


class ModelNumbers:
    """Puts the spaces into `iPhone15Pro`. Addresses stay whole, as do the words in `options`."""

    def __init__(self, options: Options) -> None:
        self._lexicon = options.analyzer.built_in
        stop_words = options.stop_words.entries if options.stop_words else ()
        groups = options.synonyms.groups if options.synonyms else ()
        words = chain(options.analyzer.words, stop_words, *groups)
        given = " ".join(word for word in words if isinstance(word, str))
        runs = _RUN.findall(self._lexicon.fold(given)) if given else ()
        self._whole = {run for run in runs if not (run.isalpha() or run.isdigit())}

    def spaced(self, texts: list[str]) -> list[str]:
        joined = Strings.of(texts)
        owners, places = find_joints(joined.codes, joined.offsets, self._lexicon.table)
        joints: dict[int, list[int]] = {}
        for owner, at in zip(owners.tolist(), places.tolist(), strict=True):
            if not (self._whole and self._run_at(texts[owner], at) in self._whole):
                joints.setdefault(owner, []).append(at)
        spaced = list(texts)
        for owner, cuts in joints.items():
            spaced[owner] = " ".join([texts[owner][a:b] for a, b in pairwise([0, *cuts, None])])
        return spaced

    def _run_at(self, text: str, at: int) -> str:
        sides = text[max(at - REACH, 0) : at][::-1], text[at : at + REACH]
        backwards, onwards = (_RUN.findall(self._lexicon.fold(side))[0] for side in sides)
        return f"{backwards[::-1]}{onwards}"
