"""From pieces to units: the words that can be in a keyword, each bound to what it cannot lose."""

from typing import Any

import numpy as np

from wenheng.arrays import Array
from wenheng.jit import int64, kernel, step
from wenheng.keywords.roles import (
    AMOUNT,
    FIRST,
    GAP,
    IDIOM,
    INNER,
    LAST,
    LINK,
    MODIFIER,
    NAME,
    NEGATED,
    NEGATION,
    NEW_WORD,
    NOUN,
    PLURAL,
    PROPER,
    QUOTED,
    STOPPED,
    SURNAME,
    TERM,
    USER_TERM,
    WALL,
)
from wenheng.text.latin_kernels import CARRIAGE_RETURN, DOT, HYPHEN, LINE_FEED, is_among
from wenheng.text.pieces import HAN_WORD, LETTER_WORD, NUMBER, SPACE_PIECE, USER_WORD
from wenheng.vectors.background_kernels import word_idf

UNIT = np.dtype(
    [
        ("start", np.int32),  # In the chunk's characters.
        ("end", np.int32),
        ("word", np.int32),  # A word id, or COMPOUND until it is given one.
        ("first_piece", np.int32),
        ("last_piece", np.int32),
        ("idf", np.float32),
        ("role", np.uint8),
        ("joined", np.bool_),  # Whether a phrase may run from the unit before into this one.
        ("in_title", np.bool_),
    ],
    align=True,
)
COMPOUND = -1

# The bits of `character_flags`; see the lists in `chinese`.
NUMERAL_FLAG = 1
UNIT_FLAG = 2
GRAMMAR_FLAG = 4

MAX_TITLE_WORDS = 32
MAX_LINKS = 3
MAX_HYPHENS = 4
MAX_BOOK_TITLE = 16
MAX_COINAGE = 6
BOOK_OPEN, BOOK_CLOSE, QUOTE_OPEN, QUOTE_CLOSE, CORNER_OPEN, CORNER_CLOSE = map(ord, "《》“”「」")
NAME_DOTS = tuple(map(ord, "·・•"))
FULL_STOPS = (DOT, ord("。"))
EXCLAMATIONS = tuple(b"!?")
LINE_ENDS = (LINE_FEED, CARRIAGE_RETURN)


@step
def flagged(folded: Array, start: int, end: int, character_flags: Array, mask: int) -> int:
    """How many of these characters have a flag in `mask`."""
    count = 0
    for position in range(start, end):
        count += character_flags[min(folded[position], len(character_flags) - 1)] & mask != 0
    return count


@step
def han_role(folded: Array, start: int, end: int, flags: Array, role: int, after: int) -> int:
    """A Han word's role where it stands, given its own and the kind of the piece before it."""
    length = end - start
    if after == NUMBER and role >= NOUN and length <= 1 + (role == NEW_WORD):
        return AMOUNT  # 3例, 2日电
    if flagged(folded, start, start + 1, flags, NUMERAL_FLAG):
        return (
            AMOUNT
            if flagged(folded, start, end, flags, NUMERAL_FLAG | UNIT_FLAG) == length
            else role
        )
    if role == NEW_WORD and flagged(folded, start, end, flags, GRAMMAR_FLAG):
        return IDIOM
    return role


@kernel
def assign_roles(
    folded: Array,
    piece_offsets: Array,
    bounds: Array,
    ids: Array,
    kinds: Array,
    listed: Array,
    spelled: Array,
    character_flags: Array,
) -> Array:
    """Each piece's role. `spelled` has one for each word in letters and user word, in turn."""
    roles = np.empty(len(ids), np.uint8)
    taken = text = 0
    for piece in range(len(ids)):
        while piece_offsets[text + 1] <= piece:
            text += 1
        previous_kind = int64(kinds[piece - 1] if piece > piece_offsets[text] else SPACE_PIECE)
        kind, word = kinds[piece], ids[piece]
        role = int64(listed[word]) if 0 <= word < len(listed) else NEW_WORD
        if kind == HAN_WORD:
            start, end = int64(bounds[piece]), int64(bounds[piece + 1])
            role = han_role(folded, start, end, character_flags, role, previous_kind)
        elif kind in (LETTER_WORD, USER_WORD):
            role = spelled[taken] if role == NEW_WORD else role
            role = USER_TERM if kind == USER_WORD and role >= NOUN else role
            taken += 1
        else:
            role = AMOUNT if kind == NUMBER else GAP if kind == SPACE_PIECE else WALL
        roles[piece] = role
    return roles


