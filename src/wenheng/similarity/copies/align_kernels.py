"""Growing seeds into matches that run on through small edits.

A match earns the weight of each letter that agrees, and pays for each gap. It can cross only a
gap that it has already earned, so a chance seed is given up after a few comparisons.
"""

from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step
from wenheng.core.simd import prefetch
from wenheng.similarity.copies.seed_kernels import (
    END_OF_LIST,
    HOLDER,
    POSITION,
    SEPARATOR,
    Seeding,
    weight,
)
from wenheng.text.language.script import FIRST_WIDE

# The columns of a match. Positions count letters.
TEXT, START, END, SOURCE, SOURCE_START, SOURCE_END, SCORE = range(7)
COLUMNS = 7
NO_ROOM = -1
# What is remembered of each source: its latest match, and the latest exact run that was tried.
_MATCH, _MATCH_END, _SHIFT, _RUN_END = range(4)
MEMORY = 4

FORWARD, BACKWARD = 1, -1  # The `sign` of a scan.
GAP_COST = 1
# Agreement resumes at a run of this weight, and of more after a longer gap.
LEAST_RUN, GAP_PER_EXTRA_RUN = 3, 3
LONGEST_WORD = 20
# A match of up to this many letters is replaced by a later one that covers it too.
SHORT_MATCH = 64
# A seed with more postings is a stock phrase. It is extended only where its exact run is already a
# match, or ends the text; a real copy has rarer seeds too.
MANY_POSTINGS = 8
# Postings lie in the order of their hashes, so they are asked for this many letters early.
AHEAD = 16


class Side(NamedTuple):
    """The texts or the sources of an alignment, as `Letters` describes them."""

    codes: Array
    places: Array
    owners: Array


class Progress(NamedTuple):
    """The search of the whole texts from letter `first` to `last`, which may take many calls."""

    first: int
    last: int
    latest: Array  # By source: MEMORY columns, zero at the start.
    matches: Array


@step
def at(codes: Array, position: int) -> int:
    return int64(codes[np.uintp(position)])


@step
def exact_run(
    text: Array, here: int, stop: int, source: Array, there: int, sign: int
) -> tuple[int, int]:
    """The length and weight of the letters that agree from these positions on, up to `stop`."""
    length = total = int64(0)
    while here != stop and at(text, here) == at(source, there) and at(text, here) != SEPARATOR:
        total += weight(at(text, here))
        here, there, length = here + sign, there + sign, length + 1
    return length, total


@step
def cross_gap(
    text: Array, here: int, stop: int, source: Array, there: int, sign: int, reach: int
) -> tuple[int, int, int]:
    """The letters to skip on each side to where agreement resumes soonest, and what that costs.

    The cost is 0 if it does not resume within a weight of `reach`.
    """
    if here == stop or at(text, here) == SEPARATOR or at(source, there) == SEPARATOR:
        return 0, 0, 0
    text_room = source_room = distance = int64(0)
    far = int64(0)
    while True:
        far += 1
        text_edge, source_edge = here + text_room * sign, there + source_room * sign
        distance += max(weight(at(text, text_edge)), weight(at(source, source_edge)))
        text_room += text_edge + sign != stop and at(text, text_edge + sign) != SEPARATOR
        source_room += at(source, source_edge + sign) != SEPARATOR
        if distance > reach or max(text_room, source_room) < far:
            return 0, 0, 0
        # Substitutions first, then gaps that are more and more lopsided.
        for turn in range(1, 2 * far + 2):
            near = far - (turn >> 1)
            skip, source_skip = (far, near) if turn & 1 else (near, far)
            if skip > text_room or source_skip > source_room:
                continue
            resume, source_resume = here + skip * sign, there + source_skip * sign
            if at(text, resume) != at(source, source_resume):
                continue
            _, run = exact_run(text, resume, stop, source, source_resume, sign)
            if run >= LEAST_RUN + distance // GAP_PER_EXTRA_RUN:
                return skip, source_skip, GAP_COST + distance * (far + near) // (2 * far)


