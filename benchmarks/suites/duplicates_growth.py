"""Safe groups alone, from a hundred thousand headlines to ten million, beside MinHash."""

from collections.abc import Iterator
from functools import partial

from benchmarks.corpora import Corpora
from benchmarks.measure import Line, best_runs, peak_megabytes, run_once
from benchmarks.similarity_peers import minhash_flags
from benchmarks.suites.duplicates_speed import safe_groups

COUNTS = (100_000, 1_000_000, 2_000_000, 10_000_000)
PEER = "rjieba + rensa MinHash, flags only"
# Past this, one run of each is long enough to be steady.
_MOST_REPEATED = 2_000_000


def run(corpora: Corpora, counts: tuple[int, ...] = COUNTS) -> Iterator[Line]:
    seconds = {}
    for count in counts:
        texts = corpora.headlines(count)
        work, peer_work = partial(safe_groups, texts), partial(minhash_flags, texts)
        if count <= _MOST_REPEATED:
            ours, peer = best_runs(work, peer_work)
        else:
            ours = run_once(work)
            yield Line(f"memory of the whole process, {count:,}", f"{peak_megabytes():.0f} MB")
            peer = run_once(peer_work)
        ratio = f"{peer.seconds / ours.seconds:.1f}x"
        yield Line(f"safe groups, {count:,} headlines", str(ours), f"{PEER}: {peer}", ratio)
        seconds[count] = ours.seconds
        if tenth := seconds.get(count // 10):
            yield Line("their time, beside a tenth of the rows", f"{ours.seconds / tenth:.1f}x")
