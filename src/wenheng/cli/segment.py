"""`wenheng segment`."""

from itertools import filterfalse

from wenheng.cli.options import Analysis, Inputs, Output
from wenheng.files import Records
from wenheng.files.columns import Table


def command(inputs: Inputs, output: Output, analysis: Analysis) -> None:
    """Cut texts into words.

    Example: wenheng segment news.jsonl --word 固态电池 -o words.csv
    """
    analyzer = analysis.analyzer()

    def segment(batch: Records) -> Table:
        rows = analyzer.segment_many(batch.texts)
        if output.nests:
            return {"words": rows}
        return {"words": [" ".join(filterfalse(str.isspace, row)) for row in rows]}

    output.stream(inputs.batches(), segment)
