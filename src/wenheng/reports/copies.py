"""The report on copied passages.

The overview is plain HTML. An essay's page and a pair's page are drawn on demand by `copies.js`,
from data that holds each text once, so the file grows with the essays and not with the pairs.
"""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib.resources import files
from operator import attrgetter
from os.path import commonprefix
from typing import Any, NamedTuple

from jinja2.utils import htmlsafe_json_dumps

from wenheng.reports.copies_labels import LABELS
from wenheng.reports.copies_selection import excerpt, notable_copies, ranked_pairs
from wenheng.reports.page import language_of, render, wording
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


class Searched(NamedTuple):
    """What `check_copies` was given, with the names to show."""

    names: list[str]
    texts: list[str]
    source_names: list[str]
    sources: list[str]
    each_other: bool
    min_length: int
    skipped: Sequence[str] = ()  # For each file that could not be read, its name and the cause.


def copies_report(check: CopyCheck, searched: Searched, language: str | None = None) -> str:
    """One self-contained page, by default in the language of the essays."""
    language = language or language_of(searched.texts)
    names, source_names = _short_names(searched.names), _short_names(searched.source_names)
    findings = check.findings
    pairs = ranked_pairs(check)
    shown = [notable_copies(finding.copies) for finding in findings]
    for pair in pairs[:MOST_PAIRS]:
        if pair.copy not in shown[pair.copy.text]:
            shown[pair.copy.text].append(pair.copy)
    data = _page_data(check, searched._replace(names=names, source_names=source_names), shown)
    data["labels"] = wording(LABELS, language)

    spread = _spread(check)
    script = (files("wenheng.reports") / "templates" / "copies.js").read_text("utf-8")
    return render(
        "copies.html",
        LABELS,
        language,
        searched=searched,
        names=names,
        source_names=source_names,
        findings=findings,
        ranked=sorted(
            range(len(findings)),
            key=lambda essay: (BANDS.index(findings[essay].band), -findings[essay].coverage),
        ),
        bands=Counter(finding.band for finding in findings),
        spread=spread,
        tallest=max(map(Counter.total, spread)),
        pairs=pairs[:MOST_PAIRS],
        pair_count=len(pairs),
        common=check.common[:MOST_COMMON],
        common_count=len(check.common),
        long_common=_LONG_COMMON,
        has_template=any(finding.template_spans for finding in findings),
        limits={
            "high": f"{HIGH_SHARE:.0%}",
            "review": f"{REVIEW_SHARE:.0%}",
            "characters": REVIEW_PASSAGE // WIDE_WEIGHT,
            "letters": REVIEW_PASSAGE,
            "least_characters": searched.min_length,
            "least_letters": searched.min_length * WIDE_WEIGHT,
        },
        data=htmlsafe_json_dumps(data, ensure_ascii=False, separators=(",", ":")),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _page_data(check: CopyCheck, searched: Searched, shown: list[list[Copy]]) -> dict[str, Any]:
    percent = "{:.1%}".format
    used: dict[int, list[Span]] = defaultdict(list)
    for copy in (copy for copies in shown for copy in copies if not copy.among_texts):
        used[copy.source] += [passage[2:] for passage in copy.passages]
    excerpts = {source: excerpt(searched.sources[source], spans) for source, spans in used.items()}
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
                "shares": list(map(percent, _SHARES(finding))),
                "common": finding.common_spans,
                "template": finding.template_spans,
                "furniture": finding.furniture_spans,
                "matches": list(map(match, copies)),
                "unlisted": len(finding.copies) - len(copies),
            }
            for name, text, finding, copies in zip(
                searched.names, searched.texts, check.findings, shown, strict=True
            )
        ],
        "sources": {
            source: {"name": searched.source_names[source], "text": part.text}
            for source, part in excerpts.items()
        },
        "folded": _foldings([*searched.texts, *(part.text for part in excerpts.values())]),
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


def _short_names(names: list[str]) -> list[str]:
    """Without the folders that they all share."""
    prefix = commonprefix(names)  # noqa: RUF071
    cut = max(prefix.rfind("/"), prefix.rfind("\\")) + 1
    return [name[cut:] or name for name in names]
