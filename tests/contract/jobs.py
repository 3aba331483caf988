"""Every job as a function from texts and options to numbers. The texts are model-written."""

import pickle
from unittest.mock import patch

import numpy as np

from wenheng import (
    Classifier,
    Comparison,
    KeywordExtractor,
    Vectorizer,
    Weighting,
    WeightSumClassifier,
    find_duplicates,
    find_topics,
)

LABELS = ["科技", "科技", "科技", "体育", "体育", "体育"]


def texts_with(first, second):
    return [
        f"{first}，芯片厂商发布新品",
        f"{second}，芯片价格下降",
        f"厂商下调{first}，手机价格",
        "球队赢得联赛冠军",
        "联赛决赛的门票价格上涨",
        "球队更换教练，备战决赛",
    ]


def as_is(model):
    return model


def pickled(model):
    return pickle.loads(pickle.dumps(model))


def vectorize(texts, carry=as_is, **options):
    vectorizer = Vectorizer(features=["words", "chars"], **options).fit(texts_of(texts))
    rows = carry(vectorizer).transform(texts_of(texts))
    return (rows @ rows.T).toarray()


def keywords(texts, carry=as_is, **options):
    found = carry(KeywordExtractor(**options).fit(texts_of(texts))).extract(texts_of(texts))
    return np.array([keyword.score for row in found for keyword in row])


def plain_keywords(texts, carry=as_is, **options):
    return keywords(texts, carry, plain=True, **options)


def compare(texts, carry=as_is, **options):
    return carry(Comparison(texts_of(texts), **options)).matrix()


def textbook_compare(texts, carry=as_is, **options):
    return compare(texts, carry, weighting=Weighting(), **options)


def duplicates(texts, carry=as_is, **options):
    return np.array(sorted(carry(find_duplicates(texts_of(texts), 0.01, **options)).pairs()))


def topics(texts, carry=as_is, **options):
    """Unshuffled: the shuffle follows the texts as typed, and so would the random starts."""
    with patch("wenheng.topics.clustering._shuffled", lambda rows, _: (rows, np.arange(len(rows)))):
        return np.array(carry(find_topics(texts_of(texts), 2, **options)).typicality)


def classify(texts, carry=as_is, kind=Classifier, **options):
    return carry(kind(**options).fit(texts_of(texts), LABELS)).predict_proba(texts_of(texts))


def weight_sum(texts, carry=as_is, **options):
    return classify(texts, carry, WeightSumClassifier, **options)


def texts_of(texts):
    """A job may read its texts twice, so an iterator comes as a function that makes it."""
    return texts() if callable(texts) else texts


def same(one, other):
    return one.shape == other.shape and np.allclose(one, other, atol=1e-6)


JOBS = [
    *(vectorize, keywords, plain_keywords, compare, textbook_compare, duplicates),
    *(topics, classify, weight_sum),
]
SAVED_JOBS = [vectorize, classify, weight_sum]
