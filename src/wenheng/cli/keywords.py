"""`wenheng keywords`."""

import math
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from wenheng.cli import console
from wenheng.cli.options import (
    Inputs,
    OptionGroup,
    Output,
    panel_option,
)
from wenheng.cli.report_inputs import column_heading
from wenheng.cli.reporting import Reports
from wenheng.cli.scoring import Scoring, WordClasses, class_names
from wenheng.core.errors import InputError
from wenheng.core.messages import tr
from wenheng.files import Records
from wenheng.files.columns import Table

if TYPE_CHECKING:
    from wenheng.keywords.results import ExplainedLists, GroupKeywords, KeywordLists
    from wenheng.vectors.weighting import Weighting

_BASES = {"2": 2.0, "e": math.e, "10": 10.0}
_PANEL = "Plain TF-IDF"


@dataclass(frozen=True, kw_only=True)
class Plain(OptionGroup):
    """The textbook's method. Each formula implies `--plain`."""

    plain: Annotated[
        bool, panel_option(_PANEL, "--plain", None, "Single words, by tf times idf alone.")
    ] = False
    tf: Annotated[
        Literal["relative", "raw", "log", "binary", "augmented", "bm25"] | None,
        panel_option(_PANEL, "--tf", None, "The tf formula. By default, relative."),
    ] = None
    idf_formula: Annotated[
        Literal["smooth", "plain", "plain+1", "probabilistic", "bm25", "none"] | None,
        panel_option(
            _PANEL,
            "--idf-formula",
            None,
            "With any formula, idf is the corpus's own; by default, smooth.",
        ),
    ] = None
    base: Annotated[
        Literal["2", "e", "10"] | None,
        panel_option(_PANEL, "--base", None, "The logarithms' base. By default, e."),
    ] = None
    norm: Annotated[
        Literal["none", "l1", "l2"] | None,
        panel_option(_PANEL, "--norm", None, "Divide a text's weights by this."),
    ] = None

    def weighting(self) -> "Weighting | None":
        from wenheng.vectors.weighting import Weighting

        if not (self.tf or self.idf_formula or self.base or self.norm):
            return None
        tf, idf = self.tf or "relative", self.idf_formula or "smooth"
        return Weighting(tf, idf, self.norm, _BASES[self.base or "e"])


def command(
    inputs: Inputs,
    output: Output,
    scoring: Scoring,
    method: Plain,
    reports: Reports,
    top: Annotated[int, typer.Option(min=1, help="Keywords for each text or group.")] = 10,
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Give each group's distinctive terms instead."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add each keyword's tf, idf and places.")
    ] = False,
    background: Annotated[
        bool,
        typer.Option("--background", help="Use the built-in idf alone, not the inputs' as well."),
    ] = False,
    no_learn: Annotated[
        bool,
        typer.Option("--no-learn", help="Learn no new words or repeated lines from the inputs."),
    ] = False,
    word_class: WordClasses = None,
) -> None:
    """Find each text's key words and phrases, or what sets each group of texts apart.

    Example: wenheng keywords news.jsonl --top 5 --report keywords.html
    """
    from wenheng.keywords import KeywordExtractor
    from wenheng.keywords.results import KeywordLists

    weighting, idf = method.weighting(), scoring.idf
    if background and (idf or weighting):
        raise InputError("--background fixes the idf; leave out --idf and the formulas")
    if by and (explain or idf or background or method.plain or weighting):
        raise InputError("--by weighs groups against each other; it takes no --explain, idf or tf")
    extractor = KeywordExtractor(
        **scoring.options(),
        word_classes=class_names(word_class),
        plain=method.plain,
        weighting=weighting,
        learn=not no_learn,
    )
    find = extractor.explain if explain else extractor.extract

    def results(batch: Records) -> Table:
        return _table(find(batch.texts, top), flatten=explain and not output.nests)

    if by or reports:
        records = inputs.read(by)
        groups = records.column(by) if by else None
        with console.progress(tr("Finding keywords")):
            terms = None if groups is None else extractor.by_group(records.texts, groups, top)
            if reports and not background:
                extractor.fit(records.texts)
            keywords = find(records.texts, top) if reports else KeywordLists()
        if reports:
            from wenheng.reports.keywords import KeywordsReport

            report = partial(
                KeywordsReport,
                extractor,
                top,
                keywords,
                groups=groups,
                terms=terms,
                group_column=column_heading(records, by),
            )
            reports.write(report, inputs, records)
        if terms is None:
            output.write(_table(keywords, flatten=explain and not output.nests), beside=records)
        else:
            output.write(_group_table(terms, flatten=not output.nests))
    elif idf or background:
        output.stream(inputs.batches(), results)
    else:
        with inputs.twice() as (texts, batches):
            extractor.fit(texts)
            output.stream(batches, results)


def _table(found: "KeywordLists | ExplainedLists", *, flatten: bool) -> Table:
    """In a flat cell, an explained keyword's figures need their names."""

    def described(keyword: dict[str, Any]) -> str:
        places = " ".join(f"{start}-{end}" for start, end in keyword["spans"])
        return "{text} ({score:.4g}, tf {tf:.4g}, idf {idf:.4g}, at {0})".format(places, **keyword)

    table = found.to_table()
    return {"keywords": [[*map(described, row)] for row in table["keywords"]]} if flatten else table


def _group_table(terms: "GroupKeywords", *, flatten: bool) -> Table:
    table = terms.to_table()
    if flatten:
        described = "{text} ({score:.2f}, count {count}, share {share:.1%})".format_map
        table["keywords"] = [[*map(described, row)] for row in table["keywords"]]
    return table
