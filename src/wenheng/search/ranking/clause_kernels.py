"""Which rows are hits.

A query has clauses, each of which is a word or a phrase. A row holds a clause if it is in the lists
of all the clause's terms and, where terms cannot tell, its stored text has the clause's pattern.
"""

from typing import NamedTuple

import numpy as np
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, pick, step
from wenheng.search.ranking.posting_kernels import COUNT_BITS, END, START, probe
from wenheng.text.characters import (
    ALPHANUMERIC,
    CLASS_SHIFT,
    CODE_MASK,
    DIGIT,
    HAN,
    MARK,
    TERM_CHARACTERS,
)

# Columns of a clause. Its terms are `entries[FIRST:LAST]`, and its pattern is
# `patterns[FROM:TO]`. One with a PARENT counts only if the index lacks a term of that clause.
CLAUSE_COLUMNS = 7
ROLE, FIRST, LAST, CHECK, FROM, TO, PARENT = range(CLAUSE_COLUMNS)
# Roles. A hit holds one clause of ANY if there are such, each of ALL, and none of NONE. A query
# with neither of the first two has no hits, unless it has a clause of EVERY, which has no terms.
# A clause of INSTEAD will do for the one of ALL just before it.
ANY, ALL, NONE, UNUSED, EVERY, INSTEAD = range(6)
# Checks: the terms are enough; the text has the pattern; it has a word that starts with it.
TERMS_ONLY, WHOLE, FRONT = range(3)
# Sources of hits, besides a clause: the lists of the clauses of ANY; all rows.
IN_WORDS, IN_EVERY_ROW = -1, -2
# Marks on a row. Every hit is LIKELY, and a row with HAS_WORD surely holds a clause of ANY.
MARK_BITS = 2
LIKELY, HAS_WORD = 1, 2

COMMA, LINE_FEED, LOWER_A, LOWER_Z, UPPER_A, UPPER_Z = b",\nazAZ"


class QueryClauses(NamedTuple):
    """Query q has the clauses `table[offsets[q]:offsets[q + 1]]`."""

    offsets: Array
    table: Array
    entries: Array
    patterns: Array


class StoredTexts(NamedTuple):
    """Row r is the UTF-8 `records[starts[r]:ends[r]]`, after a line of fields if `has_heads`."""

    records: Array
    starts: Array
    ends: Array
    has_heads: bool
    folding: Array
    plain_letters: Array


class Matcher(NamedTuple):
    """What it takes to test one segment's rows. `weights` are 0 for terms that the index lacks."""

    clauses: QueryClauses
    weights: Array
    lists: Array
    postings: Array
    lengths: Array
    texts: StoredTexts


@step
def decode(records: Array, at: int) -> tuple[int, int]:
    """The code point at a byte, and the byte after it."""
    lead = int64(records[uintp(at)])
    if lead < 0x80:
        return lead, at + 1
    size = 2 + (lead >= 0xE0) + (lead >= 0xF0)
    code = lead & (0x7F >> size)
    for more in range(at + 1, at + size):
        code = code << 6 | int64(records[uintp(more)]) & 0x3F
    return code, at + size


@step
def folded_entry(texts: StoredTexts, code: int) -> int:
    """A character's class, above its folded form without an accent."""
    entry = int64(texts.folding[uintp(code)])
    has_plain = entry & CODE_MASK < len(texts.plain_letters)
    plain = int64(texts.plain_letters[uintp(pick(has_plain, entry & CODE_MASK, 0))])
    return pick(has_plain, entry & ~CODE_MASK | plain, entry)


@step
def is_inside_word(texts: StoredTexts, before: int, after: int) -> bool:
    """Whether two typed characters are both letters or both digits, and no hump of camel case."""
    shared = (texts.folding[uintp(before)] & texts.folding[uintp(after)]) >> CLASS_SHIFT
    is_hump = LOWER_A <= before <= LOWER_Z and UPPER_A <= after <= UPPER_Z
    return bool(shared & ALPHANUMERIC != 0 and not is_hump)


@step
def is_gap(entry: int, previous_class: int) -> bool:
    """Of a character that is in no term. Accents and the commas of 1,250 part nothing."""
    is_grouping = previous_class == DIGIT and entry & CODE_MASK == COMMA
    return entry >> CLASS_SHIFT != MARK and not is_grouping


