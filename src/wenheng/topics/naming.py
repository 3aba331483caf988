"""Each topic's keywords, and a name made of them."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, permutations
from typing import Any

from wenheng.core.arrays import Array
from wenheng.keywords import KeywordExtractor
from wenheng.text.analyzer import Analyzer
from wenheng.text.language.negations import NEGATING_CHARACTERS
from wenheng.topics.reposts import originals
from wenheng.vectors.options import Options

Scores = dict[str, float]

KEYWORDS = 10
# No comma or slash: as a label, a name must not read as several.
_JOINER = " · "
_NAME_WORDS = 3
# Below this share of the best keyword's weight, a keyword is a detail and no part of the name.
_LEAST_WEIGHT = 0.15
# One character says little, and is found inside other words too.
_LONE_CHARACTER = 0.25
# Two keywords are one phrase where this share of the rarer one's passages has them side by side.
_PHRASE_SHARE = 0.3
# More text than this changes a topic's keywords little. An article says its subject early.
_SAMPLE_PASSAGES = 1000
_SAMPLE_CHARACTERS = 300_000
_LATIN_WORD = re.compile("[A-Za-z]+")


def samples_of(passages: Sequence[str], topics: list[Array], options: Options) -> list[list[str]]:
    """Some of each topic's passages. Reposts are left out, or one story would name the topic."""
    samples = [_spread(passages, members) for members in topics]
    if not samples:
        return []
    firsts = originals(list(chain.from_iterable(samples)), options)
    # Each `zip` draws as many as its sample has. A topic keeps one passage of each story.
    stories = iter(firsts.tolist())
    return [
        list({story: text for text, story in zip(s, stories, strict=False)}.values())
        for s in samples
    ]


def _spread(passages: Sequence[str], members: Array) -> list[str]:
    """An even spread of the members, with no passage twice."""
    spread = members[:: 1 + len(members) // _SAMPLE_PASSAGES].tolist()
    length = _SAMPLE_CHARACTERS // len(spread)
    return list(dict.fromkeys(passages[member].lstrip()[:length] for member in spread))


def keywords_of(samples: Sequence[list[str]], options: Options) -> list[Scores]:
    """What sets each sample apart from the others, with the samples' own new words kept whole."""
    texts = [text for sample in samples for text in sample]
    groups = [number for number, sample in enumerate(samples) for _ in sample]
    # Topics are set against each other, so no idf table has a part.
    changes: dict[str, Any] = {"analyzer": options.analyzer.learn(texts), "idf": None}
    extractor = KeywordExtractor(**options.arguments | changes, learn=False)
    # The empty text gives a lone topic something to be set against.
    found = extractor.by_group([*texts, ""], [*groups, None], KEYWORDS) if texts else {}
    return [
        _respelled(dict(found.get(number, ())), sample, options.analyzer)
        for number, sample in enumerate(samples)
    ]


def _respelled(scores: Scores, sample: list[str], analyzer: Analyzer) -> Scores:
    """Each word in the form that this topic uses most: "labour", and not a stray "laboured"."""
    forms = Counter(_LATIN_WORD.findall(" ".join(sample)))
    usual = {analyzer.term_of(form): form for form, _ in reversed(forms.most_common())}
    return {
        _in_one_cell(usual.get(analyzer.term_of(word), word)): score
        for word, score in scores.items()
    }


def names_of(keywords: Sequence[Scores], samples: Sequence[list[str]]) -> list[str]:
    """A different name for each topic. Larger topics come earlier, and have the first choice."""
    names: dict[frozenset[str], str] = {}
    for number, (scores, sample) in enumerate(zip(keywords, samples, strict=True)):
        for parts in _choices(scores, [passage.lower() for passage in sample], number):
            if (key := frozenset(map(str.lower, parts))) not in names:
                names[key] = _JOINER.join(parts)
                break
    return list(names.values())


def pattern_of(keyword: str) -> re.Pattern[str]:
    """Finds a keyword in lower-case text. An English one stands alone, but may be a plural."""
    word = re.escape(keyword.lower())
    return re.compile(rf"{word}(?<![a-z]{word})(?:e?s)?(?![a-z])" if keyword.isascii() else word)


def _choices(scores: Scores, sample: list[str], number: int) -> Iterator[list[str]]:
    """The keywords that speak for much of the topic; then one more, to tell it from another."""
    weights = {
        word: score * math.sqrt(_reach(word, sample)) * (_LONE_CHARACTER if len(word) == 1 else 1)
        for word, score in scores.items()
    }
    ranked = sorted(weights, key=weights.__getitem__, reverse=True)
    words: list[str] = []
    for word in ranked:
        if weights[word] >= _LEAST_WEIGHT * weights[ranked[0]] and _is_new(word, words):
            words.append(word)
    parts = _phrases(words[:_NAME_WORDS], sample)
    if parts:
        yield parts
    yield from ([*parts, word] for word in ranked if _is_new(word, parts))
    yield [*parts, f"#{number}"]


def _phrases(words: list[str], sample: list[str]) -> list[str]:
    """Joins the words that the texts join: 速度 and 送餐 become 送餐速度."""
    reach = {word: _reach(word, sample) for word in words}
    shares: dict[tuple[str, str, str], float] = {}
    for left, right in permutations(words, 2):
        phrase = f"{left} {right}" if (left + right).isascii() else left + right
        if (together := _reach(phrase, sample)) > 1:
            shares[left, right, phrase] = together / max(min(reach[left], reach[right]), together)
    if max(shares.values(), default=0) < _PHRASE_SHARE:
        return words
    left, right, phrase = max(shares, key=shares.__getitem__)
    joined = dict.fromkeys(phrase if word in (left, right) else word for word in words)
    return _phrases(list(joined), sample)


def _reach(word: str, sample: list[str]) -> int:
    return sum(map(bool, map(pattern_of(word).search, sample)))


def _is_new(word: str, chosen: list[str]) -> bool:
    """Whether it neither holds a chosen word nor is part of one. 不好吃 is no repeat of 好吃."""
    pairs = (sorted((word, other), key=len) for other in chosen)
    return not any(
        pattern_of(short).search(long.lower()) and _is_negated(short) == _is_negated(long)
        for short, long in pairs
    )


def _is_negated(word: str) -> bool:
    return not set(word).isdisjoint(NEGATING_CHARACTERS)


def _in_one_cell(word: str) -> str:
    """On one line, and without the mark that parts the items of a cell."""
    return " ".join(word.replace(";", " ").split())
