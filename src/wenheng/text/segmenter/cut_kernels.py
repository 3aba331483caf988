"""Cutting a chunk of texts into pieces."""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, kernel_with_gil, pick, step
from wenheng.text.characters import (
    ALPHANUMERIC,
    CLASS_SHIFT,
    CODE_MASK,
    EMOJI,
    HAN,
    LETTER,
    MARK,
    PUNCTUATION,
)
from wenheng.text.lexicon.trie_kernels import WORD, child, code_of, find_node
from wenheng.text.pieces import (
    ADDRESS,
    BREAK,
    EMOJI_PIECE,
    HAN_WORD,
    LETTER_WORD,
    NUMBER,
    PUNCTUATION_PIECE,
    SKIPPED,
    SPACE_PIECE,
    UNLISTED,
    USER_WORD,
)
from wenheng.text.segmenter.han_kernels import (
    BLOCK,
    LONG,
    SCRATCH_COLUMNS,
    PieceArrays,
    cut_run,
    find_prefixes,
    find_route,
    part_within,
)
from wenheng.text.segmenter.latin_kernels import (
    BLANK,
    CARRIAGE_RETURN,
    DOT,
    LINE_FEED,
    is_dot_net,
    scan_address,
    scan_emoji,
    scan_run,
    scan_word,
)
from wenheng.text.strings.object_kernels import append_string, read_string

# Marks on the positions that no ordinary piece may cross: the edges of texts and of user words.
CUT = 1
USER_WORD_START = 2


@step
def fold_characters(typed: Array, table: Array, folded: Array, classes: Array) -> int:
    """Fill `folded` and `classes`. Returns the longest Han run, which sizes the scratch space."""
    run = longest = 0
    for position in range(len(typed)):
        entry = int(table[typed[position]])
        folded[position] = entry & CODE_MASK
        classes[position] = entry >> CLASS_SHIFT
        run = (run + 1) * (entry >> CLASS_SHIFT & HAN)
        longest = max(longest, run)
    return longest


@step
def han_run_end(classes: Array, position: int, limit: int) -> int:
    while position < limit and classes[np.uintp(position)] == HAN:
        position += 1
    return position


@step
def splits_word(classes: Array, position: int, text_start: int, text_end: int) -> bool:
    """Whether a cut here would fall inside a run of letters and digits."""
    if position in (text_start, text_end):
        return False
    in_word = ALPHANUMERIC | MARK
    return bool(classes[position - 1] & in_word != 0 and classes[position] & in_word != 0)


@step
def mark_user_words(
    folded: Array, classes: Array, start: int, end: int, alphabet: Array, nodes: Array, marks: Array
) -> None:
    """Mark the leftmost, longest user words of one text."""
    free_from = start
    code = code_of(alphabet, folded[start]) if start < end else 0
    for first in range(start, end):
        node = code
        code = code_of(alphabet, folded[np.uintp(first + 1)]) if first + 1 < end else 0
        # One test for two characters: a first character alone matches too often to predict.
        if pick(nodes[np.uintp(node), WORD] >= 0, node, child(nodes, node, code)) == 0:
            continue
        if first < free_from or splits_word(classes, first, start, end):
            continue
        last = first
        while node != 0:
            last += 1
            if nodes[node, WORD] >= 0 and not splits_word(classes, last, start, end):
                free_from = last
            node = child(nodes, node, code_of(alphabet, folded[last])) if last < end else 0
        if free_from > first:
            marks[first], marks[free_from] = USER_WORD_START, max(marks[free_from], CUT)


@step
def next_mark(marks: Array, position: int) -> int:
    """The first marked position after this one. The chunk's end is always marked."""
    position += 1
    while marks[np.uintp(position)] == 0:
        position += 1
    return position


@step
def scan_piece(
    typed: Array, folded: Array, classes: Array, start: int, limit: int
) -> tuple[int, int]:
    """The end and kind of the piece at `start`, which is neither Han nor an address."""
    if classes[start] & ALPHANUMERIC:
        end, met = scan_word(typed, folded, classes, start, limit)
        return end, LETTER_WORD if met & LETTER else NUMBER
    if classes[start] == EMOJI:
        return scan_emoji(folded, classes, start, limit), EMOJI_PIECE
    if classes[start] == PUNCTUATION:
        if folded[start] == DOT and is_dot_net(folded, classes, start, limit):
            return start + 4, LETTER_WORD
        return scan_run(classes, start + 1, limit, MARK)[0], PUNCTUATION_PIECE
    crlf = folded[start] == CARRIAGE_RETURN and start + 1 < limit and folded[start + 1] == LINE_FEED
    return start + 1 + int(crlf), SPACE_PIECE


