"""Segmenting a run of Han characters: the likeliest dictionary route, then an HMM for the gaps."""

from wenheng.arrays import Array
from wenheng.jit import step
from wenheng.text.pieces import HAN_WORD
from wenheng.text.trie_kernels import BASE, COST, NO_ROUTE, PARENT, WORD, child, code_of, find_node

# A cost is -log(probability) in fixed point: equal routes then tie exactly, on any machine.
COST_SCALE = 1 << 16
# What a character that is no dictionary word costs: as if seen once in jieba's 60 million words.
UNSEEN_COST = int(17.9116 * COST_SCALE)

# Columns of the scratch rows, one row for each character of the run.
ROUTE_COST = 0
LENGTH = 1
WORD_ID = 2
HMM_PATH = 3
SCRATCH_COLUMNS = 4


# HMM states: a character begins a word, is in its middle, ends it, or is a word alone.
BEGIN = 0
MIDDLE = 1
END = 2
ALONE = 3
# Rows of `hmm`: four rows of transitions, the starting probabilities, then emissions by code.
START_ROW = 4
EMISSION_ROW = 5


@step
def find_route(
    folded: Array, start: int, end: int, alphabet: Array, nodes: Array, scratch: Array
) -> None:
    """From the right, note at each character the first word of the cheapest route to the end.

    Words of one and two characters are weighed without a branch; few positions have longer ones.
    On a tie the longer word wins, as in jieba.
    """
    size = end - start
    scratch[size, ROUTE_COST] = 0
    second = third = 0
    after_one = after_two = 0
    for row in range(size - 1, -1, -1):
        first = code_of(alphabet, folded[start + row])
        best = min(nodes[first, COST], UNSEEN_COST) + after_one
        node = child(nodes, first, second)
        pair_cost = nodes[node, COST] + after_two
        pair_wins = int(pair_cost <= best)
        best = min(best, pair_cost)
        length = 1 + pair_wins
        word = nodes[first + pair_wins * (node - first), WORD]

        slot = nodes[node, BASE] + third
        depth = 3
        while nodes[slot, PARENT] == node:
            node = slot
            cost = nodes[node, COST] + scratch[row + depth, ROUTE_COST]
            if cost <= best:
                best, length, word = cost, depth, nodes[node, WORD]
            if row + depth == size:
                break
            slot = nodes[node, BASE] + code_of(alphabet, folded[start + row + depth])
            depth += 1

        scratch[row, ROUTE_COST] = best
        scratch[row, LENGTH] = length
        scratch[row, WORD_ID] = word
        second, third = first, second
        after_one, after_two = best, after_one


@step
def mark_word_ends(
    folded: Array, start: int, end: int, alphabet: Array, hmm: Array, scratch: Array
) -> None:
    """Viterbi. Leaves HMM_PATH at 1 where a word ends and 0 elsewhere, from scratch row 0 on.

    Each state can follow only two others, so one bit a state records the way back: it is set
    when the way leads to MIDDLE or ALONE, and clear when it leads to BEGIN or END.
    """
    emit = EMISSION_ROW + code_of(alphabet, folded[start])
    begin = hmm[START_ROW, BEGIN] + hmm[emit, BEGIN]
    middle = hmm[START_ROW, MIDDLE] + hmm[emit, MIDDLE]
    finish = hmm[START_ROW, END] + hmm[emit, END]
    alone = hmm[START_ROW, ALONE] + hmm[emit, ALONE]
    for row in range(1, end - start):
        emit = EMISSION_ROW + code_of(alphabet, folded[start + row])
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
    for row in range(end - start - 1, -1, -1):
        way = scratch[row, HMM_PATH] >> state & 1
        scratch[row, HMM_PATH] = int(state >= END)
        starts_word = int(state == BEGIN) | int(state == ALONE)
        state = END * starts_word + way


@step
def cut_han(
    folded: Array,
    start: int,
    end: int,
    alphabet: Array,
    nodes: Array,
    hmm: Array,
    scratch: Array,
    bounds: Array,
    ids: Array,
    kinds: Array,
    count: int,
) -> int:
    """Append the words of `folded[start:end]` to the `count` pieces so far; return the new count.

    Where the route leaves two or more single characters in a row, and they do not spell a
    dictionary word that it rejected, the HMM may join them into words that the dictionary lacks.
    """
    find_route(folded, start, end, alphabet, nodes, scratch)
    scratch[end - start, LENGTH] = 0
    position = start
    singles = 0
    while True:
        length = scratch[position - start, LENGTH]
        if singles * int(length != 1) > 1:
            gap = position - singles
            if nodes[find_node(alphabet, nodes, folded, gap, position), COST] == NO_ROUTE:
                count -= singles
                mark_word_ends(folded, gap, position, alphabet, hmm, scratch)
                for row in range(singles):
                    bounds[count + 1] = gap + row + 1
                    if scratch[row, HMM_PATH]:
                        node = find_node(alphabet, nodes, folded, bounds[count], gap + row + 1)
                        ids[count] = nodes[node, WORD]
                        count += 1
        if length == 0:
            return count
        singles = (singles + 1) * int(length == 1)
        ids[count] = scratch[position - start, WORD_ID]
        kinds[count] = HAN_WORD
        position += length
        count += 1
        bounds[count] = position
