"""Whether the best passage of a long document is the paragraph that a question was written from."""

from collections.abc import Iterator
from tempfile import TemporaryDirectory

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from wenheng import Index

PARAGRAPHS_A_DOCUMENT = 50


def run(corpora: Corpora) -> Iterator[Line]:
    paragraphs, questions = corpora.rows("cmrc2018/corpus"), corpora.rows("cmrc2018/queries")
    for joined, separator in (("by line breaks", "\n"), ("with no break", "")):
        documents, places = [], {}
        for number, paragraph in enumerate(paragraphs):
            if number % PARAGRAPHS_A_DOCUMENT == 0:
                documents.append("")
            start = len(documents[-1])
            places[paragraph["id"]] = len(documents) - 1, start, start + len(paragraph["text"])
            documents[-1] += paragraph["text"] + separator
        for size in (300, 500, 1000):
            with TemporaryDirectory() as folder, Index(folder, True, passages=size) as index:
                index.add(range(len(documents)), documents)
                found = index.search_many([question["text"] for question in questions], 1)
            right = 0
            for question, hits in zip(questions, found, strict=True):
                id, start, end = places[question["relevant"][0]]
                for hit in hits:
                    shared = min(end, hit.end) - max(start, hit.start)
                    right += hit.id == id and 2 * shared > min(end - start, len(hit.text))
            yield Line(
                f"CMRC joined {joined}, passages of {size}: the first hit holds most of the right "
                "paragraph, or lies mostly in it",
                f"{right / len(questions):.1%}",
            )
