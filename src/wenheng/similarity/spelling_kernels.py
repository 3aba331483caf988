"""Finding the joints of model numbers, where letters and digits meet."""

import numpy as np
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step
from wenheng.text.characters import ALPHANUMERIC, CLASS_SHIFT, CODE_MASK, DIGIT

# Only this far around a joint is searched for the run and the address that hold it.
REACH = 64
SCHEME_END, WWW = int.from_bytes(b"://"), int.from_bytes(b"www.")


@step
def folded(text: Array, table: Array, at: int) -> int:
    """The folded code at any position; 0 outside the text."""
    return int64(table[text[at]]) & CODE_MASK if 0 <= at < len(text) else 0


@step
def is_letter(text: Array, table: Array, at: int) -> bool:
    return ord("a") <= folded(text, table, at) <= ord("z")


@step
def is_digit(text: Array, table: Array, at: int) -> bool:
    return bool(table[folded(text, table, at)] >> CLASS_SHIFT == DIGIT)


@step
def is_joint(text: Array, table: Array, at: int) -> bool:
    """One letter belongs to its number (C919, 5G), unless it is a unit after several digits."""
    if is_digit(text, table, at):
        return is_letter(text, table, at - 1) and is_letter(text, table, at - 2)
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
def may_have_digits(text: Array) -> bool:
    """With no table to read, many characters are tested at once."""
    found = False
    for at in range(len(text)):
        found |= (text[at] > 127) | ((text[at] >= ord("0")) & (text[at] <= ord("9")))
    return found


@kernel
def find_joints(codes: Array, offsets: Array, table: Array) -> tuple[Array, Array]:
    """The text of each joint outside an address, and its position there."""
    owners, places = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32)
    count = 0
    for owner in range(len(offsets) - 1):
        text, previous = codes[offsets[owner] : offsets[owner + 1]], 0
        for at in range(len(text) if may_have_digits(text) else 0):
            own = int64(table[text[uintp(at)]]) >> CLASS_SHIFT
            is_change, previous = own | previous == ALPHANUMERIC, own
            if is_change and is_joint(text, table, at) and not is_in_address(text, table, at):
                owners[count], places[count] = owner, at
                count += 1
    return owners[:count], places[:count]
