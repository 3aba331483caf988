"""The tables by which the segmenter finds words that a lexicon lacks; see `han_kernels`."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text.language.surnames import RARE_SURNAMES, SURNAMES
from wenheng.text.lexicon import sources
from wenheng.text.segmenter import han_kernels as layout
from wenheng.text.strings import code_points

_HMM_STATES = "BMES"
# Low enough never to win, high enough that adding it does not round the other terms away.
_IMPOSSIBLE = -1e6

# -log of the chance that a word is a Chinese name, that it is a foreign one, and that the latter
# goes on for one more character.
_CHINESE_NAME, _FOREIGN_NAME, _GOING_ON = 3.0, 5.0, 0.7
# What a given name costs more for having one character.
_SHORT_NAME = 2.0
# The most that an int32 adds to a route, far more than two unknown characters do.
_NEVER = 2**31 - 1
# A character spells foreign names if it is in this many of those that jieba marks as such.
_FOREIGN_USES = 8
# Counts are lowered by this, and a character that was never in its place counts as `_UNSEEN`.
_DISCOUNT, _UNSEEN = 0.7, 0.05


def hmm_table(alphabet: Array) -> Array:
    """jieba's hidden Markov model."""
    hmm = np.full((layout.EMISSION_ROW + alphabet.max() + 1, len(_HMM_STATES)), _IMPOSSIBLE)
    starts, transitions, emissions = map(sources.read_hmm_table, ("start", "trans", "emit"))
    for column, state in enumerate(_HMM_STATES):
        hmm[layout.START_ROW, column] = max(starts[state], _IMPOSSIBLE)
        for following, value in transitions[state].items():
            hmm[column, _HMM_STATES.index(following)] = value
        for character, value in emissions[state].items():
            # A character that folds away has no code, and takes the emissions of its folded form.
            if ord(character) < len(alphabet) and (code := alphabet[ord(character)]):
                hmm[layout.EMISSION_ROW + code, column] = value
    return hmm


def no_names(alphabet: Array) -> Array:
    return np.full((alphabet.max() + 1, layout.NAME_COLUMNS), _NEVER, np.int32)


def name_table(alphabet: Array, classes: dict[str, str]) -> Array:
    """What each character costs in each place of a name, counted in the names of a lexicon."""
    names = [
        word for word, kind in classes.items() if len(word) > 2 and kind[:2] in ("nr", "ns", "nz")
    ]
    surnames = set(SURNAMES + RARE_SURNAMES)
    chinese = [
        n for n in names if len(n) == 3 and n[0] in surnames and classes[n] in ("nr", "nrfg")
    ]
    uses = Counter("".join(name for name in names if classes[name] == "nrt"))
    spelling = {character for character, count in uses.items() if count >= _FOREIGN_USES}
    foreign = [name for name in names if classes[name] == "nrt" or spelling.issuperset(name)]

    table = no_names(alphabet)

    def fill(column: int, characters: Iterable[str], cost: float = 0.0) -> Array:
        codes = alphabet.take(code_points("".join(characters)), mode="clip")
        counts = np.bincount(codes, minlength=len(table))[1:]
        chances = np.maximum(counts - _DISCOUNT, _UNSEEN) / counts.sum()
        costs = ((cost - np.log(chances)) * layout.COST_SCALE).astype(np.int32)
        table[1:, column] = (costs << layout.LENGTH_BITS) - 1
        return counts

    as_surname = fill(layout.SURNAME, (name[0] for name in chinese), _CHINESE_NAME)
    table[1:, layout.SURNAME][as_surname == 0] = _NEVER
    fill(layout.GIVEN_FIRST, (name[1] for name in chinese))
    fill(layout.GIVEN_LAST, (name[2] for name in chinese))
    fill(layout.GIVEN_ALONE, (name[2] for name in chinese), _SHORT_NAME)
    fill(layout.FOREIGN_FIRST, (name[0] for name in foreign), _FOREIGN_NAME)
    fill(layout.FOREIGN_MIDDLE, (name[1:-1] for name in foreign), _GOING_ON)
    fill(layout.FOREIGN_LAST, (name[-1] for name in foreign))
    return table
