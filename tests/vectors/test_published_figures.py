"""The figures of the keyword tutorial and of 甘秋云's similarity paper."""

import string

import pytest

from wenheng import Analyzer, Vectorizer

PUNCTUATION = string.punctuation + "“”？，！【】（）、。：；’‘……￥·"
TUTORIAL = [
    {"篮球": (0.08491, 0.54722), "奥运会": (0.07076, 0.45601), "比赛项目": (0.02830, 0.18241)},
    {"乒乓球": (0.12089, 0.74579), "举行": (0.02686, 0.16573), "锦标赛": (0.02686, 0.16573)},
    {"羽毛球": (0.09033, 0.68137), "运动": (0.04106, 0.30971), "场地": (0.02464, 0.18583)},
]
PAPER = ["a b c d e", "a b c f", "a g h i", "a j k", "b l"]


@pytest.mark.parametrize(("position", "norm"), [(0, None), (1, "l2")])
def test_the_tutorial(corpora, position, norm):
    rows = [
        [piece for piece in Analyzer(lexicon="jieba").segment(text) if piece not in PUNCTUATION]
        for text in corpora.column("tutorial/docs")
    ]
    assert list(map(len, rows)) == [112, 118, 193]
    vectorizer = Vectorizer(tf="relative", idf="plain", base=2, norm=norm)
    matrix = vectorizer.fit_transform(rows)
    for row, figures in enumerate(TUTORIAL):
        for word, expected in figures.items():
            assert round(matrix[row, vectorizer.vocabulary_[word]], 5) == expected[position]


def test_the_papers_tf_and_idf():
    rows = [["x"] * 20 + ["y"] * 480] * 20 + [["y"]] * 80
    tf = Vectorizer(tf="relative", idf=None, norm=None).fit_transform(rows)
    assert tf[0, 0] == pytest.approx(0.04)
    assert round(Vectorizer(idf="plain").fit(rows).idf_[0], 3) == 1.609


def test_the_papers_cosines():
    raw, weighted = (Vectorizer(idf=idf).fit_transform(PAPER) for idf in (None, "plain"))
    cosines = (raw[0] @ raw[1:].T).toarray()[0]
    assert cosines == pytest.approx([0.67082, 0.223607, 0.258199, 0.316228], abs=1e-6)
    assert 0 < (weighted[0] @ weighted[1].T)[0, 0] < cosines[0]
