"""Segmenting Han text: the likeliest route through words of the lexicon and guessed names.

A name is a surname and one or two more characters, or a run of those that spell foreign names. It
costs what its characters do in their places, and competes like any word. jieba's lexicon guesses no
names. There, an HMM joins the single characters that the route leaves.

The route is found for a block of text at a time, in passes with no branch that depends on the
text. Indexing by `uintp` spares the hottest loops Python's check for a negative index.
"""

from typing import NamedTuple

from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, pick, step
from wenheng.core.simd import prefetch
from wenheng.text.lexicon.trie_kernels import BASE, COST, NO_ROUTE, WORD, child, code_of
from wenheng.text.pieces import HAN_WORD
from wenheng.text.segmenter.latin_kernels import is_among

# A cost is -log(probability) in fixed point: equal routes then tie exactly, on any machine.
COST_SCALE = 1 << 16
# What a character that is no dictionary word costs: as if seen once in jieba's 60 million words.
UNSEEN_COST = int(17.9116 * COST_SCALE)

# A block is this long, and then goes on to the end of its last Han run.
BLOCK = 512
# Words from this length on are so rare that a branch finds them faster than a pass does.
LONG = 5
# Columns of the scratch space, which has a row for each character of the block. Columns 1 to LONG
# hold the trie node of that many characters from here, or 0.
ROUTE = 0
NEXT_CODE = LONG + 1  # The character's code, or 0 if no word may go on into it.
LIVE_ROW = HMM_PATH = LONG + 2  # One column serves both: they are never needed together.
SCRATCH_COLUMNS = LONG + 3
# ROUTE packs the cheapest cost to the block's end above the complement of its first word's length,
# so that the least value is the cheapest route and, as in jieba, the longer word wins a tie.
LENGTH_BITS = 8
LENGTH_MASK = (1 << LENGTH_BITS) - 1

# Columns of `names`: by character code, what it adds to ROUTE in each place of a name.
SURNAME, GIVEN_FIRST, GIVEN_LAST, GIVEN_ALONE = range(4)
FOREIGN_FIRST, FOREIGN_MIDDLE, FOREIGN_LAST = range(4, 7)
NAME_COLUMNS = 8  # A row fills half a cache line.
LONGEST_NAME = 16
NO_NAME = 1 << 62 | LENGTH_MASK

WITHIN = ord("内")
TIME_UNITS, PREPOSITIONS = tuple(map(ord, "年月日周天时钟秒期")), tuple(map(ord, "向在"))
# What stands before the unit's last character: 3天, 个月, 小时, 工作日, 明年.
COUNTS = tuple(map(ord, "0123456789一二两三四五六七八九十几数半个小分作星今明本"))

# HMM states: a character begins a word, is in its middle, ends it, or is a word alone.
BEGIN, MIDDLE, END, ALONE = range(4)
# Rows of `hmm`: four rows of transitions, the starting probabilities, then emissions by code.
START_ROW, EMISSION_ROW = 4, 5


class PieceArrays(NamedTuple):
    """The segmenter's output, as in `Tokens`."""

    bounds: Array
    ids: Array
    kinds: Array


@step
def find_prefixes(
    folded: Array, marks: Array, start: int, end: int, alphabet: Array, nodes: Array, scratch: Array
) -> None:
    """Walk the trie from every character at once, a level at a time, keeping the live rows.

    No walk goes on into a position with a mark. The trie is far larger than the processor's cache,
    so each level asks for the nodes that the next will read.
    """
    size = end - start
    for row in range(size, size + LONG):
        scratch[row, NEXT_CODE] = scratch[row, ROUTE] = 0
    following = int64(0)
    for row in range(size - 1, -1, -1):
        first = code_of(alphabet, folded[uintp(start + row)])
        prefetch(nodes, nodes[uintp(first), BASE] + following)
        scratch[uintp(row), 1], scratch[uintp(row), LIVE_ROW] = first, row
        for depth in range(2, LONG + 1):
            scratch[uintp(row), depth] = 0
        following = pick(marks[uintp(start + row)] == 0, first, 0)
        scratch[uintp(row), NEXT_CODE] = following
    live = size
    for depth in range(2, LONG + 1):
        still_live = 0
        for index in range(live):
            row = scratch[uintp(index), LIVE_ROW]
            code = scratch[uintp(row + depth - 1), NEXT_CODE]
            node = child(nodes, scratch[uintp(row), depth - 1], code)
            scratch[uintp(row), depth] = node
            base = nodes[uintp(node), BASE]
            prefetch(nodes, base + scratch[uintp(row + depth), NEXT_CODE])
            scratch[uintp(still_live), LIVE_ROW] = row
            still_live += base != 0
        live = still_live


