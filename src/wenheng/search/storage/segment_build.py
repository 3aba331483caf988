"""From batches of documents to segment files, on every core and in bounded memory."""

import secrets
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wenheng.core.array_file import write_arrays
from wenheng.core.arrays import Array, offsets_of
from wenheng.core.errors import InputError
from wenheng.core.threads import map_threads
from wenheng.search.documents import Batch, Id, byte_size, encode_records
from wenheng.search.passages import PassageSpan, cut_passages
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


class CutBatch(NamedTuple):
    """A batch, and each document's passages unless documents are indexed whole."""

    batch: Batch
    passages: list[list[PassageSpan]] | None

    @classmethod
    def of(cls, batch: Batch, passage_size: int) -> "CutBatch":
        if not passage_size:
            return cls(batch, None)
        cut = cls(batch, [cut_passages(text, passage_size) for text in batch.texts])
        if cut.rows > MAX_ROWS:
            raise InputError(
                "the document {id!r:.60} has too many passages",
                id=batch.ids[-1],
                advice="split it, or raise {passages}",
            )
        return cut

    @property
    def rows(self) -> int:
        return len(self.batch.ids) if self.passages is None else sum(map(len, self.passages))

    def row_texts(self) -> list[str]:
        if self.passages is None:
            return self.batch.texts
        pairs = zip(self.batch.texts, self.passages, strict=True)
        return [text[start:end] for text, spans in pairs for start, end, _ in spans]


def build_segments(
    folder: Path, batches: Iterable[Batch], analyzer: Analyzer, passage_size: int
) -> Iterator[Segment]:
    """Each thread builds a segment. Where there is only one, they share its batches."""
    cut = (CutBatch.of(batch, passage_size) for batch in batches)
    return map_threads(partial(_build, folder, analyzer), _groups(cut))


def duplicate_id(id: Id) -> InputError:
    return InputError("the id {id!r:.60} is given twice; each text needs its own", id=id)


def _groups(batches: Iterable[CutBatch]) -> Iterator[list[CutBatch]]:
    group: list[CutBatch] = []
    rows = characters = 0
    for cut in batches:
        if group and (characters >= MAX_CHARACTERS or rows + cut.rows > MAX_ROWS):
            yield group
            group, rows, characters = [], 0, 0
        group.append(cut)
        rows += cut.rows
        characters += sum(map(len, cut.batch.texts)) + sum(map(len, cut.batch.fields))
    if group:
        yield group


def _build(folder: Path, analyzer: Analyzer, group: list[CutBatch]) -> Segment:
    arrays = _id_arrays([id for cut in group for id in cut.batch.ids])
    analysed = list(map_threads(lambda cut: Symbols.of(cut.row_texts(), analyzer), group))
    arrays |= _term_arrays(analysed)
    arrays |= _record_arrays([cut.batch for cut in group])
    if group[0].passages is not None:
        arrays |= _passage_arrays(group, arrays["record_offsets"][0])
    path = folder / f"{secrets.token_hex(8)}.segment"
    with explaining_errors(folder):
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


def _passage_arrays(group: Sequence[CutBatch], record_offsets: Array) -> dict[str, list[Array]]:
    documents = [spans for cut in group for spans in cut.passages or ()]
    texts = [text for cut in group for text in cut.batch.texts]
    heads = [head for cut in group for head in cut.batch.fields]
    edges: list[int] = []
    for at, head, text, spans in zip(
        record_offsets.tolist(), heads, texts, documents, strict=False
    ):
        at, previous = at + byte_size(head) + 1, 0
        for start, end, _ in spans:
            at += byte_size(text[previous:start])
            edges += at, at + byte_size(text[start:end])
            previous = start
    return {
        "passage_offsets": [offsets_of(np.fromiter(map(len, documents), np.int64))],
        "passages": [np.array([span for spans in documents for span in spans], np.int32)],
        "passage_bytes": [np.array(edges, np.int64).reshape(-1, 2)],
    }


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
