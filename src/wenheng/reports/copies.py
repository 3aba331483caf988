"""The report on copied passages.

The overview is plain HTML. An essay's page and a pair's page are drawn on demand by `copies.js`,
from data that holds each text once, so the file grows with the essays and not with the pairs.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from jinja2.utils import htmlsafe_json_dumps

from wenheng.core.messages import tr, tr_later
from wenheng.core.tables import Table
from wenheng.reports.copies_selection import excerpt, notable_copies, ranked_pairs
from wenheng.reports.report import NamedTexts, Report, ShareColumn, at, listing, side_by_side
from wenheng.similarity.copies import Copy, CopyCheck
from wenheng.similarity.copies.look_alikes import fold
from wenheng.similarity.copies.results import BANDS, HIGH_SHARE, REVIEW_PASSAGE, REVIEW_SHARE, Span
from wenheng.similarity.copies.seed_kernels import WIDE_WEIGHT

MOST_PAIRS = 300
MOST_COMMON = 40
_BINS = 10
_SHARES = attrgetter("coverage", "in_sources", "in_texts", "in_common")
# A common passage this long may be the prompt, or a source that was not given.
_LONG_COMMON = 150
_BAND_NAMES = {
    "high": tr_later("Much shared"),
    "review": tr_later("Worth a look"),
    "low": tr_later("Little shared"),
    "none": tr_later("No match found"),
    "empty": tr_later("No text to check"),
}


@dataclass
class CopiesReport(Report):
    """It says what was found, and never who did what."""

    template, script = "copies.html", "copies.js"

    check: CopyCheck
    each_other: bool
    min_length: int
    essays: NamedTexts
    sources: NamedTexts

    def title(self) -> str:
        return tr("Shared passages")

    def answer(self) -> list[str]:
        return [*self.scope(), self.caution()]

    def scope(self) -> list[str]:
        counts = {"essays": len(self.essays), "sources": len(self.sources)}
        if not self.sources:
            searched = tr("Searched: {essays} essays, against each other.", **counts)
        elif self.each_other:
            searched = tr(
                "Searched: the essays ({essays}) against each other and the "
                "sources given ({sources}).",
                **counts,
            )
        else:
            searched = tr(
                "Searched: the essays ({essays}) against the sources given ({sources}), "
                "but not against each other.",
                **counts,
            )
        has_template = any(finding.template_spans for finding in self.check.findings)
        template = [tr("The template is left out.")] * has_template
        return [searched, *template, tr("The web and other works were not searched.")]

    def caution(self) -> str:
        return tr(
            "Shared wording is not proof of copying, and does not show who wrote it first. Proper "
            "quotation and shared class notes match too."
        )

    def figures(self) -> dict[str, int | str]:
        bands = Counter[str](finding.band for finding in self.check.findings)
        return {tr(name): bands[band] for band, name in _BAND_NAMES.items()}

    def page(self) -> dict[str, Any]:
        check, findings = self.check, self.check.findings
        pairs, spread = ranked_pairs(check), _spread(check)
        shown = [notable_copies(finding.copies) for finding in findings]
        for pair in pairs[:MOST_PAIRS]:
            if pair.copy not in shown[pair.copy.text]:
                shown[pair.copy.text].append(pair.copy)
        data = _page_data(self, shown)
        return {
            "names": self.essays.names,
            "findings": findings,
            "ranked": self._ranked(),
            "bands": Counter(finding.band for finding in findings),
            "band_names": {band: tr(name) for band, name in _BAND_NAMES.items()},
            "spread": spread,
            "tallest": max(map(Counter.total, spread)),
            "pairs": pairs[:MOST_PAIRS],
            "pair_count": len(pairs),
            "common": check.common[:MOST_COMMON],
            "common_count": len(check.common),
            "long_common": _LONG_COMMON,
            "limits": {
                "high": f"{HIGH_SHARE:.0%}",
                "review": f"{REVIEW_SHARE:.0%}",
                "characters": REVIEW_PASSAGE // WIDE_WEIGHT,
                "letters": REVIEW_PASSAGE,
                "least_characters": self.min_length,
                "least_letters": self.min_length * WIDE_WEIGHT,
            },
            "data": htmlsafe_json_dumps(data, ensure_ascii=False, separators=(",", ":")),
        }

    def sheets(self) -> dict[str, Table]:
        check, names, texts, order = (
            self.check,
            self.essays.names,
            self.essays.texts,
            self._ranked(),
        )
        findings = at(check.findings, order)
        shares = (
            tr("Found elsewhere"),
            tr("In sources"),
            tr("In other essays"),
            tr("Common (not counted)"),
        )
        results: Table = {tr("Band"): [tr(_BAND_NAMES[finding.band]) for finding in findings]}
        for place, heading in enumerate(shares):
            results[heading] = ShareColumn(_SHARES(finding)[place] for finding in findings)
        kinds = tr("Source"), tr("Essay")

        def sides(copies: list[Copy]) -> Table:
            return {
                tr("Essay"): [names[copy.text] for copy in copies],
                tr("Shares text with"): [
                    (self.essays if c.among_texts else self.sources).names[c.source] for c in copies
                ],
                tr("Which is"): [kinds[copy.among_texts] for copy in copies],
            }

        # A passage that a crowd shares would otherwise have a row for every two of them.
        passages = [(c, p) for f in findings for c in notable_copies(f.copies) for p in c.passages]
        return {
            tr("All essays"): side_by_side(self.essays.own(order, texts=False), results),
            tr("All pairs"): sides(check.copies)
            | {
                shares[0]: ShareColumn(copy.coverage for copy in check.copies),
                tr("Passages"): [len(copy.passages) for copy in check.copies],
            },
            tr("Main passages"): sides([copy for copy, _ in passages])
            | {tr("Text"): [texts[copy.text][p.start : p.end] for copy, p in passages]},
            tr("Common passages"): {
                tr("Text"): [texts[each.text][each.start : each.end] for each in check.common],
                tr("Essay"): [listing(at(names, each.holders)) for each in check.common],
            },
        }

    def _ranked(self) -> list[int]:
        keys = [(BANDS.index(finding.band), -finding.coverage) for finding in self.check.findings]
        return sorted(range(len(keys)), key=keys.__getitem__)


def _page_data(report: CopiesReport, shown: list[list[Copy]]) -> dict[str, Any]:
    check, essays, sources = report.check, report.essays, report.sources
    percent = "{:.1%}".format
    used: dict[int, list[Span]] = defaultdict(list)
    for copy in (copy for copies in shown for copy in copies if not copy.among_texts):
        used[copy.source] += [passage[2:] for passage in copy.passages]
    excerpts = {source: excerpt(sources.texts[source], spans) for source, spans in used.items()}
    shares = {(c.text, c.source): percent(c.coverage) for c in check.copies if c.among_texts}

    def match(copy: Copy) -> dict[str, Any]:
        return {
            "other": copy.source,
            "isEssay": copy.among_texts,
            "share": percent(copy.coverage),
            "otherShare": copy.among_texts and shares.get((copy.source, copy.text)),
            "passages": copy.passages
            if copy.among_texts
            else [(*p[:2], *excerpts[copy.source].spans[p[2:]]) for p in copy.passages],
        }

    return {
        "essays": [
            {
                "name": name,
                "text": text,
                "band": finding.band,
                "bandName": tr(_BAND_NAMES[finding.band]),
                "shares": list(map(percent, _SHARES(finding))),
                "common": finding.common_spans,
                "template": finding.template_spans,
                "furniture": finding.furniture_spans,
                "matches": list(map(match, copies)),
                "unlisted": len(finding.copies) - len(copies),
            }
            for name, text, finding, copies in zip(
                essays.names, essays.texts, check.findings, shown, strict=True
            )
        ],
        "sources": {
            source: {"name": sources.names[source], "text": part.text}
            for source, part in excerpts.items()
        },
        "folded": _foldings([*essays.texts, *(part.text for part in excerpts.values())]),
    }


def _foldings(texts: list[str]) -> dict[str, str]:
    """How matching folded each character, so that the page does not mark that as a difference."""
    typed = "".join(sorted(set().union(*texts)))
    return {old: new for old, new in zip(typed, fold(typed), strict=True) if old != new}


def _spread(check: CopyCheck) -> list[Counter[str]]:
    """The essays of each band: first those with no match, then by tenths of coverage."""
    bins: list[Counter[str]] = [Counter() for _ in range(_BINS + 1)]
    for finding in check.findings:
        if finding.band != "empty":
            tenth = min(int(finding.coverage * _BINS), _BINS - 1)
            bins[tenth + 1 if finding.coverage else 0][finding.band] += 1
    return bins
