"""A vocabulary as an Arrow table, whose rows from different machines can be grouped and summed."""

import numpy as np
import pyarrow as pa

from wenheng.text.lexicon import Lexicon
from wenheng.text.strings import Strings
from wenheng.vectors.keys import KIND_SHIFT, WORD, WORD_PAIR
from wenheng.vectors.vocabulary import Vocabulary, pair_ids, pair_keys

# These identify a feature anywhere: its key without word ids, and the words in their place.
IDENTITY = ("key", "left", "right")
SCHEMA = pa.schema(
    {
        "key": pa.int64(),
        "left": pa.string(),
        "right": pa.string(),
        "spelling": pa.string(),
        "df": pa.int64(),
        "total": pa.int64(),
    }
)


def to_table(vocabulary: Vocabulary) -> pa.Table:
    """One row for each column. A word stands on the right."""
    keys, kinds = vocabulary.keys, vocabulary.kinds
    has_words = (kinds == WORD) | (kinds == WORD_PAIR)
    sides = []
    for ids, present in zip(pair_ids(keys), (kinds == WORD_PAIR, has_words), strict=True):
        words = np.full(len(keys), "", object)
        words[present] = vocabulary.lexicon.word_terms(ids[present], vocabulary.extras).tolist()
        sides.append(words)
    bare_keys = np.where(has_words, kinds << KIND_SHIFT, keys)
    columns = [bare_keys, *sides, vocabulary.spellings.tolist(), vocabulary.df, vocabulary.totals]
    return pa.table(columns, schema=SCHEMA)


def from_table(lexicon: Lexicon, table: pa.Table, text_count: int, occurrences: int) -> Vocabulary:
    """Undo `to_table`, for rows that are distinct in IDENTITY."""
    sides = pa.chunked_array(table["left"].chunks + table["right"].chunks, table["left"].type)
    words = sides.combine_chunks().dictionary_encode()
    lefts, rights = np.split(words.indices.to_numpy().astype(np.int64), 2)
    keys = table["key"].to_numpy()
    kinds = keys >> KIND_SHIFT
    keys = np.select([kinds == WORD, kinds == WORD_PAIR], [rights, pair_keys(lefts, rights)], keys)
    return Vocabulary.from_arrays(
        lexicon,
        {
            "vocabulary.keys": keys,
            "vocabulary.tallies": np.column_stack([table["df"], table["total"]]),
            "vocabulary.sums": np.array([text_count, occurrences]),
            **Strings.of(words.dictionary.to_pylist()).pack("vocabulary.words"),
            **Strings.of(table["spelling"].to_pylist()).pack("vocabulary.spellings"),
        },
    )
