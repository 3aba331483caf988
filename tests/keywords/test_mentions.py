from wenheng import Analyzer
from wenheng.keywords.mentions import texts_with
from wenheng.text.batch import CHUNK_ROWS


def found(phrases, texts):
    return [rows.tolist() for rows in texts_with(phrases, texts, Analyzer())]


def test_a_phrase_is_found_as_whole_words_side_by_side():
    texts = ["味道不错", "味道，不错", "这家的味道不錯啊", "Solid-state batteries", "a start", ""]
    phrases = ["味道不错", "solid state battery", "art", "味道", "！"]
    assert found(phrases, texts) == [[0, 2], [3], [], [0, 1, 2], []]


def test_a_phrase_stays_within_one_text_of_any_chunk():
    texts = ["味道", "不错"] * CHUNK_ROWS + ["味道不错，味道不错"]
    assert found(["味道不错"], texts) == [[2 * CHUNK_ROWS]]


def test_nothing_is_found_in_nothing():
    assert found([], ["味道"]) == []
    assert found(["味道"], []) == found(["味道"], ["！"]) == [[]]
