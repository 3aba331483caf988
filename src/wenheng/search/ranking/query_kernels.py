"""From a query's pieces to its weighted terms, which rank, and its clauses, which make a hit."""

from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step
from wenheng.search.ranking.clause_kernels import (
    ALL,
    ANY,
    CHECK,
    CLAUSE_COLUMNS,
    EVERY,
    FIRST,
    FROM,
    INSTEAD,
    LAST,
    NONE,
    PARENT,
    ROLE,
    TERMS_ONLY,
    TO,
    UNUSED,
    WHOLE,
)
from wenheng.search.ranking.term_kernels import FIRST_WORD, PAIR_SHIFT
from wenheng.text.characters import HAN
from wenheng.text.lexicon.trie_kernels import WORD, code_of, find_node
from wenheng.text.pieces import HAN_WORD, UNLISTED, USER_WORD, Pieces
from wenheng.text.strings.span_kernels import home_slot, table_size
from wenheng.vectors.weighting_kernels import bm25_tf

# What a text is for. A QUERY opens a query, and the texts up to the next one belong to it.
# EVERYTHING is an empty text that makes every row a hit. RESPELLED follows its PHRASE.
QUERY, SYNONYM, PHRASE, RESPELLED, EXCLUDED, EVERYTHING = range(6)

# What an occurrence in a query weighs, by its place in the query's words.
HAN_WORD_WEIGHT = 1.0  # A one-character word, or a pair inside a word.
ACROSS_WEIGHT = 0.6  # A pair across two words.
INNER_WEIGHT = 0.4  # A character of a longer word.
FUNCTION_FACTOR = 0.6  # 什么 and 哪 are rare in documents, yet say little about the answer.
SYNONYM_FACTOR = 0.5  # The word that was typed comes first.
# Only a query's rarest inner characters count. The rest have the longest posting lists, and
# hardly move the ranking.
INNER_CHARACTERS = 4
# Okapi's k3: how slowly the repeats of a term in a query stop adding weight.
K3 = 8.0

# Columns of `Readings.offsets`: where a spelling's words start as part of a phrase, where they
# start as part of a query, and where its clauses start. Each ends where the next begins.
IN_PHRASE, IN_QUERY, CLAUSES = range(3)


class Readings(NamedTuple):
    """What each spelling is searched as. A clause counts its terms and pattern from its own."""

    offsets: Array
    words: Array
    weights: Array
    clauses: Array


class WordTables(NamedTuple):
    """What a query needs of the lexicon."""

    is_function_word: Array
    alphabet: Array
    nodes: Array
    character_idf: Array


class Draft(NamedTuple):
    """The occurrences of terms so far and the clauses over them. `sizes` counts both."""

    keys: Array
    weights: Array
    clauses: Array
    sizes: Array


@step
def add_term(draft: Draft, key: int, weight: float) -> None:
    draft.keys[draft.sizes[0]], draft.weights[draft.sizes[0]] = key, weight
    draft.sizes[0] += 1


@step
def add_clause(draft: Draft, role: int, first: int, last: int) -> int:
    """A clause that its terms alone decide. Returns its number."""
    clauses, number = draft.clauses, draft.sizes[1]
    clauses[number, ROLE], clauses[number, FIRST], clauses[number, LAST] = role, first, last
    clauses[number, CHECK], clauses[number, PARENT] = TERMS_ONLY, -1
    draft.sizes[1] += 1
    return int64(number)


@step
def set_pattern(draft: Draft, number: int, start: int, end: int) -> None:
    clauses = draft.clauses
    clauses[number, CHECK], clauses[number, FROM], clauses[number, TO] = WHOLE, start, end


@step
def is_function(tables: WordTables, word: int) -> bool:
    return bool(0 <= word < len(tables.is_function_word) and tables.is_function_word[word])


@step
def content_size(pieces: Pieces, tables: WordTables, text: int, piece: int) -> int:
    """0 for no content word of this text, 1 for a Han character, and 2 for any other."""
    if not pieces.offsets[text] <= piece < pieces.offsets[text + 1]:
        return 0
    word = int64(pieces.ids[piece])
    if (word < 0 and word != UNLISTED) or is_function(tables, word):
        return 0
    is_single = pieces.bounds[piece + 1] - pieces.bounds[piece] == 1
    return 1 if is_single and pieces.kinds[piece] == HAN_WORD else 2


@step
def add_parts(draft: Draft, tables: WordTables, folded: Array, whole: int, word: int) -> None:
    """Clauses for the pairs in a long word that are commoner words than it is.

    They count only if the index lacks the whole.
    """
    first, last = draft.clauses[whole, FIRST], draft.clauses[whole, LAST]
    start, size = draft.clauses[whole, FROM], last - first + 1
    at = 0
    while at + 2 <= size:
        node = find_node(tables.alphabet, tables.nodes, folded, start + at, start + at + 2)
        part = int64(tables.nodes[node, WORD])
        if part >= 0 and (part < word or word == UNLISTED) and not is_function(tables, part):
            draft.clauses[add_clause(draft, ANY, first + at, first + at + 1), PARENT] = whole
            at += 1
        at += 1


