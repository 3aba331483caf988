"""Finding the joints of names that were typed without their spaces."""

import numpy as np
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step
from wenheng.text.characters import ALPHANUMERIC, CLASS_SHIFT, CODE_MASK, DIGIT, LETTER, MARK

# Only this far around a joint is searched for the run and the address that hold it.
REACH = 64
SCHEME_END, WWW = int.from_bytes(b"://"), int.from_bytes(b"www.")
BLOCK = 32
FIRST_ACCENT, ACCENTS_END = 0xC0, 0x2000
LOWER_A, LOWER_Z, UPPER_A, UPPER_Z, ZERO, NINE = b"azAZ09"


@step
def folded(text: Array, table: Array, at: int) -> int:
    """The folded code at any position; 0 outside the text."""
    return int64(table[text[at]]) & CODE_MASK if 0 <= at < len(text) else 0


@step
def is_letter(text: Array, table: Array, at: int) -> bool:
    code = folded(text, table, at)
    return code < ACCENTS_END and bool(table[code] >> CLASS_SHIFT & (LETTER | MARK))


@step
def is_digit(text: Array, table: Array, at: int) -> bool:
    return bool(table[folded(text, table, at)] >> CLASS_SHIFT == DIGIT)


@step
def is_hump(before: int, after: int) -> bool:
    return (before >= LOWER_A) & (before <= LOWER_Z) & (after >= UPPER_A) & (after <= UPPER_Z)


@step
def is_joint(text: Array, table: Array, at: int) -> bool:
    """One letter belongs to its number (C919, 5G), unless it is a unit after several digits."""
    if is_digit(text, table, at):
        has_two = is_letter(text, table, at - 1) and is_letter(text, table, at - 2)
        return has_two and not is_hump(text[at - 2], text[at - 1])
    is_apart = is_letter(text, table, at + 1) or is_digit(text, table, at - 2)
    return is_letter(text, table, at) and is_apart


@step
def is_in_address(text: Array, table: Array, at: int) -> bool:
    """Whether the printable ASCII around a position starts with `www.`, or holds `://` or `@`."""
    start = end = at
    while start > at - REACH and ord("!") <= folded(text, table, start - 1) <= ord("~"):
        start -= 1
    while end < at + REACH and ord("!") <= folded(text, table, end) <= ord("~"):
        end += 1
    recent = 0  # The latest characters, a byte each.
    for place in range(start, end):
        recent = (recent << 8 | folded(text, table, place)) & 0xFFFFFFFF
        if recent & 0xFF == ord("@") or recent & 0xFFFFFF == SCHEME_END:
            return True
        if recent == WWW and place == start + 3:
            return True
    return False


@step
def is_parting_hump(text: Array, table: Array, at: int) -> bool:
    """A word's first hump is part of a name that is also typed without it: iPhone, MacBook.

    A later one starts another word, and so does the letter of a model number: GalaxyS24.
    """
    found = is_digit(text, table, at + 1)
    for place in range(at - 1, max(at - REACH, 0), -1):
        if found or not is_letter(text, table, place - 1):
            break
        found = is_hump(text[place - 1], text[place])
    return found


@step
def may_part(code: int) -> bool:
    return (code > 127) | ((code >= ZERO) & (code <= NINE))


@step
def is_plain(codes: Array, start: int) -> bool:
    """Whether a block and the character before it are ASCII with no digit or hump.

    With no table to read, they are all tested at once.
    """
    found = may_part(codes[uintp(start - 1)])
    for at in range(BLOCK):
        before, own = codes[uintp(start + at - 1)], codes[uintp(start + at)]
        found |= may_part(own) | is_hump(before, own)
    return not found


@kernel
def find_joints(codes: Array, offsets: Array, table: Array) -> tuple[Array, Array, Array]:
    """The text of each joint outside an address, its position there, and who may have accents."""
    owners, places = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32)
    has_accents = np.zeros(len(offsets) - 1, np.uint8)
    count = owner = 0
    for start in range(0, len(codes), BLOCK):
        if 0 < start <= len(codes) - BLOCK and is_plain(codes, start):
            continue
        before = int64(codes[max(start - 1, 0)])
        previous = int64(table[before]) >> CLASS_SHIFT
        for place in range(start, min(start + BLOCK, len(codes))):
            code = int64(codes[uintp(place)])
            own = int64(table[uintp(code)]) >> CLASS_SHIFT
            is_change = own | previous == ALPHANUMERIC
            is_camel = is_accented = False
            if own & (LETTER | MARK):
                is_camel, is_accented = is_hump(before, code), FIRST_ACCENT <= code < ACCENTS_END
            before, previous = code, own
            if not (is_change or is_camel or is_accented):
                continue
            while offsets[owner + 1] <= place:
                owner += 1
            text, at = codes[offsets[owner] : offsets[owner + 1]], place - offsets[owner]
            has_accents[owner] |= is_accented
            is_cut = is_change and is_joint(text, table, at)
            is_cut |= is_camel and is_parting_hump(text, table, at)
            if at and is_cut and not is_in_address(text, table, at):
                owners[count], places[count] = owner, at
                count += 1
    return owners[:count], places[:count], has_accents
