"""Finding the stop words that are cut into several pieces."""

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel
from wenheng.text.lexicon.trie import Trie
from wenheng.text.lexicon.trie_kernels import WORD, child, code_of


@kernel
def mark_phrases(
    phrases: Trie, folded: Array, piece_offsets: Array, bounds: Array, marked: Array
) -> None:
    """Mark every run of whole pieces that spells a phrase, however it was cut."""
    alphabet, nodes = phrases
    for text in range(len(piece_offsets) - 1):
        for first in range(piece_offsets[text], piece_offsets[text + 1]):
            node = int64(0)
            for last in range(first, piece_offsets[text + 1]):
                for position in range(bounds[last], bounds[last + 1]):
                    code = code_of(alphabet, folded[position])
                    node = code if position == bounds[first] else child(nodes, node, code)
                if node == 0:
                    break
                for piece in range(first, last + 1 if nodes[node, WORD] >= 0 else first):
                    marked[piece] = True
