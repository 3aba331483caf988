"""Cutting a chunk of texts into pieces, and numbering the terms that the lexicon lacks."""

import numpy as np

from wenheng.arrays import Array
from wenheng.jit import kernel, step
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
from wenheng.text.han_kernels import SCRATCH_COLUMNS, cut_han
from wenheng.text.latin_kernels import (
    CARRIAGE_RETURN,
    DOT,
    LINE_FEED,
    is_dot_net,
    scan_address,
    scan_emoji,
    scan_run,
    scan_word,
)
from wenheng.text.pieces import (
    ADDRESS,
    BREAK,
    EMOJI_PIECE,
    LETTER_WORD,
    NUMBER,
    PUNCTUATION_PIECE,
    SKIPPED,
    SPACE_PIECE,
    UNLISTED,
    USER_WORD,
)
from wenheng.text.string_kernels import hash_span, home_slot, same_span, table_size
from wenheng.text.trie_kernels import WORD, child, code_of, find_node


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
def splits_word(classes: Array, position: int, text_start: int, text_end: int) -> bool:
    """Whether a cut here would fall inside a run of letters and digits."""
    if position in (text_start, text_end):
        return False
    in_word = ALPHANUMERIC | MARK
    return bool(classes[position - 1] & in_word != 0 and classes[position] & in_word != 0)


@step
def next_user_word(
    folded: Array,
    classes: Array,
    start: int,
    text_start: int,
    text_end: int,
    alphabet: Array,
    nodes: Array,
) -> tuple[int, int]:
    """The span of the leftmost, longest user word from `start` on; else the text's end, twice."""
    code = code_of(alphabet, folded[start]) if start < text_end else 0
    for first in range(start, text_end):
        node = code
        code = code_of(alphabet, folded[first + 1]) if first + 1 < text_end else 0
        # One test for two characters: a first character alone matches too often to predict.
        if (child(nodes, node, code) != 0) | (nodes[node, WORD] >= 0):
            if splits_word(classes, first, text_start, text_end):
                continue
            end = longest = first
            while node != 0:
                end += 1
                if nodes[node, WORD] >= 0 and not splits_word(classes, end, text_start, text_end):
                    longest = end
                node = child(nodes, node, code_of(alphabet, folded[end])) if end < text_end else 0
            if longest > first:
                return first, longest
    return text_end, text_end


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


@kernel
def cut(
    typed: Array,
    text_offsets: Array,
    table: Array,
    alphabet: Array,
    nodes: Array,
    hmm: Array,
    user_alphabet: Array,
    user_nodes: Array,
) -> tuple[Array, Array, Array, Array, Array, Array]:
    """Cut every text into pieces that cover it exactly. `Tokens` describes the results.

    An address stays whole; anywhere else a user word wins, and the rest is cut around it.
    """
    folded = np.empty(len(typed), np.uint32)
    classes = np.empty(len(typed), np.uint8)
    longest_run = fold_characters(typed, table, folded, classes)
    scratch = np.empty((longest_run + 1, SCRATCH_COLUMNS), np.int64)
    bounds = np.empty(len(typed) + 1, np.int32)
    ids = np.empty(len(typed), np.int32)
    kinds = np.empty(len(typed), np.uint8)
    piece_offsets = np.empty(len(text_offsets), np.int64)

    count = np.int64(0)
    bounds[0] = piece_offsets[0] = 0
    for text in range(len(text_offsets) - 1):
        text_start, text_end = text_offsets[text], text_offsets[text + 1]
        start = text_start
        user_start = user_end = start - 1
        while start < text_end:
            if user_start < start:
                user_start, user_end = next_user_word(
                    folded, classes, start, text_start, text_end, user_alphabet, user_nodes
                )
            if classes[start] == HAN and start < user_start:
                end = start + 1
                while end < user_start and classes[end] == HAN:
                    end += 1
                count = cut_han(
                    folded, start, end, alphabet, nodes, hmm, scratch, bounds, ids, kinds, count
                )
                start = end
                continue

            end = start
            if classes[start] & ALPHANUMERIC:
                end = scan_address(typed, folded, classes, start, text_end)
            if end > start and (start < user_start or end > user_end):
                kind, term = ADDRESS, UNLISTED
            elif start == user_start:
                end, kind = user_end, USER_WORD
                term = nodes[find_node(alphabet, nodes, folded, start, end), WORD]
            else:
                end, kind = scan_piece(typed, folded, classes, start, user_start)
                term = UNLISTED if kind < SPACE_PIECE else SKIPPED if kind == SPACE_PIECE else BREAK
            ids[count] = term
            kinds[count] = kind
            count += 1
            bounds[count] = start = end
        piece_offsets[text + 1] = count
    return folded, classes, piece_offsets, bounds[: count + 1], ids[:count], kinds[:count]


@kernel
def number_unlisted(
    folded: Array, bounds: Array, ids: Array, kinds: Array, first_id: int
) -> tuple[Array, Array, Array]:
    """Give each distinct UNLISTED string an id from `first_id` up, in order of appearance.

    Returns where each first starts and ends, and which of them may need stemming or normalising.
    """
    unlisted = np.empty(len(ids) + 1, np.int32)
    total = 0
    for piece in range(len(ids)):
        unlisted[total] = piece
        total += int(ids[piece] == UNLISTED)

    table = np.zeros(table_size(total), np.int32)  # 1 + the string's number; 0 is free.
    mask = len(table) - 1
    starts = np.empty(total, np.int32)
    ends = np.empty(total, np.int32)
    unsettled = np.empty(total, np.int32)
    distinct = unsettled_count = 0
    for index in range(total):
        piece = unlisted[index]
        start, end = int(bounds[piece]), int(bounds[piece + 1])
        slot = home_slot(hash_span(folded, start, end), mask)
        while table[slot] != 0:
            other = table[slot] - 1
            if ends[other] - starts[other] == end - start and same_span(
                folded, start, folded, int(starts[other]), end - start
            ):
                break
            slot = (slot + 1) & mask
        if table[slot] == 0:
            starts[distinct], ends[distinct] = start, end
            if kinds[piece] in (LETTER_WORD, USER_WORD, EMOJI_PIECE):
                unsettled[unsettled_count] = distinct
                unsettled_count += 1
            distinct += 1
            table[slot] = distinct
        ids[piece] = first_id + table[slot] - 1
    return starts[:distinct], ends[:distinct], unsettled[:unsettled_count]
