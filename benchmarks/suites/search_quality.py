"""How high the paragraph that a question was written from is ranked."""

from collections.abc import Iterator
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from benchmarks.search_peers import Bm25s
from wenheng import Index


def run(corpora: Corpora) -> Iterator[Line]:
    paragraphs = corpora.rows("cmrc2018/corpus")
    row_of = {paragraph["id"]: row for row, paragraph in enumerate(paragraphs)}
    questions = corpora.rows("cmrc2018/queries")
    answers = [row_of[question["relevant"][0]] for question in questions]
    ranks = _both([p["text"] for p in paragraphs], [q["text"] for q in questions], answers)
    yield _line("CMRC, all questions", ranks)
    # The query weights were chosen on the questions about even rows.
    held_out = [pair for pair, row in zip(ranks, answers, strict=True) if row % 2]
    yield _line("CMRC, the half that was not tuned on", held_out)

    for name, file, least in (("LCQMC", "lcqmc/dev", 1), ("English STS-B", "stsb-en/dev", 3)):
        pairs = corpora.rows(file)
        rows = {text: row for row, text in enumerate(dict.fromkeys(p["b"] for p in pairs))}
        alike = [pair for pair in pairs if pair["score"] >= least]
        ranks = _both(list(rows), [p["a"] for p in alike], [rows[p["b"]] for p in alike])
        yield _line(f"{name}, finding a sentence's paraphrase", ranks)
        if name == "LCQMC":  # The weight of function words was chosen on the even pairs.
            yield _line("LCQMC, the half that was not tuned on", ranks[1::2])


def _both(texts: list[str], queries: list[str], answers: list[int]) -> list[tuple[float, float]]:
    """Our reciprocal rank and the peer's, for each query."""
    with TemporaryDirectory() as folder, Index(folder, create=True) as index:
        index.add(range(len(texts)), texts)
        ours = [[hit.id for hit in hits] for hits in index.search_many(queries)]
    theirs = Bm25s(texts).search_many(queries)
    return [
        (_reciprocal_rank(mine, answer), _reciprocal_rank(list(other), answer))
        for mine, other, answer in zip(ours, theirs, answers, strict=True)
    ]


def _reciprocal_rank(rows: list[int], answer: int) -> float:
    return 1 / (rows.index(answer) + 1) if answer in rows else 0.0


def _line(measure: str, ranks: list[tuple[float, float]]) -> Line:
    ours, peer = map(fmean, zip(*ranks, strict=True))
    peer_cell = f"bm25s on rjieba words: {peer:.4f}"
    return Line(f"MRR@10, {measure}", f"{ours:.4f}", peer_cell, f"{ours - peer:+.4f}")
