"""From batches of documents to segment files, on every core and in bounded memory."""

import secrets
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from wenheng.core.array_file import write_arrays
from wenheng.core.arrays import Array, offsets_of
from wenheng.core.errors import InputError
from wenheng.core.threads import map_threads
from wenheng.search.documents import Batch, Id, encode_records
from wenheng.search.ranking.posting_kernels import MAX_ROWS, invert
from wenheng.search.ranking.term_kernels import FIRST_WORD
from wenheng.search.ranking.terms import Symbols
from wenheng.search.storage.catalog import explaining_errors
from wenheng.search.storage.segment import Segment, SegmentFile
from wenheng.text.analyzer import Analyzer
from wenheng.text.strings import Strings
from wenheng.text.strings.table_kernels import number_strings

# A segment is built in memory, and closes at about this many characters or at MAX_ROWS.
MAX_CHARACTERS = 1 << 23


def build_segments(folder: Path, batches: Iterable[Batch], analyzer: Analyzer) -> Iterator[Segment]:
    """Each thread builds a segment. Where there is only one, they share its batches."""
    return map_threads(partial(_build, folder, analyzer), _groups(batches))


def duplicate_id(id: Id) -> InputError:
    return InputError(f"the id {id!r:.60} is given twice; each text needs its own")


def _groups(batches: Iterable[Batch]) -> Iterator[list[Batch]]:
    group: list[Batch] = []
    rows = characters = 0
    for batch in batches:
        if group and (characters >= MAX_CHARACTERS or rows + len(batch.ids) > MAX_ROWS):
            yield group
            group, rows, characters = [], 0, 0
        group.append(batch)
        rows += len(batch.ids)
        characters += sum(map(len, batch.texts)) + sum(map(len, batch.fields))
    if group:
        yield group


def _build(folder: Path, analyzer: Analyzer, group: list[Batch]) -> Segment:
    arrays = _id_arrays([id for batch in group for id in batch.ids])
    analysed = list(map_threads(lambda batch: Symbols.of(batch.texts, analyzer), group))
    arrays |= _term_arrays(analysed)
    arrays |= _record_arrays(group)
    path = folder / f"{secrets.token_hex(8)}.segment"
    with explaining_errors(folder, "change"):
        with path.open("xb") as file:
            checksum = write_arrays(file, arrays)
        return Segment(SegmentFile(path, checksum), checksum)


def _id_arrays(ids: list[Id]) -> dict[str, list[Array]]:
    numbers, arrays = _string_table("id", Strings.of(list(map(str, ids))))
    for row in np.flatnonzero(numbers != np.arange(len(ids)))[:1]:
        raise duplicate_id(ids[row])
    return arrays | {"id_is_number": [np.array([type(id) is int for id in ids], np.bool_)]}


def _term_arrays(chunks: list[Symbols]) -> dict[str, list[Array]]:
    """Empties `chunks`, to free their memory for the sorting."""
    numbers, arrays = _string_table("word", Strings.join([chunk.words for chunk in chunks]))
    first = 0
    for chunk in chunks:
        words = np.flatnonzero(chunk.symbols >= FIRST_WORD)
        chunk.symbols[words] = FIRST_WORD + numbers[chunk.symbols[words] - FIRST_WORD + first]
        first += len(chunk.words)
    symbols = np.concatenate([chunk.symbols for chunk in chunks])
    lengths = np.concatenate([chunk.lengths for chunk in chunks])
    chunks.clear()
    keys, starts, postings = invert(symbols, lengths, len(numbers))
    return arrays | {
        "lengths": [lengths],
        "keys": [keys],
        "starts": [starts],
        "postings": [postings],
    }


def _record_arrays(group: Sequence[Batch]) -> dict[str, list[Array]]:
    parts, sizes, checksums = [], [], []
    for batch in group:
        records = encode_records(batch.texts, batch.fields)
        parts.append(np.frombuffer(b"".join(records), np.uint8))
        sizes.append(np.fromiter(map(len, records), np.int64, len(records)))
        checksums.append(np.fromiter(map(zlib.crc32, records), np.uint32, len(records)))
    offsets = offsets_of(np.concatenate(sizes))
    return {"records": parts, "record_offsets": [offsets], "record_checksums": checksums}


def _string_table(name: str, strings: Strings) -> tuple[Array, dict[str, list[Array]]]:
    """Each string's number, and the arrays of the table of the distinct ones."""
    slots = np.zeros(1 << (3 * len(strings) // 2).bit_length(), np.int32)
    codes, offsets = np.empty_like(strings.codes), np.zeros_like(strings.offsets)
    numbers, size = number_strings(slots, codes, offsets, 0, strings.codes, strings.offsets, True)
    return numbers, {
        f"{name}_slots": [slots],
        f"{name}_codes": [codes[: offsets[size]]],
        f"{name}_offsets": [offsets[: size + 1]],
    }
