"""From pieces to units: the words that can be in a keyword, each bound to what it cannot lose."""

from typing import Any, NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step
from wenheng.keywords.candidates.roles import (
    ACTION,
    ADJECTIVE,
    ADVERB_OR_NAME,
    AMOUNT,
    BARE_VERB,
    CHARACTER,
    DEGREE,
    DURATION,
    FIRST,
    GAP,
    GENERAL,
    GERUND,
    INNER,
    LAST,
    LIGHT_VERB,
    LINK,
    MODIFIER,
    NAME,
    NEGATED,
    NEGATION,
    NEW_WORD,
    NOUN,
    PARTICIPLE,
    PARTICLE,
    PLURAL,
    PROPER,
    QUOTED,
    STATE,
    STOPPED,
    SURNAME,
    TERM,
    USER_TERM,
    VERB,
    VERDICT,
    WALL,
)
from wenheng.text.boilerplate import BLANK
from wenheng.text.language import function_words, negations, numbers
from wenheng.text.pieces import ADDRESS, HAN_WORD, LETTER_WORD, SPACE_PIECE
from wenheng.text.segmenter.latin_kernels import (
    APOSTROPHE,
    CARRIAGE_RETURN,
    DOT,
    HYPHEN,
    LINE_FEED,
    is_among,
)
from wenheng.text.strings.span_kernels import table_size
from wenheng.text.strings.table_kernels import intern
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

MAX_TITLE_WORDS = 32
MAX_SENTENCE_WORDS = 24  # A sentence is less plainly a title than a line is.
MAX_LINKS = 3
MAX_COMPARED_PIECES = 8
MAX_HYPHENS = 4
MAX_BOOK_TITLE = 16
MAX_COINAGE = 6
BOOK_OPEN, BOOK_CLOSE, QUOTE_OPEN, QUOTE_CLOSE, CORNER_OPEN, CORNER_CLOSE = map(ord, "《》“”「」")
NAME_DOTS = tuple(map(ord, "·・•"))
FULL_STOPS = (DOT, ord("。"))
POSSESSIVE = ord("s")
EXCLAMATIONS = tuple(b"!?")
LINE_ENDS = (LINE_FEED, CARRIAGE_RETURN)
LACKING, GOOD, ATTRIBUTE, NOT, PERFECT = map(ord, negations.COMPARING_START + "好的不了")
COMMA, SPACE_BAR, LEFT_OUT = map(ord, ", " + BLANK)
# Function words that are also verbs: 上不了.
MOTIONS = tuple(map(ord, "上下用去来到"))
COMPLEMENTS = tuple(map(ord, negations.COMPLEMENTS))
ADVERB_STARTS = tuple(map(ord, function_words.ADVERB_STARTS))
ADVERB_ENDS = tuple(map(ord, function_words.ADVERB_ENDS))
BESIDE_ADVERB = tuple(map(ord, function_words.BESIDE_ADVERB))
FIGURE_STARTS = tuple(map(ord, f"0123456789百千{numbers.PLAIN_NUMERALS}{numbers.LARGE_NUMERALS}"))
INTENSIFIERS = tuple(map(ord, function_words.INTENSIFIERS))
SUBJECTS = (NOUN, ACTION, VERB, CHARACTER, NEW_WORD, GENERAL, USER_TERM, TERM, PROPER)
COMPARING_ENDS = tuple(map(ord, negations.COMPARING_ENDS))
CLAUSE_STARTS = tuple(map(ord, function_words.CLAUSE_STARTS))


class RolePieces(NamedTuple):
    """The arrays of `Tokens`, and each piece's role."""

    folded: Array
    bounds: Array
    kinds: Array
    roles: Array


@step
def first_character(pieces: RolePieces, piece: int) -> int:
    return int64(pieces.folded[pieces.bounds[piece]])


