"""From pieces to the terms of documents and of queries.

A symbol is a Han character's code point, or `FIRST_WORD` plus the number of any other word. A
term's key is a symbol, or for two adjacent Han characters, `first << PAIR_SHIFT | second`.
"""

from typing import NamedTuple

import numpy as np
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step
from wenheng.text.characters import HAN
from wenheng.text.lexicon.trie_kernels import code_of
from wenheng.text.pieces import HAN_WORD, USER_WORD, Pieces
from wenheng.text.strings.span_kernels import home_slot, table_size
from wenheng.vectors.weighting_kernels import bm25_tf

FIRST_WORD = 0x40000  # Unicode has no ideograph from here up.
PAIR_SHIFT = 32
SYMBOL_MASK = (1 << PAIR_SHIFT) - 1
# In a document's symbols, the sign bit marks a Han character typed right after the last one.
JOINED = -(1 << 31)

# What an occurrence in a query weighs, by its place in the query's words.
WORD_WEIGHT = 2.0  # Not Han. It has one term, where a Han word has several.
PART_WEIGHT = 1.0  # "iphone" and "15" of "iphone15".
HAN_WORD_WEIGHT = 1.0  # A one-character word, or a pair inside a word.
ACROSS_WEIGHT = 0.6  # A pair across two words.
INNER_WEIGHT = 0.4  # A character of a longer word.
FUNCTION_FACTOR = 0.3  # 什么 and 哪 are rare in documents, yet say nothing about the answer.
# Only a query's rarest inner characters count. The rest have the longest posting lists, and
# hardly move the ranking.
INNER_CHARACTERS = 4
# Okapi's k3: how slowly the repeats of a term in a query stop adding weight.
K3 = 8.0


class Expansions(NamedTuple):
    """Extra e of the tokens stands for at most `most` words: `words[offsets[e]:offsets[e + 1]]`."""

    offsets: Array
    words: Array
    most: int


@kernel
def list_symbols(pieces: Pieces, first_extra: int, expansions: Expansions) -> tuple[Array, Array]:
    """The int32 symbols of documents in order, and how many each document has."""
    folded, classes, piece_offsets, bounds, ids, kinds = pieces
    member_offsets, members, most_members = expansions
    room = len(folded)
    for piece in range(len(ids)):
        room += most_members * (ids[piece] >= first_extra)
    symbols = np.empty(room, np.int32)
    lengths = np.empty(len(piece_offsets) - 1, np.int32)
    count = 0
    for text in range(len(lengths)):
        first = count
        han_end = -1
        for piece in range(piece_offsets[text], piece_offsets[text + 1]):
            if kinds[piece] == HAN_WORD or kinds[piece] == USER_WORD:
                for position in range(bounds[piece], bounds[piece + 1]):
                    if classes[uintp(position)] == HAN:
                        joined = JOINED * (position == han_end)
                        symbols[uintp(count)] = joined | folded[uintp(position)]
                        count += 1
                        han_end = position + 1
            if ids[piece] >= first_extra:
                extra = ids[piece] - first_extra
                for member in range(member_offsets[extra], member_offsets[extra + 1]):
                    symbols[count] = FIRST_WORD + members[member]
                    count += 1
        lengths[text] = count - first
    return symbols[:count], lengths


@step
def keep_rarest(inner: Array, rarities: Array, character: int, rarity: float) -> None:
    """Keep the rarest distinct characters so far."""
    commonest = 0
    for place in range(INNER_CHARACTERS):
        if inner[place] == character:
            return
        if rarities[place] < rarities[commonest]:
            commonest = place
    if rarity > rarities[commonest]:
        inner[commonest], rarities[commonest] = character, rarity


@step
def sum_repeats(keys: Array, weights: Array, first: int, last: int, table: Array) -> int:
    """Fold one query's occurrences into distinct terms, in place; return where they end.

    `table` holds entry numbers plus one. Slots that an earlier query filled count as free.
    """
    mask = table_size(2 * (last - first)) - 1
    distinct = first
    for occurrence in range(first, last):
        key, weight = keys[occurrence], weights[occurrence]
        slot = home_slot(key, mask)
        while table[slot] > first and keys[table[slot] - 1] != key:
            slot = (slot + 1) & mask
        if table[slot] > first:
            weights[table[slot] - 1] += weight
        else:
            keys[distinct], weights[distinct] = key, weight
            distinct += 1
            table[slot] = distinct
    for entry in range(first, distinct):
        weights[entry] = bm25_tf(weights[entry], 1.0, K3, 0.0)
    return distinct


@kernel
def list_query_terms(
    pieces: Pieces,
    expansions: Expansions,
    is_function_member: Array,
    is_function_word: Array,
    alphabet: Array,
    character_idf: Array,
) -> tuple[Array, Array, Array]:
    """The offsets of queries among their distinct terms, and those terms' keys and weights."""
    folded, classes, piece_offsets, bounds, ids, _ = pieces
    member_offsets, members, most_members = expansions
    first_extra = len(is_function_word)
    room = longest = 0
    for query in range(len(piece_offsets) - 1):
        first, last = piece_offsets[query], piece_offsets[query + 1]
        at_most = 2 * (bounds[last] - bounds[first])
        for piece in range(first, last):
            at_most += most_members * (ids[piece] >= first_extra)
        room += at_most
        longest = max(longest, at_most)
    offsets = np.zeros(len(piece_offsets), np.int64)
    keys = np.empty(room, np.int64)
    weights = np.empty(room, np.float64)
    table = np.zeros(table_size(2 * longest), np.int64)
    inner = np.zeros(INNER_CHARACTERS, np.int64)
    rarities = np.zeros(INNER_CHARACTERS, np.float64)

    for query in range(len(piece_offsets) - 1):
        count = offsets[query]
        han_end = -1
        previous_factor = 1.0
        for piece in range(piece_offsets[query], piece_offsets[query + 1]):
            start, end, word = int64(bounds[piece]), int64(bounds[piece + 1]), ids[piece]
            if word < 0:
                continue
            is_function = word < first_extra and is_function_word[word]
            factor = FUNCTION_FACTOR if is_function else 1.0
            for position in range(start, end):
                if classes[position] != HAN:
                    continue
                character = int64(folded[position])
                if position == han_end:
                    keys[count] = int64(folded[position - 1]) << PAIR_SHIFT | character
                    across = ACROSS_WEIGHT * min(factor, previous_factor)
                    weights[count] = across if position == start else HAN_WORD_WEIGHT * factor
                    count += 1
                han_end = position + 1
                if end - start == 1:
                    keys[count], weights[count] = character, HAN_WORD_WEIGHT * factor
                    count += 1
                elif not is_function:
                    rarity = character_idf[code_of(alphabet, character)]
                    keep_rarest(inner, rarities, character, rarity)
            previous_factor = factor
            if word >= first_extra:
                whole = member_offsets[word - first_extra]
                for member in range(whole, member_offsets[word - first_extra + 1]):
                    keys[count] = FIRST_WORD + members[member]
                    weights[count] = WORD_WEIGHT if member == whole else PART_WEIGHT
                    weights[count] *= FUNCTION_FACTOR if is_function_member[members[member]] else 1
                    count += 1
        for place in range(INNER_CHARACTERS):
            if inner[place]:
                keys[count], weights[count] = inner[place], INNER_WEIGHT
                count += 1
            inner[place], rarities[place] = 0, 0.0
        offsets[query + 1] = sum_repeats(keys, weights, offsets[query], count, table)
    total = offsets[len(offsets) - 1]
    return offsets, keys[:total], weights[:total]
