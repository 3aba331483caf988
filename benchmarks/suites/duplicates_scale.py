"""`find_duplicates` at a low threshold, on a million headlines, and on hard inputs."""

from collections.abc import Iterator
from functools import partial

from benchmarks.corpora import Corpora
from benchmarks.measure import Line, run_once
from benchmarks.similarity_peers import SPARSE_DOT, sparse_dot_pairs
from benchmarks.suites.duplicates_speed import pairs_and_groups, safe_groups
from wenheng import find_duplicates

_TEMPLATE = "尊敬的客户，您尾号为{}的账户于今日完成一笔交易，如有疑问请致电客服热线，感谢您的支持"


def run(corpora: Corpora) -> Iterator[Line]:
    pairs_and_groups(["包邮到家", "包邮到家！"])  # The warm-up.
    for name, texts in (("articles", corpora.articles()), ("headlines", corpora.headlines())):
        ours = run_once(partial(pairs_and_groups, texts, 0.5))
        peer = run_once(partial(sparse_dot_pairs, texts, 0.5))
        measure = f"pairs and safe groups at 0.5, {len(texts):,} {name}"
        yield Line(
            measure, str(ours), f"{SPARSE_DOT}: {peer}", f"{peer.seconds / ours.seconds:.1f}x"
        )

    million = corpora.headlines(1_000_000)
    ours = run_once(partial(pairs_and_groups, million))
    yield Line(f"pairs and safe groups at 0.8, {len(million):,} headlines, most spliced", str(ours))

    for name, texts in (
        ("notices from one template", [_TEMPLATE.format(number) for number in range(50_000)]),
        ("copies of one text", ["包邮到家"] * 50_000),
    ):
        ours = run_once(partial(safe_groups, texts))
        yield Line(f"safe groups, 50,000 {name}", str(ours))

    book = "\n".join(corpora.articles())[:3_000_000]
    books = [book, book.replace("的", "地")]
    ours = run_once(lambda: find_duplicates(books).to_table("pairs"))
    yield Line(
        f"pairs and their difference, two near-identical books of {len(book):,} characters",
        str(ours),
    )
