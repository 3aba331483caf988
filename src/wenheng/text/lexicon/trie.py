"""Building the tries that hold the lexicon and the user's words."""

from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text.lexicon.trie_kernels import BASE, COST, NO_ROUTE, PARENT, WORD, place_children
from wenheng.text.pieces import UNLISTED
from wenheng.text.strings import Strings

# The BASE, PARENT, WORD and COST of a free slot.
_EMPTY = (0, -1, UNLISTED, NO_ROUTE)


class Trie(NamedTuple):
    """`alphabet` maps a code point to its code; `trie_kernels` describes `nodes`. Both int32."""

    alphabet: Array
    nodes: Array


def build_trie(words: Strings, costs: Array | int = 0) -> Trie:
    """A trie of distinct, non-empty words. A word's id is its position."""
    alphabet = _rank_characters(words.codes)
    code_count = int(alphabet.max()) + 1
    parents, labels, ends = _grow_tree(alphabet[words.codes], words, code_count)
    bases = _place(parents, labels, code_count + len(parents), code_count, tight=True)

    slots = np.concatenate([np.arange(code_count), bases[parents] + labels])
    nodes = np.empty((int(bases.max()) + code_count, 4), np.int32)
    nodes[:] = _EMPTY
    nodes[slots, BASE] = bases
    nodes[slots[code_count:], PARENT] = slots[parents]
    nodes[slots[ends], WORD] = np.arange(len(words))
    nodes[slots[ends], COST] = costs
    return Trie(alphabet, nodes)


def with_routes(trie: Trie, words: Strings, costs: Array) -> Trie:
    """A copy in which these words have these costs. Those that it lacked get no id.

    Every character must be in the alphabet. A node that gains a child has its whole family moved
    to new slots after the old ones, so nothing else has to make way.
    """
    old, code_count = trie.nodes, int(trie.alphabet.max()) + 1
    parents, labels, ends = _grow_tree(trie.alphabet[words.codes], words, code_count)
    # Each node of the words' own tree is in the trie already, or is numbered after its slots.
    numbers = np.concatenate([np.arange(code_count), len(old) + np.arange(len(parents))])
    for _ in range(1, int(words.lengths.max())):
        above = numbers[parents]
        slots = old[np.minimum(above, len(old) - 1), BASE] + labels
        np.copyto(numbers[code_count:], slots, where=old[slots, PARENT] == above)
    is_new = numbers[code_count:] >= len(old)
    parents, labels, added = numbers[parents[is_new]], labels[is_new], numbers[code_count:][is_new]

    grows = np.zeros(len(old) + len(numbers), np.bool_)  # The last serves a PARENT of -1.
    grows[parents] = True
    moved = np.flatnonzero(grows.take(old[:, PARENT]))
    children = np.concatenate([moved, added])
    parents = np.concatenate([old[moved, PARENT], parents])
    labels = np.concatenate([moved - old[old[moved, PARENT], BASE], labels])
    growing, families = np.unique(parents, return_inverse=True)
    order = np.argsort(families, kind="stable")
    bases = len(old) + _place(families[order], labels[order], len(growing), 0, tight=False)

    slot_of = np.arange(len(grows), dtype=np.int32)
    slot_of[children], slot_of[-1] = bases[families] + labels, -1
    nodes = np.empty((int(bases.max(initial=len(old))) + code_count, 4), np.int32)
    nodes[: len(old)] = old
    nodes[len(old) :] = nodes[moved] = _EMPTY
    nodes[slot_of[moved]] = old[moved]
    nodes[slot_of[children], PARENT] = parents
    nodes[:, PARENT] = slot_of.take(nodes[:, PARENT])
    nodes[slot_of[growing], BASE] = bases
    nodes[slot_of[numbers[ends]], COST] = costs
    return Trie(trie.alphabet, nodes)


def _rank_characters(characters: Array) -> Array:
    """Common characters get low codes, so that the busy slots lie close together."""
    counts = np.append(np.bincount(characters), 0)
    used = np.flatnonzero(counts)
    alphabet = np.zeros(len(counts), np.int32)
    alphabet[used[np.argsort(-counts[used], kind="stable")]] = np.arange(1, len(used) + 1)
    return alphabet


def _grow_tree(codes: Array, words: Strings, code_count: int) -> tuple[Array, Array, Array]:
    """Number the nodes level by level: a first character's node is its code.

    Returns the parent and label of each deeper node, sorted by parent, and each word's last node.
    """
    starts, lengths = words.offsets[:-1], words.lengths
    ends = codes[starts].astype(np.int64)
    edges = [np.empty(0, np.int64)]
    node_count = code_count
    for depth in range(1, int(lengths.max(initial=0))):
        longer = np.flatnonzero(lengths > depth)
        wanted = ends[longer] * code_count + codes[starts[longer] + depth]
        level, inverse = np.unique(wanted, return_inverse=True)
        ends[longer] = node_count + inverse
        node_count += len(level)
        edges.append(level)
    parents, labels = np.divmod(np.concatenate(edges), code_count)
    return parents, labels, ends


def _place(parents: Array, labels: Array, node_count: int, reserved: int, *, tight: bool) -> Array:
    """Each node's base, given edges that are sorted by parent. The first slots stay free.

    With the largest families first, the others fill their gaps. With the smallest first, one pass
    places them all, in more room.
    """
    first_child = np.searchsorted(parents, np.arange(node_count + 1))
    family_sizes = np.diff(first_child)
    order = np.argsort(-family_sizes, kind="stable")[: np.count_nonzero(family_sizes)]
    bases = np.zeros(node_count, np.int64)
    room = (4 if tight else 64) * (len(parents) + reserved + 1)
    while True:
        taken = np.zeros(room, np.uint8)
        taken[:reserved] = 1
        if place_children(
            order if tight else order[::-1].copy(), first_child, labels, taken, bases
        ):
            return bases
        room *= 4
