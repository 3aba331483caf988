"""The features of each shortlisted candidate, and the small network that scores them."""

import math
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step
from wenheng.keywords.candidates.roles import ACTION, ADVERB, GENERAL, VERB, WALL
from wenheng.keywords.candidates.salience_kernels import ShortlistArrays, is_english

# Columns of the word table, whose row 0 stands for every word that it lacks.
FAMILIARITY = 0  # log(1 + the number of times that paper titles use the word).
STARTS = 1  # The share of those times at which a run of words starts with it,
ENDS = 2  # and ends with it.
ACADEMIC = 3  # The log of how much likelier it is there than in the background.
WORD_COLUMNS = 4

# A candidate's labels are its categorical features: the roles of its first and last unit and of
# their neighbours, its first and last word, and its first and last character and their neighbours.
ROLE_LABELS = 4
WORD_LABELS = 2
CHARACTER_LABELS = 4
LABELS = ROLE_LABELS + WORD_LABELS + CHARACTER_LABELS
CHARACTER_ROWS = 0x10000
FEATURES = 52
NODES = 64

# The network was fitted on abstracts, so its share of the score grows with a text's mean ACADEMIC:
# about 0.4 in abstracts, -0.5 in news and -1 in reviews. The mean is smoothed toward news.
UNLIKE_A_PAPER, LIKE_A_PAPER = -0.6, -0.25
PRIOR_UNITS, NEWS_LIKENESS = 20, -0.8
FULL_TRUST = 0.95
# Elsewhere it still tells phrases from fragments, once there is more than a headline to judge by.
BASE_TRUST = 0.6
HEADLINE_UNITS, ARTICLE_UNITS = 14.0, 60.0


class Network(NamedTuple):
    """float32 arrays. The last row of `hidden_weights` and of `output_weights` is the bias."""

    limits: Array
    hidden_weights: Array
    role_weights: Array
    output_weights: Array
    word_weights: Array
    character_weights: Array


@step
def word_row(word_rows: Array, unit: Any) -> int:
    return int64(word_rows[unit.word]) if unit.word < len(word_rows) else int64(0)


@step
def character_row(folded: Array, position: int, start: int, end: int) -> int:
    return min(int64(folded[position]), CHARACTER_ROWS - 1) if start <= position < end else 0


@step
def binds(units: Array, joint: int, neighbour: int) -> bool:
    """Whether the unit `neighbour` is joined at `joint`, and is the kind that continues a term."""
    if joint == len(units) or not units[joint].joined:
        return False
    role = units[neighbour].role
    return bool((role != VERB) & (role != GENERAL) & (role != ADVERB) & (role != ACTION))


@step
def describe_use(row: Array, column: int, candidate: Any, text_units: int, most: int) -> int:
    """How often and where it occurs, and how firmly its parts hold together."""
    count, length = float(candidate.count), candidate.length
    row[column] = math.log(count)
    row[column + 1] = count == 1
    row[column + 2] = count / most
    row[column + 3] = candidate.title_count > 0
    row[column + 4] = math.log(1 + count - candidate.title_count)
    row[column + 5] = math.log(1.0 + candidate.first)
    row[column + 6] = candidate.first / text_units
    row[column + 7] = candidate.last / text_units
    row[column + 8] = count / candidate.prefix_count if length > 1 else 1.0
    row[column + 9] = count / candidate.suffix_count if length > 1 else 1.0
    row[column + 10] = candidate.left_growth / count
    row[column + 11] = candidate.right_growth / count
    row[column + 12] = candidate.left_growth > 1
    row[column + 13] = candidate.right_growth > 1
    row[column + 14] = candidate.left_open / count
    row[column + 15] = candidate.right_open / count
    row[column + 16] = candidate.left_open < count
    row[column + 17] = candidate.right_open < count
    return column + 18


@step
def describe_form(row: Array, column: int, candidate: Any, units: Array) -> int:
    """Its size, and the idf of its words."""
    first, last = units[candidate.first], units[candidate.first + candidate.length - 1]
    size = candidate.end - candidate.start
    least = most = first.idf
    for position in range(candidate.first, candidate.first + candidate.length):
        least, most = min(least, units[position].idf), max(most, units[position].idf)
    row[column] = math.log(size)
    row[column + 1] = size == 2
    row[column + 2] = size == 4
    row[column + 3] = size > 6
    row[column + 4] = candidate.length
    row[column + 5] = candidate.length == 1
    row[column + 6] = candidate.length == 2
    row[column + 7] = least
    row[column + 8] = most
    row[column + 9] = first.idf
    row[column + 10] = last.idf
    row[column + 11] = first.end - first.start == 1
    row[column + 12] = last.end - last.start == 1
    row[column + 13] = candidate.weight
    return column + 14


@step
def describe_edges(row: Array, column: int, candidate: Any, units: Array, places: Array) -> int:
    """How often it is part of a longer term, and how often it stands alone."""
    left = right = free = free_in_title = 0
    for place in range(len(places)):
        start = int64(places[place])
        end = start + candidate.length
        bound_left, bound_right = binds(units, start, start - 1), binds(units, end, end)
        left, right = left + bound_left, right + bound_right
        free += not (bound_left or bound_right)
        free_in_title |= units[start].in_title and not (bound_left or bound_right)
    row[column] = left / len(places)
    row[column + 1] = right / len(places)
    row[column + 2] = math.log(1.0 + free)
    row[column + 3] = free_in_title
    return column + 4


