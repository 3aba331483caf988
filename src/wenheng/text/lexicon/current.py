"""The words of the current lexicon: jieba's, and those of cutword's that are words.

jieba's counts are from before 2013, and cutword's run to 2024. Beside its dictionary, cutword lists
half a million runs of characters. The two hold most recent words, but also phrases and fragments.
"""

import math
from collections.abc import Iterator

from wenheng.text.language import function_words, negations, numbers
from wenheng.text.language.recent_words import RECENT_WORDS
from wenheng.text.language.surnames import SURNAMES
from wenheng.text.lexicon.sources import Fold, WordCounts, read_counts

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


def current_words(jieba: WordCounts, fold: Fold) -> WordCounts:
    """Each count is the mean of the two sources', on the scale of jieba's."""
    recent = read_counts("cutword", "dict.txt", fold)
    runs = read_counts("cutword", "unionwords.txt", fold, _LEAST_NAME_COUNT)
    seen, tags = runs.counts | recent.counts, runs.tags | recent.tags
    scale = jieba.total / recent.total / 2
    counts = {
        word: count / 2 + (max(seen[word], _UNSEEN_COUNT) * scale if word in seen else 0)
        for word, count in jieba.counts.items()
        if not _is_sum(word, jieba.tags[word])
    }
    words = WordCounts(counts, dict(jieba.tags), jieba.total)
    # Short ones first, so that 新能源汽车 is judged beside 新能源.
    for word in sorted(_without_fragments(seen), key=len):
        count, tag = max(seen[word], _UNSEEN_COUNT), tags[word]
        if word not in jieba.tags and _is_word(word, count, tag, word in recent.tags, scale, words):
            counts[word], words.tags[word] = count * scale, _word_class(word, tag, words)
    for word in RECENT_WORDS:
        counts[word] = max(counts.get(word, 0), _RECENT_COUNT * scale)
        words.tags.setdefault(word, "n")
    commonest_first = sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))
    return words._replace(counts=dict(commonest_first))


def _is_sum(word: str, tag: str) -> bool:
    """Such as 万元, which would part 26万 from its 万."""
    return word[0] in numbers.LARGE_NUMERALS and tag == "m" and bool(word.strip(numbers.NUMERALS))


def _without_fragments(seen: dict[str, float]) -> Iterator[str]:
    """Leaves out what is mostly part of something longer, as 郁症 is of 抑郁症."""
    inside: dict[str, float] = {}
    for word, count in seen.items():
        if count >= _LEAST_NAME_COUNT:
            for part in (word[1:], word[:-1]):
                inside[part] = max(inside.get(part, 0), count)
    for word, count in seen.items():
        if len(word) == 1 or inside.get(word, 0) <= _FRAGMENT_SHARE * count:
            yield word


def _is_word(
    run: str, count: float, tag: str, in_dictionary: bool, scale: float, words: WordCounts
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


def _likeliest_parts(run: str, words: WordCounts) -> tuple[float, tuple[str, ...]]:
    """The known words that spell a short run, and the chance that they meet."""
    ways: list[tuple[float, tuple[str, ...]]] = [] if run else [(1.0, ())]
    for end in range(1, len(run) + 1):
        if count := words.counts.get(run[:end], _UNSEEN_COUNT if end == 1 else 0):
            chance, parts = _likeliest_parts(run[end:], words)
            ways.append((chance * count / words.total, (run[:end], *parts)))
    return max(ways)


def _word_class(word: str, tag: str, known: WordCounts) -> str:
    if tag == "nr" and word[0] in SURNAMES and len(word) <= 3:
        return "nr"
    if tag in _CLASSES:
        return _CLASSES[tag]
    # Chinese puts a compound's head last.
    head = next(filter(None, (known.tags.get(word[start:]) for start in range(1, len(word)))), "n")
    return head if head == "a" or (head in ("v", "vn", "t") and len(word) > 2) else "n"