@step
def matches_at(texts: StoredTexts, at: int, limit: int, patterns: Array, clause: Array) -> bool:
    """Whether the pattern starts at this byte.

    Where it has spaces or punctuation, the text may have any or none. Where it has none, the text
    may have one, though not between Han characters. Digits must be parted in both or in neither.
    """
    typed = previous_class = int64(0)
    has_gap = False
    for position in range(clause[FROM], clause[TO]):
        wanted = folded_entry(texts, int64(patterns[position]))
        if not wanted >> CLASS_SHIFT & TERM_CHARACTERS:
            has_gap |= is_gap(wanted, previous_class)
            continue
        found = skipped = int64(0)
        while at < limit:
            typed, at = decode(texts.records, at)
            found = folded_entry(texts, typed)
            if found >> CLASS_SHIFT & TERM_CHARACTERS:
                break
            skipped += is_gap(found, previous_class)
        both = previous_class & wanted >> CLASS_SHIFT
        fits = (skipped > 0) == has_gap if both == DIGIT else has_gap or skipped <= (both != HAN)
        if found != wanted or not fits:
            return False
        previous_class, has_gap = wanted >> CLASS_SHIFT, False
    if clause[CHECK] == FRONT or at == limit:
        return True
    return not is_inside_word(texts, typed, decode(texts.records, at)[0])


@step
def has_pattern(texts: StoredTexts, row: int, patterns: Array, clause: Array) -> bool:
    opening = int64(0)
    for position in range(clause[FROM], clause[TO]):
        opening = folded_entry(texts, int64(patterns[position]))
        if opening >> CLASS_SHIFT & TERM_CHARACTERS:
            break
    at, limit = texts.starts[row], texts.ends[row]
    while texts.has_heads and texts.records[uintp(at)] != LINE_FEED:
        at += 1
    before = int64(LINE_FEED)
    while at < limit:
        typed, after = decode(texts.records, at)
        may_start = folded_entry(texts, typed) == opening
        may_start = may_start and not is_inside_word(texts, before, typed)
        if may_start and matches_at(texts, at, limit, patterns, clause):
            return True
        before, at = typed, after
    return False


@step
def is_in_force(matcher: Matcher, number: int) -> bool:
    table, entries = matcher.clauses.table, matcher.clauses.entries
    parent = table[number, PARENT]
    if parent < 0:
        return True
    lacks_a_term = False
    for term in range(table[parent, FIRST], table[parent, LAST]):
        lacks_a_term |= matcher.weights[entries[term]] == 0
    return lacks_a_term


@step
def has_terms(matcher: Matcher, number: int, row: int, known: int) -> bool:
    """Whether a row is in the lists of a clause's terms. It is `known` to be in one entry's."""
    _, table, entries, _ = matcher.clauses
    for term in range(table[number, FIRST], table[number, LAST]):
        if entries[term] != known:
            start, end = matcher.lists[entries[term], START], matcher.lists[entries[term], END]
            if start == end or probe(matcher.postings, start, end, row) >> COUNT_BITS != row:
                return False
    return True


@step
def last_choice(matcher: Matcher, query: int, number: int) -> int:
    """The clause that will do instead of this one, or else this one."""
    offsets, table = matcher.clauses.offsets, matcher.clauses.table
    return number + bool(number + 1 < offsets[query + 1] and table[number + 1, ROLE] == INSTEAD)


@step
def is_hit(matcher: Matcher, query: int, row: int, has_word: bool) -> bool:
    """`has_word` says that the row is known to hold a clause of ANY."""
    offsets, table, _, patterns = matcher.clauses
    needs_word = False
    for reads_text in (False, True):  # Texts are read last, and only if they must be.
        for number in range(offsets[query], offsets[query + 1]):
            role = table[number, ROLE]
            if (table[number, CHECK] != TERMS_ONLY) != reads_text or role >= UNUSED:
                continue
            if (role == ANY and has_word) or not is_in_force(matcher, number):
                continue
            is_held = False
            for choice in range(number, last_choice(matcher, query, number) + 1):
                if not is_held and has_terms(matcher, choice, row, int64(-1)):
                    is_held = table[choice, CHECK] == TERMS_ONLY or has_pattern(
                        matcher.texts, row, patterns, table[choice]
                    )
            if role == ANY:
                needs_word, has_word = True, is_held
            elif is_held != (role == ALL):
                return False
    return has_word or not needs_word


