import re
from pathlib import Path

import pytest

from wenheng.reports.word_cloud import HEIGHT, WIDTH, place_words

REVIEWS = """id,text,stars
a,卷饼好吃。<b>卷饼</b>分量足,5
b,等了很久。卷饼凉了！不会再来,1
c,米饭好吃,5
"""


@pytest.fixture(autouse=True)
def reviews(wenheng):
    Path("reviews.csv").write_text(REVIEWS, "utf-8")


def test_the_table(wenheng):
    rows = wenheng("words", "reviews.csv", "--word-class", "n", "--format", "jsonl").rows
    assert rows[0] == {"word": "卷饼", "count": 3, "texts": 2, "share": 0.666667, "word_class": "n"}
    rows = wenheng("words", "reviews.csv", "--by", "stars", "--top", 1, "--format", "jsonl").rows
    assert [(row["group"], row["texts"], row["share"]) for row in rows] == [
        ("5", 2, 1),
        ("1", 1, 1),
    ]


def test_the_screen_says_when_it_shows_only_the_commonest(wenheng):
    Path("many.txt").write_text(" ".join(f"word{n}x" for n in range(90)), "utf-8")
    shown = wenheng("words", "many.txt")
    assert len(shown.stdout.splitlines()) == 42
    assert "Words: 90. These are the commonest" in shown.stderr
    assert len(wenheng("words", "many.txt", "--format", "jsonl").rows) == 90


@pytest.mark.parametrize("name", ["new.txt", "new.csv", "new.tsv", "new.xlsx", None])
def test_new_words_go_back_in_as_a_dictionary(wenheng, texts_with_a_new_word, name):
    Path("posts.txt").write_text("\n".join(texts_with_a_new_word), "utf-8")
    listed = wenheng("words", "posts.txt", "--lines", "--new", *(["-o", name] if name else []))
    if not name:
        Path(name := "piped").write_text(listed.stdout, "utf-8")
    cut = wenheng("segment", "--dictionary", name, stdin="word,count星澜云盘")
    assert cut.stdout.split() == ["word", ",", "count", "星澜云盘"]


def test_the_report_shows_each_word_in_its_sentences(wenheng):
    Path("same.txt").write_text("卷饼,米饭\n", "utf-8")
    wenheng("words", "reviews.csv", "--by", "stars", "--synonyms", "same.txt", "--report", "r.html")
    page = Path("r.html").read_text("utf-8")
    first = re.search(r"<details.*?</details>", page, re.S)[0]
    assert re.sub(
        r"<small.*?</small>|<mark.*?>", "", " ".join(re.findall("<li>(.*)</li>", first))
    ) == ("卷饼</mark>好吃。 卷饼</mark>凉了！ 米饭</mark>好吃")
    assert page.count('<figure class="picture">') == 4
    assert "<b>卷饼</b>分量" not in page
    assert "&lt;b&gt;卷饼" in page


def test_words_in_the_cloud_stay_in_the_frame_and_apart():
    counts = {"长" * (1 + n % 5) + str(n): 1000 // (n + 1) for n in range(100)} | {"x" * 200: 9}
    placed = list(place_words(counts))
    assert len(placed) > 90
    for number, word in enumerate(placed):
        assert abs(word.x - WIDTH / 2) + word.width / 2 <= WIDTH / 2
        assert abs(word.y - HEIGHT / 2) + word.size / 2 <= HEIGHT / 2
        for other in placed[:number]:
            is_beside = abs(word.x - other.x) >= (word.width + other.width) / 2
            assert is_beside or abs(word.y - other.y) >= (word.size + other.size) / 2


@pytest.mark.parametrize("options", [("--new", "--no-learn"), ("--idf", "reviews.csv")])
def test_an_option_with_no_effect_is_refused(wenheng, options):
    assert "leave" in wenheng("words", "reviews.csv", *options, status=1).stderr
