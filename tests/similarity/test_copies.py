import pickle
import random
import textwrap

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.planting import edited, plant, precision_and_recall
from wenheng import Analyzer, WenhengError, find_copies
from wenheng.core.threads import thread_limit
from wenheng.similarity.copies import Copy, Passage, check_copies
from wenheng.similarity.copies.seed_kernels import MOST_HOLDERS
from wenheng.text.lexicon import lexicon

CHINESE = (
    "这条老街的路面在2023年重新铺过，两旁装上了太阳能路灯。收橘子的货车第一次开到了果园边上。"
    "父亲站在路边看了很久，说他小时候走这段路要花半天时间。"
)
TRADITIONAL = (
    "這條老街的路面在２０２３年重新鋪過，兩旁裝上了太陽能路燈。收橘子的貨車第一次開到了果園邊上。"
    "父親站在路邊看了很久，說他小時候走這段路要花半天時間。"
)
ENGLISH = (
    "The old road was paved again last spring, and solar lamps now line both sides. "
    "Lorries can reach the orchard for the first time. My father stood there for a long while, "
    "remembering how the journey used to take half a day."
)


def han(length, seed):
    """Ideographs that share nothing with those of another seed."""
    rng = random.Random(seed)
    return "".join(chr(rng.randrange(0x4E00, 0x9FA0)) for _ in range(length))


def pairs_of(copies):
    return {(copy.text, copy.source) for copy in copies}


def test_a_text_inside_a_longer_one():
    short = han(100, 1)
    assert find_copies([short, short + han(900, 2)]) == [
        Copy(0, 1, 1.0, (Passage(0, 100, 0, 100),), True),
        Copy(1, 0, 0.1, (Passage(0, 100, 0, 100),), True),
    ]


@pytest.mark.parametrize("text", ["好", "包邮到家", "今天天气很好。", "Yes", "I agree.", CHINESE])
def test_equal_texts_are_wholly_covered_however_short(text):
    whole = (Passage(0, len(text), 0, len(text)),)
    assert find_copies([text, text]) == [Copy(0, 1, 1.0, whole, True), Copy(1, 0, 1.0, whole, True)]


def test_a_short_answer_is_not_rated_high_nor_found_inside_another_text():
    check = check_copies(
        ["我同意这个说法", "我同意这个说法", "我同意这个说法" + han(99, 1), "同意"]
    )
    assert [finding.band for finding in check.findings] == ["review", "review", "none", "none"]
    assert pairs_of(check.copies) == {(0, 1), (1, 0)}


def test_texts_without_letters_match_nothing_and_keep_their_positions():
    check = check_copies(["", "！！！", None, CHINESE, "！！！", CHINESE])
    assert pairs_of(check.copies) == {(3, 5), (5, 3)}
    assert [finding.band for finding in check.findings].count("empty") == 4
    assert find_copies([]) == find_copies([CHINESE], []) == find_copies([], [CHINESE], "") == []


@pytest.mark.parametrize(
    ("source", "disguised"),
    [
        (CHINESE, TRADITIONAL),
        (CHINESE, CHINESE.replace("，", " ").replace("。", "!")),
        (CHINESE, "\r\n".join(textwrap.wrap(CHINESE, 5))),
        (CHINESE, "\u200b".join(CHINESE)),
        (CHINESE, "。".join(reversed(CHINESE.split("。")))),
        (CHINESE, CHINESE.replace("橘子", "苹果").replace("父亲", "我的爷爷").replace("重新", "")),
        (ENGLISH, ENGLISH.upper().replace(",", ";")),
        (ENGLISH, ENGLISH.replace(" ", "")),
        (ENGLISH, ENGLISH.translate(str.maketrans("aeopcyiTM", "аеорсуіТМ"))),
        (ENGLISH, ENGLISH.translate(str.maketrans("aoiuvn", "αοιυνη"))),
        (ENGLISH, ENGLISH.upper().translate(str.maketrans("AEHNOTYM", "ΑΕΗΝΟΤΥΜ"))),
        (ENGLISH, ENGLISH.upper().translate(str.maketrans("ABEHOTM", "АВЕНОТМ"))),
        (ENGLISH, ENGLISH.translate(str.maketrans("aeo", "áёọ"))),
        (ENGLISH, ENGLISH.replace("remembering", "remem-\nbering").replace("first", "ﬁrst")),
        (ENGLISH, ". ".join(reversed(ENGLISH.split(". ")))),
        (ENGLISH, ENGLISH.replace("paved", "resurfaced").replace("father", "old uncle")),
    ],
)
def test_disguises_are_seen_through(source, disguised):
    (copy,) = find_copies([disguised], [source])
    assert copy.coverage == 1


