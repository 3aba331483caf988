"""The check itself: the template first, then the sources, then the texts against one another."""

from itertools import pairwise
from operator import attrgetter

import numpy as np

from wenheng.core.arrays import Array, offsets_of
from wenheng.core.columns import check_ordered
from wenheng.core.errors import InputError, check_count
from wenheng.similarity.copies.align_kernels import (
    END,
    SCORE,
    SOURCE,
    SOURCE_END,
    SOURCE_START,
    START,
    TEXT,
)
from wenheng.similarity.copies.common import list_common
from wenheng.similarity.copies.evidence import (
    FRAGMENT,
    NEARLY_ALL,
    REACH,
    JudgedMatches,
    gather_evidence,
    group_totals,
    template_matches,
)
from wenheng.similarity.copies.furniture import furniture_spans
from wenheng.similarity.copies.letters import Letters, coverage_depth, typed_spans
from wenheng.similarity.copies.matches import NO_MATCHES, match_texts, run_starts
from wenheng.similarity.copies.results import Copies, Copy, CopyCheck, Finding, Passage, band_of
from wenheng.similarity.copies.seed_kernels import SEED_WEIGHT, SEPARATOR, WIDE_WEIGHT
from wenheng.text.analyzer import Analyzer, resolve_analyzer
from wenheng.text.batch import Texts, as_list

MIN_LENGTH = 24
_LEAST_MIN_LENGTH = SEED_WEIGHT // WIDE_WEIGHT


def find_copies(
    texts: Texts,
    sources: Texts | None = None,
    template: str | Texts | None = None,
    *,
    each_other: bool | None = None,
    min_length: int = MIN_LENGTH,
    analyzer: Analyzer | None = None,
) -> Copies:
    """Find the passages that texts share with sources or with one another, highest coverage first.

    Passages that many of the texts hold, such as quotations, are left to `check_copies`.
    Reference lists, headers and footers are left out.

    Args:
        texts: The texts to check.
        sources: What they may have drawn on. A passage found here is not also counted between
            two texts, unless they share nearly all the rest too.
        template: A text or several that everyone was given, such as the prompt. It is left out.
        each_other: Whether to check the texts against one another, in both directions. By default
            they are only when there are no `sources`.
        min_length: The shortest passage that counts alone, in ideographs; a letter is half of one.
        analyzer: Accepted as everywhere else. Matching is by character, so words do not affect it.
    """
    resolve_analyzer(analyzer)
    return _CopySearch(texts, sources, template, each_other, min_length).copies()


def check_copies(
    texts: Texts,
    sources: Texts | None = None,
    template: str | Texts | None = None,
    *,
    each_other: bool | None = None,
    min_length: int = MIN_LENGTH,
    analyzer: Analyzer | None = None,
) -> CopyCheck:
    """`find_copies`, with each text's totals and review band, and the common passages."""
    resolve_analyzer(analyzer)
    search = _CopySearch(texts, sources, template, each_other, min_length)
    copies = search.copies()
    return CopyCheck(
        search.findings(copies), copies, list_common(search.texts, search.among_texts.common)
    )


