"""Building an index and searching it, from raw text."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.corpora import Corpora
from benchmarks.measure import Line, best_runs, race, run_once
from benchmarks.search_peers import Bm25s, Tantivy, words
from wenheng import Index

QUERIES = 1_300
SINGLE_ADDS = 10_000
GROUPS = 1_000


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
        # Two adjacent words of each headline, as a person might type.
        short = ["".join(words(query)[1:3] or words(query)) for query in queries]
        yield race(
            f"`search_many`, two words each, {sizes}",
            lambda: index.search_many(short),
            "rjieba + bm25s (Numba)",
            lambda: bm25s.search_many(short),
        )
        yield race(
            f"`search`, one a call, {sizes}",
            lambda: [index.search(query) for query in queries],
            "rjieba + tantivy",
            lambda: [peer.search(query) for query in queries],
        )

        yield from _narrowed(Path(mkdtemp(dir=scratch)), ours([]), headlines, queries, short)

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


def _narrowed(
    folder: Path, index: Index, texts: list[str], queries: list[str], phrases: list[str]
) -> Iterator[Line]:
    """Each query has a filter or a phrase of its own, so that no cache answers for it."""
    groups = [row % GROUPS for row in range(len(texts))]
    index.add(range(len(texts)), texts, fields=({"group": group} for group in groups))
    peer = Tantivy(folder, texts, groups)
    grouped = list(zip(queries, groups, strict=False))
    phrased = list(zip(queries, phrases, strict=True))

    def filtered() -> object:
        return [index.search(query, where={"group": group}) for query, group in grouped]

    yield race(
        f"`search`, one a call, with a filter that keeps 1 in {GROUPS:,}",
        filtered,
        "rjieba + tantivy",
        lambda: [peer.search_group(query, group) for query, group in grouped],
    )
    yield race(
        "the same", filtered, "ours with no filter", lambda: list(map(index.search, queries))
    )
    yield race(
        "`search`, one a call, with a phrase of two words",
        lambda: [index.search(query, phrase=phrase) for query, phrase in phrased],
        "rjieba + tantivy",
        lambda: [peer.search_phrase(query, phrase) for query, phrase in phrased],
    )
