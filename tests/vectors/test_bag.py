import random

import pytest

from wenheng import Analyzer
from wenheng.vectors import vocabulary as vocabularies
from wenheng.vectors.bag import Features
from wenheng.vectors.keys import KIND_NAMES
from wenheng.vectors.vocabulary import Vocabulary


def mixed_texts(seed):
    rng = random.Random(seed)
    characters = "固态电池量产在即，abcdeABé  15👍"
    return ["".join(rng.choices(characters, k=rng.choice((0, 5, 80)))) for _ in range(200)]


def counted(count):
    features = Features(Analyzer(), KIND_NAMES)
    vocabulary, rows = Vocabulary(features.lexicon), []
    for seed in range(2):
        bag = count(features, features.tokenize(mixed_texts(seed)))
        rows += [bag.offsets.tolist(), vocabulary.add(bag).tolist(), bag.counts.tolist()]
    return rows, {name: array.tolist() for name, array in vocabulary.to_arrays().items()}


def test_a_compact_bag_gives_the_columns_counts_and_spellings_of_a_full_one():
    assert counted(Features.count_compactly) == counted(Features.count)


@pytest.mark.parametrize("room", [1, 63])
def test_the_room_for_new_columns_changes_no_result(monkeypatch, room):
    expected = counted(Features.count)
    monkeypatch.setattr(vocabularies, "_NEW_AT_A_TIME", room)
    assert counted(Features.count) == expected


def test_words_that_start_alike_keep_their_own_terms():
    words = ["a", "ab", "abcdefg", "abcdefgh", "abcdefghi", "abcdefgé", "á", "abcdefgi", "1", "10"]
    assert Analyzer(stem=False).terms(" ".join(words * 3)) == words * 3