@step
def title_end(pieces: RolePieces, first: int, last: int) -> int:
    """The piece at which a short first line ends; or else a short first sentence; or `first`."""
    words = 0
    full_stop = exclamation = last
    for piece in range(first, last):
        character = first_character(pieces, piece)
        if pieces.kinds[piece] < SPACE_PIECE:
            words += 1
            if words > MAX_TITLE_WORDS:
                sentence_end = full_stop if full_stop < last else exclamation
                return sentence_end if sentence_end < last else first
        elif words and is_among(character, LINE_ENDS):
            return piece
        elif 0 < words <= MAX_SENTENCE_WORDS and is_among(character, FULL_STOPS):
            full_stop = min(full_stop, piece)
        elif 0 < words <= MAX_SENTENCE_WORDS and is_among(character, EXCLAMATIONS):
            exclamation = min(exclamation, piece)
    return full_stop


@step
def is_blank(pieces: RolePieces, piece: int) -> bool:
    return bool(pieces.roles[piece] == GAP and first_character(pieces, piece) == SPACE_BAR)


@step
def quoted_end(pieces: RolePieces, piece: int, last: int) -> int:
    """The closing mark of a short title or coinage that starts at `piece`; else `piece`."""
    opening = first_character(pieces, piece - 1)
    if opening == BOOK_OPEN:
        closing, longest = BOOK_CLOSE, MAX_BOOK_TITLE
    elif opening in (QUOTE_OPEN, CORNER_OPEN):
        closing, longest = QUOTE_CLOSE if opening == QUOTE_OPEN else CORNER_CLOSE, MAX_COINAGE
    else:
        return piece
    has_content = False
    for end in range(piece, last):
        if pieces.bounds[end] - pieces.bounds[piece] > longest or pieces.roles[end] == STOPPED:
            break
        if first_character(pieces, end) == closing:
            return end if has_content and pieces.bounds[end] - pieces.bounds[piece] > 1 else piece
        if first_character(pieces, end) == LEFT_OUT:
            break
        if pieces.roles[end] == WALL and opening != BOOK_OPEN:
            break
        has_content |= pieces.roles[end] >= NOUN
    return piece


@step
def denied_piece(pieces: RolePieces, piece: int, last: int) -> int:
    """The word that the negation at `piece` denies; else `piece`."""
    links = 0
    for following in range(piece + 1, last):
        if pieces.roles[following] >= NOUN and pieces.roles[following] not in (
            DEGREE,
            ADVERB_OR_NAME,
        ):
            return following
        links += pieces.roles[following] != GAP
        is_link = pieces.roles[following] in (LINK, NEGATION, DEGREE, ADVERB_OR_NAME)
        is_link |= is_blank(pieces, following)
        if links > MAX_LINKS or not is_link:
            break
    return piece


@step
def ends_clause(pieces: RolePieces, piece: int) -> bool:
    """Whether the word before `piece` is a verdict, and describes nothing that follows."""
    opening = first_character(pieces, piece)
    return bool(
        opening != ATTRIBUTE and (pieces.roles[piece] < NOUN or is_among(opening, CLAUSE_STARTS))
    )


@step
def compared_piece(pieces: RolePieces, piece: int, last: int) -> int:
    """The quality that a comparison at `piece` denies: 没有店里的好吃; else `piece`."""
    ending = int64(pieces.folded[pieces.bounds[piece + 1] - 1])
    if first_character(pieces, piece) != LACKING and not is_among(ending, COMPARING_ENDS):
        return piece
    for word in range(piece + 1, min(last, piece + 1 + MAX_COMPARED_PIECES)):
        role, opening = pieces.roles[word], first_character(pieces, word)
        if pieces.kinds[word] >= ADDRESS or role in (STOPPED, NEGATION):
            break
        if is_among(opening, CLAUSE_STARTS):
            break
        # The lexicon takes 好吃 and 好用 for verbs.
        is_quality = role == ADJECTIVE or (opening == GOOD and role >= NOUN)
        if is_quality and (word + 1 == last or ends_clause(pieces, word + 1)):
            return word
    return piece