def test_shuffled_short_sentences_count_together_but_not_alone():
    sentences = [han(12, seed) + "。" for seed in range(8)]
    source = "".join(sentences)
    (copy,) = find_copies([han(900, "a") + "".join(reversed(sentences))], [source])
    assert [source[p.source_start : p.source_end] for p in copy.passages] == sentences[::-1]
    assert find_copies([han(900, "a") + sentences[0]], [source]) == []
    assert find_copies([han(900, "a") + sentences[0]], [source], min_length=12)


def test_scattered_terms_of_art_are_no_evidence_but_scattered_clauses_are():
    def scattered(length, seed):
        return "".join(han(length, part) + han(40, f"{seed} {part}") for part in range(8))

    assert find_copies([scattered(11, "a")], [scattered(11, "b")]) == []
    assert find_copies([scattered(16, "a")], [scattered(16, "b")])[0].coverage == 16 / 56


@pytest.mark.parametrize("passage", [CHINESE, ENGLISH, f"“{CHINESE}”"])
def test_offsets_are_string_indices_on_both_sides(passage):
    text = f"𠮷👍🏽\ud800\0 cats {passage} them"
    source = f"dogs\n{passage}\nthese"
    (copy,) = find_copies(["其他", text], ["无关", "", source])
    ((start, end, source_start, source_end),) = copy.passages
    assert (copy.text, copy.source, copy.among_texts) == (1, 2, False)
    assert text[start:end] == source[source_start:source_end] == passage


def test_a_phrase_that_the_source_repeats_does_not_split_the_passage():
    phrase, rest = han(12, 1), han(60, 2)
    (copy,) = find_copies([phrase + rest], [phrase + han(50, 3) + phrase + rest])
    assert copy.passages == (Passage(0, 72, 62, 134),)


def test_the_template_is_left_out_of_matches_and_of_shares():
    prompt, answer = han(300, 1), han(80, 2)
    different = [prompt + answer, prompt + han(80, 3)]
    assert find_copies(different)
    assert find_copies(different, template=prompt) == []
    check = check_copies([prompt + answer] * 2 + [prompt], template=[prompt[:99], prompt[99:]])
    assert check.copies[0] == Copy(0, 1, 1.0, (Passage(300, 380, 300, 380),), True)
    assert check.findings[0].template_spans == [(0, 300)]
    assert check.findings[2].band == "empty"


def test_short_answers_between_a_templates_questions_are_still_checked():
    questions = [han(20, seed) for seed in range(5)]
    sheet = "".join(question + han(9, question) for question in questions)
    (finding, _) = check_copies([sheet, sheet], template="\n".join(questions)).findings
    assert (finding.length, finding.coverage) == (45, 1)


def test_a_passage_is_put_down_to_a_source_first():
    quoted, passed_on = han(100, 1), han(50, 2)
    texts = [quoted + han(100, 3), han(50, 4) + quoted + passed_on, passed_on + han(150, 5)]
    check = check_copies(texts, [han(500, 6) + quoted], each_other=True)
    assert {(c.text, c.source, c.among_texts, c.coverage) for c in check.copies} == {
        (0, 0, False, 0.5),
        (1, 0, False, 0.5),
        (1, 2, True, 0.25),
        (2, 1, True, 0.25),
    }
    second = check.findings[1]
    assert (second.in_sources, second.in_texts, second.coverage) == (0.5, 0.25, 0.75)
    assert not any(copy.among_texts for copy in find_copies(texts, [quoted]))


def test_the_total_counts_a_passage_once_however_many_sources_hold_it():
    passage = han(100, 1)
    (finding,) = check_copies([passage + han(100, 2)], [passage] * 5).findings
    assert (len(finding.copies), finding.coverage) == (5, 0.5)


