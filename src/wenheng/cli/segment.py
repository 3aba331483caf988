"""`wenheng segment`."""

import re
from dataclasses import replace
from itertools import filterfalse

from wenheng.cli.options import Analysis, Inputs, Output
from wenheng.files import Records
from wenheng.files.columns import Table

# A piece that is itself a space, with the separators on either side.
_SPACES = re.compile(r" \s+")


def command(inputs: Inputs, output: Output, analysis: Analysis) -> None:
    """Cut texts into words.

    Prints them with spaces between. JSON Lines and Parquet get a list of every piece, spaces too.

    Example: wenheng segment news.jsonl --word 固态电池 -o words.csv
    """
    analyzer = analysis.analyzer()
    if not (output.path or output.format):
        output = replace(output, format="text")

    def segment(batch: Records) -> Table:
        rows = analyzer.segment_many(batch.texts)
        return {"words": rows if output.nests else list(map(_spaced, batch.texts, rows))}

    output.stream(inputs.batches(), segment)


def _spaced(text: str, pieces: list[str]) -> str:
    """One space between words, and the text's own line breaks."""
    if "\n" not in text:
        return " ".join(filterfalse(str.isspace, pieces))
    lines = " ".join(pieces).split("\n")
    return "\n".join([_SPACES.sub(" ", line.strip()) for line in lines])