@step
def title_end(folded: Array, bounds: Array, kinds: Array, first: int, last: int) -> int:
    """The piece at which a short first line ends; or else a short first sentence; or `first`."""
    words = 0
    full_stop = exclamation = last
    for piece in range(first, last):
        character = int64(folded[bounds[piece]])
        if kinds[piece] < SPACE_PIECE:
            words += 1
            if words > MAX_TITLE_WORDS:
                sentence_end = full_stop if full_stop < last else exclamation
                return sentence_end if sentence_end < last else first
        elif words and is_among(character, LINE_ENDS):
            return piece
        elif words and is_among(character, FULL_STOPS):
            full_stop = min(full_stop, piece)
        elif words and is_among(character, EXCLAMATIONS):
            exclamation = min(exclamation, piece)
    return full_stop


@step
def is_blank(folded: Array, bounds: Array, roles: Array, piece: int) -> bool:
    return bool(roles[piece] == GAP and folded[bounds[piece]] == ord(" "))


@step
def quoted_end(folded: Array, bounds: Array, roles: Array, piece: int, last: int) -> int:
    """The closing mark of a short title or coinage that starts at `piece`; else `piece`."""
    opening = folded[bounds[piece - 1]]
    if opening == BOOK_OPEN:
        closing, longest = BOOK_CLOSE, MAX_BOOK_TITLE
    elif opening in (QUOTE_OPEN, CORNER_OPEN):
        closing, longest = QUOTE_CLOSE if opening == QUOTE_OPEN else CORNER_CLOSE, MAX_COINAGE
    else:
        return piece
    has_content = False
    for end in range(piece, last):
        if bounds[end] - bounds[piece] > longest or roles[end] == STOPPED:
            break
        if folded[bounds[end]] == closing:
            return end if has_content and bounds[end] - bounds[piece] > 1 else piece
        if roles[end] == WALL and opening != BOOK_OPEN:
            break
        has_content |= roles[end] >= NOUN
    return piece


@step
def denied_piece(folded: Array, bounds: Array, roles: Array, piece: int, last: int) -> int:
    """The word that the negation at `piece` denies; else `piece`."""
    links = 0
    for following in range(piece + 1, last):
        if roles[following] >= NOUN:
            return following
        links += roles[following] != GAP
        is_link = roles[following] in (LINK, NEGATION) or is_blank(folded, bounds, roles, following)
        if links > MAX_LINKS or not is_link:
            break
    return piece


@step
def hyphenated_end(
    folded: Array, bounds: Array, kinds: Array, roles: Array, piece: int, last: int
) -> int:
    """The end of the word at `piece`, taking in its other parts: real-time, 埃隆·马斯克."""
    end = piece + 1
    while end + 1 < min(last, piece + 2 * MAX_HYPHENS + 1) and roles[end] == WALL:
        mark = int64(folded[bounds[end]])
        if mark == HYPHEN:
            binds = kinds[end - 1] == LETTER_WORD and kinds[end + 1] == LETTER_WORD
        else:
            binds = is_among(mark, NAME_DOTS) and min(roles[end - 1], roles[end + 1]) >= NOUN
        if not binds or roles[end - 1] == STOPPED or roles[end + 1] == STOPPED:
            break
        end += 2
    return end


