"""Each topic's keywords, and a name made of them."""

from collections.abc import Sequence

from wenheng.core.arrays import Array
from wenheng.keywords import Keyword, KeywordExtractor

KEYWORDS = 10
# No comma or slash: as a label, a name must not read as several.
_JOINER = " · "
_NAME_WORDS = 3
# More text than this changes a topic's keywords little. An article says its subject early.
_SAMPLE_PASSAGES = 2000
_SAMPLE_CHARACTERS = 600


def sample_of(passages: Sequence[str], members: Array) -> list[str]:
    """An even spread of the members, with no passage twice."""
    spread = members[:: 1 + len(members) // _SAMPLE_PASSAGES].tolist()
    return list(dict.fromkeys(passages[member][:_SAMPLE_CHARACTERS] for member in spread))


def keywords_of(samples: Sequence[list[str]], extractor: KeywordExtractor) -> list[list[str]]:
    """What sets each sample apart from the others."""
    texts = [text for sample in samples for text in sample]
    groups = [number for number, sample in enumerate(samples) for _ in sample]
    # The empty text gives a lone topic something to be set against.
    found = extractor.by_group([*texts, ""], [*groups, None], KEYWORDS) if texts else {}
    return [list(map(_spelling, found.get(number, ()))) for number in range(len(samples))]


def names_of(keywords: Sequence[list[str]]) -> list[str]:
    """Each topic's best keywords that do not repeat each other, and more where names clash."""
    names: dict[frozenset[str], str] = {}
    for number, own in enumerate(keywords):
        words: list[str] = []
        for word in own:
            if not any(_overlap(word, other) for other in words):
                words.append(word)
        choices = [words[:size] for size in range(_NAME_WORDS, KEYWORDS + 1) if words]
        choices.append([*words[:_NAME_WORDS], f"#{number}"])
        chosen = next(choice for choice in choices if _key(choice) not in names)
        names[_key(chosen)] = _JOINER.join(chosen)
    return list(names.values())


def _key(words: list[str]) -> frozenset[str]:
    return frozenset(map(str.casefold, words))


def _spelling(keyword: Keyword) -> str:
    return " ".join(keyword.text.replace(";", " ").split())


def _overlap(one: str, other: str) -> bool:
    one, other = one.casefold(), other.casefold()
    return one in other or other in one
