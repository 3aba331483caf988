"""Counting each text's words and phrases, and shortlisting the most salient."""

import math
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step
from wenheng.core.top_k_kernels import offer, sort_heap
from wenheng.keywords.candidates.roles import (
    ACTION,
    ALONE,
    CHARACTER,
    FIRST,
    GENERAL,
    INNER,
    LAST,
    LIGHT_VERB,
    MODIFIER,
    NAME,
    NEW_WORD,
    NOUN,
    PARTICIPLE,
    PLACE,
    STATE,
    TERM,
    USER_TERM,
    VAGUE_MODIFIER,
    VERDICT,
)
from wenheng.text.strings.span_kernels import home_slot, table_size

CANDIDATE = np.dtype(
    [
        ("start", np.int32),  # Of its first occurrence, in the chunk's characters.
        ("end", np.int32),
        ("first", np.int32),  # The unit at which it first occurs.
        ("last", np.int32),  # And last; `earlier` links from there to the others.
        ("length", np.int32),  # In units.
        ("count", np.int32),
        ("title_count", np.int32),
        # The counts of the phrase without its last unit, and without its first.
        ("prefix_count", np.int32),
        ("suffix_count", np.int32),
        # The count of the commonest phrase that is one unit longer on that side.
        ("left_growth", np.int32),
        ("right_growth", np.int32),
        # How many occurrences have more of a phrase on that side.
        ("left_open", np.int32),
        ("right_open", np.int32),
        ("weight", np.float32),  # What its words are worth, by idf and by their own counts.
        ("salience", np.float32),
    ],
    align=True,
)

MAX_UNITS = 5
MAX_CHARACTERS = 60
# Past this many units into a text, a phrase is counted only if both of its parts repeat. That
# loses none that occurs twice, and spares the many that occur once.
LEAD_UNITS = 200
NONE = -1

TITLE_BOOST = 2.0
# The boost for opening a text. It has halved for a word that first occurs EARLY_UNITS in.
EARLY_BOOST, EARLY_UNITS = 0.5, 30.0
# The background idf of Latin-script words is for English text. Among Chinese words they stand out.
FOREIGN_WORD_BOOST = 1.5
GENERAL_IN_PHRASE = 0.5  # Scales the idf of a word such as 问题 within a phrase.
LESSER_WORD_SHARE = 0.4  # A phrase weighs its heaviest word, plus this share of the others.
# The penalty for always occurring inside one longer phrase.
NESTED_PENALTY = 0.75
# The penalties for always having more of a phrase on one side. Function words and endings delimit
# English phrases, so there a part of a run is seldom a keyword.
LATIN_LEFT_PENALTY, LATIN_RIGHT_PENALTY, CHINESE_SIDE_PENALTY = 0.55, 0.65, 0.15
# Nothing delimits a Chinese phrase, least of all in a terse title, so repetition is the evidence.
REPEATED_PHRASE, ONCE_IN_TITLE, ONCE_IN_BODY = 1.15, 0.8, 0.9
# How likely a keyword is to have 1, 2, ... units, all else being equal.
CHINESE_LENGTHS = (1.0, 1.0, 0.8, 0.6, 0.45)
ENGLISH_LENGTHS = (0.6, 1.0, 0.95, 0.65, 0.35)
# In a text of up to this many units, a compound seldom gets the chance to repeat, and any other
# run of words is most often a clause.
SHORT_TEXT_UNITS = 16
MAX_COMPOUND, MAX_SUBJECT = 5, 4  # Characters.
NOUN_PAIR_BOOST, CLAUSE_PENALTY = 1.2, 0.65
# A verdict and its subject are more use together than apart: 隔音差.
VERDICT_BOOST = 1.5
# Most Chinese words have two characters, and a longer one is more often a name or a term.
LONG_WORD_BOOST = 1.2


class ShortlistArrays(NamedTuple):
    """The arrays of a `Shortlist`. Kernels take them as a plain tuple, which is quicker."""

    folded: Array
    unit_offsets: Array
    offsets: Array
    candidates: Array
    place_offsets: Array
    places: Array


@step
def count_occurrence(
    candidates: Array, earlier: Array, units: Array, number: int, position: int
) -> None:
    """Count an occurrence of a candidate."""
    candidate = candidates[number]
    earlier[position] = candidate.last
    candidate.last = position
    candidate.count += 1
    candidate.title_count += units[position].in_title
    end = position + candidate.length
    if units[position].joined:
        own, role = units[position].role, units[position - 1].role
        binds = (role < VAGUE_MODIFIER) & (role != LIGHT_VERB)
        candidate.left_open += binds & ((own < TERM) | (role >= TERM) | (role == GENERAL))
    if end < len(units) and units[end].joined:
        own, role = units[end - 1].role, units[end].role
        candidate.right_open += (
            (role < MODIFIER)
            & (role != LIGHT_VERB)
            & ((own < TERM) | (role >= TERM) | (role == GENERAL))
        )