@step
def cut_plain_words(
    folded: Array, classes: Array, start: int, limit: int, pieces: PieceArrays, count: int
) -> int:
    """Add each run of letters that a space follows, and the space; return the new count.

    Most of English is such words, and no rule for marks or addresses can apply to them.
    """
    while True:
        end = scan_run(classes, start, limit, LETTER)[0]
        if end in (start, limit) or folded[np.uintp(end)] != BLANK:
            return count
        word, space, start = np.uintp(count), np.uintp(count + 1), end + 1
        pieces.ids[word], pieces.kinds[word], pieces.bounds[space] = UNLISTED, LETTER_WORD, end
        pieces.ids[space], pieces.kinds[space] = SKIPPED, SPACE_PIECE
        count += 2
        pieces.bounds[np.uintp(count)] = start


@kernel
def cut(
    typed: Array,
    text_offsets: Array,
    table: Array,
    alphabet: Array,
    nodes: Array,
    hmm: Array,
    names: Array,
    user_alphabet: Array,
    user_nodes: Array,
    has_own_words: bool,
    han_words: bool,
) -> tuple[Array, Array, Array, Array, Array, Array]:
    """Cut every text into pieces that cover it exactly. `Tokens` describes the results.

    An address stays whole; anywhere else a user word wins, and the rest is cut around it.
    Without `han_words`, each run of Han characters is one SKIPPED piece.
    """
    folded = np.empty(len(typed), np.uint32)
    classes = np.empty(len(typed), np.uint8)
    longest_run = fold_characters(typed, table, folded, classes)
    scratch = np.empty((min(BLOCK + longest_run, len(typed)) + LONG, SCRATCH_COLUMNS), np.int64)
    bounds = np.empty(len(typed) + 1, np.int32)
    ids = np.empty(len(typed), np.int32)
    kinds = np.empty(len(typed), np.uint8)
    pieces = PieceArrays(bounds, ids, kinds)
    piece_offsets = np.empty(len(text_offsets), np.int64)

    marks = np.zeros(len(typed) + 1, np.uint8)
    for text in range(len(text_offsets) - 1):
        start, end = text_offsets[text], text_offsets[text + 1]
        marks[end] = CUT
        if longest_run or has_own_words:  # Each of the dictionary's mixed words has some Han.
            mark_user_words(folded, classes, start, end, user_alphabet, user_nodes, marks)

    count = start = limit = block_start = block_end = int64(0)
    bounds[0] = piece_offsets[0] = 0
    for text in range(len(text_offsets) - 1):
        text_end = text_offsets[text + 1]
        while start < text_end:
            if limit <= start:
                limit = next_mark(marks, start)
            at_user_word = marks[start] == USER_WORD_START
            if han_words and classes[start] == HAN and not at_user_word:
                if start >= block_end:
                    block_start = start
                    block_end = han_run_end(classes, min(start + BLOCK, len(typed)), len(typed))
                    find_prefixes(folded, marks, block_start, block_end, alphabet, nodes, scratch)
                    if not len(hmm):  # jieba's lexicon cuts as jieba does.
                        part_within(folded, marks, block_start, block_end, scratch)
                    find_route(block_end - block_start, nodes, names, scratch)
                end = han_run_end(classes, start, limit)
                first, last = start - block_start, end - block_start
                count = cut_run(first, last, block_start, nodes, hmm, scratch, pieces, count)
                start = end
                continue

            if classes[start] == LETTER and not at_user_word:
                count = cut_plain_words(folded, classes, start, limit, pieces, count)
                start = int64(bounds[count])
                if start == limit or classes[start] == HAN:
                    continue

            end = start
            if classes[start] & ALPHANUMERIC:
                end = scan_address(typed, folded, classes, start, text_end)
            if end > (limit if at_user_word else start):
                kind, term = ADDRESS, UNLISTED
            elif at_user_word:
                end, kind = limit, USER_WORD
                term = nodes[find_node(alphabet, nodes, folded, start, end), WORD]
            elif classes[start] == HAN:
                end, kind, term = han_run_end(classes, start, limit), HAN_WORD, SKIPPED
            else:
                end, kind = scan_piece(typed, folded, classes, start, limit)
                term = UNLISTED if kind < SPACE_PIECE else SKIPPED if kind == SPACE_PIECE else BREAK
            ids[count] = term
            kinds[count] = kind
            count += 1
            bounds[count] = start = end
        piece_offsets[text + 1] = count
    return folded, classes, piece_offsets, bounds[: count + 1], ids[:count], kinds[:count]


@kernel_with_gil
def append_pieces(
    strings: int,
    text: int,
    length: int,
    table: Array,
    alphabet: Array,
    nodes: Array,
    hmm: Array,
    names: Array,
    user_alphabet: Array,
    user_nodes: Array,
    has_own_words: bool,
) -> None:
    """`cut` for one string, into a list; see `object_kernels`. No array has to go to Python."""
    typed, offsets = np.empty(length, np.uint32), np.empty(2, np.int64)
    offsets[0], offsets[1] = 0, length
    read_string(np.uintp(text), typed, 0, length)
    tables = table, alphabet, nodes, hmm, names, user_alphabet, user_nodes, has_own_words
    bounds = cut(typed, offsets, *tables, length > 0)[3]
    for piece in range(len(bounds) - 1):
        append_string(strings, typed, bounds[piece], bounds[piece + 1])
