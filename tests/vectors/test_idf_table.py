import math
import pickle
from pathlib import Path

import pytest

from wenheng import Analyzer, IdfTable, WenhengError
from wenheng.vectors.background import background_idf
from wenheng.vectors.bag import Features

TEXTS = ["电池续航，星澜云盘", "電池 cars", "猫 Visual Studio", ""] * 500
WORDS = ["电池", "星澜云盘", "Car", "猫", "狗"]
FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1" / "news.idf"


@pytest.fixture
def table():
    return IdfTable(analyzer=Analyzer(["星澜云盘", "Visual Studio"])).update(iter(TEXTS))


def values(table):
    return [table.idf(word) for word in WORDS]


def test_counts_blend_with_the_background_by_their_number(table):
    for word, df in (("电池", 1000), ("car", 500), ("狗", 0)):
        counted = 1 + math.log(2001 / (1 + df))
        assert table.idf(word) == pytest.approx((IdfTable().idf(word) + counted) / 2)


def test_characters_are_counted_and_other_features_keep_their_background(table):
    for kind, moves in (("chars", True), ("char_pairs", False)):
        bag = Features(table.analyzer, [kind]).bag(["电池"])
        arguments = bag.keys, bag.tokens.extras
        assert (
            table.idf_of_keys(*arguments) != background_idf(table.analyzer.built_in, *arguments)
        ).all() == moves


def test_updates_across_a_save_equal_one_pass(table, tmp_path):
    IdfTable(analyzer=table.analyzer).update(TEXTS[:701]).save(tmp_path / "a.idf")
    loaded = IdfTable.open(tmp_path / "a.idf").update(TEXTS[701:])
    assert values(loaded) == values(table) == values(pickle.loads(pickle.dumps(table)))


def test_a_failed_update_changes_nothing(table):
    before = values(table)
    with pytest.raises(WenhengError):
        table.update(iter(["电池"] * 20_000 + [7]))
    assert values(table) == before


def test_jieba_reads_what_is_written(table, tmp_path):
    from jieba.analyse.tfidf import IDFLoader

    table.write_jieba(tmp_path / "idf.txt")
    by_word = IDFLoader(str(tmp_path / "idf.txt")).idf_freq
    assert by_word["电池"] == pytest.approx(table.idf("电池"))
    assert values(IdfTable.open(tmp_path / "idf.txt"))[:4] == pytest.approx(values(table)[:4])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk"])
def test_a_jieba_file_states_its_values(tmp_path, encoding):
    lines = "电池 2.5\r\n\r\n续航能力\t3\r\n新能源汽车 4\r\nCars 1.5\r\ncar 9\r\n充电桩 5\r\n"
    (tmp_path / "idf.txt").write_bytes(lines.encode(encoding))
    table = IdfTable.read_jieba(tmp_path / "idf.txt")
    assert (table.idf("電池"), table.idf("car")) == (2.5, 1.5)
    assert table.idf("星澜云盘") == pytest.approx(3)  # The median.
    assert table.idf("的") < 0.5
    table.update(["猫"]).save(tmp_path / "a.idf")
    assert values(IdfTable.load(tmp_path / "a.idf")) == values(table)


@pytest.mark.parametrize(
    ("content", "message"),
    [("电池 2\n续航\n", "line 2"), ("电池 nan", "line 1"), ("\n", "is empty")],
)
def test_a_bad_jieba_file_is_named(tmp_path, content, message):
    (tmp_path / "idf.txt").write_text(content, encoding="utf-8")
    with pytest.raises(WenhengError, match=message):
        IdfTable.open(tmp_path / "idf.txt")


def test_a_truncated_or_missing_table_is_refused(table, tmp_path):
    path = tmp_path / "a.idf"
    with pytest.raises(WenhengError, match="cannot read"):
        IdfTable.open(path)
    table.save(path)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(WenhengError, match="truncated"):
        IdfTable.open(path)


def test_a_job_cuts_as_the_table_did(table):
    assert table.analyzer_with(None) == table.analyzer
    assert set(table.analyzer_with(Analyzer(["云雀"])).words) == {"云雀", *table.analyzer.words}
    with pytest.raises(WenhengError, match="stem"):
        table.analyzer_with(Analyzer(stem=False))


@pytest.mark.filterwarnings("ignore::wenheng.core.errors.AnalysisVersionWarning")
def test_a_table_of_format_1_opens():
    recorded = [5.22618, 8.25511, 5.16136, 5.58765, 7.39907]
    assert values(IdfTable.load(FIXTURE)) == pytest.approx(recorded, abs=1e-5)
