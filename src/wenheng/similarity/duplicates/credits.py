"""Finding the credits at the start of a text, under its title and at its end."""

import re
from functools import cache, lru_cache

from wenheng.text.language import credits
from wenheng.text.language.script import HAN_CLASS, any_of
from wenheng.text.lexicon import lexicon
from wenheng.text.lexicon.word_classes import UNKNOWN_CLASS, WORD_CLASSES
from wenheng.text.strings import Strings

Credits = list[re.Match[str]]

# No credit reaches into the MIDDLE characters of a text that is LONG, so that every repost of
# the text holds them.
LONG = 300
MIDDLE = 64
_PEOPLE = frozenset(map(WORD_CLASSES.index, ("nr", "nrfg", "nrt")))
# jieba takes many a town for a person, but also 辟谣.
_PLACES = frozenset(map(WORD_CLASSES.index, ("ns", "nt", "nrt")))
# "j" is the class of abbreviations.
NAME_CLASSES = _PEOPLE | _PLACES | frozenset(map(WORD_CLASSES.index, ("nz", "j")))

_LONGEST_TITLE = 100
_LONGEST_CREDIT = 160
# What is left must still be a text.
_SOME_TEXT = re.compile(r"(?:\W*+\w){4}")
# In under 40 words and Han characters, 作者：鲁迅 may be what the text is there to say.
_is_long = re.compile(rf"(?:\W*+(?:[{HAN_CLASS}]|[^\W{HAN_CLASS}]++)){{40}}").match
_REMEMBERED = 4096
# A name may start with a word that is rarer than this in the lexicon.
_COMMON = 1e-6

_HAN_RUN = re.compile(f"[{HAN_CLASS}]+")
has_cue = re.compile(any_of(*map(re.escape, sorted(credits.CUES)))).search
# `LEADING` and `AFTER_TITLE` are slow to fail, and most cues are mere brackets and dashes. A credit
# in Chinese cannot open a text without a Chinese cue, nor a title end without one of the others.
_CHINESE_CUES = sorted(filter(_HAN_RUN.match, credits.CUES))
_has_chinese_cue = re.compile(any_of("电", r"文\|", r"图\|", *_CHINESE_CUES)).search
_may_end_title = re.compile(r"[\n讯月(\[]").search
# Looking at a credit's first character, or the one before it, spares most tries.
_TRAILING = rf"(?:(?<![\w,、])(?<=[\s\S])|(?=[(\[_|丨—《-])){credits.TRAILING}[.。!]?\Z"
# Most programs never need the patterns, which take a while to compile.
_compiled = cache(re.compile)


def cut_out(plain: str, found: Credits) -> str:
    """The text with a line break in place of each credit."""
    for credit in reversed(found):
        plain = f"{plain[: credit.start()]}\n{plain[credit.end() :]}"
    return plain


def dateline(found: Credits) -> dict[str, tuple[int, int]]:
    """The places and days that the credits give, and where each stands."""
    return {
        "".join(filter(str.isalnum, credit[part])).lower(): credit.span(part)
        for credit in found
        if credit.lastgroup
        for part in credits.DATELINE_PARTS
        if credit[part]
    }


def find_credits(text: str) -> Credits:
    """The credits of a text from `plain_texts`, in order."""
    head_end, tail_start = len(text), 0
    if len(text) >= LONG:
        head_end, tail_start = (len(text) - MIDDLE) // 2, (len(text) + MIDDLE) // 2
    found = _leading(text, 0, head_end) if _may_open(text, head_end) else []
    start = _after_gap(text, found[-1].end() if found else 0)
    closing = _trailing(text, max(start, tail_start))
    head_end = min(head_end, closing[0].start()) if closing else head_end
    if _may_end_title(text, start, head_end) and has_cue(text, start, head_end):
        found += _beside_title(text, start, head_end)
    found += closing
    return found if found and _SOME_TEXT.match(cut_out(text, found)) else []


def _may_open(text: str, end: int) -> bool:
    return not _HAN_RUN.match(text) or bool(_has_chinese_cue(text, 0, end))