@step
def list_size(matcher: Matcher, entry: int) -> int:
    return int64(matcher.lists[entry, END] - matcher.lists[entry, START])


@step
def rarest_entry(matcher: Matcher, number: int) -> int:
    """Its list has every row that holds the clause."""
    table, entries = matcher.clauses.table, matcher.clauses.entries
    best = int64(entries[table[number, FIRST]])
    for term in range(table[number, FIRST] + 1, table[number, LAST]):
        if list_size(matcher, entries[term]) < list_size(matcher, best):
            best = entries[term]
    return best


@step
def is_word(matcher: Matcher, number: int) -> bool:
    return bool(matcher.clauses.table[number, ROLE] == ANY and is_in_force(matcher, number))


@step
def is_one_term(matcher: Matcher, number: int) -> bool:
    """Whether every row of the clause's list holds it."""
    clause = matcher.clauses.table[number]
    return bool(clause[LAST] - clause[FIRST] == 1 and clause[CHECK] == TERMS_ONLY)


@step
def plan(matcher: Matcher, query: int) -> tuple[int, bool]:
    """Where a query's hits are to be found, and whether any clause can rule out a word's rows.

    The place is IN_WORDS or IN_EVERY_ROW, or the number of a clause of ALL if that has fewer rows.
    """
    offsets, table = matcher.clauses.offsets, matcher.clauses.table
    source, least, in_words = int64(IN_WORDS), 0, 0
    has_words = has_conditions = False
    for number in range(offsets[query], offsets[query + 1]):
        role = table[number, ROLE]
        has_conditions |= role in (ALL, NONE)
        if role == EVERY and source < 0:
            source = IN_EVERY_ROW
        elif role == ALL or is_word(matcher, number):
            size = list_size(matcher, rarest_entry(matcher, number))
            if role == ANY:
                in_words, has_words = in_words + size, True
            elif source < 0 or size < least:
                source, least = number, size
    return IN_WORDS if has_words and in_words <= least else source, has_conditions


@step
def list_rows(matcher: Matcher, query: int, source: int, pool: Array, scratch: Array) -> int:
    """List in `scratch[1]` the rows that their terms allow to be hits, and count them.

    Each is marked in `scratch[0]`. If `pool` has rows, only they are taken.
    """
    marks, rows, count = scratch[0], scratch[1], int64(0)
    unseen = -1 if len(pool) else 0
    for row in pool:
        marks[uintp(row)] = unseen
    for index in range((len(pool) or len(matcher.lengths)) if source == IN_EVERY_ROW else 0):
        row = int64(pool[index]) if len(pool) else index
        if marks[uintp(row)] == unseen and matcher.lengths[uintp(row)] != np.inf:
            marks[uintp(row)], rows[count] = LIKELY, row
            count += 1
    last = last_choice(matcher, query, source) if source >= 0 else source
    for number in range(matcher.clauses.offsets[query], matcher.clauses.offsets[query + 1]):
        if not (is_word(matcher, number) if source == IN_WORDS else source <= number <= last):
            continue
        entry = rarest_entry(matcher, number)
        mark = LIKELY | HAS_WORD if source == IN_WORDS and is_one_term(matcher, number) else LIKELY
        for index in range(matcher.lists[entry, START], matcher.lists[entry, END]):
            row = int64(matcher.postings[uintp(index)]) >> COUNT_BITS
            if marks[uintp(row)] == unseen:
                if matcher.lengths[uintp(row)] != np.inf and has_terms(matcher, number, row, entry):
                    marks[uintp(row)], rows[count] = mark, row
                    count += 1
            elif marks[uintp(row)]:
                marks[uintp(row)] |= mark
    for row in pool:
        marks[uintp(row)] = max(marks[uintp(row)], 0)
    return count


@step
def count_rows(matcher: Matcher, query: int, pool: Array, scratch: Array) -> int:
    """The number of a query's hits."""
    source, has_conditions = plan(matcher, query)
    total = 0
    for index in range(list_rows(matcher, query, source, pool, scratch)):
        row = int64(scratch[1, index])
        has_word, scratch[0, row] = scratch[0, row] & HAS_WORD != 0, 0
        total += (has_word and not has_conditions) or is_hit(matcher, query, row, has_word)
    return total
