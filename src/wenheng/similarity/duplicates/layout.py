"""Taking layout out of a text: hard wraps, width, script, spacing and idle punctuation.

Nothing here adds, removes or moves a letter, a digit, a Han character or an emoji, so the nth of
them in the result is the nth in the text as typed.
"""

import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text.characters import CLASS_SHIFT, CODE_MASK, LETTER, SPACE
from wenheng.text.language.negations import NEGATING_CHARACTERS
from wenheng.text.language.numbers import NUMERALS
from wenheng.text.language.script import HAN_CLASS, VARIANT_WORDS
from wenheng.text.lexicon import lexicon
from wenheng.text.strings import Strings, code_points, text_of

INVISIBLE = "\u200b"
# Each of a value's characters is another way to print its key.
_STYLES = {
    INVISIBLE: "\u00ad\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\ufeff",
    "\n": "\r\v\f\x85\u2028\u2029",
    '"': "“”„「」〝〞«»",
    "'": "‘『』",
    "[": "【〔〖",
    "]": "】〕〗",
    "-": "–−",
    "—": "―─",
    "·": "•・‧",
    "~": "〜",
    "…": "⋯",
}

_HAN = re.compile(f"[{HAN_CLASS}]")
# Narrower lines of one length are a column of values.
_LEAST_WIDTH = 5
# A title and a credit that were added to a wrapped text may be wider than it.
_WIDEST_LINES = 4
# English is mostly wrapped at spaces, which leaves a few lines of one length by chance.
_LEAST_CUT_WORDS = 4
_CUTS_PER_BREAK = 3
_INSIDE_WORD = re.compile(r"[!-~][!-~]")
_OPEN_BRACKET = re.compile(r"[(（\[【][^)）\]】]{0,40}$")

_SINGLE_QUOTES = re.compile(r"'(?<![A-Za-z0-9]')((?>(?:[^']|(?<=\w)'(?=[a-z])){1,400}))'")
_REPEATED_MARKS = re.compile(r"…[…\s]*|\.\s*\.\s*\.[.\s]*|—[—\s]*|-\s*-[-\s]*|[?!][?!\s]*")
_PAUSE = re.compile(r"[\s,、;。.!]+")
_SPACES = re.compile(r"\s+")
_DENIAL = re.compile(rf"[{NEGATING_CHARACTERS}]\w*\Z")
_DENIAL_REACH = 4
# What stands for a Chinese pause: one that layout may have made, a typed one, a mark between two
# Han characters, and one that ends a denial.
_BREAK, _COMMA, _CLAUSE, _AFTER_DENIAL = "\n\t\f\v"
_ANY_PAUSE = re.compile(f"[{_BREAK}{_COMMA}{_CLAUSE}{_AFTER_DENIAL}]")
_FIRST_CAPITAL = re.compile(r"[A-Z](?=[a-z]{2,}\b)")


def plain_texts(texts: Sequence[str]) -> list[str]:
    """The texts without hard wraps, in one width, script and style of marks. Case is kept."""
    strings = Strings.of([_unwrapped(text) if "\n" in text else text for text in texts])
    codes = folding().take(strings.codes)
    folded = Strings(codes, strings.offsets).tolist()
    joined = text_of(codes).replace(INVISIBLE, "")
    if len(joined) < len(codes):
        folded = [text.replace(INVISIBLE, "") for text in folded]
    for variant, usual in VARIANT_WORDS.items():
        if variant in joined:
            folded = [text.replace(variant, usual) for text in folded]
    return folded


def without_idle_marks(plain: str) -> str:
    """A plain text with only the spaces and punctuation that could change its sense.

    Whether a Chinese pause does depends on the other text, so each leaves a control character.
    """
    text = _REPEATED_MARKS.sub(_one_mark, _SINGLE_QUOTES.sub(r'"\1"', plain)).strip()
    text = _PAUSE.sub(_pause_in_chinese if _HAN.search(text) else _pause, text)
    return text[0].lower() + text[1:] if _FIRST_CAPITAL.match(text) else text


def without_pauses(marked: str) -> str:
    return _ANY_PAUSE.sub("", marked)


def typed_pauses(marked: str) -> tuple[int, int]:
    """Those that may not be lost, and the others."""
    return marked.count(_CLAUSE) + marked.count(_AFTER_DENIAL), marked.count(_COMMA)


def telling_pause(*marked: str) -> tuple[int, bool] | None:
    """Where two texts of the same words pause to another effect, and whether after a denial.

    A space may be left out, but not moved (取消 订单继续), nor lost after a denial (不行 退款).
    A mark between Han characters may only become another pause (禁止，停车).
    """
    ours, theirs = (
        {pause.start() - count: pause[0] for count, pause in enumerate(_ANY_PAUSE.finditer(text))}
        for text in marked
    )
    shared = ours.keys() & theirs.keys()
    own = {at: mark for at, mark in (ours | theirs).items() if at not in shared and mark != _BREAK}
    if denials := [at for at in own if own[at] == _AFTER_DENIAL]:
        return min(denials), True
    is_moved = own.keys() & ours and own.keys() & theirs
    return (min(own), False) if is_moved or _CLAUSE in own.values() else None