@step
def part_within(folded: Array, marks: Array, start: int, end: int, scratch: Array) -> None:
    """After a length of time, 内 is "within" and starts no word: 3个月[内][向], but 性格[内向].

    Frequencies of single words cannot tell the two apart.
    """
    for position in range(max(start, 2), end - 1):
        if folded[uintp(position)] == WITHIN and not marks[position] | marks[position - 1]:
            count, unit = int64(folded[position - 2]), int64(folded[position - 1])
            is_time = is_among(count, COUNTS) and is_among(unit, TIME_UNITS)
            if is_time and is_among(int64(folded[position + 1]), PREPOSITIONS):
                scratch[position - start, 2] = 0


@step
def least(one: int, other: int) -> int:
    return pick(one < other, one, other)


@step
def route_through(cost: int, length: int, rest: int) -> int:
    """The ROUTE value of a word, followed by the route whose ROUTE value is `rest`."""
    return (rest | LENGTH_MASK) + ((cost << LENGTH_BITS) - length)


@step
def first_length(route: int) -> int:
    return ~route & LENGTH_MASK


@step
def find_route(size: int, nodes: Array, names: Array, scratch: Array) -> None:
    """From the right, fill in ROUTE. Column LONG is left with the long word that won, if any."""
    after_one = after_two = after_three = after_four = int64(0)
    # The best routes from the next row on that start with the rest of a name.
    given = given_last = foreign = int64(NO_NAME)
    for row in range(size - 1, -1, -1):
        here = uintp(row)
        alone = least(int64(nodes[uintp(scratch[here, 1]), COST]), int64(UNSEEN_COST))
        best = route_through(nodes[uintp(scratch[here, 4]), COST], 4, after_four)
        best = least(best, route_through(nodes[uintp(scratch[here, 3]), COST], 3, after_three))
        best = least(best, route_through(nodes[uintp(scratch[here, 2]), COST], 2, after_two))
        code = uintp(scratch[here, 1])
        best = least(
            best, least(given + names[code, SURNAME], foreign + names[code, FOREIGN_FIRST])
        )
        best = least(best, route_through(alone, 1, after_one))

        code, rest = uintp(scratch[here, NEXT_CODE]), after_one | LENGTH_MASK
        given = least(given_last + names[code, GIVEN_FIRST], rest + names[code, GIVEN_ALONE])
        given_last = rest + names[code, GIVEN_LAST]
        foreign = least(foreign + names[code, FOREIGN_MIDDLE], rest + names[code, FOREIGN_LAST])
        foreign = pick(first_length(foreign) < LONGEST_NAME, foreign, NO_NAME)

        node, length = scratch[here, LONG], LONG
        scratch[here, LONG] = 0
        while node != 0:
            route = route_through(int64(nodes[node, COST]), length, scratch[row + length, ROUTE])
            best = least(best, route)
            if first_length(best) == length:  # A guessed name may be a word of the lexicon too.
                scratch[here, LONG] = node
            node = child(nodes, node, scratch[row + length, NEXT_CODE])
            length += 1
        scratch[here, ROUTE] = best
        after_one, after_two, after_three, after_four = best, after_one, after_two, after_three


