"""Making synonyms meet, by writing each group's words alike before anything is counted.

Merging their columns instead would leave their characters apart, and those carry a short text.
"""

from functools import lru_cache
from itertools import chain

from wenheng.text.analyzer import Analyzer
from wenheng.text.synonyms import Groups


def reword(texts: list[str], groups: Groups, analyzer: Analyzer) -> list[str]:
    """Replace each synonym by the first word of its group that any of the texts uses.

    A word that is in several groups belongs to the first.
    """
    cutter, places = _prepare(groups, analyzer)
    rows = cutter.segment_many(texts)
    used = {
        piece: place
        for piece in set(chain.from_iterable(rows))
        if (place := places.get(cutter.term_of(piece)))
    }
    first_used = dict(sorted(used.values(), reverse=True))
    changes = {piece: groups[group][first_used[group]] for piece, (group, _) in used.items()}
    return ["".join(map(changes.get, pieces, pieces)) for pieces in rows]


@lru_cache(maxsize=4)
def _prepare(groups: Groups, analyzer: Analyzer) -> tuple[Analyzer, dict[str, tuple[int, int]]]:
    """An analyzer that keeps every synonym whole, and each term's group and place in it."""
    words = list(chain.from_iterable(groups))
    cut = analyzer.segment_many(words)
    split = [word for word, pieces in zip(words, cut, strict=True) if len(pieces) > 1]
    cutter = Analyzer([*analyzer.words, *split], stem=analyzer.stem)
    places: dict[str, tuple[int, int]] = {}
    for number, group in enumerate(groups):
        for place, word in enumerate(group):
            places.setdefault(cutter.term_of(word), (number, place))
    return cutter, places
