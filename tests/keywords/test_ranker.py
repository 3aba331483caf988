from itertools import combinations

import numpy as np
import pytest

from scripts import fit_keyword_ranker as fitting
from wenheng.core import model_file
from wenheng.keywords.ranking.ranker import FILE_KIND, SHIPPED_FILE, Ranker, shipped_ranker
from wenheng.text.lexicon import lexicon

# Model-written.
ABSTRACTS = [
    "基于图神经网络的交通流量预测方法。针对城市路网中交通流量的时空相关性难以建模的问题，提出一种基于图神经网络的"
    "短时交通流量预测模型。该模型利用注意力机制提取路段之间的空间特征，并采用门控循环单元学习时间特征。"
    "实验结果表明，图神经网络模型的预测误差低于支持向量回归，注意力机制提高了高峰时段的预测精度。",
    "为探讨干旱胁迫对冬小麦光合作用的影响，采用盆栽试验测定了不同土壤含水量下叶片的叶绿素含量、气孔导度和"
    "抗氧化酶活性。结果显示，随着干旱胁迫加重，冬小麦的气孔导度显著下降，脯氨酸含量上升；复水后叶绿素含量"
    "部分恢复。施用硅肥可以缓解干旱胁迫，为旱区小麦节水栽培提供依据。",
    "数字金融与中小企业融资约束。本文利用上市公司面板数据，检验数字金融对融资约束的作用。研究发现，数字金融"
    "通过降低信息不对称缓解了中小企业的融资约束，这一效应在民营企业中更为明显。",
]
# Over their candidates: each feature's and label's mean, and each text's sum of log scores.
# A refit changes them.
FEATURE_MEANS = """
    0.12598 0.86686 0.39161 0.08755 0.73575 2.71296 0.47044 0.54685 0.95727 0.95411 0.46591 0.47181
    0.03315 0.05221 0.43258 0.45077 0.58430 0.56949 1.26611 0.38595 0.26234 0.15209 1.86358 0.45522
    0.30593 6.26796 7.67505 7.14415 6.71861 0.04128 0.03260 3.83967 0.33544 0.28980 0.35401 0.04912
    -2.14614 0.52571 0.07643 3.69647 2.39970 0.36823 0.34590 2.32880 0.33038 0.34981 1.17638 0.38844
    0.35657 1.08969 0.35696 0.38060
"""
LABEL_MEANS = """
    9.62030 9.85484 4.91518 4.52893 1589.73687 1396.75727 26825.19392 27962.36828 23869.20515
    19286.06387
"""
LOG_SCORE_SUMS = [-242.129, -245.906, -114.359]


def numbers(text):
    return np.array(text.split(), float)


@pytest.fixture(scope="module")
def shortlist():
    return fitting.shortlist_of(ABSTRACTS)


def log_score_sums(ranker, shortlist):
    return np.add.reduceat(np.log(ranker.scores(shortlist)), shortlist.arrays.offsets[:-1])


def test_each_feature_is_in_the_column_that_was_fitted(shortlist):
    features, labels, _ = shipped_ranker(lexicon())._words.describe(shortlist)
    for found, pinned in ((features, FEATURE_MEANS), (labels, LABEL_MEANS)):
        means = np.average(found, 0, np.arange(1.0, len(found) + 1))  # Plain means would tie.
        assert means == pytest.approx(numbers(pinned), abs=1e-5)
        # So swapping any two columns fails the line above.
        assert min(abs(a - b) for a, b in combinations(numbers(pinned), 2)) > 2e-5


def test_scores_are_those_of_the_shipped_weights(shortlist):
    assert log_score_sums(shipped_ranker(lexicon()), shortlist) == pytest.approx(
        LOG_SCORE_SUMS, abs=0.01
    )


@pytest.mark.parametrize("part", ["hidden", "role", "output", "word", "character"])
def test_the_pinned_scores_depend_on_every_array_of_weights(shortlist, part):
    arrays = model_file.load(SHIPPED_FILE, FILE_KIND).arrays
    damaged = Ranker(lexicon(), arrays | {f"{part}_weights": arrays[f"{part}_weights"] * 0.99})
    assert log_score_sums(damaged, shortlist) != pytest.approx(LOG_SCORE_SUMS, abs=0.01)


def test_the_shipped_ranker_is_what_the_script_fits(corpora):
    """Fails when the roles, the salience or the features change without a refit."""
    papers = corpora.rows("csl-keywords/dev")
    refitted = Ranker(
        lexicon(), fitting.fit(papers, fitting.word_table(corpora.column("csl-category/train")))
    )
    shortlist = fitting.shortlist_of([paper["text"] for paper in papers[:50]])
    shipped = shipped_ranker(lexicon()).scores(shortlist)
    assert np.abs(np.log(refitted.scores(shortlist) / shipped)).mean() < 0.05
    assert np.abs(np.log(shortlist.arrays.candidates["salience"] / shipped)).mean() > 1