@step
def inability_end(pieces: RolePieces, piece: int, last: int) -> int:
    """The end of a verb at `piece` that cannot be done, as in 开不了; else `piece`."""
    stop = pieces.bounds[piece + 1] + 2
    if stop > pieces.bounds[last] or pieces.folded[stop - 2] != NOT:
        return piece
    is_verb = pieces.roles[piece] in (VERB, ACTION, LIGHT_VERB, STATE, PARTICLE) or (
        stop - pieces.bounds[piece] == 3 and is_among(first_character(pieces, piece), MOTIONS)
    )
    end = piece + 2 + (pieces.bounds[piece + 2] < stop)
    is_whole = pieces.bounds[end] == stop and is_among(int64(pieces.folded[stop - 1]), COMPLEMENTS)
    return end if is_verb and is_whole else piece


@step
def duration_end(pieces: RolePieces, piece: int, last: int) -> int:
    """The end of an amount at `piece` that is a length of time, as in 两个多小时; else `piece`."""
    for end in range(piece + 1, min(last, piece + 1 + MAX_LINKS)):
        if pieces.roles[end] == DURATION:
            return end + 1
        if pieces.roles[end] != AMOUNT and not is_blank(pieces, end):
            break
    return piece


@step
def hyphenated_end(pieces: RolePieces, piece: int, last: int) -> int:
    """The end of the word at `piece`, taking in its other parts: real-time, 埃隆·马斯克."""
    end = piece + 1
    while end + 1 < min(last, piece + 2 * MAX_HYPHENS + 1) and pieces.roles[end] == WALL:
        mark = first_character(pieces, end)
        if mark == HYPHEN:
            binds = pieces.kinds[end - 1] == LETTER_WORD and pieces.kinds[end + 1] == LETTER_WORD
        else:
            binds = (
                is_among(mark, NAME_DOTS)
                and min(pieces.roles[end - 1], pieces.roles[end + 1]) >= NOUN
            )
        if not binds or pieces.roles[end - 1] == STOPPED or pieces.roles[end + 1] == STOPPED:
            break
        end += 2
    return end


@step
def hyphenated_role(pieces: RolePieces, piece: int, end: int) -> int:
    if pieces.kinds[piece] != LETTER_WORD:
        return NAME
    head = int64(pieces.roles[end - 1])
    if head == AMOUNT and pieces.roles[piece] == AMOUNT:
        return AMOUNT
    return head if head in (TERM, PLURAL, PROPER) else MODIFIER


@step
def is_given_name(pieces: RolePieces, piece: int) -> bool:
    return bool(
        pieces.roles[piece] in (NAME, NEW_WORD)
        and pieces.bounds[piece + 1] - pieces.bounds[piece] == 2
    )


@step
def next_unit(pieces: RolePieces, piece: int, first: int, last: int) -> tuple[int, int]:
    """The role and the end of what starts at `piece`, in the text of the pieces `first:last`."""
    role = int64(pieces.roles[piece])
    if piece > first and pieces.roles[piece - 1] == WALL:
        quote = quoted_end(pieces, piece, last)
        if quote > piece:
            return QUOTED, quote
    end = (
        duration_end(pieces, piece, last) if role == AMOUNT else inability_end(pieces, piece, last)
    )
    if end > piece:
        return DURATION if role == AMOUNT else NEGATED, end
    if role == NEGATION:
        quality = compared_piece(pieces, piece, last)
        if quality > piece:
            return NEGATED, quality + 1
    head = denied_piece(pieces, piece, last) if role == NEGATION else piece
    end = hyphenated_end(pieces, head, last)
    if head > piece:
        # The denial goes on through a verb to what it governs, 不建议购买, and through a word
        # of one character, 不大好吃.
        passes_on = pieces.roles[head] in (VERB, GENERAL, CHARACTER, STATE, PARTICLE)
        governs = passes_on and end < last and pieces.roles[end] in (VERB, ADJECTIVE)
        governs |= pieces.roles[head] == LIGHT_VERB and end < last and pieces.roles[end] >= NOUN
        return NEGATED, end + governs
    if end > piece + 1:
        return hyphenated_role(pieces, piece, end), end
    if role == SURNAME and end < last and is_given_name(pieces, end):
        return NAME, end + 1
    return role, end