@step
def hyphenated_role(kinds: Array, roles: Array, piece: int, end: int) -> int:
    if kinds[piece] != LETTER_WORD:
        return NAME
    head = int64(roles[end - 1])
    if head == AMOUNT and roles[piece] == AMOUNT:
        return AMOUNT
    return head if head in (TERM, PLURAL, PROPER) else MODIFIER


@step
def is_given_name(bounds: Array, roles: Array, piece: int) -> bool:
    return bool(roles[piece] in (NAME, NEW_WORD) and bounds[piece + 1] - bounds[piece] == 2)


@step
def starts_sentence(folded: Array, bounds: Array, roles: Array, piece: int, first: int) -> bool:
    if piece < first + 2:
        return True
    before = piece - 1 - is_blank(folded, bounds, roles, piece - 1)
    mark = int64(folded[bounds[before]])
    return is_among(mark, LINE_ENDS) or mark == DOT or is_among(mark, EXCLAMATIONS)


@step
def continues(
    folded: Array, bounds: Array, kinds: Array, roles: Array, fitness: Array, left: Any, right: Any
) -> bool:
    """Whether two units touch, or have just a space beside a word in letters, and can combine."""
    if right.first_piece != left.last_piece + 1:
        spaced = right.first_piece == left.last_piece + 2 and right.role != NEGATED
        if not (spaced and is_blank(folded, bounds, roles, int64(left.last_piece + 1))):
            return False
        if kinds[left.last_piece] == HAN_WORD and kinds[right.first_piece] == HAN_WORD:
            return False
    leads = fitness[left.role, FIRST] + fitness[left.role, INNER] > 0
    return bool(leads & (fitness[right.role, INNER] + fitness[right.role, LAST] > 0))


@kernel
def join_units(
    folded: Array,
    piece_offsets: Array,
    bounds: Array,
    ids: Array,
    kinds: Array,
    roles: Array,
    fitness: Array,
    listed_idf: Array,
    extras_idf: Array,
) -> tuple[Array, Array]:
    """The units of every text, and the offsets of the texts among them."""
    units = np.empty(len(ids), UNIT)
    offsets = np.zeros(len(piece_offsets), np.int64)
    count = 0
    for text in range(len(piece_offsets) - 1):
        first, last = piece_offsets[text], piece_offsets[text + 1]
        title = title_end(folded, bounds, kinds, first, last)
        piece = first
        while piece < last:
            role, end = int64(roles[piece]), piece + 1
            quote = piece
            if piece > first and roles[piece - 1] == WALL:
                quote = quoted_end(folded, bounds, roles, piece, last)
            if quote > piece:
                role, end = QUOTED, quote
            else:
                head = piece
                if role == NEGATION:
                    head = denied_piece(folded, bounds, roles, piece, last)
                end = hyphenated_end(folded, bounds, kinds, roles, head, last)
                if head > piece:
                    role = NEGATED
                elif end > piece + 1:
                    role = hyphenated_role(kinds, roles, piece, end)
                elif role == SURNAME and end < last and is_given_name(bounds, roles, end):
                    role, end = NAME, end + 1
            if role >= NOUN:
                unit = units[count]
                unit.start, unit.end = bounds[piece], bounds[end]
                unit.word = ids[piece] if end == piece + 1 else COMPOUND
                unit.first_piece, unit.last_piece = piece, end - 1
                unit.in_title = piece < title
                unit.idf = 0
                for part in range(piece, end):
                    if ids[part] >= 0:
                        unit.idf = max(unit.idf, word_idf(int64(ids[part]), listed_idf, extras_idf))
                if role == PROPER and starts_sentence(folded, bounds, roles, piece, first):
                    role = TERM
                unit.role = role
                unit.joined = count > offsets[text] and continues(
                    folded, bounds, kinds, roles, fitness, units[count - 1], unit
                )
                count += 1
            piece = end
        offsets[text + 1] = count
    return offsets, units[:count]
