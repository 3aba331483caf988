"""Which rows are hits.

A query has clauses, each of which is a word or a phrase. A row holds a clause if it is in the lists
of all the clause's terms and, where terms cannot tell, its stored text has the clause's pattern.
"""

from typing import NamedTuple

import numpy as np
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step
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
# Roles. A hit holds one clause of ANY if there are such, each of ALL, and none of NONE.
ANY, ALL, NONE, UNUSED = range(4)
# Checks: the terms are enough; the text has the pattern; it has a word that starts with it.
TERMS_ONLY, WHOLE, FRONT = range(3)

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
    if entry & CODE_MASK < len(texts.plain_letters):
        return entry & ~CODE_MASK | int64(texts.plain_letters[uintp(entry & CODE_MASK)])
    return entry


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
def holds(matcher: Matcher, number: int, row: int, read_text: bool) -> bool:
    """Without `read_text`, whether the row may hold the clause."""
    _, table, entries, patterns = matcher.clauses
    for term in range(table[number, FIRST], table[number, LAST]):
        start, end = matcher.lists[entries[term], START], matcher.lists[entries[term], END]
        if start == end or probe(matcher.postings, start, end, row) >> COUNT_BITS != row:
            return False
    if not is_in_force(matcher, number):
        return False
    if table[number, CHECK] == TERMS_ONLY or not read_text:
        return True
    return has_pattern(matcher.texts, row, patterns, table[number])


@step
def is_hit(matcher: Matcher, query: int, row: int, has_word: bool, read_text: bool) -> bool:
    """Without `read_text`, whether it may be. `has_word` says that it holds a clause of ANY."""
    offsets, table = matcher.clauses.offsets, matcher.clauses.table
    needs_word = False
    for checked in (False, True):  # Texts are read last, and only if they must be.
        for number in range(offsets[query], offsets[query + 1]):
            role = table[number, ROLE]
            if (table[number, CHECK] != TERMS_ONLY) != checked or role == UNUSED:
                continue
            if (role == ANY and has_word) or (role == NONE and checked and not read_text):
                continue
            is_held = holds(matcher, number, row, read_text)
            if role == ANY:
                needs_word, has_word = True, is_held
            elif is_held != (role == ALL):
                return False
    return has_word or not needs_word


@step
def shortest_list(matcher: Matcher, number: int) -> tuple[int, int]:
    table, entries, lists = matcher.clauses.table, matcher.clauses.entries, matcher.lists
    best = entries[table[number, FIRST]]
    for term in range(table[number, FIRST], table[number, LAST]):
        entry = entries[term]
        if lists[entry, END] - lists[entry, START] < lists[best, END] - lists[best, START]:
            best = entry
    return lists[best, START], lists[best, END]


@step
def needs_texts(matcher: Matcher, query: int) -> bool:
    """Whether terms alone may fail to tell which rows are hits."""
    offsets, table = matcher.clauses.offsets, matcher.clauses.table
    for number in range(offsets[query], offsets[query + 1]):
        start, end = shortest_list(matcher, number)
        if table[number, CHECK] != TERMS_ONLY and start < end:
            return True
    return False


@step
def plan(matcher: Matcher, query: int) -> tuple[int, int]:
    """The clause of ALL whose list to walk, or -1 for those of ANY; and the postings to read."""
    offsets, table = matcher.clauses.offsets, matcher.clauses.table
    rarest, least, in_words, has_words = -1, 0, 0, False
    for number in range(offsets[query], offsets[query + 1]):
        start, end = shortest_list(matcher, number)
        if table[number, ROLE] == ANY and is_in_force(matcher, number):
            in_words, has_words = in_words + end - start, True
        elif table[number, ROLE] == ALL and (rarest < 0 or end - start < least):
            rarest, least = number, end - start
    return (
        (rarest, least) if rarest >= 0 and (least < in_words or not has_words) else (-1, in_words)
    )


@step
def list_hits(matcher: Matcher, query: int, pool: Array, read_text: bool, scratch: Array) -> int:
    """List a query's hits in `scratch[1]`, mark each with a 1 in `scratch[0]`, and count them.

    If `pool` has rows, only they can be hits.
    """
    offsets, table = matcher.clauses.offsets, matcher.clauses.table
    marks, rows = scratch[0], scratch[1]
    unseen = -1 if len(pool) else 0
    for row in pool:
        marks[uintp(row)] = unseen
    required, count, has_conditions = plan(matcher, query)[0], 0, False
    for number in range(offsets[query], offsets[query + 1]):
        has_conditions |= table[number, ROLE] == ALL or table[number, ROLE] == NONE
    for number in range(offsets[query], offsets[query + 1]):
        is_word = table[number, ROLE] == ANY and is_in_force(matcher, number)
        if not (number == required if required >= 0 else is_word):
            continue
        is_one_term = table[number, LAST] - table[number, FIRST] == 1
        is_sure = is_one_term and table[number, CHECK] == TERMS_ONLY
        start, end = shortest_list(matcher, number)
        for index in range(start, end):
            row = int64(matcher.postings[uintp(index)]) >> COUNT_BITS
            if marks[uintp(row)] != unseen or matcher.lengths[uintp(row)] == np.inf:
                continue
            # A phrase's terms rule out most rows of its list, so they are tried before any word.
            if not (is_sure or holds(matcher, number, row, read_text and is_word)):
                continue
            if not has_conditions or is_hit(matcher, query, row, is_word, read_text):
                marks[uintp(row)], rows[count] = 1, row
                count += 1
    for row in pool:
        marks[uintp(row)] = max(marks[uintp(row)], 0)
    return count


@kernel
def count_hits(matcher: Matcher, query: int, pool: Array, scratch: Array) -> int:
    count = list_hits(matcher, query, pool, True, scratch)
    for index in range(count):
        scratch[0, scratch[1, index]] = 0
    return count