@cache
def folding() -> Array:
    """By code point, the character that a plain text has for it."""
    table = lexicon().table
    folded, classes = table & CODE_MASK, table >> CLASS_SHIFT
    changed = (classes == LETTER) & (folded != np.arange(sys.maxunicode + 1, dtype=np.uint32))
    for code in np.flatnonzero(changed).tolist():
        if chr(code).isupper():
            folded[code] = ord(chr(folded[code]).upper()[0])
    spaces = [code for code in np.flatnonzero(classes == SPACE).tolist() if chr(code).isspace()]
    folded[spaces] = ord(" ")
    folded[ord("\n")] = ord("\n")
    for plain, styles in _STYLES.items():
        folded[code_points(styles)] = ord(plain)
    result: Array = folded
    return result


def _unwrapped(text: str) -> str:
    """Without the line breaks that a fixed width put in, which may fall inside a word or number."""
    lines = text.splitlines()
    indents = Counter(line[: len(line) - len(line.lstrip())] for line in lines if line)
    for indent, _ in indents.most_common(1):
        lines = [line.removeprefix(indent) for line in lines]
    wraps = _chinese_wraps(lines) if _HAN.search(text) else _cut_words(lines)
    return "".join(line if number in wraps else f"{line}\n" for number, line in enumerate(lines))


def _chinese_wraps(lines: list[str]) -> set[int]:
    # A wide character may not have fitted into a line's last column.
    full = max(_full_lines(lines, len, 0), _full_lines(lines, _columns, 1), key=len)
    if len(full) == 1:  # Any text has a longest line.
        line, following = lines[min(full) : min(full) + 2]
        if not (_is_inside_word(line, following) or _OPEN_BRACKET.search(line)):
            return set()
    if not any(_HAN.search(lines[number]) for number in full):
        return set()
    # A credit may have been put before the first line since.
    is_lengthened = len(lines[0]) > len(lines[max(full)]) and _is_inside_word(*lines[:2])
    return full | {0} if is_lengthened else full


def _cut_words(lines: list[str]) -> set[int]:
    """The full lines of a text in letters, if it was cut with no regard for its words."""
    full = _full_lines(lines, len, 0)
    breaks = {number for number, pair in enumerate(pairwise(lines)) if _is_inside_word(*pair)}
    is_cut = len(breaks & full) >= max(_LEAST_CUT_WORDS, _CUTS_PER_BREAK * len(breaks - full))
    return full if is_cut and any(" " in lines[number] for number in full) else set()


def _full_lines(lines: list[str], measure: Callable[[str], int], slack: int) -> set[int]:
    """The lines, other than the last, that reach the text's right margin."""
    widths = list(map(measure, lines))
    width = Counter(sorted(widths, reverse=True)[:_WIDEST_LINES]).most_common(1)[0][0]
    least = max(width - slack, _LEAST_WIDTH * (1 + slack))
    return {number for number, own in enumerate(widths[:-1]) if least <= own <= width + slack}


def _columns(line: str) -> int:
    return 2 * len(line) - len(line.encode("ascii", "ignore"))


def _is_inside_word(line: str, following: str) -> bool:
    return bool(_INSIDE_WORD.match(line[-1:] + following[:1]))


def _one_mark(run: re.Match[str]) -> str:
    if run[0][0] in "?!":
        return "?" if "?" in run[0] else run[0]
    return "…" if run[0][0] in "…." else "—"


def _pause_in_chinese(pause: re.Match[str]) -> str:
    """Chinese is written with a comma, a space or nothing, but 三、四 is not 三四."""
    text, (start, end) = pause.string, pause.span()
    left, right = text[start - 1 : start], text[end : end + 1]
    if left.isdigit() and pause[0][0] == "!":  # It may be a factorial.
        return "!"
    if not (left and right and (_HAN.match(left) or _HAN.match(right))):
        is_beside_mark = left in '")]》%?' or right in '"([《'
        return "" if left and is_beside_mark else _pause(pause)
    if right.isdigit() and pause[0].endswith(" ."):
        return "."
    is_in_han = len(_HAN.findall(left + right)) == 2
    is_layout = pause[0].isspace() and ("\n" in pause[0] or not is_in_han)
    if is_layout or not left.isalnum():
        return _BREAK
    if left in NUMERALS and right in NUMERALS:
        return ","
    if _DENIAL.search(text, max(start - _DENIAL_REACH, 0), start):
        return _AFTER_DENIAL
    return _CLAUSE if is_in_han and not pause[0].isspace() else _COMMA


def _pause(pause: re.Match[str]) -> str:
    """Between words in letters every mark counts, and a space counts where it parts two things."""
    text, (start, end) = pause.string, pause.span()
    left, right = text[start - 1 : start], text[end : end + 2]
    if not right:
        return "!" if left.isdigit() and pause[0][0] == "!" else ""
    spelled = pause[0].replace("。", ". ").replace("、", ", ")
    marks = "".join(spelled.split())
    if marks and right[0].isdigit() and (left.isdigit() or marks.endswith(".")):
        return _SPACES.sub(" ", spelled)  # "1.5", "1. 5" and "1 .5" are three things.
    if marks:
        return marks
    parts_words = left.isalnum() and right[0].isalnum() and left.isdigit() == right[0].isdigit()
    parts_sign = left == "-" and right[0].isdigit() and "\n" not in spelled
    opens_sign = left.isalnum() and right[0] == "-" and right[1:].isdigit()
    return " " if parts_words or parts_sign or opens_sign else ""
