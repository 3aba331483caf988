"""What the report on copies shows, out of all that was found."""

from collections.abc import Iterable
from typing import NamedTuple

from wenheng.similarity.copies import Copy, CopyCheck
from wenheng.similarity.copies.evidence import NEARLY_ALL
from wenheng.similarity.copies.results import Span

_ALWAYS_LISTED = 6
# A source longer than this is shown only around its passages.
_WHOLE_SOURCE = 6000
_CONTEXT = 200
_OMISSION = "\n\n[……]\n\n"


class RankedPair(NamedTuple):
    """A row of the ranking. `alike` has, for each side, further essays nearly the same."""

    copy: Copy
    other_coverage: float | None
    alike: tuple[list[int], list[int]]


class Excerpt(NamedTuple):
    text: str
    spans: dict[Span, Span]  # From a span of the whole to the same span of `text`.


def ranked_pairs(check: CopyCheck) -> list[RankedPair]:
    """Each pair once. Nearly identical essays share their rows, or they would fill the list."""
    shares = {(copy.text, copy.source): copy.coverage for copy in check.copies if copy.among_texts}
    leaders = list(range(len(check.findings)))
    for (text, other), share in sorted(shares.items()):
        # Join only a group's first essay, so that similarity does not chain.
        joinable = other < text and leaders[text] == text and leaders[other] == other
        if joinable and min(share, shares.get((other, text), share)) >= NEARLY_ALL:
            leaders[text] = other
    crowds: dict[int, list[int]] = {}
    for essay, leader in enumerate(leaders):
        crowds.setdefault(leader, []).append(essay)

    def others(leader: int, copy: Copy) -> list[int]:
        return [essay for essay in crowds[leader] if essay not in (copy.text, copy.source)]

    pairs: dict[object, RankedPair] = {}
    for copy in check.copies:
        if copy.among_texts:
            left, right = leaders[copy.text], leaders[copy.source]
            if (key := frozenset((left, right))) not in pairs:
                alike = [] if left == right else others(left, copy), others(right, copy)
                pairs[key] = RankedPair(copy, shares.get((copy.source, copy.text)), alike)
        else:
            pairs[copy.text, copy.source] = RankedPair(copy, None, ([], []))
    return list(pairs.values())


def notable_copies(copies: list[Copy]) -> list[Copy]:
    """An essay's best few matches, and any other with a passage that those mostly miss."""
    covered = bytearray(max((copy.passages[-1].end for copy in copies), default=0))
    kept: list[Copy] = []
    for copy in copies:
        adds = (2 * covered.count(0, start, end) > end - start for start, end, *_ in copy.passages)
        if len(kept) < _ALWAYS_LISTED or any(adds):
            kept.append(copy)
            for start, end, *_ in copy.passages:
                covered[start:end] = b"\1" * (end - start)
    return kept


def excerpt(text: str, spans: Iterable[Span]) -> Excerpt:
    """A source as it is, or the surroundings of these spans if it is long."""
    context = _CONTEXT if len(text) > _WHOLE_SOURCE else len(text)
    parts = []
    moved = {}
    done = shift = 0
    for start, end in sorted(spans):
        if start - context > done:
            parts.append(_OMISSION if done else _OMISSION.lstrip())
            shift += len(parts[-1]) - (start - context - done)
            done = start - context
        parts.append(text[done : end + context])
        done += len(parts[-1])
        moved[start, end] = start + shift, end + shift
    return Excerpt("".join(parts) + _OMISSION.rstrip() * (done < len(text)), moved)