class _CopySearch:
    """Three rounds of matching. What one explains is masked in every text before the next."""

    def __init__(
        self,
        texts: Texts,
        sources: Texts | None,
        template: str | Texts | None,
        each_other: bool | None,
        min_length: int,
    ) -> None:
        if sources is None and each_other is not None and not each_other:
            raise InputError(
                "there is nothing to check against", advice="give {sources}, or {each_other:=True}"
            )
        check_count("min_length", min_length, _LEAST_MIN_LENGTH)
        for collection in (texts, sources):  # The result speaks of positions.
            check_ordered(collection, "texts")
        self.least = int(min_length) * WIDE_WEIGHT
        typed = as_list(texts)
        self.texts = Letters.of(typed)
        self.sources = Letters.of([] if sources is None else as_list(sources))

        self.in_template = np.zeros(len(self.texts.codes), np.bool_)
        given = [template] if isinstance(template, str) else template
        if given is not None and (parts := as_list(given)):
            self.in_template = self._covered(template_matches(self.texts, Letters.of(parts)))
        self.in_furniture = self.texts.within(list(map(furniture_spans, typed))) & ~self.in_template
        self.answers = rest = self.texts.without(self.in_template | self.in_furniture)
        self.sizes = rest.count(rest.codes != SEPARATOR)

        self.with_sources = self.among_texts = JudgedMatches(NO_MATCHES, NO_MATCHES)
        if len(self.sources):
            self.with_sources = gather_evidence(rest, self.sources, self.sizes, self.least)
        if each_other or sources is None:
            rest = rest.without(self._covered(self.with_sources.copied, self.with_sources.common))
            self.among_texts = gather_evidence(rest, rest, self.sizes, self.least)
            if rest is not self.answers:
                self.among_texts = self.among_texts._replace(copied=self._with_whole_twins(rest))

    def copies(self) -> Copies:
        copies = self._copies(self.with_sources.copied, self.sources)
        copies += self._copies(self.among_texts.copied, self.texts)
        copies.sort(key=attrgetter("coverage", "among_texts"), reverse=True)
        return Copies(copies, len(self.sources))

    def findings(self, copies: list[Copy]) -> list[Finding]:
        texts = self.texts
        by_text: list[list[Copy]] = [[] for _ in range(len(texts))]
        for copy in copies:
            by_text[copy.text].append(copy)
        best = np.zeros(len(texts), np.int32)
        for matches in (self.with_sources.copied, self.among_texts.copied):
            np.maximum.at(best, matches[:, TEXT], matches[:, SCORE])

        in_sources = self._covered(self.with_sources.copied)
        in_texts = self._covered(self.among_texts.copied) & ~in_sources
        in_common = self._covered(self.with_sources.common, self.among_texts.common)
        in_common &= ~(in_sources | in_texts)
        masks = (in_sources, in_texts, in_common, in_sources | in_texts)
        shares = np.column_stack([texts.count(mask) / np.maximum(self.sizes, 1) for mask in masks])
        weights = texts.count(self.answers.weights(0, len(texts.codes)))
        common_spans, template_spans = self._spans(in_common), self._spans(self.in_template)
        furniture = self._spans(self.in_furniture)
        return [
            Finding(
                int(self.sizes[text]),
                of_sources,
                of_texts,
                of_common,
                band_of(coverage, of_common, best[text], weights[text]),
                by_text[text],
                common_spans[text],
                template_spans[text],
                furniture[text],
            )
            for text, (of_sources, of_texts, of_common, coverage) in enumerate(shares.tolist())
        ]

    def _with_whole_twins(self, rest: Letters) -> Array:
        """The matches among texts, with the sources' passages put back where all else is shared.

        Otherwise two identical essays that mostly quote a reading would rank as barely alike.
        """
        is_left = rest.codes != SEPARATOR
        left, left_before = rest.count(is_left), offsets_of(is_left)

        def sharing_what_is_left(rows: Array) -> Array:
            shared = left_before[rows[:, END]] - left_before[rows[:, START]]
            kept: Array = rows[_pair_totals(shared, rows) >= NEARLY_ALL * left[rows[:, TEXT]]]
            return kept

        quotes_nothing = np.append(
            (left == self.sizes)[rest.owners], False
        )  # And a last separator.
        whole = self.answers.without(quotes_nothing)
        found = match_texts(whole, whole, min(FRAGMENT, self.least), REACH, sharing_what_is_left)
        # What is left may be too little to have paired them, or so widely held as to seem common.
        shared = _pair_totals(found[:, END] - found[:, START], found)
        alike = self._pair_keys(found)[shared >= NEARLY_ALL * self.sizes[found[:, TEXT]]]
        texts, others = np.divmod(alike, len(rest))
        rows = self.among_texts.copied
        twins = np.union1d(np.intersect1d(alike, others * len(rest) + texts), self._pair_keys(rows))
        found = found[np.isin(self._pair_keys(found), twins)]
        rows = np.concatenate(
            [rows[~np.isin(self._pair_keys(rows), self._pair_keys(found))], found]
        )
        ordered: Array = rows[np.argsort(self._pair_keys(rows), kind="stable")]
        return ordered

    def _pair_keys(self, matches: Array) -> Array:
        keys: Array = matches[:, TEXT].astype(np.int64) * len(self.texts) + matches[:, SOURCE]
        return keys

    def _covered(self, *matches: Array) -> Array:
        rows = np.concatenate(matches)
        return coverage_depth(rows[:, START], rows[:, END], len(self.texts.codes)) > 0

    def _copies(self, matches: Array, sources: Letters) -> list[Copy]:
        spans = typed_spans(
            (self.texts, matches[:, START], matches[:, END]),
            (sources, matches[:, SOURCE_START], matches[:, SOURCE_END]),
        )
        passages = tuple(map(Passage, *spans.T.tolist()))
        firsts = np.flatnonzero(run_starts(matches[:, TEXT], matches[:, SOURCE]))
        texts = matches[firsts, TEXT]
        coverages = np.add.reduceat(matches[:, END] - matches[:, START], firsts) / self.sizes[texts]
        return [
            Copy(text, source, coverage, passages[first:last], sources is self.texts)
            for text, source, coverage, (first, last) in zip(
                texts.tolist(),
                matches[firsts, SOURCE].tolist(),
                coverages.tolist(),
                pairwise([*firsts.tolist(), len(matches)]),
                strict=True,
            )
        ]

    def _spans(self, chosen: Array) -> list[list[tuple[int, int]]]:
        """For each text, where the runs of chosen letters were typed."""
        starts, ends = (np.flatnonzero(np.diff(chosen)) + 1).reshape(-1, 2).T
        spans: list[list[tuple[int, int]]] = [[] for _ in range(len(self.texts))]
        typed = typed_spans((self.texts, starts, ends)).tolist()
        for text, (start, end) in zip(self.texts.owners[starts].tolist(), typed, strict=True):
            spans[text].append((start, end))
        return spans


def _pair_totals(values: Array, matches: Array) -> Array:
    return group_totals(values, run_starts(matches[:, TEXT], matches[:, SOURCE]))
