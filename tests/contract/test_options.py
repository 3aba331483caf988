"""The options that jobs share take the same values, and mean the same, in each of them."""

import enum
import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sklearn
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline

import wenheng
from tests.contract import jobs
from tests.contract.jobs import JOBS, LABELS, SAVED_JOBS, pickled, same, texts_with
from wenheng import Analyzer, IdfTable, InputError, KeywordExtractor, Vectorizer

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"
TEXTS = texts_with("固态电池", "固态电池")
DOMAIN = ["芯片价格", "芯片厂商", "联赛", "芯片电池"] * 900

each_job = pytest.mark.parametrize("job", JOBS)


def written(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


@each_job
@pytest.mark.parametrize(
    "pair", [("电脑", "汽车"), ("固态电池", "液晶面板"), ("Cloud Drives", "phone cases")]
)
def test_it_makes_no_difference_which_stop_word_or_phrase_a_text_has(job, pair):
    one, other = texts_with(*pair), texts_with(pair[0], pair[0])
    assert not same(job(one), job(other))
    stop_words = [word.upper() for word in pair]
    assert same(job(one, stop_words=stop_words), job(other, stop_words=stop_words))


def test_a_stop_phrase_leaves_its_words_alone_elsewhere():
    vectorizer = Vectorizer(stop_words=["固态电池"]).fit(["固態電池量产", "电池续航"])
    assert list(vectorizer.vocabulary_) == ["量产", "电池", "续航"]


@each_job
def test_stop_words_come_as_a_list_a_column_or_a_file(job, tmp_path):
    words = ["固态电池", "价格", "联赛"]
    expected = job(TEXTS, stop_words=words)
    assert not same(expected, job(TEXTS))
    lines = written(tmp_path / "lines.txt", "\ufeff固态电池 \r\n\r\n价格\r\n联赛")
    row = written(tmp_path / "row.txt", "# 芯片 教练\n固态电池 价格；联赛，\n")
    rest = written(tmp_path / "rest.txt", "价格\n联赛")
    for given in (set(words), pd.Series([*words, None]), lines, str(row), ["固态电池", rest]):
        assert same(job(TEXTS, stop_words=given), expected)
    assert same(job(TEXTS, stop_words=iter(words)), expected)


@each_job
def test_true_stops_the_function_words(job):
    one, other = texts_with("我们", "因为"), texts_with("我们", "我们")
    for given in (True, "builtin", [True, "不在其中"]):
        assert same(job(one, stop_words=given), job(other, stop_words=True))
    for given in (False, [], [""]):
        assert same(job(one, stop_words=given), job(one))


@pytest.mark.parametrize(
    "job", [job for job in JOBS if job not in (jobs.keywords, jobs.weight_sum)]
)
@pytest.mark.parametrize(
    "group", [("电脑", "计算机"), ("星澜云盘", "澜盘"), ("laptop", "notebook")]
)
def test_synonyms_count_as_one_word(job, group, tmp_path):
    one, other = texts_with(*group), texts_with(group[0], group[0])
    assert not same(job(one), job(other))
    path = written(tmp_path / "synonyms.csv", ",".join(group))
    for given in ([group], path, str(path)):
        assert same(job(one, synonyms=given), job(other, synonyms=[group]))


@pytest.mark.parametrize("kind", [wenheng.Classifier, wenheng.WeightSumClassifier])
def test_a_classifier_takes_a_word_that_it_never_saw_for_its_synonym(kind):
    model = kind(synonyms=[["计算机", "电脑", "PC"]]).fit(texts_with("电脑", "电脑"), LABELS)
    first, *others = model.predict_proba(["电脑坏了", "计算机坏了", "pc坏了"])
    assert first[model.classes_ == "科技"] > 0.5 and np.allclose(others, first)
    assert model.explain(" 我的PC，坏了", top=1)[0][:3] == ("PC", 3, 5)


def test_keywords_count_synonyms_together_and_show_them_as_typed():
    extractor = KeywordExtractor(synonyms=[["电脑", "计算机"]])
    best = extractor.explain(["这台计算机很贵，但是电脑很快"])[0][0]
    assert (best.text, best.spans) == ("计算机", [(2, 5), (10, 12)])
    groups = extractor.by_group(["电脑", "计算机", "球队", "球队"], [1, 1, 2, 2])
    assert groups[1] == [("电脑", 1.0)]


@each_job
def test_an_idf_table_comes_as_an_object_or_a_file_and_brings_its_words(job, tmp_path):
    analyzer = Analyzer(["芯片价格"])
    table = IdfTable(analyzer=analyzer).update(DOMAIN)
    table.save(tmp_path / "domain.idf")
    expected = job(TEXTS, idf=table)
    assert not same(expected, job(TEXTS, analyzer=analyzer))
    assert same(job(TEXTS, idf=table, analyzer=analyzer), expected)
    for given in (tmp_path / "domain.idf", str(tmp_path / "domain.idf")):
        assert same(job(TEXTS, idf=given), expected)


def test_a_vectorizer_has_the_idf_of_its_table():
    table = IdfTable().update(DOMAIN)
    vectorizer = Vectorizer(idf=table).fit(TEXTS)
    expected = [table.idf(word) for word in vectorizer.vocabulary_]
    table.update(TEXTS * 500)
    assert pickled(vectorizer).idf_ == pytest.approx(expected)


@each_job
def test_user_words_are_used(job):
    assert not same(job(TEXTS, analyzer=Analyzer(["芯片价格"])), job(TEXTS))


@pytest.fixture
def every_option(tmp_path):
    IdfTable().update(DOMAIN).save(tmp_path / "domain.idf")
    return {
        "analyzer": Analyzer(["芯片价格"]),
        "stop_words": written(tmp_path / "stop.txt", "固态电池\n"),
        "synonyms": written(tmp_path / "synonyms.txt", "教练,主帅,门票\n"),
        "idf": tmp_path / "domain.idf",
    }


def remove_files(options):
    for name in ("stop_words", "synonyms", "idf"):
        options[name].unlink()


@each_job
def test_a_pickle_needs_none_of_the_files(job, every_option):
    def carry(model):
        remove_files(every_option)
        return pickled(model)

    expected = job(TEXTS, **every_option)
    assert same(job(TEXTS, carry, **every_option), expected)


@pytest.mark.parametrize("job", SAVED_JOBS)
@pytest.mark.parametrize("refit", [False, True])
def test_a_saved_model_keeps_every_option(job, refit, every_option, tmp_path):
    def carry(model):
        model.save(tmp_path / "model")
        remove_files(every_option)
        loaded = type(model).load(tmp_path / "model")
        return clone(loaded).fit(TEXTS, LABELS) if refit else loaded

    expected = job(TEXTS, **every_option)
    assert same(job(TEXTS, carry, **every_option), expected)


@pytest.mark.parametrize(
    "name", ["stop-words-vectorizer", "synonyms-classifier", "stop-words-weight-sum"]
)
def test_options_in_files_of_format_1_give_the_results_that_they_gave(name, tmp_path):
    expected = json.loads((FORMAT_1 / "options-results.json").read_text(encoding="utf-8"))
    load = Vectorizer.load if "vectorizer" in name else wenheng.load_classifier
    model = load(FORMAT_1 / f"{name}.model")
    model.save(tmp_path / "again")
    for each in (model, load(tmp_path / "again"), pickled(model)):
        if "vectorizer" in name:
            assert each.transform(expected["texts"]).toarray().tolist() == expected[name]
        else:
            assert np.allclose(each.predict_proba(expected["texts"]), expected[name])


@each_job
@pytest.mark.parametrize(
    "column", [tuple, np.array, pd.Series, pl.Series, pa.array, lambda rows: lambda: iter(rows)]
)
def test_texts_come_in_any_column(job, column):
    assert same(job(column(TEXTS)), job(TEXTS))


def test_a_string_enum_is_read_by_its_value(tmp_path):
    kind = enum.Enum("Kind", {"TEA": "绿茶"}, type=str)
    with wenheng.Index(tmp_path, create=True) as index:
        index.add([1], [kind.TEA])
        assert index.get(1).text == "绿茶"


@each_job
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stop_words": "english"}, "^stop_words is 'english', and there is no such file"),
        ({"stop_words": 3}, "^stop_words is 3; give a list"),
        ({"synonyms": 3}, "^synonyms is 3; give lists"),
        ({"synonyms": ["电脑", "计算机"]}, "is a list of words, not '电脑'"),
        ({"idf": "absent.idf"}, "^idf is 'absent.idf', and there is no such IDF table"),
        ({"idf": {"电池": 3}}, "^idf is .*; give a wenheng.IdfTable"),
        ({"analyzer": "char"}, "^analyzer must be a wenheng.Analyzer"),
        ({"idf": IdfTable(), "analyzer": Analyzer(stem=False)}, "^idf stems English words"),
    ],
)
def test_a_bad_option_gets_the_same_message(job, options, message):
    with pytest.raises(InputError, match=message):
        job(TEXTS, **options)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda **options: wenheng.compare("a", "b", **options), "compare"),
        (lambda **options: wenheng.compare_pairs([], [], **options), "compare_pairs"),
        (lambda **options: wenheng.Comparison([], **options), "Comparison"),
        (lambda **options: wenheng.extract_keywords("a", **options), "extract_keywords"),
    ],
)
def test_a_misspelled_argument_is_put_down_to_the_call_that_was_made(call, name):
    with pytest.raises(TypeError, match=f"^{name} has no argument 'stopwords'; did you mean stop_"):
        call(stopwords=True)