def test_a_set_phrase_that_many_sources_hold_is_not_counted():
    phrase = han(30, "phrase")
    texts = [han(300, seed) + phrase for seed in "ab"]
    check = check_copies(texts, [phrase + han(300, seed) for seed in range(4)], each_other=True)
    assert check.copies == []
    assert check.findings[0].common_spans == [(300, 330)]


@pytest.mark.parametrize("between", [0, 40])
def test_famous_quotations_are_shown_apart_and_do_not_bury_a_copy(between):
    rng = random.Random(0)
    quotations = [han(rng.randint(15, 70), f"quotation {number}") for number in range(12)]
    essays = [
        han(400, essay)
        + "".join(q + han(between, f"{essay} {q}") for q in rng.sample(quotations, 6))
        for essay in range(40)
    ]
    essays[31] = essays[8][100:160] + essays[31]
    check = check_copies(essays)
    assert pairs_of(check.copies[:2]) == {(8, 31), (31, 8)}
    assert {n for n, finding in enumerate(check.findings) if finding.band == "review"} == {8, 31}
    listed = {essays[text][start:end]: holders for text, start, end, holders in check.common}
    assert listed == {q: [n for n, essay in enumerate(essays) if q in essay] for q in quotations}


@pytest.mark.parametrize(("holders", "counted"), [(5, True), (30, False)])
def test_it_takes_a_crowd_to_make_a_long_passage_common(holders, counted):
    passage = han(300, "passage")
    check = check_copies([han(900, n) + passage * (n < holders) for n in range(40)])
    assert check.findings[0].coverage == 0.25 * counted
    assert check.findings[0].in_common == 0.25 * (not counted)
    assert check.findings[0].band == ("review" if counted else "low")


@pytest.mark.parametrize("ring", [4, 9])
def test_a_ring_is_flagged_though_its_passage_is_in_pieces(ring):
    def essay(n):
        return "".join(han(200, f"{n} {part}") + han(50, part) * (n < ring) for part in range(3))

    bands = [finding.band for finding in check_copies(map(essay, range(40))).findings]
    assert bands == ["review"] * ring + ["none"] * (40 - ring)


@pytest.mark.parametrize("holders", [2, 14, 15, 30, 120])
@pytest.mark.parametrize(
    ("own", "shared", "bands"),
    [(150, 400, {"high"}), (300, 200, {"review"}), (40, 100, {"high", "review"})],
)
def test_no_crowd_makes_a_much_shared_essay_clean(holders, own, shared, bands):
    essays = [han(own, n) + han(shared, "essay") * (n < holders) for n in range(max(holders, 30))]
    assert {finding.band for finding in check_copies(essays).findings[:holders]} <= bands


def test_identical_essays_come_first_though_they_mostly_quote_a_reading():
    quoted = han(350, "reading")
    twin = han(75, 1) + quoted + han(75, 2)
    texts = [han(150, 3) + quoted, twin, han(100, 4) + han(99, 5), han(100, 4) + han(99, 6), twin]
    check = check_copies(texts, [quoted + han(300, 7)], each_other=True)
    assert check.copies[:2] == [
        Copy(a, b, 1.0, (Passage(0, 500, 0, 500),), True) for a, b in ((1, 4), (4, 1))
    ]
    assert pairs_of(c for c in check.copies[2:] if c.among_texts) == {(2, 3), (3, 2)}
    assert (check.findings[1].in_sources, check.findings[1].in_texts) == (0.7, 0.3)


@pytest.mark.parametrize(("own", "count"), [(0, 2), (6, 2), (20, 2), (100, 5)])
def test_identical_essays_are_paired_however_little_is_their_own(own, count):
    quoted, more = han(350, "reading"), han(300, 7)
    others = [quoted + han(60, 3), han(60, 4) + quoted, quoted + more]
    texts = [*[han(own, 1) + quoted] * count, *others]
    copies = find_copies(texts, [quoted + more], each_other=True)
    twins = {(a, b) for a in range(count) for b in range(count) if a != b}
    among = [copy for copy in copies if copy.among_texts]
    assert pairs_of(among) == twins and copies[: len(twins)] == among
    assert {copy.coverage for copy in among} == {1.0}


