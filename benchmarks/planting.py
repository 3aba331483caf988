"""Passages planted in real texts, and how much of them `find_copies` gets back."""

import random
from typing import NamedTuple

from wenheng.similarity.copies import Copy

SHORTEST, LONGEST = 60, 400


class Planted(NamedTuple):
    """Text i holds a passage of source i at `spans[i]`."""

    texts: list[str]
    sources: list[str]
    spans: list[range]


def edited(text: str, rate: float, rng: random.Random) -> str:
    """Replace, drop or double up each character with this chance, using the text's own."""
    return "".join(
        rng.choice((rng.choice(text), "", character + rng.choice(text)))
        if rng.random() < rate
        else character
        for character in text
    )


def plant(
    articles: list[str], count: int, rate: float, seed: int, *, whole_words: bool = False
) -> Planted:
    """With `whole_words`, a passage is cut and put in at spaces, and not just anywhere."""
    rng = random.Random(seed)
    chosen = rng.sample([article for article in articles if len(article) > LONGEST], 2 * count)
    planted = Planted([], chosen[count:], [])
    for host, source in zip(chosen[:count], planted.sources, strict=True):
        length = rng.randint(SHORTEST, LONGEST)
        start, place = rng.randrange(len(source) - length), rng.randrange(len(host))
        end = start + length
        if whole_words:
            start, place = source.rfind(" ", 0, start) + 1, host.rfind(" ", 0, place) + 1
            end = source.find(" ", end) + 1 or len(source)
        passage = edited(source[start:end], rate, rng)
        planted.texts.append(host[:place] + passage + host[place:])
        planted.spans.append(range(place, place + len(passage)))
    return planted


def precision_and_recall(planted: Planted, copies: list[Copy]) -> tuple[float, float]:
    """By character. A character is right only if it was planted and is put down to its source."""
    reported = right = 0
    for copy in copies:
        span = planted.spans[copy.text]
        for start, end, _, _ in copy.passages:
            reported += end - start
            if copy.source == copy.text:
                right += len(range(max(start, span.start), min(end, span.stop)))
    return right / max(reported, 1), right / sum(map(len, planted.spans))