@step
def starts_sentence(pieces: RolePieces, piece: int, first: int) -> bool:
    if piece < first + 2:
        return True
    before = piece - 1 - is_blank(pieces, piece - 1)
    mark = first_character(pieces, before)
    return is_among(mark, LINE_ENDS) or mark == DOT or is_among(mark, EXCLAMATIONS)


@step
def is_name(pieces: RolePieces, unit: Any, role: int, first: int, last: int) -> bool:
    """Of a word with a capital. That shows a name, except where any word would have one."""
    piece = int64(unit.first_piece)
    is_telling = not unit.in_title and not starts_sentence(pieces, piece, first)
    if role != ADVERB_OR_NAME or is_telling:
        return is_telling and (TERM <= role < PARTICIPLE or role == ADVERB_OR_NAME)
    # An adverb comes before a comma, or before what it modifies.
    if piece + 2 >= last or not is_blank(pieces, piece + 1):
        return piece + 1 == last or first_character(pieces, piece + 1) != COMMA
    return not GERUND <= pieces.roles[piece + 2] < BARE_VERB


@step
def is_one_of(pieces: RolePieces, piece: int, characters: tuple[int, ...]) -> bool:
    is_single = pieces.bounds[piece + 1] == pieces.bounds[piece] + 1
    return bool(is_single and is_among(first_character(pieces, piece), characters))


@step
def is_figure(pieces: RolePieces, piece: int) -> bool:
    """What comes before one is a verb, and no verdict: 票房[破]百亿."""
    opens_number = is_among(first_character(pieces, piece), FIGURE_STARTS)
    return bool(opens_number and pieces.roles[piece] == AMOUNT)


@step
def is_degree(pieces: RolePieces, piece: int) -> bool:
    return bool(pieces.roles[piece] == DEGREE or is_one_of(pieces, piece, INTENSIFIERS))


@step
def is_adverb(pieces: RolePieces, piece: int) -> bool:
    if pieces.roles[piece] not in (WALL, LINK):
        return is_degree(pieces, piece)
    ending = int64(pieces.folded[pieces.bounds[piece + 1] - 1])
    return is_among(first_character(pieces, piece), ADVERB_STARTS) or is_among(ending, ADVERB_ENDS)


@step
def subject_of(pieces: RolePieces, units: Array, number: int, least: int, last: int) -> int:
    """The unit that unit `number` passes a verdict on, across adverbs; else -1."""
    unit = units[number]
    if unit.role not in (ADJECTIVE, NEGATED, STATE, CHARACTER, PARTICLE):
        return -1
    after = int64(unit.last_piece + 1)
    if after < last and (not ends_clause(pieces, after) or is_figure(pieces, after)):
        return -1
    before = (
        number - 1 - (number > least and is_degree(pieces, int64(units[number - 1].first_piece)))
    )
    if before < least or pieces.kinds[unit.first_piece] != HAN_WORD:
        return -1
    subject = units[before]
    between = unit.first_piece - subject.last_piece - 1
    if not is_among(int64(subject.role), SUBJECTS) or between > MAX_LINKS:
        return -1
    adverbs = 0
    for piece in range(subject.last_piece + 1, unit.first_piece):
        if is_adverb(pieces, piece):
            adverbs += 1
        elif not is_one_of(pieces, piece, BESIDE_ADVERB):
            return -1
    # Without an adverb, a noun's character is rather the end of a compound: 卷[饼].
    needs_adverb = between or unit.role in (CHARACTER, PARTICLE)
    return before if adverbs or not needs_adverb else -1