def _beside_title(text: str, start: int, end: int) -> Credits:
    latest = min(start + _LONGEST_TITLE, _before_gap(text, end))
    title_end = text.find("\n", start, latest)
    if title_end > 0 and (tag := _compiled(credits.TITLE_TAG).search(text, start, title_end)):
        return [tag, *_leading(text, title_end, end)]
    for title in _compiled(credits.AFTER_TITLE).finditer(text, start + 1, latest):
        if found := _leading(text, title.end(), end):
            return [] if _is_announced(found[0]) and not found[0].lastgroup else found
    return []


def _leading(text: str, start: int, end: int) -> Credits:
    found, pattern = [], _compiled(credits.LEADING)
    while (credit := pattern.match(text, _after_gap(text, start), end)) and _is_credit(credit):
        found.append(credit)
        start = credit.end()
    return found


def _trailing(text: str, start: int) -> Credits:
    found, pattern = [], _compiled(_TRAILING)
    end = _before_gap(text, len(text))
    place = max(start, end - _LONGEST_CREDIT)
    while has_cue(text, place, end) and (credit := pattern.search(text, place, end)):
        place = credit.start() + 1
        if _is_credit(credit):
            found.append(credit)
            end = _before_gap(text, credit.start())
            place = max(start, end - _LONGEST_CREDIT)
    return [] if found and _is_announced(found[-1]) else found[::-1]


def _is_announced(credit: re.Match[str]) -> bool:
    """What follows a colon is content, whatever it looks like."""
    return credit.string.endswith(":", 0, _before_gap(credit.string, credit.start()))


def _before_gap(text: str, end: int) -> int:
    while end and text[end - 1].isspace():
        end -= 1
    return end


def _after_gap(text: str, start: int) -> int:
    while start < len(text) and (text[start] in ",:" or text[start].isspace()):
        start += 1
    return start


def _is_credit(credit: re.Match[str]) -> bool:
    """Whether the slots for people and places hold no ordinary word, as 审核：严重 does."""
    if _compiled(credits.NEEDS_LONG_TEXT).search(credit[0]) and not _is_long(credit.string):
        return False
    if credit.lastgroup:
        slots = credit.groupdict("")
        return _is_place(slots["place"]) and all(map(_is_people, _HAN_RUN.findall(slots["names"])))
    return _has_only_names(credit[0])


@lru_cache(_REMEMBERED)
def _has_only_names(credit: str) -> bool:
    if paper := _compiled(credits.BARE_PAPER).fullmatch(credit):
        return _is_name(paper[1]) is not False
    job = _compiled(credits.JOB).search(credit)
    names = _compiled(credits.NOT_A_NAME).sub(" ", credit[job.start() :]) if job else ""
    return all(map(_is_people, _HAN_RUN.findall(names)))


@lru_cache(_REMEMBERED)
def _is_people(run: str) -> bool:
    """Whether `run` is names, end to end."""
    return not run or any(
        _compiled(credits.PERSON).fullmatch(run[:size])
        and _is_name(run[:size], _PEOPLE) is not False
        and (_is_name(run[:size]) or _is_name(run[:2], least=_COMMON) is not False)
        and _is_people(run[size:])
        for size in (2, 3, 4)
    )


@lru_cache(_REMEMBERED)
def _is_place(run: str) -> bool:
    """Whether `run` is places, end to end. The lexicon takes 开封 for a verb, but has 开封市."""
    return not run or any(
        _is_place(run[size:])
        for size in range(2, len(run) + 1)
        if _is_name(run[:size], _PLACES if size == 2 else _PLACES | _PEOPLE)
        or run[:size] in credits.UNTAGGED_PLACES
        or any(_is_name(run[:size] + unit) is not None for unit in "市县州省镇")
    )


@lru_cache(_REMEMBERED)
def _is_name(word: str, classes: frozenset[int] = NAME_CLASSES, least: float = 0) -> bool | None:
    """None if the lexicon does not know the word, or its class."""
    built_in = lexicon()
    number = int(built_in.find(Strings.of([word]))[0])
    is_known = number >= 0 and built_in.probability[number] >= least
    word_class = int(built_in.word_class[number]) if is_known else UNKNOWN_CLASS
    return None if word_class == UNKNOWN_CLASS else word_class in classes
