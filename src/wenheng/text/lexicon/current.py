"""The words of the current lexicon: jieba's, and those of cutword's that are words.

jieba's counts are from before 2013, and cutword's run to 2024. Beside its dictionary, cutword lists
half a million runs of characters. The two hold most recent words, but also phrases and fragments.
"""

import math
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text.language import function_words, negations, numbers
from wenheng.text.language.recent_words import RECENT_WORDS
from wenheng.text.language.surnames import SURNAMES
from wenheng.text.lexicon.sources import Fold, WordCounts, read_counts
from wenheng.text.strings import Strings

# What a word counts as that cutword lists but never saw.
_UNSEEN_COUNT = 0.3
# What a word of our own list counts as: about as much as 内卷 does.
_RECENT_COUNT = 40
# By its length, how often a run must occur, and its least cohesion: the log of how much likelier it
# is than its parts side by side.
_COMPOUNDS = {2: (8, -math.inf), 3: (15, 2.0), 4: (40, 4.5)}
# The same for a noun of single characters, of which one is grammar: 碳中和, 饿了么.
_AROUND_GRAMMAR = (20, 7.5)
# A name is kept though it is rare, if its parts would hardly ever meet by chance.
_LEAST_NAME_COUNT, _NAME_COHESION, _LONGEST_NAME = 3, 10.0, 5
# A run is a fragment if this share of its uses lie in one that is a character longer.
_FRAGMENT_SHARE = 0.8
_GRAMMAR = frozenset(
    function_words.FUNCTION_CHARACTERS
    + negations.PLAIN_NEGATING_CHARACTERS
    + numbers.NUMBER_PREFIXES
)
# cutword's tags for a word as it stood in one sentence, as jieba's word classes. Its others, such
# as those for a modifier, say little of a word by itself.
_CLASSES = {"nn": "n", "nr": "nz", "vv": "v", "va": "a", "nt": "t", "pn": "r", "ij": "e", "on": "o"}
_CLASSES |= dict.fromkeys(("cd", "od"), "m")
_ADVERBS = ("d", "ad", "vd")
# As words, these would take the first half of 好吃, 好看 and 好用.
_CLIPPING_PHRASES = ("不太好", "不是太好", "好不好")


class _Known(NamedTuple):
    """The words so far."""

    counts: dict[str, float]
    tags: dict[str, str]
    total: float


def current_words(jieba: WordCounts, fold: Fold) -> WordCounts:
    """Each count is the mean of the two sources', on the scale of jieba's."""
    recent = read_counts("cutword", "dict.txt", fold)
    seen = recent.followed_by(read_counts("cutword", "unionwords.txt", fold, _LEAST_NAME_COUNT))
    scale, in_jieba = jieba.total / recent.total / 2, jieba.rows_of(seen.words)
    uses, shared = np.maximum(seen.counts, _UNSEEN_COUNT), in_jieba >= 0
    means = jieba.counts / 2
    means[in_jieba[shared]] += uses[shared] * scale
    listed = jieba.words.tolist()
    counts = dict(zip(listed, means.tolist(), strict=True))
    known = _Known(counts, dict(zip(listed, jieba.tags.tolist(), strict=True)), jieba.total)
    for word in filter(_is_sum, jieba.words.tolist(np.flatnonzero(jieba.tags == "m"))):
        del counts[word]

    rows = np.flatnonzero(~shared & ~_are_fragments(seen))
    # Short ones first, so that 新能源汽车 is judged beside 新能源.
    rows = rows[np.argsort(seen.words.lengths[rows], kind="stable")]
    columns = (uses[rows], seen.tags[rows], rows < len(recent.words))
    for word, count, tag, in_dictionary in zip(
        seen.words.tolist(rows), *(column.tolist() for column in columns), strict=True
    ):
        if _is_word(word, count, tag, in_dictionary, scale, known):
            counts[word], known.tags[word] = count * scale, _word_class(word, tag, known)
    for word in sorted(RECENT_WORDS):
        counts[word] = max(counts.get(word, 0), _RECENT_COUNT * scale)
        known.tags.setdefault(word, "n")
    for phrase in _CLIPPING_PHRASES:
        counts.pop(phrase, None)
    words, tags = Strings.of(list(counts)), np.array(list(map(known.tags.get, counts)))
    return WordCounts(words, np.array([*counts.values()]), tags, jieba.total).commonest_first()