@step
def continues(pieces: RolePieces, fitness: Array, left: Any, right: Any) -> bool:
    """Whether two units touch, or have just a space beside a Latin word, and can combine."""
    if right.first_piece != left.last_piece + 1:
        spaced = right.first_piece == left.last_piece + 2 and right.role != NEGATED
        if not (spaced and is_blank(pieces, int64(left.last_piece + 1))):
            return False
        if (
            pieces.kinds[left.last_piece] == HAN_WORD
            and pieces.kinds[right.first_piece] == HAN_WORD
        ):
            return False
    leads = fitness[left.role, FIRST] + fitness[left.role, INNER] > 0
    return bool(leads & (fitness[right.role, INNER] + fitness[right.role, LAST] > 0))


@kernel
def join_units(
    role_pieces: tuple[Array, Array, Array, Array],
    typed: Array,
    piece_offsets: Array,
    ids: Array,
    fitness: Array,
    listed_idf: Array,
    extras_idf: Array,
) -> tuple[Array, Array, int]:
    """The offsets of the texts among the units, those, and at most how many are compounds."""
    pieces = RolePieces(*role_pieces)
    units = np.empty(len(ids), UNIT)
    offsets = np.zeros(len(piece_offsets), np.int64)
    count = compounds = int64(0)
    for text in range(len(piece_offsets) - 1):
        first, last = piece_offsets[text], piece_offsets[text + 1]
        title = title_end(pieces, first, last)
        piece = first
        while piece < last:
            role, end = next_unit(pieces, piece, first, last)
            if role >= NOUN:
                unit = units[count]
                unit.start, unit.end = pieces.bounds[piece], pieces.bounds[end]
                unit.word = ids[piece] if end == piece + 1 else COMPOUND
                compounds += end > piece + 1
                unit.first_piece, unit.last_piece = piece, end - 1
                unit.in_title = piece < title
                unit.idf = 0
                for part in range(piece, end):
                    if ids[part] >= 0:
                        unit.idf = max(unit.idf, word_idf(int64(ids[part]), listed_idf, extras_idf))
                capital = role >= TERM and typed[unit.start] != pieces.folded[unit.start]
                if capital and is_name(pieces, unit, role, first, last):
                    role = PROPER
                if unit.end - unit.start > 2 and pieces.folded[unit.end - 2] == APOSTROPHE:
                    unit.end -= 2 * (pieces.folded[unit.end - 1] == POSSESSIVE)
                unit.role = role
                unit.joined = count > offsets[text] and continues(
                    pieces, fitness, units[count - 1], unit
                )
                subject = subject_of(pieces, units, count, offsets[text], last)
                if subject >= 0:
                    is_perfect = end < last and pieces.folded[unit.end] == PERFECT
                    if is_perfect and role == STATE and pieces.bounds[end + 1] == unit.end + 1:
                        unit.end += 1  # 饭都凉 is no Chinese without its 了.
                    unit.role, unit.joined, count = VERDICT, True, subject + 1
                    units[count] = unit
                count += 1
            piece = end
        offsets[text + 1] = count
    return offsets, units[:count], compounds


@kernel
def number_compounds(units: Array, folded: Array, count: int, first_id: int) -> tuple[Array, Array]:
    """Give the COMPOUND units word ids from `first_id` up. Returns their terms, as `Strings`."""
    slots, offsets = np.zeros(table_size(count), np.int32), np.zeros(count + 1, np.int64)
    codes, size = np.empty(len(folded), np.uint32), int64(0)
    for position in range(len(units)):
        unit = units[position]
        if unit.word == COMPOUND:
            number = intern(slots, codes, offsets, size, folded, int64(unit.start), int64(unit.end))
            unit.word = first_id + number
            size += number == size
    return codes[: offsets[size]], offsets[: size + 1]
