import numpy as np

from wenheng import Analyzer
from wenheng.text.lexicon import lexicon
from wenheng.vectors.bag import Features
from wenheng.vectors.idf import blended_idf
from wenheng.vectors.keys import KIND_NAMES
from wenheng.vectors.vocabulary import Vocabulary


def idf_after(texts):
    vocabulary = Vocabulary(lexicon())
    for bag in Features(Analyzer()).bags(texts):
        vocabulary.add(bag)
    return dict(zip(vocabulary.terms(), blended_idf(vocabulary), strict=True))


def test_a_few_texts_lean_on_the_background():
    idf = idf_after(["电解质 微信 oil", "电解质 微信 oil 的 the"])
    assert max(idf["的"], idf["the"]) < 2 < 6 < min(idf["电解质"], idf["微信"], idf["oil"])


def test_thousands_of_texts_outweigh_it():
    idf = idf_after(["电解质"] * 20_000 + ["中国"])
    assert idf["电解质"] < 2 < 8 < idf["中国"]


def test_every_kind_of_feature_has_a_background():
    vocabulary = Vocabulary(lexicon())
    vocabulary.add(Features(Analyzer(), KIND_NAMES).bag(["固态电池 solid batteries", "𠮷 7👍"]))
    assert set(vocabulary.kinds) == set(range(len(KIND_NAMES)))
    assert np.all((blended_idf(vocabulary) > 0.5) & (blended_idf(vocabulary) < 12))
