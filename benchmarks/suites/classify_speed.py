"""Training and predicting from raw text."""

from collections.abc import Iterator

from benchmarks.classify_setups import PEER, FastText, draw_few, linear_svc, load_set
from benchmarks.corpora import Corpora
from benchmarks.measure import Line, best_runs, race
from wenheng import Classifier

SINGLE_CALLS = 2000


def run(corpora: Corpora) -> Iterator[Line]:
    training, _ = load_set(corpora, "THUCNews")
    headlines = corpora.headlines()
    singles = [[text] for text in headlines[-SINGLE_CALLS:]]
    ours = Classifier()
    for name, peer in ((PEER, linear_svc()), ("fastText", FastText())):
        yield race(
            f"train on {len(training.texts):,} headlines, ours with calibration",
            lambda: ours.fit(*training),
            name,
            lambda peer=peer: peer.fit(*training),
        )
        yield race(
            f"predict {len(headlines):,} headlines",
            lambda: ours.predict(headlines),
            name,
            lambda peer=peer: peer.predict(headlines),
        )
        yield race(
            f"classify one headline a call, {len(singles):,} calls",
            lambda: list(map(ours.classify, singles)),
            name,
            lambda peer=peer: list(map(peer.predict, singles)),
        )
    few, unlabelled = draw_few(training, 0)
    (learning,) = best_runs(lambda: Classifier().fit(*few, unlabelled))
    yield Line(
        f"train on {len(few.texts)} labels and {len(unlabelled):,} unlabelled", str(learning)
    )
