"""Each row's best match in another list, beside RapidFuzz.

Our weights and our one threshold were chosen on the tuning halves. RapidFuzz gets its best
preparation, scorer and threshold on the same halves: once for all sets, as our default is, and once
for each set. The figures are from the other halves. A row counts as right if its best match is a
true one, and 30% of the rows have had theirs removed.
"""

import re
from collections.abc import Iterator
from itertools import product

import numpy as np
from rapidfuzz import fuzz, process, utils

from benchmarks.corpora import Corpora
from benchmarks.match_lists import ORIGIN, PUBLIC, Lists, halves, missing_files
from benchmarks.measure import Line
from wenheng import find_duplicates

_LEGAL_FORMS = re.compile(
    r"股份|有限|责任|公司|集团|\b(the|inc|incorporated|corp|corporation|co|company|ltd|limited|llc|llp)\b"
)
_PREPARATIONS = {
    "plain": utils.default_process,
    "no legal forms": lambda name: _LEGAL_FORMS.sub("", utils.default_process(name)).strip(),
    # The token scorers need spaces, which Chinese names and model numbers lack.
    "spaced, no legal forms": lambda name: " ".join(
        re.findall(r"[a-z]+|\d+|\w", _LEGAL_FORMS.sub("", utils.default_process(name)))
    ),
}
_SCORERS = ("ratio", "partial_ratio", "token_sort_ratio", "token_set_ratio", "WRatio")
_THRESHOLDS = range(30, 101)
# RapidFuzz scores every pair, fifteen times over.
_TUNING_ROWS = 300


def run(corpora: Corpora) -> Iterator[Line]:
    if skipped := [name for name, stem in PUBLIC.items() if missing_files(corpora, stem)]:
        yield Line(f"skipped: {'; '.join(skipped)}", f"Not in the folder `matching`. {ORIGIN}")
    sets = list(halves(corpora))
    tuned = [_f1_by_setting(tuning) for _, tuning, _ in sets]
    for_all = max(tuned[0], key=lambda setting: sum(f1[setting] for f1 in tuned))
    means = []
    for (name, _, lists), f1 in zip(sets, tuned, strict=True):
        best = find_duplicates(lists.texts, against=lists.against).best(1)
        ours = lists.precision_recall_f1([pairs[0].right if pairs else None for pairs in best])
        means.append([ours[2]])
        for scope, setting in (("all sets", for_all), ("this set", max(f1, key=f1.__getitem__))):
            theirs = lists.precision_recall_f1(_above(*_best(lists, *setting[:2]), setting[2]))
            means[-1].append(theirs[2])
            peer = "RapidFuzz for {} ({}, {}, {}): ".format(scope, *setting) + _figures(theirs)
            measure = f"precision, recall and F1: {name}, {len(lists.texts):,} rows"
            yield Line(measure, _figures(ours), peer, f"{ours[2] - theirs[2]:+.2f}")
    mean, *peers = np.mean(means, axis=0)
    for scope, peer in zip(("all sets", "each set"), peers, strict=True):
        yield Line(
            f"mean F1 of {len(sets)} sets",
            f"{mean:.2f}",
            f"RapidFuzz for {scope}: {peer:.2f}",
            f"{mean - peer:+.2f}",
        )


def _f1_by_setting(lists: Lists) -> dict[tuple[str, str, int], float]:
    lists = Lists(lists.texts[:_TUNING_ROWS], lists.against, lists.relevant[:_TUNING_ROWS])
    f1 = {}
    for preparation, scorer in product(_PREPARATIONS, _SCORERS):
        best = _best(lists, preparation, scorer)
        for threshold in _THRESHOLDS:
            f1[preparation, scorer, threshold] = lists.precision_recall_f1(
                _above(*best, threshold)
            )[2]
    return f1


def _best(lists: Lists, preparation: str, scorer: str) -> tuple[list[int], list[float]]:
    scores = process.cdist(
        lists.texts,
        lists.against,
        scorer=getattr(fuzz, scorer),
        processor=_PREPARATIONS[preparation],
    )
    return scores.argmax(axis=1).tolist(), scores.max(axis=1).tolist()


def _above(matches: list[int], scores: list[float], threshold: int) -> list[int | None]:
    return [at if score >= threshold else None for at, score in zip(matches, scores, strict=True)]


def _figures(figures: tuple[float, float, float]) -> str:
    return "{:.2f}, {:.2f}, {:.2f}".format(*figures)