def _is_sum(amount: str) -> bool:
    """Such as 万元, which would part 26万 from its 万."""
    return amount[0] in numbers.LARGE_NUMERALS and bool(amount.strip(numbers.NUMERALS))


def _are_fragments(seen: WordCounts) -> Array:
    """Whether each is mostly part of something longer, as 郁症 is of 抑郁症."""
    longer = seen.take(np.flatnonzero(seen.counts >= _LEAST_NAME_COUNT))
    edges = longer.words.offsets.astype(np.int32)
    starts, ends = np.append(edges[:-1] + 1, edges[:-1]), np.append(edges[1:], edges[1:] - 1)
    parts = seen.rows_of(Strings.at(longer.words.codes, starts, ends))
    inside = np.zeros(len(seen.words) + 1)  # The last takes the parts that were not seen.
    np.maximum.at(inside, parts, np.tile(longer.counts, 2))
    are_fragments: Array = (seen.words.lengths > 1) & (inside[:-1] > _FRAGMENT_SHARE * seen.counts)
    return are_fragments


def _is_word(
    run: str, count: float, tag: str, in_dictionary: bool, scale: float, words: _Known
) -> bool:
    """Whether a run is one word, and no phrase. The dictionary is doubted only over grammar."""
    least_count, least_cohesion = _COMPOUNDS.get(len(run), (math.inf, 0))
    opens = run[0] in function_words.PHRASE_OPENINGS
    closes = run[-1] in function_words.PHRASE_ENDINGS
    if in_dictionary and (len(run) == 1 or not (opens or closes or _GRAMMAR.intersection(run))):
        return True
    if len(run) > _LONGEST_NAME or (count < least_count and tag != "nr"):
        return False
    chance, parts = _likeliest_parts(run, words)
    classes = [words.tags.get(part) for part in parts]
    is_bound = (opens and len(parts[0]) == 1) or (closes and len(parts[-1]) == 1)
    if is_bound or _GRAMMAR.intersection(parts) or "r" in classes[1:]:
        if tag not in ("nn", "nr") or len(parts) < len(run) or "的" in parts:
            return False
        least_count, least_cohesion = _AROUND_GRAMMAR
    elif in_dictionary:
        return True
    if not parts[0].strip(numbers.NUMERALS):
        return False
    if len(run) > 3 and (classes[0] in _ADVERBS or set(classes) == {"v"}):  # 加快推进
        return False
    cohesion = math.log(count * scale / words.total / chance)
    if "m" in classes and tag == "ad":  # 前几天, but not 一带一路
        least_cohesion = _AROUND_GRAMMAR[1]
    is_name = tag == "nr" and cohesion > _NAME_COHESION and min(map(len, parts)) == 1
    return is_name or (count >= least_count and cohesion > least_cohesion)


def _likeliest_parts(run: str, words: _Known) -> tuple[float, tuple[str, ...]]:
    """The known words that spell a short run, and the chance that they meet."""
    ways: list[tuple[float, tuple[str, ...]]] = [] if run else [(1.0, ())]
    for end in range(1, len(run) + 1):
        if count := words.counts.get(run[:end], _UNSEEN_COUNT if end == 1 else 0):
            chance, parts = _likeliest_parts(run[end:], words)
            ways.append((chance * count / words.total, (run[:end], *parts)))
    return max(ways)


def _word_class(word: str, tag: str, known: _Known) -> str:
    if tag == "nr" and word[0] in SURNAMES and len(word) <= 3:
        return "nr"
    if tag in _CLASSES:
        return _CLASSES[tag]
    # Chinese puts a compound's head last.
    head = next(filter(None, (known.tags.get(word[start:]) for start in range(1, len(word)))), "n")
    return head if head == "a" or (head in ("v", "vn", "t") and len(word) > 2) else "n"
