"""A double-array trie: the child of node n by character code c is slot `nodes[n, BASE] + c`.

That slot is the child only if its PARENT is n. The first character's node is the slot numbered by
its code. Code 0 stands for every character outside the trie, and slot 0 is a dead end.
"""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, pick, step

# Columns of `nodes`.
BASE, PARENT, WORD, COST = range(4)
# The cost of a node at which no dictionary word ends.
NO_ROUTE = 1 << 30


@step
def code_of(alphabet: Array, character: int) -> int:
    """The alphabet's last entry is 0, and serves every character beyond it."""
    last = len(alphabet) - 1
    return int64(alphabet[np.uintp(pick(character < last, character, last))])


@step
def child(nodes: Array, node: int, code: int) -> int:
    """The next node, or 0."""
    slot = nodes[np.uintp(node), BASE] + code
    return pick(nodes[np.uintp(slot), PARENT] == node, slot, 0)


@step
def find_node(alphabet: Array, nodes: Array, codes: Array, start: int, end: int) -> int:
    """The node that spells `codes[start:end]`, or 0."""
    node = code_of(alphabet, codes[start]) if start < end else 0
    position = start + 1
    while position < end and node != 0:
        node = child(nodes, node, code_of(alphabet, codes[position]))
        position += 1
    return node


@kernel
def find_words(alphabet: Array, nodes: Array, codes: Array, offsets: Array) -> Array:
    """Each string's word id, or UNLISTED."""
    ids = np.empty(len(offsets) - 1, np.int32)
    for row in range(len(ids)):
        ids[row] = nodes[find_node(alphabet, nodes, codes, offsets[row], offsets[row + 1]), WORD]
    return ids


@kernel
def place_children(
    order: Array, first_child: Array, labels: Array, taken: Array, bases: Array
) -> bool:
    """Give each parent a base at which all its children's slots are free; False if out of room.

    `order` lists the largest families first. The search goes on from the last success, and starts
    over only when families have become much smaller, which keeps it close to linear.
    """
    base = 0
    restart_below = 0
    for parent in order:
        first, last = first_child[parent], first_child[parent + 1]
        if last - first <= restart_below or restart_below == 0:
            base = 0
            restart_below = max((last - first) * 2 // 3, 1) if last - first > 1 else -1
        index = first
        while index < last:
            if base + labels[index] >= len(taken):
                return False
            if taken[base + labels[index]]:
                base += 1
                index = first
            else:
                index += 1
        bases[parent] = base
        for index in range(first, last):
            taken[base + labels[index]] = 1
    return True
