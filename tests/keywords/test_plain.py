import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng import (
    Analyzer,
    IdfTable,
    KeywordExtractor,
    Vectorizer,
    Weighting,
    WenhengError,
    extract_keywords,
)
from wenheng.vectors.weighting import IDF_SCHEMES, TF_SCHEMES

NOUNS = ["电池", "苹果", "咖啡", "篮球", "猫", "engine"]
corpora_of_nouns = st.lists(
    st.lists(st.sampled_from([*NOUNS, "的", "2024"]), min_size=1, max_size=12).map("，".join),
    min_size=1,
    max_size=6,
)
weightings = st.builds(
    Weighting,
    st.sampled_from(list(TF_SCHEMES)),
    st.sampled_from(IDF_SCHEMES),
    st.sampled_from([None, "l1", "l2"]),
    st.sampled_from([2, 10]),
)


@given(corpora_of_nouns, weightings, st.integers(1, 7))
def test_keywords_are_the_heaviest_content_words_of_the_vectorizer(texts, weighting, top):
    vectorizer = Vectorizer(**vars(weighting))
    matrix = vectorizer.fit_transform(texts).toarray()
    results = KeywordExtractor(weighting=weighting).fit(texts).extract(texts, top)
    for row, keywords in zip(matrix, results, strict=True):
        weights = dict(zip(vectorizer.get_feature_names_out(), row, strict=True))
        heaviest = sorted(filter(None, (weights.get(noun) for noun in NOUNS)), reverse=True)
        assert [keyword.score for keyword in keywords] == pytest.approx(heaviest[:top])
        assert all(score == pytest.approx(weights[word]) for word, score in keywords)


def test_the_default_is_relative_tf_times_the_shared_idf():
    [_, [best, second]] = KeywordExtractor(plain=True).explain(["猫", "电池，的，苹果，電池"])
    assert (best.text, best.tf, best.spans) == ("电池", 0.5, [(0, 2), (8, 10)])
    assert best.idf == pytest.approx(IdfTable().idf("电池"))
    assert best.score == pytest.approx(best.tf * best.idf)
    assert (second.text, second.tf, second.spans) == ("苹果", 0.25, [(5, 7)])


def test_any_top_gives_at_most_every_word():
    assert len(extract_keywords("电池，苹果", 10**30, plain=True)) == 2


def test_a_formula_that_needs_a_corpus_asks_for_one():
    with pytest.raises(WenhengError, match="call fit first"):
        extract_keywords("电池", weighting=Weighting(idf="plain"))
    assert extract_keywords("电池电池", weighting=Weighting("raw", None, None)) == [("电池", 2)]


@pytest.mark.parametrize(
    ("norm", "figures"),
    [
        (None, [0.08491, 0.07076, 0.02830, 0.12089, 0.02686, 0.02686, 0.09033, 0.04106, 0.02464]),
        ("l2", [0.54722, 0.45601, 0.18241, 0.74579, 0.16573, 0.16573, 0.68137, 0.30971, 0.18583]),
    ],
)
def test_the_tutorials_figures(corpora, norm, figures):
    punctuation = r"""!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~“”？，！【】（）、。：；’‘……￥·"""
    pieces = map(Analyzer(lexicon="jieba").segment, corpora.column("tutorial/docs"))
    texts = [[piece for piece in row if piece not in punctuation] for row in pieces]
    extractor = KeywordExtractor(weighting=Weighting("relative", "plain", norm, 2)).fit(texts)
    keywords = [keyword for row in extractor.extract(texts, 3) for keyword in row]
    words = "篮球 奥运会 比赛项目 乒乓球 举行 锦标赛 羽毛球 运动 场地"
    assert [keyword.text for keyword in keywords] == words.split()
    assert [round(keyword.score, 5) for keyword in keywords] == figures


@pytest.mark.parametrize("plain", [False, True])
def test_the_tutorials_texts_lead_with_their_sport(corpora, plain):
    texts, extractor = corpora.column("tutorial/docs"), KeywordExtractor(plain=plain)
    for keywords in (extractor.extract(texts), extractor.fit(texts).extract(texts)):
        assert [row[0].text for row in keywords] == ["篮球", "乒乓球", "羽毛球"]
