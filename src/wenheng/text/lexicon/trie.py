"""Building the tries that hold the lexicon and the user's words."""

from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text.lexicon.trie_kernels import BASE, COST, NO_ROUTE, PARENT, WORD, place_children
from wenheng.text.pieces import UNLISTED
from wenheng.text.strings import Strings


class Trie(NamedTuple):
    """`alphabet` maps a code point to its code; `trie_kernels` describes `nodes`. Both int32."""

    alphabet: Array
    nodes: Array


def build_trie(words: Strings, costs: Array | int = 0) -> Trie:
    """A trie of distinct, non-empty words. A word's id is its position."""
    alphabet = _rank_characters(words.codes)
    code_count = int(alphabet.max()) + 1
    parents, labels, ends = _grow_tree(alphabet[words.codes], words, code_count)
    bases = _place(parents, labels, code_count)

    slots = np.concatenate([np.arange(code_count), bases[parents] + labels])
    nodes = np.empty((int(bases.max()) + code_count, 4), np.int32)
    nodes[:, [BASE, PARENT, WORD, COST]] = 0, -1, UNLISTED, NO_ROUTE
    nodes[slots, BASE] = bases
    nodes[slots[code_count:], PARENT] = slots[parents]
    nodes[slots[ends], WORD] = np.arange(len(words))
    nodes[slots[ends], COST] = costs
    return Trie(alphabet, nodes)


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


def _place(parents: Array, labels: Array, code_count: int) -> Array:
    node_count = code_count + len(parents)
    first_child = np.searchsorted(parents, np.arange(node_count + 1))
    family_sizes = np.diff(first_child)
    order = np.argsort(-family_sizes, kind="stable")[: np.count_nonzero(family_sizes)]
    bases = np.zeros(node_count, np.int64)
    room = 4 * node_count
    while True:
        taken = np.zeros(room, np.uint8)
        taken[:code_count] = 1
        if place_children(order, first_child, labels, taken, bases):
            return bases
        room *= 4