GB_ENTRIES = (
    "[1] 甲某. 社会调查方法导论[M]. 北京: 示例大学出版社, 2015: 33-41.\n"
    "[2] 乙某, 丙某. 县域经济观察的若干问题[J]. 示例学报, 2019, 12(3): 5-18.\n"
)
APA_ENTRIES = (
    "Author, A. B. (2015). Methods of social inquiry in small\ntowns. Example University Press.\n"
    "Writer, C. (2019). Some questions about county economies. Example Review, 12(3), 5-18.\n"
)
MLA_ENTRIES = "Author, Ann. Methods of Social Inquiry in Small Towns. Example Press, 2015.\n"
HEADER = "示例大学 2024—2025 学年第一学期《中国近现代史纲要》课程论文 马克思主义学院"


def prose(seed):
    return "".join(f"{han(30, f'{seed} {n}')}，{han(20, f'{n} {seed} b')}。\n" for n in range(3))


@pytest.mark.parametrize(
    "layout",
    [
        "{0}{1}参考文献\n" + GB_ENTRIES,
        "{0}{1}五、參考文獻：" + GB_ENTRIES.replace("\n", " "),
        "{0}{1}" + GB_ENTRIES,
        "{0}【参考资料】\n甲某：《社会调查方法导论及其在县域经济中的应用》，示例出版社，2015年版。\n{1}",
        "{0}{1}## References\n\n" + APA_ENTRIES,
        ("{0}{1}WORKS CITED\n" + MLA_ENTRIES).replace("\n", "\r\n"),
        HEADER + "\n姓名：某某\n{0}{1}",
        "{0}" + HEADER + " 第1页\n{1}" + HEADER + " 第2页\n{2}",
        "Example University, Department of History\nHIST 101, Autumn Term 2024\n\n{0}{1}",
        "{0}{1}" + HEADER,
    ],
)
def test_references_and_headers_are_not_counted(layout):
    one, other = (layout.format(*(prose(f"{n}{part}") for part in "abc")) for n in range(2))
    check = check_copies([one, other])
    assert [finding.band for finding in check.findings] == ["none", "none"]
    assert check.findings[0].length == 150 * layout.count("{")
    assert check.findings[0].furniture_spans
    assert [copy.coverage for copy in find_copies([one, one])] == [1, 1]


@pytest.mark.parametrize("heading", ["参考文献\n", "References\n" + MLA_ENTRIES, GB_ENTRIES])
@pytest.mark.parametrize("copied", [prose(1), CHINESE, ENGLISH, textwrap.fill(ENGLISH, 60)])
def test_prose_cannot_hide_under_a_heading(heading, copied):
    (copy,) = find_copies([heading + copied], [copied])
    assert (copy.passages[0].source_start, copy.passages[-1].source_end) == (0, len(copied.strip()))


def test_verse_is_no_header():
    poem = "\n".join(han(9, line) for line in range(10))
    for text in (poem, poem + "。"):
        assert check_copies([text], [poem]).findings[0][:2] == (90, 1)


def test_hundreds_of_identical_essays_are_all_found_in_linear_space():
    check = check_copies([f"{han(3, number)}\n{han(400, 'essay')}" for number in range(400)])
    assert all(finding.band == "high" and finding.coverage > 0.99 for finding in check.findings)
    assert len(check.copies) <= 400 * MOST_HOLDERS


