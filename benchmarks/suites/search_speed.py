"""Building an index and searching it, from raw text."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.corpora import Corpora
from benchmarks.measure import Line, best_runs, race, run_once
from benchmarks.search_peers import Bm25s, Tantivy
from wenheng import Index

QUERIES = 1_300
SINGLE_ADDS = 10_000


def run(corpora: Corpora) -> Iterator[Line]:
    with TemporaryDirectory() as scratch:

        def ours(texts: list[str]) -> Index:
            index = Index(mkdtemp(dir=scratch), create=True)
            index.add(range(len(texts)), texts)
            return index

        def tantivy(texts: list[str]) -> Tantivy:
            return Tantivy(Path(mkdtemp(dir=scratch)), texts)

        articles = corpora.articles()
        yield race(
            f"build an index of {len(articles):,} articles",
            lambda: ours(articles),
            "rjieba + tantivy",
            lambda: tantivy(articles),
        )

        # Queries are headlines that are not in the index, drawn evenly from all its sources.
        headlines = corpora.headlines(100_000 + QUERIES)
        step = max(len(headlines) // QUERIES, 2)
        queries = headlines[: step * QUERIES : step]
        del headlines[: step * QUERIES : step]
        index, bm25s, peer = ours(headlines), Bm25s(headlines), tantivy(headlines)
        sizes = f"{len(queries):,} queries, {len(headlines):,} headlines"
        yield race(
            f"`search_many`, {sizes}",
            lambda: index.search_many(queries),
            "rjieba + bm25s (Numba)",
            lambda: bm25s.search_many(queries),
        )
        yield race(
            f"`search`, one a call, {sizes}",
            lambda: [index.search(query) for query in queries],
            "rjieba + tantivy",
            lambda: [peer.search(query) for query in queries],
        )

        few, grown = headlines[:SINGLE_ADDS], ours([])
        adding = run_once(lambda: [grown.add([row], [text]) for row, text in enumerate(few)])
        yield Line(f"{len(few):,} durable adds of one headline", str(adding))
        fresh = ours(few)
        after, before = best_runs(
            lambda: [grown.search(query) for query in queries],
            lambda: [fresh.search(query) for query in queries],
        )
        yield Line(
            f"`search` after those adds, {len(queries):,} queries",
            str(after),
            f"our index built at once: {before}",
            f"{before.seconds / after.seconds:.1f}x",
        )