@pytest.mark.parametrize("call", [wenheng.segment, wenheng.extract_keywords])
def test_a_column_in_place_of_one_text_is_sent_to_the_call_for_many(call):
    with pytest.raises(InputError, match="not a whole Series; use the call for many texts"):
        call(pd.Series(TEXTS))


@pytest.mark.parametrize(
    "call",
    [
        lambda texts: wenheng.Classifier().fit(texts, LABELS),
        lambda texts: wenheng.Classifier().fit(TEXTS, LABELS).score(texts, LABELS),
        lambda texts: wenheng.evaluate(wenheng.Classifier().fit(TEXTS, LABELS), texts, LABELS),
        lambda texts: wenheng.cross_validate(wenheng.Classifier(), texts, LABELS),
        lambda texts: KeywordExtractor().by_group(texts, LABELS),
        lambda texts: wenheng.find_topics(texts, groups=LABELS),
        lambda texts: wenheng.compare_pairs(TEXTS, texts),
    ],
)
def test_a_set_cannot_be_lined_up_with_another_argument(call):
    with pytest.raises(InputError, match="a set has no order"):
        call(set(TEXTS))


@pytest.mark.parametrize(
    "call", [lambda: Vectorizer().transform(TEXTS), lambda: wenheng.Classifier().predict(TEXTS)]
)
def test_scikit_learn_knows_an_unfitted_model(call):
    with pytest.raises(NotFittedError) as raised:
        call()
    assert isinstance(pickled(raised.value), wenheng.NotFittedError)


@pytest.mark.parametrize("kind", [wenheng.Classifier, wenheng.WeightSumClassifier])
def test_pipelines_work_with_metadata_routing(kind):
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(kind()).fit(TEXTS, LABELS, unlabeled=TEXTS)
        assert pipeline.score(TEXTS, LABELS) == 1
        assert pipeline.score(TEXTS, ["科技"] * 6, sample_weight=[3, 3, 3, 1, 1, 1]) == 0.75
