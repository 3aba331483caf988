"""`wenheng segment`."""

from dataclasses import replace

from wenheng.cli.options import Analysis, Inputs, Output
from wenheng.files import Records
from wenheng.files.columns import Table


def command(inputs: Inputs, output: Output, analysis: Analysis) -> None:
    """Cut texts into words.

    Prints them with spaces between. JSON Lines and Parquet get a list of every piece, spaces too.

    Example: wenheng segment news.jsonl --word 固态电池 -o words.csv
    """
    from wenheng.text.spacing import spaced_texts

    analyzer = analysis.analyzer()
    if not (output.path or output.format):
        output = replace(output, format="text")

    def segment(batch: Records) -> Table:
        if output.nests:
            return analyzer.segment_many(batch.texts).to_table()
        return {"words": spaced_texts(batch.texts, analyzer)}

    output.stream(inputs.batches(), segment)