@step
def extend(
    text: Array,
    here: int,
    stop: int,
    source: Array,
    there: int,
    sign: int,
    score: int,
    reach: int,
) -> tuple[int, int, int]:
    """Align outward from these positions. Returns the two just past the best end, and its score."""
    best = here, there, int64(0)
    while True:
        length, run = exact_run(text, here, stop, source, there, sign)
        here, there, score = here + length * sign, there + length * sign, score + run
        if score > best[2]:
            best = here, there, score
        affordable = min(score, reach - (best[2] - score))
        skip, source_skip, cost = cross_gap(text, here, stop, source, there, sign, affordable)
        if cost == 0:
            return best
        here, there, score = here + skip * sign, there + source_skip * sign, score - cost


@step
def inside_word(side: Side, position: int) -> bool:
    """Whether a cut before this position would split a word of an alphabet, or a number."""
    before, after = side.codes[position - 1], side.codes[position]
    narrow = SEPARATOR < before < FIRST_WIDE and SEPARATOR < after < FIRST_WIDE
    return bool(narrow and side.places[position] - side.places[position - 1] == 1)


@step
def word_trim(texts: Side, cut: int, sources: Side, there: int, sign: int) -> int:
    """How far to move a cut inward, so that it splits no word on either side."""
    for moved in range(0, LONGEST_WORD * sign, sign):
        if not (inside_word(texts, cut + moved) or inside_word(sources, there + moved)):
            return moved
        crossed = moved + min(sign, 0)
        if texts.codes[cut + crossed] != sources.codes[there + crossed]:
            break
    return 0


@kernel
def find_matches(
    texts: Side,
    sources: Side,
    seeding: Seeding,
    least_score: int,
    reach: int,
    progress: Progress,
    span: tuple[int, int],
    count: int,
) -> int:
    """Add to the `count` matches so far those that are seeded in a span; return the new count.

    The matches of one text with one source come in order, and never overlap in the text.
    """
    text, owners, source = texts.codes, texts.owners, sources.codes
    list_starts, postings, same_texts = seeding
    first, last, latest, matches = progress
    for here in range(span[0], span[1]):
        prefetch(postings, list_starts[min(here + AHEAD, last)])
        list_start = list_end = int64(list_starts[here])
        while postings[list_end, HOLDER] != END_OF_LIST:
            list_end += 1
        for posting in range(list_start, list_end):
            holder, there = postings[posting, HOLDER], int64(postings[posting, POSITION])
            if here < latest[holder, _MATCH_END] or (same_texts and holder == owners[here]):
                continue
            if here < latest[holder, _RUN_END] and there - here == latest[holder, _SHIFT]:
                continue
            length, score = exact_run(text, here, last, source, there, int64(FORWARD))
            latest[holder, _SHIFT], latest[holder, _RUN_END] = there - here, here + length
            if (
                list_end - list_start > MANY_POSTINGS
                and score < least_score
                and text[here + length]
            ):
                continue
            end, source_end, score = extend(
                text, here + length, last, source, there + length, int64(FORWARD), score, reach
            )

            # A phrase that the source uses twice may have been matched at the wrong place.
            row, floor = count, latest[holder, _MATCH_END]
            previous = latest[holder, _MATCH]
            if floor > first and here - matches[previous, START] <= SHORT_MATCH:
                row, floor = previous, int64(matches[previous, START])
            while True:
                start, source_start, total = extend(
                    text, here - 1, floor - 1, source, there - 1, int64(BACKWARD), score, reach
                )
                start, source_start = start + 1, source_start + 1
                if row == count or (start < floor + LEAST_RUN and total > matches[row, SCORE]):
                    break
                row, floor = count, latest[holder, _MATCH_END]

            whole = text[start - 1] | text[end] | source[source_start - 1] | source[source_end]
            if length == 0 or (total < least_score and whole != SEPARATOR):
                continue
            head = word_trim(texts, start, sources, source_start, int64(FORWARD))
            tail = word_trim(texts, end, sources, source_end, int64(BACKWARD))
            if head - tail >= min(end - start, source_end - source_start):
                continue
            if row == len(matches):
                return NO_ROOM
            match = matches[row]
            match[TEXT], match[START], match[END] = owners[here], start + head, end + tail
            match[SOURCE], match[SCORE] = holder, total - head + tail
            match[SOURCE_START], match[SOURCE_END] = source_start + head, source_end + tail
            latest[holder, _MATCH], latest[holder, _MATCH_END] = row, end + tail
            count += row == count
    return count
