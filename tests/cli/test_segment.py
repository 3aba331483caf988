from pathlib import Path

from wenheng import segment
from wenheng.files import Reader


def test_words_are_printed_with_spaces_and_the_documents_lines(wenheng):
    printed = wenheng("segment", stdin="猫吃鱼  hello world\n\n  我爱北京\n").stdout
    assert printed == "猫 吃 鱼 hello world\n\n我 爱 北京\n"


def test_a_row_is_one_line(wenheng):
    Path("a.csv").write_text("title,text\n北京,猫吃鱼\n空,\n", "gbk")
    assert wenheng("segment", "a.csv").stdout == "北京 猫 吃 鱼\n空\n"


def test_json_lines_hold_every_piece(wenheng):
    text = "5G用户增长12.5%， see you"
    rows = wenheng("segment", "-", "--lines", "--format", "jsonl", stdin=text).rows
    assert rows == [{"id": "stdin:1", "text": text, "words": segment(text)}]


def test_user_words(wenheng):
    Path("words.txt").write_text("星澜云盘 50 nz\n", "gbk")
    options = ["--dictionary", "words.txt", "--word", "固态电池"]
    assert (
        wenheng("segment", *options, stdin="星澜云盘和固态电池").stdout == "星澜云盘 和 固态电池\n"
    )


def test_a_large_table_comes_back_in_order(wenheng):
    texts = [
        f"第{number}条新闻, 北京\u3000晴\0" if number % 999 == 1 else f"{number}北京"
        for number in range(30_000)
    ]
    Path("a.csv").write_text("text\n" + "".join(f'"{text}"\n' for text in texts), "utf-8")
    wenheng("segment", "a.csv", "-o", "out.parquet")
    wenheng("segment", "a.csv", "-o", "out.csv")
    assert Reader().read("out.parquet").texts == texts
    expected = [" ".join(" ".join(segment(text.rstrip("\0"))).split()) for text in texts]
    assert Reader().read("out.csv").column("words") == expected