@pytest.mark.parametrize("unit", ["哈", "ab ", CHINESE])
def test_repetitive_texts_give_few_passages(unit):
    text = unit * (300_000 // len(unit))
    assert [(c.coverage, len(c.passages)) for c in find_copies([text, text])] == [(1, 1)] * 2


def test_more_matches_than_letters_fit():
    assert len(find_copies(["好"] * 30)) == 30 * 29


def test_one_very_long_source():
    source = han(500_000, 1)
    (copy,) = find_copies([han(70, 2) + source[444_000:444_080]], [source])
    assert copy.passages == (Passage(70, 150, 444_000, 444_080),)


def test_results_do_not_depend_on_threads():
    rng = random.Random(0)
    texts = [han(2000, n) + edited(han(200, f"shared {n % 50}"), 0.05, rng) for n in range(100)]
    with thread_limit(1):
        alone = check_copies(texts)
    assert len(alone.copies) == 100
    assert check_copies(iter(texts)) == check_copies(np.array(texts)) == alone


_PIECES = st.sampled_from(
    [*CHINESE.split("，"), *ENGLISH.split(","), *"哈a1 。“\n", "哈" * 9, "ab" * 9]
)
_TEXTS = st.lists(st.lists(_PIECES, max_size=12).map("".join), max_size=6)


@given(_TEXTS, _TEXTS, _TEXTS)
def test_passages_are_ordered_and_add_up_to_the_coverage(texts, sources, template):
    check = check_copies(texts, sources, template[:1], each_other=True, min_length=6)
    for copy in check.copies:
        text, source = texts[copy.text], (texts if copy.among_texts else sources)[copy.source]
        done = letters = 0
        for start, end, source_start, source_end in copy.passages:
            assert done <= start < end <= len(text)
            assert 0 <= source_start < source_end <= len(source)
            ours, theirs = map(lexicon().fold, (text[start:end], source[source_start:source_end]))
            assert (ours[0], ours[-1]) == (theirs[0], theirs[-1])
            done, letters = end, letters + sum(map(str.isalnum, ours))
        assert copy.coverage == letters / check.findings[copy.text].length
        assert copy.coverage <= check.findings[copy.text].coverage + 1e-9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"texts": CHINESE}, "pass \\[text\\]"),
        ({"texts": [CHINESE], "sources": CHINESE}, "pass \\[text\\]"),
        ({"texts": [CHINESE], "min_length": 2}, "from 6 up"),
        ({"texts": [CHINESE], "min_length": "30"}, "whole number"),
        ({"texts": [CHINESE], "each_other": False}, "nothing to check against"),
        ({"texts": [CHINESE], "analyzer": "jieba"}, "Analyzer"),
    ],
)
@pytest.mark.parametrize("check", [find_copies, check_copies])
def test_mistakes_are_refused(check, arguments, message):
    with pytest.raises(WenhengError, match=message):
        check(**arguments)


@pytest.mark.parametrize("arguments", [({"a", "b"},), (["a"], {"a", "b"})])
def test_a_set_has_no_positions_to_report(arguments):
    with pytest.raises(WenhengError, match="no order"):
        find_copies(*arguments)


def test_a_table_names_texts_and_sources():
    check = check_copies([ENGLISH, CHINESE, TRADITIONAL], ["无关", ENGLISH], each_other=True)
    table = check.to_table(ids=["a", "b", "c"], source_ids=[7, 8], passages=False)
    assert table["band"] == ["high"] * 3
    assert table["copies"] == [[{"source": source, "coverage": 1.0}] for source in "8cb"]
    whole = {"start": 0, "end": len(ENGLISH), "source_start": 0, "source_end": len(ENGLISH)}
    assert check.to_table()["copies"][0][0]["passages"] == [whole]
    assert check.copies.to_table()["passages"][-1] == [whole]
    with pytest.raises(WenhengError, match="source_ids has 1 values for 2"):
        check.to_table(source_ids=[7])


@pytest.mark.parametrize("texts", [[], [ENGLISH], [ENGLISH, CHINESE, TRADITIONAL]])
@pytest.mark.parametrize("check", [find_copies, check_copies])
def test_results_pickle_and_make_frames(check, texts):
    result = check(texts)
    table = pickle.loads(pickle.dumps(result)).to_table()
    assert table == result.to_table() == pa.table(table).to_pydict()
    assert table == pl.DataFrame(table).to_dict(as_series=False)
    assert list(pd.DataFrame(table)) == list(table)


def test_user_words_change_nothing():
    texts = [CHINESE, TRADITIONAL]
    assert find_copies(texts, analyzer=Analyzer(["太阳能路灯"])) == find_copies(texts)


def test_passages_planted_in_real_articles(corpora):
    planted = plant(corpora.articles()[:1000], 40, 1 / 10, seed=7)
    assert min(precision_and_recall(planted, find_copies(planted.texts, planted.sources))) > 0.9
