"""Finding the credits at the start of a text, under its title and at its end."""

import re
from functools import cache, lru_cache
from itertools import islice

from wenheng.text.language import credits
from wenheng.text.language.script import HAN_CLASS
from wenheng.text.lexicon import lexicon
from wenheng.text.lexicon.word_classes import UNKNOWN_CLASS, WORD_CLASSES
from wenheng.text.strings import Strings

Span = tuple[int, int]

# No credit reaches into the MIDDLE characters of a text that is LONG, so that every repost of
# the text holds them.
LONG = 300
MIDDLE = 64
_PEOPLE = frozenset(map(WORD_CLASSES.index, ("nr", "nrfg", "nrt")))
# jieba takes many a town for a person.
_PLACES = _PEOPLE | {WORD_CLASSES.index("ns")}
# "j" is the class of abbreviations.
NAME_CLASSES = _PLACES | frozenset(map(WORD_CLASSES.index, ("nt", "nz", "j")))

_LONGEST_TITLE = 100
_LONGEST_CREDIT = 160
# What is left must still be a text.
_SOME_TEXT = re.compile(r"(?:\W*+\w){4}")
# In words and Han characters: under this, 作者：鲁迅 may be what the text is there to say.
_LEAST_WORDS = 30
_REMEMBERED = 4096
# In the same units: a text longer than a brief says when and where in its opening.
_BRIEF = 200
_OPENING = 60

has_cue = re.compile("|".join(map(re.escape, sorted(credits.CUES)))).search
_WORD = re.compile(rf"[{HAN_CLASS}]|[^\W{HAN_CLASS}]+")
_HAN_RUN = re.compile(f"[{HAN_CLASS}]+")
_GAP = re.compile(r"[\s,:]*")
# Looking at a credit's first character, or the one before it, spares most tries.
_TRAILING = rf"(?:(?<![\w,、])(?<=[\s\S])|(?=[(\[_|丨—《-])){credits.TRAILING}[.。!]?\Z"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Most programs never need the patterns, which take a while to compile."""
    return re.compile(pattern)


def without_credits(plain: str) -> str:
    return cut_out(plain, credit_spans(plain))


def cut_out(plain: str, spans: list[Span]) -> str:
    """The text with a line break in place of each span."""
    parts, done = [], 0
    for start, end in spans:
        parts.append(plain[done:start])
        done = end
    return "\n".join([*parts, plain[done:]])


def credit_spans(plain: str) -> list[Span]:
    """Where a text from `plain_texts` has credits, in order."""
    if not (has_cue(plain) and (found := _credits(plain, is_short=False))):
        return []
    rest = _rest(plain, found)
    is_in_doubt = any(_needs_long_text(credit[0]) for credit in found)
    if is_in_doubt and len(_first_words(rest, _LEAST_WORDS)) < _LEAST_WORDS:
        found = _credits(plain, is_short=True)
        rest = _rest(plain, found)
    if not found or not _SOME_TEXT.match(rest):
        return []
    is_dated = any(credit.lastgroup for credit in found)
    if is_dated and _compiled(credits.RELATIVE_TO_DATELINE).search(_opening(rest)):
        return [span for credit in found for span in _around_place_and_day(credit)]
    return [credit.span() for credit in found]


def _credits(text: str, *, is_short: bool) -> list[re.Match[str]]:
    head_end, tail_start = len(text), 0
    if len(text) >= LONG:
        head_end, tail_start = (len(text) - MIDDLE) // 2, (len(text) + MIDDLE) // 2
    found = _leading(text, _after_gap(text, 0), head_end, is_short)
    start = _after_gap(text, found[-1].end()) if found else 0
    closing = _trailing(text, max(start, tail_start), is_short)
    head_end = min(head_end, closing[0].start()) if closing else head_end
    if has_cue(text, start, head_end):
        for title in _compiled(credits.AFTER_TITLE).finditer(text, start + 1, head_end):
            if title.start() > start + _LONGEST_TITLE:
                break
            if under_title := _leading(text, title.end(), head_end, is_short):
                return found + under_title + closing
    return found + closing


def _leading(text: str, start: int, end: int, is_short: bool) -> list[re.Match[str]]:
    found, pattern = [], _compiled(credits.LEADING)
    while (credit := pattern.match(text, start, end)) and _is_credit(credit, is_short):
        found.append(credit)
        start = _after_gap(text, credit.end())
    return found


def _trailing(text: str, start: int, is_short: bool) -> list[re.Match[str]]:
    found, pattern = [], _compiled(_TRAILING)
    end = _before_gap(text, len(text))
    place = max(start, end - _LONGEST_CREDIT)
    while has_cue(text, place, end) and (credit := pattern.search(text, place, end)):
        place = credit.start() + 1
        if _is_credit(credit, is_short):
            found.append(credit)
            end = _before_gap(text, credit.start())
            place = max(start, end - _LONGEST_CREDIT)
    return found[::-1]


def _before_gap(text: str, end: int) -> int:
    while end and text[end - 1].isspace():
        end -= 1
    return end


def _after_gap(text: str, start: int) -> int:
    gap = _GAP.match(text, start)
    return gap.end() if gap else start


def _rest(text: str, found: list[re.Match[str]]) -> str:
    return cut_out(text, [credit.span() for credit in found])


def _first_words(text: str, most: int) -> list[str]:
    return [word[0] for word in islice(_WORD.finditer(text), most)]


def _opening(text: str) -> str:
    """The first words and Han characters, spaced alike in any layout."""
    words = _first_words(text, _BRIEF)
    words = words[:_OPENING] if len(words) == _BRIEF else words
    return "".join(f" {word} " if word.isascii() else word for word in words)


def _around_place_and_day(credit: re.Match[str]) -> list[Span]:
    parts = (part for part in credits.DATELINE_PARTS if credit.groupdict().get(part))
    edges = [credit.start(), *(edge for part in parts for edge in credit.span(part)), credit.end()]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _is_credit(credit: re.Match[str], is_short: bool) -> bool:
    """Whether the slots for people and places hold no ordinary word, as 审核：严重 does."""
    if is_short and _needs_long_text(credit[0]):
        return False
    if credit.lastgroup:
        slots = credit.groupdict("")
        return _is_place(slots["place"]) and all(map(_is_people, _HAN_RUN.findall(slots["names"])))
    return _has_only_names(credit[0])


@lru_cache(_REMEMBERED)
def _needs_long_text(credit: str) -> bool:
    return bool(_compiled(credits.NEEDS_LONG_TEXT).search(credit))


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
        and (_is_name(run[:size]) or _is_name(run[:2]) is not False)
        and _is_people(run[size:])
        for size in (2, 3, 4)
    )


@lru_cache(_REMEMBERED)
def _is_place(run: str) -> bool:
    """Whether `run` is names that the lexicon knows, and then at most one that it does not."""
    is_unknown = all(_is_name(part) is None for part in (run, run[:2], run[-2:]))
    if not run or (is_unknown and len(run) in (2, 3)):
        return True
    return any(
        _is_name(run[:size], _PLACES) and _is_place(run[size:]) for size in range(2, len(run) + 1)
    )


@lru_cache(_REMEMBERED)
def _is_name(word: str, classes: frozenset[int] = NAME_CLASSES) -> bool | None:
    """None if the lexicon does not know the word, or its class."""
    built_in = lexicon()
    number = int(built_in.find(Strings.of([word]))[0])
    word_class = UNKNOWN_CLASS if number < 0 else int(built_in.word_class[number])
    return None if word_class == UNKNOWN_CLASS else word_class in classes
