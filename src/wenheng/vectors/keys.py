"""A feature is one int64: its kind in the top bits, and below them exactly what it is made of.

Nothing is hashed, so two different features never share a key.
"""

WORD = 0  # A word id.
CHAR = 1  # A folded code point.
CHAR_PAIR = 2  # Two of them, CHAR_BITS each.
WORD_PAIR = 3  # Two word ids, WORD_BITS each.
LETTER_TRIPLE = 4  # Three code points of a word in letters, TRIPLE_BITS each; WORD_EDGE pads it.

KIND_NAMES = ("words", "chars", "char_pairs", "word_pairs", "letter_triples")

KIND_SHIFT = 60
WORD_BITS = 30
CHAR_BITS = 21
TRIPLE_BITS = 20  # Unicode has no letter, digit or mark beyond 2**20.
WORD_MASK = (1 << WORD_BITS) - 1
CHAR_MASK = (1 << CHAR_BITS) - 1
WORD_EDGE = 0x20

# A span is where a feature first occurs in its text: the start above the end, in chunk positions.
SPAN_SHIFT = 32
SPAN_MASK = (1 << SPAN_SHIFT) - 1