@step
def begin(candidate: Any, position: int, length: int) -> None:
    candidate.first, candidate.last, candidate.length = position, NONE, length
    candidate.count = candidate.title_count = candidate.prefix_count = candidate.suffix_count = 0
    candidate.left_growth = candidate.right_growth = candidate.left_open = candidate.right_open = 0


@step
def find_slot(slots: Array, mask: int, keys: Array, key: int, least: int) -> int:
    """The slot of `key`, or a free one: any that holds no candidate from `least` up."""
    slot = home_slot(key, mask)
    while slots[slot] >= least and keys[slots[slot]] != key:
        slot = (slot + 1) & mask
    return slot


@step
def count_candidates(
    units: Array, candidates: Array, keys: Array, slots: Array, at: Array, earlier: Array
) -> int:
    """Count one text's candidates, length by length, and return how many there are.

    `at[n - 1, p]` becomes the candidate of n units that starts at unit p. A phrase's key is the
    pair of the two shorter candidates that it overlaps, so keys are exact.
    """
    mask = table_size(2 * len(units)) - 1
    for slot in range(mask + 1):
        slots[slot] = NONE
    total = int64(0)
    for level in range(MAX_UNITS):
        level_start = total
        for position in range(len(units) - level):
            at[level, position] = NONE
            if level == 0:
                # "proposed" and "proposal" share a stem, but only one of them names a thing.
                key = 2 * int64(units[position].word) + (units[position].role >= PARTICIPLE)
            else:
                prefix, suffix = at[level - 1, position], at[level - 1, position + 1]
                if (prefix == NONE) | (suffix == NONE) | (not units[position + level].joined):
                    continue
                repeats = min(candidates[prefix].count, candidates[suffix].count) > 1
                if position >= LEAD_UNITS and not repeats:
                    continue
                key = int64(prefix) << 32 | suffix
            slot = find_slot(slots, mask, keys, key, level_start)
            if slots[slot] < level_start:
                slots[slot], keys[total] = total, key
                begin(candidates[total], position, level + 1)
                total += 1
            at[level, position] = slots[slot]
            count_occurrence(candidates, earlier[level], units, int64(slots[slot]), position)
        if total == level_start:
            break
        for number in range(level_start if level else total, total):
            phrase = candidates[number]
            prefix_part = candidates[keys[number] >> 32]
            suffix_part = candidates[keys[number] & 0xFFFFFFFF]
            phrase.prefix_count, phrase.suffix_count = prefix_part.count, suffix_part.count
            prefix_part.right_growth = max(prefix_part.right_growth, phrase.count)
            suffix_part.left_growth = max(suffix_part.left_growth, phrase.count)
    return total


@step
def shape_fitness(units: Array, fitness: Array, first: int, length: int) -> float:
    """How well these roles make a keyword, in this order."""
    if length == 1:
        return float(fitness[units[first].role, ALONE])
    last = first + length - 1
    shape = fitness[units[first].role, FIRST] * fitness[units[last].role, LAST]
    for position in range(first + 1, last):
        shape *= fitness[units[position].role, INNER]
    return float(shape)


@step
def completeness(candidate: Any, role: int, is_latin: bool) -> float:
    """Near 1 for something that stands by itself; less for a fragment or a chance run of words."""
    count = candidate.count
    growth = max(candidate.left_growth, candidate.right_growth)
    whole = 1.0 - NESTED_PENALTY * growth / count if growth > 1 else 1.0
    left, right = candidate.left_open / count, candidate.right_open / count
    if is_latin or (role in (CHARACTER, STATE) and candidate.length == 1):
        whole *= (1.0 - LATIN_LEFT_PENALTY * left) * (1.0 - LATIN_RIGHT_PENALTY * right)
    elif candidate.length > 1 or not candidate.title_count:
        whole *= (1.0 - CHINESE_SIDE_PENALTY * left) * (1.0 - CHINESE_SIDE_PENALTY * right)
    if candidate.length > 1 and not is_latin:
        once = ONCE_IN_TITLE if candidate.title_count else ONCE_IN_BODY
        whole *= REPEATED_PHRASE if count > 1 else once
    if candidate.length > 2 and not is_latin:
        whole *= math.sqrt(count / max(candidate.prefix_count, candidate.suffix_count))  # Cohesion.
    return float(whole)


@step
def chinese_form(units: Array, candidate: Any) -> float:
    """Favours long words, a verdict with its subject, and a headline's compound: 固态电池.

    Compounds build from the left, so two nouns must open their run. So must a subject, unless it
    is the last word of a long one: 送餐员[态度差].
    """
    first, last = units[candidate.first], units[candidate.first + candidate.length - 1]
    if candidate.length == 1:
        is_long = first.end - first.start > 2 and first.role in (NOUN, NAME, PLACE, NEW_WORD)
        return LONG_WORD_BOOST if is_long else 1.0
    opens = candidate.left_open < candidate.count
    subject_end = units[candidate.first + candidate.length - 2].end
    is_subject = (opens or candidate.length == 2) and subject_end - first.start <= MAX_SUBJECT
    if last.role == VERDICT and is_subject:
        return VERDICT_BOOST
    if len(units) > SHORT_TEXT_UNITS or candidate.count > 1:
        return 1.0
    are_nouns = first.role in (NOUN, ACTION) and last.role in (NOUN, ACTION)
    is_compound = are_nouns and candidate.length == 2 and last.end - first.start <= MAX_COMPOUND
    return (NOUN_PAIR_BOOST if opens else 1.0) if is_compound else CLAUSE_PENALTY


