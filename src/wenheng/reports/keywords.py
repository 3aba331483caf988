"""The keywords report: how many texts have each keyword and where, or what sets groups apart."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from wenheng.core.marks import marked_runs
from wenheng.core.messages import tr
from wenheng.core.tables import Table
from wenheng.keywords import ExplainedKeyword, Keyword, KeywordExtractor
from wenheng.keywords.mentions import texts_with
from wenheng.keywords.results import GroupKeywords
from wenheng.reports.groups import group_heading, group_sizes, ordered_groups, ungrouped_note
from wenheng.reports.report import NamedTexts, Report, ShareColumn, listing, side_by_side
from wenheng.reports.sentences import SENTENCES, sentence_around

# A page past these would be too long to read.
MAX_DOCUMENTS = 30
MAX_CHARACTERS = 4000
MAX_CHARTS = 60
MAX_KEYWORDS = 50
BARS = 25

Item = TypeVar("Item")


class KeywordUse(NamedTuple):
    row: int
    rank: int
    score: float


@dataclass
class KeywordsReport(Report):
    """Each text's keywords. With each text's group in `groups`, each group's `terms` too."""

    template = "keywords.html"

    extractor: KeywordExtractor
    top: int
    keywords: Sequence[Sequence[Keyword | ExplainedKeyword]]
    rows: NamedTexts
    groups: Sequence[str] | None = None
    terms: GroupKeywords | None = None
    group_column: str = ""

    def title(self) -> str:
        return tr("Keywords")

    def answer(self) -> list[str]:
        if not self._uses:
            return [tr("No keywords were found.")]
        leading = listing(list(self._uses)[:5])
        return [
            tr("The leading keywords are {words}.", words=leading),
            *self.rows.blank_note(),
            *ungrouped_note(self.groups),
        ]

    def figures(self) -> dict[str, int | str]:
        figures: dict[str, int | str] = {
            tr("Texts"): len(self.rows),
            tr("Distinct keywords"): len(self._uses),
        }
        if self.terms is not None:
            figures[tr("Groups")] = len(self.terms)
        return figures

    def page(self) -> dict[str, Any]:
        leading = list(self._uses.items())[:MAX_KEYWORDS]
        count, sizes = len(self.rows), group_sizes(self.groups)
        sample = _evenly_spaced(range(count), MAX_DOCUMENTS)
        quoted = {name: _evenly_spaced(uses, SENTENCES) for name, uses in leading}
        rows = list({*sample, *(use.row for uses in quoted.values() for use in uses)})
        found = self.extractor.explain([self.rows.texts[row] for row in rows], self.top)
        explained = dict(zip(rows, found, strict=True))

        def sentence(use: KeywordUse) -> tuple[str, object]:
            span = explained[use.row][use.rank].spans[0]
            return self.rows.names[use.row], sentence_around(self.rows.texts[use.row], *span)

        mentions = self._mentions(list(quoted))
        if count == 1:
            bars = [(name, use.score, f"{use.score:.2f}") for name, (use, *_) in leading[:BARS]]
        else:
            charted = sorted(dict(leading[:BARS]), key=lambda name: -mentions[name])
            bars = [
                (n, mentions[n], f"{mentions[n]:,} ({mentions[n] / count:.1%})") for n in charted
            ]
        return {
            "count": count,
            "distinct": len(self._uses),
            "bars": bars,
            "words": [
                (
                    name,
                    tr(
                        "mentioned in {mentions:,}, and a keyword of {count:,}",
                        mentions=mentions[name],
                        count=len(uses),
                    ),
                    list(map(sentence, quoted[name])),
                )
                for name, uses in leading
            ],
            "charts": [
                (group_heading(name, self.group_column), sizes[name], self._group_bars(name))
                for name in ordered_groups(sizes, MAX_CHARTS)
            ],
            "group_count": len(sizes),
            "documents": [self._document(row, explained[row]) for row in sample],
        }

    def sheets(self) -> dict[str, Table]:
        uses, keyword = self._uses, tr("Keyword")
        mentions = self._mentions(list(uses)).values()
        texts, share, score = tr("Texts with it"), tr("Share of texts"), tr("Score")
        sheets: dict[str, Table] = {}
        if self.terms is not None:
            names = ordered_groups(group_sizes(self.groups))
            terms = [(name, term) for name in names for term in self.terms.terms[name]]
            sheets[tr("By group")] = {
                tr("Group"): [name for name, _ in terms],
                keyword: [term.text for _, term in terms],
                tr("Occurrences"): [term.count for _, term in terms],
                share: ShareColumn(term.share for _, term in terms),
                score: [round(term.score, 4) for _, term in terms],
            }
        each = [
            (row, rank, self._names[text], round(score, 4))
            for row, found in enumerate(self.keywords)
            for rank, (text, score, *_) in enumerate(found, 1)
        ]
        return sheets | {
            tr("Keywords"): {
                keyword: list(uses),
                texts: list(mentions),
                share: ShareColumn(count / len(self.rows) for count in mentions),
                tr("Texts with it as a keyword"): list(map(len, uses.values())),
            },
            tr("Each text"): side_by_side(
                self.rows.own(),
                {tr("Keywords"): [listing(k.text for k in found) for found in self.keywords]},
            ),
            tr("One keyword a row"): side_by_side(
                self.rows.own([row for row, _, _, _ in each], texts=False),
                {
                    keyword: [name for _, _, name, _ in each],
                    tr("Rank"): [rank for _, rank, _, _ in each],
                    score: [rounded for _, _, _, rounded in each],
                },
            ),
        }

    @cached_property
    def _names(self) -> dict[str, str]:
        """The first spelling of each keyword, by all of its spellings."""
        firsts: dict[str, str] = {}
        spellings = dict.fromkeys(keyword.text for found in self.keywords for keyword in found)
        return {t: firsts.setdefault(self.extractor.analyzer.term_of(t), t) for t in spellings}

    @cached_property
    def _uses(self) -> dict[str, list[KeywordUse]]:
        """By each keyword's name. Those of the most texts come first."""
        uses: defaultdict[str, list[KeywordUse]] = defaultdict(list)
        for row, found in enumerate(self.keywords):
            for rank, (text, score, *_) in enumerate(found):
                uses[self._names[text]].append(KeywordUse(row, rank, score))
        weights = {name: (len(own), sum(use.score for use in own)) for name, own in uses.items()}
        return {name: uses[name] for name in sorted(uses, key=weights.__getitem__, reverse=True)}

    def _mentions(self, names: list[str]) -> dict[str, int]:
        """How many texts say each keyword, if only in passing or within a longer one."""
        found = texts_with(names, self.rows.texts, self.extractor.analyzer)
        return {
            name: len({*rows.tolist(), *(use.row for use in self._uses[name])})
            for name, rows in zip(names, found, strict=True)
        }

    def _group_bars(self, group: str) -> list[tuple[str, float, str]]:
        assert self.terms is not None
        return [(t.text, t.score, f"{t.count:,} · {t.share:.1%}") for t in self.terms.terms[group]]

    def _document(self, row: int, found: list[ExplainedKeyword]) -> tuple[object, ...]:
        text = self.rows.texts[row]
        spans = (
            (start, min(end, MAX_CHARACTERS), rank)
            for rank, keyword in enumerate(found)
            for start, end in keyword.spans
        )
        runs = marked_runs(text[:MAX_CHARACTERS], spans)
        group = group_heading(self.groups[row], self.group_column) if self.groups else ""
        return self.rows.names[row], group, found, runs, max(len(text) - MAX_CHARACTERS, 0)


def _evenly_spaced(items: Sequence[Item], most: int) -> list[Item]:
    shown = min(len(items), most)
    return [items[place * len(items) // shown] for place in range(shown)]
