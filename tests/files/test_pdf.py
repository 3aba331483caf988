import textwrap

import pytest

from tests.files.samples import column, pdf, pdf_pages
from wenheng.core.errors import InputError
from wenheng.files import Reader
from wenheng.files.read.pdf.garbling import is_garbled

ORCHARD = (
    "果园的滴灌管道在入冬以前必须放空，否则接头会被冻裂。技术员每周测量一次土壤的含水量，"
    "再按树龄调整灌溉的时间。去年新栽的苹果树根系还浅，最怕春天的干热风。合作社为此修了一道"
    "防风林，又在树下铺满了秸秆。到了采收的季节，果子先按大小分级，然后送进冷库等待发运。"
)
LIBRARY = "图书馆把旧报纸逐页扫描存档，读者在家里就能检索到几十年前的本地新闻和当年的物价记录。"
ENGLISH = "The keeper climbed the tower each evening to trim the lamp and wind the clockwork. " * 4
PICTURE = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q\n"


def text(*pages):
    (only,) = Reader().read_bytes(pdf_pages(*pages), "a.pdf").texts
    return only


def wrap(words, width):
    return [words[at : at + width] for at in range(0, len(words), width)]


@pytest.mark.parametrize("width", [11, 16, 18, 22])
@pytest.mark.parametrize("drawn", ["left first", "right first", "row by row"])
def test_columns_under_an_abstract_come_in_order(width, drawn):
    lines = wrap(ORCHARD, width)
    half = (len(lines) + 1) // 2
    places = [
        (700 - 14 * (at % half), 50 + 250 * (at // half), line) for at, line in enumerate(lines)
    ]
    if drawn != "left first":
        places.sort(key=lambda place: -place[1] if drawn == "right first" else -place[0])
    body = "".join(column([line], left, top) for top, left, line in places)
    assert text(body + column(wrap(LIBRARY, 38))) == f"{LIBRARY}\n{ORCHARD}"


def test_a_sentence_runs_past_footnotes_headers_and_page_numbers():
    lines = wrap(ORCHARD, 20)
    pages = [
        column([f"农业技术 第{number + 11}页"], top=810)
        + column(lines[3 * number : 3 * number + 3])
        + column(["①本文得到县里资助。"] * (number == 0), top=80, size=8)
        + column([f"- {number + 1} -"], left=280, top=40)
        for number in range(3)
    ]
    turned = ORCHARD.replace("干热风。", "干热风。\f") + "\f"
    assert text(*pages) == f"{turned}\n①本文得到县里资助。"


def test_every_page_has_a_form_feed_even_if_it_is_blank():
    assert text("", column(["第一句。"]), "", column(["第二句。"])) == "\f第一句。\n\f\f第二句。"


def test_pages_that_are_the_same_are_not_taken_for_headers():
    page = column(wrap(ORCHARD, 20))
    assert text(page, page) == f"{ORCHARD}\n\f{ORCHARD}"


def test_spaces_that_justify_a_line_are_dropped():
    assert text(column(["今年苹 果 的 产 量，比 去 年 高。", "果园　灌溉"])).split("\n") == [
        "今年苹果的产量，比去年高。",
        "果园 灌溉",
    ]


def test_overprinted_text_and_watermarks_are_not_read():
    lines = wrap(ORCHARD, 25)
    watermark = f"q .7 .7 -.7 .7 100 700 cm {column(['内部资料'], 0, 0, 30)} Q"
    assert text(column(lines) + column(lines, 50.4, 780.3) + watermark) == ORCHARD


def test_a_sideways_page_is_read():
    assert text(f"0 1 -1 0 842 0 cm {column(wrap(ORCHARD, 25))}") == ORCHARD


def test_headings_and_list_items_keep_their_lines():
    lines = ["入冬前的工作", "1、放空果园里所有的滴灌管道", "2、给新栽的果树包上一层草帘"]
    assert text(column(lines)).split("\n") == lines


def test_ragged_english_is_joined():
    assert text(column(textwrap.wrap(ENGLISH, 48))) == ENGLISH.strip()


def test_a_scan_with_a_stamp_has_no_text_layer():
    stamp = column(["扫描全能王 创建"], top=30)
    for pages in ([PICTURE + stamp], [PICTURE + stamp] * 3, [column([LIBRARY]), PICTURE, PICTURE]):
        with pytest.raises(InputError, match=r"a\.pdf: .* no text layer"):
            text(*pages)
    assert text(PICTURE + column(wrap(ORCHARD, 25))) == ORCHARD


def test_a_garbled_layer_is_refused_by_name():
    rare = "".join(chr(0x7100 + ord(character) % 0x900) for character in ORCHARD)
    with pytest.raises(InputError, match=r"a\.pdf: its text layer is garbled"):
        Reader().read_bytes(pdf(*wrap(rare, 25)), "a.pdf")


@pytest.mark.parametrize(
    "garbled",
    [
        ORCHARD.encode("gbk").decode("latin-1"),
        ORCHARD.encode().decode("latin-1"),
        "".join(chr(0xE000 + ord(character) % 999) for character in ORCHARD),
        "".join(chr(ord(character) - 0x4E00 & 0x3FFF) for character in ORCHARD),
        "".join(chr(ord(character) - 29) for character in ENGLISH),
    ],
    ids=["GBK", "UTF-8", "private", "glyph numbers", "shifted"],
)
def test_kinds_of_garbling(garbled):
    assert is_garbled(garbled)


@pytest.mark.parametrize(
    "sound",
    [
        ORCHARD + ENGLISH,
        "臺灣的鐵路沿著海岸興建，隧道與橋樑特別多。",
        "L'été dernier, les élèves ont déjà visité le château.",
        "Сегодня хорошая погода, и мы пошли гулять в парк.",
        "今日は天気が良いので、公園へ散歩に行きました。",
        "2024 3.5% (12) 1,200 ........ 7",
    ],
)
def test_other_scripts_and_figures_are_not_garbled(sound):
    assert not is_garbled(sound)


def test_slides_with_a_background_picture_are_not_scans():
    slides = [PICTURE + column([title]) for title in ("滴灌", "防风林", "冷库")]
    assert text(*slides) == "滴灌\n\f防风林\n\f冷库"


@pytest.mark.parametrize(
    ("end", "start", "whole"),
    [("ｃｏｎｖｏ－", "ｌｕｔｉｏｎ", "ｃｏｎｖｏｌｕｔｉｏｎ"), ("34-", "layer", "34-layer")],
)
def test_a_word_cut_at_any_hyphen_is_whole_again(end, start, whole):
    assert whole in text(column([ORCHARD[:18] + end, start + ORCHARD[18:30]]))


@pytest.mark.parametrize("number", ["2", "1-2"])
def test_a_caption_that_opens_a_page_stays_out_of_the_sentence(number):
    lines, caption = wrap(ORCHARD, 20), f"图 {number} 滴灌管道"
    read = text(column(lines[:3]), column([caption], left=120) + column(lines[3:], top=600))
    assert read.replace("\f", "").split("\n") == [ORCHARD, caption]


def test_full_width_letters_are_spaced_only_between_words():
    assert (
        text(column(["加入ＷＴＯ以后，ＩＴ　ｃｉｔｙ增多。"]))
        == "加入ＷＴＯ以后，ＩＴ ｃｉｔｙ增多。"
    )


def test_garbled_chinese_is_found_amid_sound_english():
    rare = "".join(chr(0x3400 + ord(character) % 0x900) for character in ORCHARD)
    assert is_garbled(rare * 2 + ENGLISH * 9)


def test_scanned_pages_among_others_are_named():
    data = pdf_pages(column(wrap(ORCHARD, 25)), PICTURE, column([LIBRARY]))
    notes = Reader().read_bytes(data, "a.pdf").notes
    assert notes == ["a.pdf: pages that are pictures, and need OCR: 2"]


def test_a_title_that_slides_share_is_read_once():
    title = column(["入冬前的工作"], size=24)
    slides = [title + column(wrap(words, 25), top=700) for words in (ORCHARD, LIBRARY)]
    assert text(*slides) == f"入冬前的工作\n{ORCHARD}\n\f{LIBRARY}"