@step
def mark_word_ends(first: int, last: int, hmm: Array, scratch: Array) -> None:
    """Viterbi over rows `first:last`. Leaves HMM_PATH at 1 where a word ends, and 0 elsewhere.

    Each state can follow only two others, so a back-pointer is one bit: it is set when the
    previous state is MIDDLE or ALONE, and clear when it is BEGIN or END.
    """
    emit = EMISSION_ROW + scratch[first, 1]
    begin = hmm[START_ROW, BEGIN] + hmm[emit, BEGIN]
    middle = hmm[START_ROW, MIDDLE] + hmm[emit, MIDDLE]
    finish = hmm[START_ROW, END] + hmm[emit, END]
    alone = hmm[START_ROW, ALONE] + hmm[emit, ALONE]
    for row in range(first + 1, last):
        emit = EMISSION_ROW + scratch[row, 1]
        begin_a, begin_b = finish + hmm[END, BEGIN], alone + hmm[ALONE, BEGIN]
        middle_a, middle_b = begin + hmm[BEGIN, MIDDLE], middle + hmm[MIDDLE, MIDDLE]
        finish_a, finish_b = begin + hmm[BEGIN, END], middle + hmm[MIDDLE, END]
        alone_a, alone_b = finish + hmm[END, ALONE], alone + hmm[ALONE, ALONE]
        scratch[row, HMM_PATH] = (
            int(begin_b >= begin_a) << BEGIN
            | int(middle_b >= middle_a) << MIDDLE
            | int(finish_b >= finish_a) << END
            | int(alone_b >= alone_a) << ALONE
        )
        begin = max(begin_a, begin_b) + hmm[emit, BEGIN]
        middle = max(middle_a, middle_b) + hmm[emit, MIDDLE]
        finish = max(finish_a, finish_b) + hmm[emit, END]
        alone = max(alone_a, alone_b) + hmm[emit, ALONE]

    state = END + int(alone >= finish)
    for row in range(last - 1, first - 1, -1):
        pointer = scratch[row, HMM_PATH] >> state & 1
        scratch[row, HMM_PATH] = int(state >= END)
        starts_word = int(state == BEGIN) | int(state == ALONE)
        state = END * starts_word + pointer


@step
def node_of_rows(first: int, last: int, nodes: Array, scratch: Array) -> int:
    """The trie node that rows `first:last` spell, or 0."""
    node = scratch[first, min(last - first, LONG - 1)]
    for row in range(first + LONG - 1, last):
        node = child(nodes, node, scratch[row, 1])
    return int64(node)


@step
def cut_run(
    first: int,
    last: int,
    block_start: int,
    nodes: Array,
    hmm: Array,
    scratch: Array,
    pieces: PieceArrays,
    count: int,
) -> int:
    """Append the words of the Han run in rows `first:last` to the pieces; return their new count.

    Where the route leaves two or more single characters in a row, and they do not spell a
    dictionary word that it rejected, the HMM may join them into words that the dictionary lacks.
    """
    bounds, ids, kinds = pieces
    row = first
    singles, has_hmm = 0, int64(len(hmm) > 0)
    while True:
        length = pick(row < last, first_length(scratch[uintp(row), ROUTE]), 0)
        if pick(length == 1, 0, singles) > 1:
            word_start = row - singles
            if nodes[node_of_rows(word_start, row, nodes, scratch), COST] == NO_ROUTE:
                count -= singles
                mark_word_ends(word_start, row, hmm, scratch)
                for word_end in range(word_start + 1, row + 1):
                    if scratch[word_end - 1, HMM_PATH]:
                        ids[count] = nodes[node_of_rows(word_start, word_end, nodes, scratch), WORD]
                        count += 1
                        bounds[count] = block_start + word_end
                        word_start = word_end
        if length == 0:
            return count
        singles = pick(length == 1, singles + has_hmm, 0)
        node = scratch[uintp(row), uintp(pick(length < LONG, length, LONG))]
        ids[uintp(count)] = nodes[uintp(node), WORD]
        kinds[uintp(count)] = HAN_WORD
        row += length
        count += 1
        bounds[uintp(count)] = block_start + row
