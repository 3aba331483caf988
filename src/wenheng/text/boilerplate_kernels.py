"""Finding the few places in a text where boilerplate can stand."""

from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, pick, step
from wenheng.text.language.script import FIRST_WIDE

# What a character is, as bits of `marks`.
LINE_END, BRACKET, JOINT, FULL_STOP, DOT = 1, 2, 4, 8, 16
CUE, CUE_START, CUE_END = 32, 64, 128  # A cue by itself, and the halves of one of two characters.
CLAUSE_END, SPACE, CAPITAL, SMALL_LETTER = 256, 512, 1024, 2048
PADDING, SENTENCE_END, LATIN_SENTENCE_END, LEFT_OUT = 4096, 8192, 16384, 32768
ANCHORS = LINE_END | BRACKET | JOINT
MARKED_CODES = 1 << 16

# The kinds of credit.
CHINESE_OPENING, ENGLISH_OPENING, BRACKETED, SITE_TAG = range(4)
CUE_WINDOW = 48
SPACE_BAR = ord(" ")


@step
def mark_at(codes: Array, marks: Array, position: int) -> int:
    code = int64(codes[uintp(position)])
    return int64(marks[uintp(pick(code < MARKED_CODES, code, 0))])


@step
def next_marked(codes: Array, marks: Array, position: int, end: int, wanted: int) -> int:
    while position < end and not mark_at(codes, marks, position) & wanted:
        position += 1
    return position


@step
def note(found: Array, count: int, is_wanted: int, text: int, first: int, second: int) -> int:
    """Write the next row if it is wanted and there is room. Returns the new count."""
    if is_wanted and count < len(found):
        found[count, 0], found[count, 1], found[count, 2] = text, first, second
    return count + is_wanted


@step
def openings_at(codes: Array, marks: Array, start: int, end: int) -> int:
    """A bit for each kind of credit that could open the clause at `start`."""
    while start < end and mark_at(codes, marks, start) & SPACE:
        start += 1
    if start + 1 >= end:
        return 0
    first, previous, has_han = mark_at(codes, marks, start), int64(0), False
    kinds = int64(first & CAPITAL != 0 and codes[start + 1] < FIRST_WIDE) << ENGLISH_OPENING
    for position in range(start, start if first & BRACKET else min(end, start + CUE_WINDOW)):
        mark = mark_at(codes, marks, position)
        has_han |= codes[position] >= FIRST_WIDE
        if has_han and (mark & CUE or (previous & CUE_START and mark & CUE_END)):
            return kinds | 1 << CHINESE_OPENING
        if mark & CLAUSE_END:
            break
        previous = mark
    return kinds


@step
def ends_sentence(codes: Array, marks: Array, position: int, stop: int) -> bool:
    is_stop = mark_at(codes, marks, position) & stop != 0
    return bool(is_stop and (stop == FULL_STOP or codes[position + 1] == SPACE_BAR))


@step
def sentence_starts(codes: Array, marks: Array, start: int, end: int) -> tuple[int, int]:
    """Just after the first 。 and the last, or in a text with none, after ". ". Else -1."""
    is_chinese = next_marked(codes, marks, start, end, FULL_STOP) < end
    stop = FULL_STOP if is_chinese else DOT
    first, last = start, end - 2
    while first <= last and not ends_sentence(codes, marks, first, stop):
        first += 1
    while last > first and not ends_sentence(codes, marks, last, stop):
        last -= 1
    return (first + 1 + (stop == DOT), last + 1 + (stop == DOT)) if first <= last else (-1, -1)


@kernel
def credit_places(codes: Array, offsets: Array, marks: Array, places: Array) -> int:
    """Fill the rows of `places` with a text, a position in it, and a kind of credit to look for.

    A credit opens a line, follows the first or the last sentence, or starts at a mark of its own.
    Returns how many rows that takes, though there may be room for fewer.
    """
    count = int64(0)
    for text in range(len(offsets) - 1):
        start, end = offsets[text], offsets[text + 1]
        second, last = sentence_starts(codes, marks, start, end)
        position = line = start
        while position < end:
            mark, kinds = mark_at(codes, marks, position), int64(0)
            if position == line or position == second or position == last:  # noqa: SIM109
                kinds = openings_at(codes, marks, position, end)
            kinds |= (mark & BRACKET != 0) << BRACKETED
            if mark & JOINT and position + 1 < end:
                kinds |= (mark_at(codes, marks, position + 1) & SMALL_LETTER == 0) << SITE_TAG
            for kind in range(SITE_TAG + 1):
                count = note(places, count, kinds >> kind & 1, text, position - start, kind)
            position += 1
            if mark & LINE_END:
                line = position
            else:
                stop = second if second >= position else last if last >= position else end
                position = next_marked(codes, marks, position, stop, ANCHORS)
    return count


@step
def sentence_end(codes: Array, marks: Array, position: int, end: int) -> int:
    while position < end and not mark_at(codes, marks, position) & LEFT_OUT:
        mark = mark_at(codes, marks, position)
        position += 1
        is_spaced = mark & LATIN_SENTENCE_END and position < end and codes[position] == SPACE_BAR
        if mark & SENTENCE_END or is_spaced:
            break
    return position


@kernel
def part_spans(codes: Array, offsets: Array, marks: Array, parts: Array) -> int:
    """Like `credit_places`, with a text and the span in `codes` of each of its lines, unpadded.

    The last line is taken in sentences, since a footer may have lost its line break.
    """
    count = int64(0)
    for text in range(len(offsets) - 1):
        start, end = offsets[text], offsets[text + 1]
        while end > start and mark_at(codes, marks, end - 1) & (PADDING | LINE_END):
            end -= 1
        last_line = end
        while last_line > start and not mark_at(codes, marks, last_line - 1) & LINE_END:
            last_line -= 1
        while start < end:
            if mark_at(codes, marks, start) & (PADDING | LINE_END):
                start += 1
                continue
            if start < last_line:
                stop = next_marked(codes, marks, start, end, LINE_END)
            else:
                stop = sentence_end(codes, marks, start, end)
            while mark_at(codes, marks, stop - 1) & PADDING:
                stop -= 1
            count = note(parts, count, 1, text, start, stop)
            start = stop
    return count
