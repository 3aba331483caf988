"""What a piece of segmented text can be."""

from typing import NamedTuple

from wenheng.core.arrays import Array

# Kinds. Those from SPACE_PIECE on are not terms.
HAN_WORD = 0
LETTER_WORD = 1  # Letters of any alphabet, perhaps with digits: GPU, 5G, café, C++.
USER_WORD = 2  # Also the dictionary's few mixed words, such as T恤.
NUMBER = 3
ADDRESS = 4  # A URL or an e-mail address.
EMOJI_PIECE = 5
SPACE_PIECE = 6
PUNCTUATION_PIECE = 7

# Ids of pieces that are not counted. Two words make a pair across SKIPPED, but not across BREAK.
SKIPPED = -1
BREAK = -2
# A term that the lexicon lacks, until it is given an id of its own.
UNLISTED = -3


class Pieces(NamedTuple):
    """The arrays of `Tokens`, as kernels take them."""

    folded: Array
    classes: Array
    offsets: Array
    bounds: Array
    ids: Array
    kinds: Array
