"""How well topics match the true classes, as normalised mutual information.

Texts with no topic count as one more topic. The settings were chosen on other rows, except that
half of NLPCC's one file was used for that.
"""

from collections.abc import Iterator

import numpy as np

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from benchmarks.topic_peers import k_means, nmf, tf_idf
from wenheng.topics.clustering import NO_TOPIC, Clustering
from wenheng.vectors.options import Options

SETS = {
    "THUCNews": "thucnews-titles/dev",
    "NLPCC": "nlpcc2017-headlines/all",
    "TNEWS": "tnews/dev",
    "CSL": "csl-category/dev",
    "banking77": "banking77/test",
}


def run(corpora: Corpora) -> Iterator[Line]:
    from sklearn.metrics import normalized_mutual_info_score as nmi

    for name, file in SETS.items():
        texts, classes = corpora.column(file), corpora.column(file, "label")
        count, vectors = len(set(classes)), tf_idf(texts)
        peers = [nmi(classes, peer(vectors, count)) for peer in (k_means, nmf)]
        for given in (count, None):
            labels = Clustering(texts, given, Options()).found.labels
            ours = nmi(classes, labels)
            yield Line(
                f"NMI, {len(texts):,} {name} texts, {given or 'no'} topics asked for",
                f"{ours:.3f}; {labels.max() + 1} topics, {np.mean(labels != NO_TOPIC):.0%} placed",
                f"given {count}: TF-IDF + KMeans {peers[0]:.3f}; TF-IDF + NMF {peers[1]:.3f}",
                f"{ours / max(peers):.2f}x",
            )