@step
def add_word_clauses(
    draft: Draft, pieces: Pieces, tables: WordTables, text: int, piece: int, first: int
) -> None:
    """The clauses of a piece whose own Han terms start at `first`, after any pair across.

    A character beside a content word is a stray. Two such side by side make a word together.
    """
    start, end, last = int64(pieces.bounds[piece]), int64(pieces.bounds[piece + 1]), draft.sizes[0]
    size = content_size(pieces, tables, text, piece)
    if size == 1:
        before = content_size(pieces, tables, text, piece - 1)
        if before == 1:
            add_clause(draft, ANY, first - 1, first)
        elif before == 0 and content_size(pieces, tables, text, piece + 1) == 0:
            add_clause(draft, ANY, first, last)
        return
    whole = add_clause(draft, ANY if size else UNUSED, first, last)
    is_all_han = last - first == max(end - start - 1, 1) and pieces.classes[start] == HAN
    is_all_han = is_all_han and pieces.classes[end - 1] == HAN
    if end - start > 2 or not is_all_han:
        set_pattern(draft, whole, start, end)
        if size and is_all_han and pieces.kinds[piece] == HAN_WORD:
            add_parts(draft, tables, pieces.folded, whole, int64(pieces.ids[piece]))


@step
def add_han_terms(
    draft: Draft, pieces: Pieces, start: int, end: int, factor: float, across: float
) -> int:
    """A piece's pairs and lone characters. Returns where they start, after any pair across."""
    folded, classes = pieces.folded, pieces.classes
    if across >= 0 and classes[start] == HAN:
        add_term(draft, int64(folded[start - 1]) << PAIR_SHIFT | int64(folded[start]), across)
    first = int64(draft.sizes[0])
    for position in range(start, end):
        if classes[position] != HAN:
            continue
        key = int64(folded[position])
        if position > start and classes[position - 1] == HAN:
            add_term(
                draft, int64(folded[position - 1]) << PAIR_SHIFT | key, HAN_WORD_WEIGHT * factor
            )
        elif position + 1 == end or classes[position + 1] != HAN:
            add_term(draft, key, HAN_WORD_WEIGHT * factor)
    return first


@step
def add_reading(
    draft: Draft, readings: Readings, spelling: int, start: int, in_query: bool, factor: float
) -> None:
    offsets, base = readings.offsets, draft.sizes[0]
    first = offsets[spelling, IN_QUERY if in_query else IN_PHRASE]
    last = offsets[spelling + 1, IN_PHRASE] if in_query else offsets[spelling, IN_QUERY]
    for member in range(first, last):
        add_term(draft, FIRST_WORD + readings.words[member], factor * readings.weights[member])
    if in_query:
        for own in range(offsets[spelling, CLAUSES], offsets[spelling + 1, CLAUSES]):
            clause = readings.clauses[own]
            number = add_clause(draft, clause[ROLE], base + clause[FIRST], base + clause[LAST])
            set_pattern(draft, number, start + clause[FROM], start + clause[TO])
            draft.clauses[number, CHECK] = clause[CHECK]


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
def add_inner_characters(
    draft: Draft, pieces: Pieces, tables: WordTables, text: int, inner: Array, rarities: Array
) -> None:
    for piece in range(pieces.offsets[text], pieces.offsets[text + 1]):
        if content_size(pieces, tables, text, piece) == 2:
            for position in range(pieces.bounds[piece], pieces.bounds[piece + 1]):
                if pieces.classes[position] == HAN:
                    character = int64(pieces.folded[position])
                    rarity = tables.character_idf[code_of(tables.alphabet, character)]
                    keep_rarest(inner, rarities, character, rarity)
    for place in range(INNER_CHARACTERS):
        if inner[place]:
            add_term(draft, inner[place], INNER_WEIGHT)
        inner[place], rarities[place] = 0, 0.0


@step
def require_function_words(draft: Draft, first: int, last: int) -> None:
    """A query of nothing but function words is about them, so a hit must hold them all.

    Its own clauses are `first:last`. If synonyms follow them, any one word will do.
    """
    role = ALL
    for number in range(first, draft.sizes[1]):
        if draft.clauses[number, ROLE] == ANY:
            if number < last:
                return
            role = ANY
    for number in range(first, last):
        if draft.clauses[number, ROLE] == UNUSED:
            draft.clauses[number, ROLE] = role


