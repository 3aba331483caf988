import random

import pytest

from wenheng import Analyzer
from wenheng.vectors import vocabulary as vocabularies
from wenheng.vectors.bag import Features
from wenheng.vectors.compact import CompactBag
from wenheng.vectors.keys import KIND_NAMES
from wenheng.vectors.vocabulary import Vocabulary


def mixed_texts(seed):
    rng = random.Random(seed)
    characters = "固态电池量产在即，abcdeABé  15👍"
    return ["".join(rng.choices(characters, k=rng.choice((0, 5, 80)))) for _ in range(200)]


def counted(add):
    features = Features(Analyzer(), KIND_NAMES)
    vocabulary = Vocabulary(features.lexicon)
    rows = [add(vocabulary, features, features.tokenize(mixed_texts(seed))) for seed in range(2)]
    arrays = {name: array.tolist() for name, array in vocabulary.to_arrays().items()}
    return [[array.tolist() for array in chunk] for chunk in rows], arrays


def add_bag(vocabulary, features, tokens):
    bag = features.count(tokens)
    return bag.offsets, vocabulary.add(bag), bag.counts


def add_compact_bag(vocabulary, features, tokens):
    tally, (offsets, places, counts) = CompactBag.of(features, tokens)
    return offsets, vocabulary.add_tally(tally)[places], counts


def test_a_compact_bag_gives_the_columns_counts_and_spellings_of_a_full_one():
    assert counted(add_compact_bag) == counted(add_bag)


@pytest.mark.parametrize("room", [1, 63])
def test_the_room_for_new_columns_changes_no_result(monkeypatch, room):
    expected = counted(add_bag)
    monkeypatch.setattr(vocabularies, "_NEW_AT_A_TIME", room)
    assert counted(add_bag) == expected


def test_words_that_start_alike_keep_their_own_terms():
    words = ["a", "ab", "abcdefg", "abcdefgh", "abcdefghi", "abcdefgé", "á", "abcdefgi", "1", "10"]
    assert Analyzer(stem=False).terms(" ".join(words * 3)) == words * 3
