import numpy as np

from wenheng import Analyzer
from wenheng.vectors.bag import Features
from wenheng.vectors.idf import blended_idf, idf_of_keys
from wenheng.vectors.keys import KIND_NAMES
from wenheng.vectors.vocabulary import Vocabulary


def idf_after(texts):
    vocabulary = Vocabulary()
    for bag in Features(Analyzer()).bags(texts):
        vocabulary.add(bag)
    return dict(zip(vocabulary.terms(), blended_idf(vocabulary), strict=True))


def test_a_few_texts_lean_on_the_background():
    idf = idf_after(["电解质 微信 oil", "电解质 微信 oil 的 the"])
    assert max(idf["的"], idf["the"]) < 2 < 6 < min(idf["电解质"], idf["微信"], idf["oil"])


def test_thousands_of_texts_outweigh_it():
    idf = idf_after(["电解质"] * 20_000 + ["中国"])
    assert idf["电解质"] < 2 < 8 < idf["中国"]


def test_a_bag_and_a_vocabulary_agree_and_unseen_terms_have_a_value():
    features, vocabulary = Features(Analyzer(), KIND_NAMES), Vocabulary()
    bag = features.bag(["固态电池 solid batteries", "電池 7"])
    columns = vocabulary.add(bag)
    by_entry = idf_of_keys(vocabulary, bag.keys, bag.tokens.extras)
    assert np.array_equal(by_entry, blended_idf(vocabulary)[columns])
    unseen = features.bag(["咖啡 futures"])
    assert (idf_of_keys(vocabulary, unseen.keys, unseen.tokens.extras) > 1).all()