@step
def ramp(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0.0), 1.0)


@step
def trust_in(units: Array, word_rows: Array, word_table: Array) -> float:
    """The network's share of a text's scores. It knows nothing of English."""
    if is_english(units):
        return 0.0
    academic = PRIOR_UNITS * NEWS_LIKENESS
    for position in range(len(units)):
        academic += word_table[word_row(word_rows, units[position]), ACADEMIC]
    likeness = ramp(academic / (len(units) + PRIOR_UNITS), UNLIKE_A_PAPER, LIKE_A_PAPER)
    return max(
        FULL_TRUST * likeness, BASE_TRUST * ramp(float(len(units)), HEADLINE_UNITS, ARTICLE_UNITS)
    )


@kernel
def describe(
    shortlist: tuple[Array, ...],
    text_offsets: Array,
    all_units: Array,
    word_rows: Array,
    word_table: Array,
) -> tuple[Array, Array, Array]:
    """Each candidate's features and labels, and how far the network is trusted on its text."""
    folded, unit_offsets, offsets, candidates, place_offsets, places = shortlist
    features = np.zeros((len(candidates), FEATURES), np.float32)
    labels = np.zeros((len(candidates), LABELS), np.int32)
    trust = np.zeros(len(candidates), np.float64)
    for text in range(len(offsets) - 1):
        units = all_units[unit_offsets[text] : unit_offsets[text + 1]]
        share = trust_in(units, word_rows, word_table)
        if share == 0:
            continue
        title_units = most = int64(0)
        for position in range(len(units)):
            title_units += units[position].in_title
        for number in range(offsets[text], offsets[text + 1]):
            most = max(most, candidates[number].count)

        for number in range(offsets[text], offsets[text + 1]):
            candidate, row, label = candidates[number], features[number], labels[number]
            trust[number] = share
            column = describe_use(row, int64(0), candidate, len(units), most)
            column = describe_form(row, column, candidate, units)
            own_places = places[place_offsets[number] : place_offsets[number + 1]]
            column = describe_edges(row, column, candidate, units, own_places)
            row[column] = math.log(candidate.salience / candidates[offsets[text]].salience)
            row[column + 1] = title_units > 0
            row[column + 2] = title_units / len(units)
            row[column + 3] = math.log(len(units))
            column += 4

            first, last = int64(candidate.first), int64(candidate.first + candidate.length - 1)
            before = first - 1 if units[first].joined else -1
            after = last + 1 if last + 1 < len(units) and units[last + 1].joined else -1
            for slot, position in enumerate((first, last, before, after)):
                word = word_row(word_rows, units[position]) if position >= 0 else 0
                label[slot] = units[position].role if position >= 0 else WALL
                if slot < WORD_LABELS:
                    label[ROLE_LABELS + slot] = word
                for statistic in range(ACADEMIC):
                    row[column + ACADEMIC * slot + statistic] = word_table[word, statistic]
            start, end = int64(candidate.start), int64(candidate.end)
            for slot, position in enumerate((start, end - 1, start - 1, end)):
                label[ROLE_LABELS + WORD_LABELS + slot] = character_row(
                    folded, position, text_offsets[text], text_offsets[text + 1]
                )
    return features, labels, trust


@kernel
def blend_scores(
    network: tuple[Array, ...],
    shortlist: tuple[Array, ...],
    text_offsets: Array,
    units: Array,
    word_rows: Array,
    word_table: Array,
) -> Array:
    """salience ** (1 - trust) times the network's probability ** trust.

    Features are clipped to the range seen in fitting, so that a long text cannot inflate a score.
    """
    limits, weights, role_weights, output_weights, word_weights, character_weights = network
    features, labels, trust = describe(shortlist, text_offsets, units, word_rows, word_table)
    candidates = ShortlistArrays(*shortlist).candidates
    scores = np.empty(len(candidates), np.float64)
    hidden = np.empty(NODES, np.float32)
    clipped = np.empty(FEATURES, np.float32)
    for number in range(len(candidates)):
        scores[number] = candidates[number].salience
        if trust[number] == 0:
            continue
        label = labels[number]
        for node in range(NODES):
            hidden[node] = weights[FEATURES, node]
        for feature in range(FEATURES):
            clipped[feature] = min(
                max(features[number, feature], limits[0, feature]), limits[1, feature]
            )
        # Four at a time, since storing `hidden` sets the pace.
        for feature in range(0, FEATURES, 4):
            a, b, c, d = (
                clipped[feature],
                clipped[feature + 1],
                clipped[feature + 2],
                clipped[feature + 3],
            )
            for node in range(NODES):
                hidden[node] += (a * weights[feature, node] + b * weights[feature + 1, node]) + (
                    c * weights[feature + 2, node] + d * weights[feature + 3, node]
                )
        for slot in range(ROLE_LABELS):
            for node in range(NODES):
                hidden[node] += role_weights[slot, label[slot], node]
        logit = output_weights[NODES]
        for node in range(NODES):
            logit += max(hidden[node], np.float32(0)) * output_weights[node]
        for slot in range(WORD_LABELS):
            logit += word_weights[slot, label[ROLE_LABELS + slot]]
        for slot in range(CHARACTER_LABELS):
            logit += character_weights[slot, label[ROLE_LABELS + WORD_LABELS + slot]]
        scores[number] *= ((1.0 + math.exp(-logit)) * scores[number]) ** -trust[number]
    return scores