@step
def salience(
    units: Array, candidates: Array, words: Array, fitness: Array, number: int, english: bool
) -> float:
    """TF-IDF, times factors for position, roles and completeness. `words` is level 0 of `at`."""
    candidate = candidates[number]
    first, length = int64(candidate.first), int64(candidate.length)
    last = first + length - 1
    shape = shape_fitness(units, fitness, first, length)
    too_long = units[last].end - units[first].start > MAX_CHARACTERS
    if shape == 0 or (too_long and (length > 1 or units[first].role != USER_TERM)):
        return 0.0
    if length > 1 and candidate.count > 2:
        shape = math.sqrt(shape)  # Frequent use outweighs an unlikely sequence of roles.
    shape *= ENGLISH_LENGTHS[length - 1] if english else CHINESE_LENGTHS[length - 1]
    heaviest = total = 0.0
    for position in range(first, last + 1):
        unit = units[position]
        idf = unit.idf * (FOREIGN_WORD_BOOST if unit.role >= TERM and not english else 1.0)
        idf *= GENERAL_IN_PHRASE if unit.role == GENERAL and length > 1 else 1.0
        weight = math.sqrt(idf * math.sqrt(candidates[words[position]].count))
        heaviest, total = max(heaviest, weight), total + weight
    candidate.weight = heaviest + LESSER_WORD_SHARE * (total - heaviest)
    place = 1.0 + EARLY_BOOST * EARLY_UNITS / (EARLY_UNITS + first)
    place *= TITLE_BOOST if candidate.title_count else 1.0
    is_latin = english or min(units[first].role, units[last].role) >= TERM
    whole = completeness(candidate, int64(units[first].role), is_latin)
    whole *= 1.0 if is_latin else chinese_form(units, candidate)
    return float(math.sqrt(candidate.count) * candidate.weight * place * shape * whole)


@step
def is_english(units: Array) -> bool:
    """Whether over two thirds of a text's units are in Latin script."""
    latin = 0
    for position in range(len(units)):
        latin += units[position].role >= TERM
    return 3 * latin > 2 * len(units)


@kernel
def shortlist(
    unit_offsets: Array, all_units: Array, may_end: Array, fitness: Array, size: int
) -> tuple[Array, Array, Array, Array]:
    """Each text's `size` most salient candidates, best first, and where each occurs.

    Returns the texts' offsets, the candidates, their offsets among the occurrences, and those.
    Units are numbered within their text. Unless it is empty, `may_end` says which of them can end
    a keyword.
    """
    room = longest = 0
    for text in range(len(unit_offsets) - 1):
        length = unit_offsets[text + 1] - unit_offsets[text]
        room, longest = room + min(size, MAX_UNITS * length), max(longest, length)
    candidates = np.empty(MAX_UNITS * longest, CANDIDATE)
    keys = np.empty(MAX_UNITS * longest, np.int64)
    slots = np.empty(table_size(2 * longest), np.int32)
    at = np.empty((MAX_UNITS, longest), np.int32)
    earlier = np.empty((MAX_UNITS, longest), np.int32)
    heap_scores = np.empty(min(size, room), np.float64)
    heap = np.empty(min(size, room), np.int64)

    offsets = np.zeros(len(unit_offsets), np.int64)
    chosen = np.empty(room, CANDIDATE)
    place_offsets = np.zeros(room + 1, np.int64)
    places = np.empty(MAX_UNITS * len(all_units), np.int32)
    for text in range(len(unit_offsets) - 1):
        base = unit_offsets[text]
        units = all_units[base : unit_offsets[text + 1]]
        held, english = int64(0), is_english(units)
        for number in range(count_candidates(units, candidates, keys, slots, at, earlier)):
            candidate = candidates[number]
            if not len(may_end) or may_end[base + candidate.first + candidate.length - 1]:
                candidate.salience = salience(units, candidates, at[0], fitness, number, english)
                held = offer(heap_scores, heap, held, float(candidate.salience), number)
        sort_heap(heap_scores, heap, held)
        for rank in range(held):
            row, candidate = offsets[text] + rank, candidates[heap[rank]]
            candidate.start = units[candidate.first].start
            candidate.end = units[candidate.first + candidate.length - 1].end
            chosen[row] = candidate
            place_offsets[row + 1] = place_offsets[row] + candidate.count
            position = candidate.last
            for place in range(place_offsets[row + 1] - 1, place_offsets[row] - 1, -1):
                places[place], position = position, earlier[candidate.length - 1, position]
        offsets[text + 1] = offsets[text] + held
    return offsets, chosen[: offsets[len(offsets) - 1]], place_offsets, places