@step
def sum_repeats(draft: Draft, first: int, first_entry: int, table: Array, entries: Array) -> int:
    """Fold one query's occurrences into distinct terms, in place; return where they end.

    `table` holds entry numbers plus one. Slots that an earlier query filled count as free.
    """
    keys, weights, last = draft.keys, draft.weights, draft.sizes[0]
    mask = table_size(2 * (last - first)) - 1
    distinct = first_entry
    for occurrence in range(first, last):
        key, weight = keys[occurrence], weights[occurrence]
        slot = home_slot(key, mask)
        while table[slot] > first_entry and keys[table[slot] - 1] != key:
            slot = (slot + 1) & mask
        if table[slot] > first_entry:
            weights[table[slot] - 1] += weight
        else:
            keys[distinct], weights[distinct] = key, weight
            distinct += 1
            table[slot] = distinct
        entries[occurrence] = table[slot] - 1
    for entry in range(first_entry, distinct):
        weights[entry] = bm25_tf(weights[entry], 1.0, K3, 0.0)
    return distinct


@kernel
def list_query_terms(
    cut: tuple[Array, ...],
    purposes: Array,
    spelled: Array,
    read: tuple[Array, ...],
    lexicon: tuple[Array, ...],
) -> tuple[Array, Array, Array, Array, Array, Array]:
    """Queries' distinct terms (offsets, keys, weights) and clauses (offsets, table, entries).

    `purposes` has one for each text, or none if all are queries. So has `spelled` for each piece.
    The tuples are plain, which pass in half the time of named ones.
    """
    pieces, readings, tables = Pieces(*cut), Readings(*read), WordTables(*lexicon)
    folded, classes, piece_offsets, bounds, ids, kinds = pieces
    texts = len(piece_offsets) - 1
    room = 2 * len(folded) + INNER_CHARACTERS * texts
    for spelling in spelled:
        if spelling >= 0:
            room += (
                readings.offsets[spelling + 1, IN_PHRASE] - readings.offsets[spelling, IN_PHRASE]
            )
    clauses = np.empty((room, CLAUSE_COLUMNS), np.int64)
    draft = Draft(np.empty(room, np.int64), np.empty(room), clauses, np.zeros(2, np.int64))
    sizes, entries = draft.sizes, np.empty(room, np.int64)
    offsets, clause_offsets = np.zeros(texts + 1, np.int64), np.zeros(texts + 1, np.int64)
    table = np.zeros(0, np.int64)
    inner, rarities = np.zeros(INNER_CHARACTERS, np.int64), np.zeros(INNER_CHARACTERS)

    query = query_start = own_end = int64(0)
    is_blank = False
    for text in range(texts):
        purpose = purposes[text] if len(purposes) else QUERY
        # A phrase only filters, unless there is nothing else to rank by.
        ranks = purpose == QUERY or (purpose in (PHRASE, RESPELLED) and is_blank)
        text_factor = 1.0 if ranks else SYNONYM_FACTOR if purpose == SYNONYM else 0.0
        text_start, previous_factor = int64(sizes[0]), text_factor
        for piece in range(piece_offsets[text], piece_offsets[text + 1]):
            start, end = int64(bounds[piece]), int64(bounds[piece + 1])
            factor = text_factor * (
                FUNCTION_FACTOR if is_function(tables, int64(ids[piece])) else 1
            )
            if kinds[piece] == HAN_WORD or kinds[piece] == USER_WORD:
                follows_han = piece > piece_offsets[text] and classes[start - 1] == HAN
                across = ACROSS_WEIGHT * min(factor, previous_factor) if follows_han else -1.0
                first = add_han_terms(draft, pieces, start, end, factor, across)
                if purpose == QUERY and sizes[0] > first:
                    add_word_clauses(draft, pieces, tables, text, piece, first)
            previous_factor = factor
            if len(spelled) and spelled[piece] >= 0:
                add_reading(draft, readings, spelled[piece], start, purpose == QUERY, text_factor)

        if purpose == QUERY:
            is_blank, own_end = sizes[0] == text_start, sizes[1]
            add_inner_characters(draft, pieces, tables, text, inner, rarities)
        elif purpose == EVERYTHING:
            add_clause(draft, EVERY, text_start, text_start)
        elif sizes[0] > text_start:
            role = ANY if purpose == SYNONYM else ALL if purpose == PHRASE else NONE
            number = add_clause(
                draft, INSTEAD if purpose == RESPELLED else role, text_start, sizes[0]
            )
            if sizes[0] - text_start > 1:
                first, last = piece_offsets[text], piece_offsets[text + 1]
                set_pattern(draft, number, int64(bounds[first]), int64(bounds[last]))

        if len(purposes) == 0 or text + 1 == texts or purposes[text + 1] == QUERY:
            require_function_words(draft, clause_offsets[query], own_end)
            if len(table) < table_size(2 * (sizes[0] - query_start)):
                table = np.zeros(table_size(2 * (sizes[0] - query_start)), np.int64)
            offsets[query + 1] = sum_repeats(draft, query_start, offsets[query], table, entries)
            clause_offsets[query + 1] = sizes[1]
            query, query_start = query + 1, sizes[0]
    total, ends = offsets[query], query + 1
    keys, weights = draft.keys[:total], draft.weights[:total]
    return offsets[:ends], keys, weights, clause_offsets[:ends], clauses, entries
