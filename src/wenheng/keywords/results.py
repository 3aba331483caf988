"""What the extractor returns, and the last step from a chunk's arrays to it."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, Self, TypeVar

from wenheng.core.arrays import Array, rows_of
from wenheng.core.tables import RecordList, Table, as_dicts, of_one_type
from wenheng.text.strings import substrings
from wenheng.text.strings.object_kernels import untrack_tuples
from wenheng.text.tokens import Tokens

Item = TypeVar("Item")


class Keyword(NamedTuple):
    """A word or phrase as it was first typed. Scores compare only within one list."""

    text: str
    score: float


# A named tuple's own constructor is Python code, and three times as slow.
_keyword = partial(tuple.__new__, Keyword)


class ExplainedKeyword(NamedTuple):
    """A keyword with its evidence. `spans` has the start and end of each occurrence."""

    text: str
    score: float
    tf: float
    idf: float
    spans: list[tuple[int, int]]


class Keywords(RecordList[Keyword]):
    """One text's keywords, best first."""

    FIELDS = Keyword._fields


class KeywordLists(list[list[Keyword]]):
    """Each text's keywords, best first."""

    def to_table(self) -> Table:
        """A row for each text, whose `keywords` are dicts of `text` and `score`."""
        return {"keywords": [[{"text": t, "score": s} for t, s in found] for found in self]}


class ExplainedLists(list[list[ExplainedKeyword]]):
    """Each text's keywords with their evidence, best first."""

    def to_table(self) -> Table:
        """A row for each text, whose `keywords` are dicts of an `ExplainedKeyword`'s fields."""
        return {"keywords": list(map(as_dicts, self))}


class GroupTerm(NamedTuple):
    """A group's keyword, with its number of occurrences and the share of the texts that have it."""

    text: str
    score: float
    count: int  # type: ignore[assignment]
    share: float


class GroupKeywords(dict[Any, list[Keyword]]):
    """Each group's keywords, best first."""

    sizes: list[int]
    """Each group's number of texts."""
    terms: dict[Any, list[GroupTerm]]
    """The same keywords, with their counts and shares."""

    @classmethod
    def of(cls, groups: list[Any], found: Iterable[tuple[int, list[GroupTerm]]]) -> Self:
        result = cls()
        result.sizes, result.terms = [], {}
        for group, (size, terms) in zip(groups, found, strict=True):
            result[group] = [Keyword(term.text, term.score) for term in terms]
            result.terms[group] = terms
            result.sizes.append(size)
        return result

    def to_table(self) -> Table:
        """A row for each `group`, with its number of `texts`, and its `terms` as `keywords`."""
        keywords = list(map(as_dicts, self.terms.values()))
        return {"group": of_one_type(list(self)), "texts": list(self.sizes), "keywords": keywords}


class KeywordFigures(NamedTuple):
    """Keyword k occurs at `starts[offsets[k]:offsets[k + 1]]`, in the chunk's characters."""

    tf: Array
    idf: Array
    offsets: Array
    starts: Array
    ends: Array


class ChunkKeywords(NamedTuple):
    """Text t has the keywords `offsets[t]:offsets[t + 1]`, best first."""

    tokens: Tokens
    offsets: Array
    starts: Array  # int32, in the chunk's characters
    ends: Array
    scores: Array
    evidence: Callable[[], KeywordFigures]  # Worked out only when it is asked for.

    def keywords(self) -> list[list[Keyword]]:
        return _split(self.every_keyword(), self.offsets)

    def every_keyword(self) -> list[Keyword]:
        keywords = list(map(_keyword, zip(self._texts(), self.scores.tolist(), strict=True)))
        untrack_tuples(id(keywords))
        return keywords

    def explained(self) -> list[list[ExplainedKeyword]]:
        tf, idf, offsets, starts, ends = self.evidence()
        base = self.tokens.text_offsets[rows_of(self.offsets)[rows_of(offsets)]]
        spans = list(zip((starts - base).tolist(), (ends - base).tolist(), strict=True))
        columns = (self.scores.tolist(), tf.tolist(), idf.tolist(), _split(spans, offsets))
        return _split(list(map(ExplainedKeyword, self._texts(), *columns)), self.offsets)

    def _texts(self) -> list[str]:
        return substrings(self.tokens.typed, self.starts, self.ends)


def _split(items: list[Item], offsets: Array) -> list[list[Item]]:
    return [items[start:end] for start, end in pairwise(offsets.tolist())]
