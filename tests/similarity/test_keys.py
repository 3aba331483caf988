"""Marking by keys against a comparison of all pairs, and work in blocks against work in one."""

import random

import numpy as np
import pytest

from tests.similarity import test_safe_dropping as samples
from tests.similarity.test_duplicates import families
from wenheng import Comparison, check_copies, find_duplicates
from wenheng.similarity import blocks, vectors
from wenheng.similarity.copies import letters, matches
from wenheng.similarity.duplicates import credits, form_kernels, forms, join, matcher

TEXTS = (samples.HEADLINE, samples.ENGLISH_HEADLINE, samples.NOTICE * 2, samples.ENGLISH_NOTICE)
CREDITS = ("{}(图)", "快讯：{}", *samples.ARTICLE_CREDITS, *samples.ENGLISH_ARTICLE_CREDITS)


def varied_reposts(count, seed=0):
    """Short and long texts, with credits, other layouts, small changes, or nothing in them."""
    rng = random.Random(seed)
    changes = (
        lambda text: rng.choice(CREDITS).format(text),
        lambda text: rng.choice(CREDITS).format(text),
        lambda text: f"车企加快布局\n{rng.choice(CREDITS).format(text)}",
        lambda text: text.replace("，", rng.choice(("", " ", "\u200b，")), 1),
        lambda text: text.replace("固态", "固态，").replace("the ", "the  "),
        lambda text: text.replace("量产", "不量产").replace("15", "16").replace("build", "buy"),
    )
    texts = [None, "", "！", "", "！"]
    while len(texts) < count:
        texts.append(rng.choice(TEXTS))
        for change in rng.sample(changes, rng.randrange(3)):
            texts[-1] = change(texts[-1])
    return rng.sample(texts, count)


def assert_marks_equal_those_of_all_pairs(texts):
    """A text joins a kept one that it agrees with, and passes a group only for a difference."""
    found, groups = find_duplicates(texts), {}
    for position, original in enumerate(found.duplicate_of):
        for first, members in groups.items():
            if first == original:
                break
            assert any(found.difference(member, position) for member in members)
        if original is not None:
            assert not found.difference(original, position)
            groups[original].append(position)
        elif any(map(str.isalnum, texts[position] or "")):
            groups[position] = [position]
    assert 1 < len(found.groups) <= len(groups) < len(texts)


@pytest.mark.parametrize("seed", range(3))
def test_keys_mark_what_comparing_all_pairs_does(seed):
    assert_marks_equal_those_of_all_pairs(varied_reposts(90, seed))


def test_no_short_cut_misses_a_credit(monkeypatch):
    openings = ("文|王明\n{}", "新华社电(图){}", "快\u200b讯：{}", "（记者 王明）{}")
    texts = [form.format(TEXTS[0]) for form in (*CREDITS, *openings)]
    texts += [f"车企加快布局 {text}" for text in texts] + varied_reposts(200)
    texts = [text or "" for text in texts]
    keys = forms.form_keys(texts).tolist()
    for name in ("_may_open", "_may_end_title"):
        monkeypatch.setattr(credits, name, lambda *_: True)
    monkeypatch.setattr(form_kernels, "find_cued", lambda _, ends, cues: np.ones(len(ends) - 1))
    assert forms.form_keys(texts).tolist() == keys


def test_a_sort_in_steps_is_a_sort(monkeypatch):
    monkeypatch.setattr(blocks, "_ITEMS_AT_A_TIME", 7)
    values = np.random.default_rng(0).integers(-50, 50, 301)
    assert blocks.sort_in_steps(values.copy()).tolist() == sorted(values)


def test_the_size_of_a_block_changes_no_result(monkeypatch):
    texts = families(400, 60) + varied_reposts(60)

    def results():
        found = find_duplicates(texts, 0.4)
        return (
            (found.groups, found.similar_to, list(found.pairs()), found.best(2)),
            find_duplicates(texts[:200], 0.3, against=texts[200:]).best(2),
            Comparison(texts).scores(np.arange(300), np.arange(1, 301)).tolist(),
            tuple(check_copies(texts[100:], texts[:100], each_other=True)),
        )

    expected = results()
    for module in (join, matcher, vectors):
        monkeypatch.setattr(module, "MOST_READS", 2000)
    for module in (join, matcher, letters):
        monkeypatch.setattr(module, "steps", lambda count, size=99: blocks.steps(count, size))
    monkeypatch.setattr(blocks, "_ITEMS_AT_A_TIME", 50)
    monkeypatch.setattr(forms, "_SEARCHED_AT_A_TIME", 9)
    monkeypatch.setattr(matcher, "_SORTED_AT_A_TIME", 500)
    monkeypatch.setattr(matches, "_LETTERS_AT_A_TIME", 70)
    assert results() == expected
