"""What a check for copies returns. Offsets are string indices into the texts as typed."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, get_args

from wenheng.core.tables import RecordList, Table, as_dicts, row_names

Band = Literal["high", "review", "empty", "low", "none"]
BANDS = get_args(Band)
Span = tuple[int, int]

# A text is worth reading side by side from this share, or for one passage of this weight.
REVIEW_SHARE = 0.15
REVIEW_PASSAGE = 80
HIGH_SHARE = 0.5
# Answers below this weight agree by chance, so they are never rated high.
SHORT_ANSWER = 48
_DECIMALS = 4


class Passage(NamedTuple):
    """`text[start:end]` matches `source[source_start:source_end]`, small edits aside."""

    start: int
    end: int
    source_start: int
    source_end: int


class Copy(NamedTuple):
    """What one text shares with one source. It does not say who copied whom.

    Attributes:
        text: A position in `texts`.
        source: A position in `sources`, or in `texts` if `among_texts`.
        coverage: The share of the text's letters, digits and ideographs, without its template and
            furniture, that lie in the passages.
        passages: In the order of the text, where they never overlap.
        among_texts: Whether the source is another of the texts.
    """

    text: int
    source: int
    coverage: float
    passages: tuple[Passage, ...]
    among_texts: bool


class Copies(RecordList[Copy]):
    """A list of `Copy`, highest coverage first."""

    FIELDS = Copy._fields

    def __init__(self, copies: Iterable[Copy] = (), source_count: int = 0) -> None:
        super().__init__(copies)
        self.source_count = source_count

    def to_table(self) -> Table:
        return super().to_table() | {"passages": [as_dicts(copy.passages) for copy in self]}


class Finding(NamedTuple):
    """All that was found in one text. The three shares never count a letter twice.

    Attributes:
        length: The letters, digits and ideographs that were checked.
        in_sources: The share found in any source.
        in_texts: The further share found in any other text.
        in_common: The further share that many texts or sources hold. It is no part of `coverage`.
        band: How soon the text deserves a reading; "empty" if there was nothing to check.
        copies: Its matches, the highest coverage first.
        common_spans: Where the common passages stand.
        template_spans: Where the template stands.
        furniture_spans: Where its reference list, headers and footers stand. Like the template,
            they count in no match and no share.
    """

    length: int
    in_sources: float
    in_texts: float
    in_common: float
    band: Band
    copies: list[Copy]
    common_spans: list[Span]
    template_spans: list[Span]
    furniture_spans: list[Span]

    @property
    def coverage(self) -> float:
        """The share found in any source or other text."""
        return min(self.in_sources + self.in_texts, 1.0)


class CommonPassage(NamedTuple):
    """`texts[text][start:end]`, which all of `holders` have: perhaps a quotation, or the prompt."""

    text: int
    start: int
    end: int
    holders: list[int]


class CopyCheck(NamedTuple):
    """A finding for each text, all their copies ranked, and the common passages, widest first."""

    findings: list[Finding]
    copies: Copies
    common: list[CommonPassage]

    def to_table(
        self,
        *,
        ids: Iterable[Any] | None = None,
        source_ids: Iterable[Any] | None = None,
        passages: bool = True,
    ) -> Table:
        """A row for each text, named by `ids` or position. `passages` adds each copy's spans."""
        texts = row_names(ids, len(self.findings))
        sources = row_names(source_ids, self.copies.source_count, "source_ids")
        if len({*map(type, texts), *map(type, sources)} - {type(None)}) > 1:  # They share a column.
            texts, sources = list(map(str, texts)), list(map(str, sources))

        def cell(copy: Copy) -> dict[str, Any]:
            source = (texts if copy.among_texts else sources)[copy.source]
            brief = {"source": source, "coverage": round(copy.coverage, _DECIMALS)}
            if not passages:
                return brief
            return brief | {"among_texts": copy.among_texts, "passages": as_dicts(copy.passages)}

        shares = ("coverage", "in_sources", "in_texts", "in_common")
        return {
            "id": list(texts),
            "band": [finding.band for finding in self.findings],
            **{key: [round(getattr(f, key), _DECIMALS) for f in self.findings] for key in shares},
            "copies": [list(map(cell, finding.copies)) for finding in self.findings],
        }


def band_of(coverage: float, in_common: float, best_passage: int, text_weight: int) -> Band:
    if not text_weight:
        return "empty"
    if coverage >= HIGH_SHARE and text_weight >= SHORT_ANSWER:
        return "high"
    # Common passages are no evidence against anyone, but a text that is full of them is not clean.
    is_half_shared = coverage + in_common >= HIGH_SHARE
    if coverage >= REVIEW_SHARE or best_passage >= REVIEW_PASSAGE or is_half_shared:
        return "review"
    return "low" if coverage or in_common >= REVIEW_SHARE else "none"
