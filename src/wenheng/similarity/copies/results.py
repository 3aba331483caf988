"""What a check for copies returns. Offsets are string indices into the texts as typed."""

from typing import Literal, NamedTuple, get_args

Band = Literal["high", "review", "empty", "low", "none"]
BANDS = get_args(Band)
Span = tuple[int, int]

# A text is worth reading side by side from this share, or for one passage of this weight.
REVIEW_SHARE = 0.15
REVIEW_PASSAGE = 80
HIGH_SHARE = 0.5
# Answers below this weight agree by chance, so they are never rated high.
SHORT_ANSWER = 48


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
        coverage: The share of the text's letters, digits and ideographs, the template's aside,
            that lie in the passages.
        passages: In the order of the text, where they never overlap.
        among_texts: Whether the source is another of the texts.
    """

    text: int
    source: int
    coverage: float
    passages: tuple[Passage, ...]
    among_texts: bool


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
    """

    length: int
    in_sources: float
    in_texts: float
    in_common: float
    band: Band
    copies: list[Copy]
    common_spans: list[Span]
    template_spans: list[Span]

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
    copies: list[Copy]
    common: list[CommonPassage]


def band_of(coverage: float, best_passage: int, text_weight: int) -> Band:
    if not text_weight:
        return "empty"
    if coverage >= HIGH_SHARE and text_weight >= SHORT_ANSWER:
        return "high"
    if coverage >= REVIEW_SHARE or best_passage >= REVIEW_PASSAGE:
        return "review"
    return "low" if coverage else "none"
