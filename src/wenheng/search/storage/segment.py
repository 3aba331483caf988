"""`Segment`: some of an index's documents, and which of them have been removed since."""

from __future__ import annotations

import json
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from itertools import repeat, takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.array_file import ArrayFile
from wenheng.core.arrays import Array, rows_of, span_indices
from wenheng.core.errors import DamagedFileError
from wenheng.core.lazy import lazy
from wenheng.core.threads import collector_paused
from wenheng.search.documents import Document, Id, decode_record
from wenheng.search.filters import FieldColumn
from wenheng.search.passages import PassageSpan
from wenheng.search.ranking.clause_kernels import StoredTexts
from wenheng.search.ranking.posting_kernels import COUNT_BITS, InvertedIndex
from wenheng.search.ranking.spellings import PLAIN_LETTERS
from wenheng.search.ranking.term_kernels import FIRST_WORD
from wenheng.text.strings import Strings, text_of
from wenheng.text.strings.table_kernels import number_strings

NAME_PATTERN = "[0-9a-f]" * 16 + ".segment"
_MOST_COLUMNS = 32
_TERM_ARRAYS = ("keys", "starts", "postings", "word_slots", "word_codes", "word_offsets")


def damaged(path: Path) -> DamagedFileError:
    return DamagedFileError(
        "the index {folder} is damaged: {name} is missing, truncated or altered; "
        "restore it or make it again",
        folder=path.parent,
        name=path.name,
    )


class SegmentFile(ArrayFile):
    """It also keeps what is worked out from the file alone, which so outlasts any removal."""

    def __init__(self, path: Path, checksum: int) -> None:
        try:
            super().__init__(path, checksum)
        except DamagedFileError as error:
            raise damaged(path) from error
        self.has_passages = "passages" in self._layout
        self._columns: dict[str, FieldColumn] = {}

    @lazy
    def word_numbers(self) -> dict[str, int]:
        words = Strings(self["word_codes"], self["word_offsets"]).tolist()
        return dict(zip(words, range(len(words)), strict=True))

    @lazy
    def sorted_words(self) -> list[str]:
        return sorted(self.word_numbers)

    def fields(self) -> list[dict[str, Any]]:
        """Every document's, parsed at once."""
        records = self["records"].tobytes()
        starts = self["record_offsets"][:-1].tolist()
        heads = [records[start : records.index(b"\n", start)] or b"{}" for start in starts]
        with collector_paused():
            return list(json.loads(b"[" + b",".join(heads) + b"]"))

    def column(self, name: str) -> FieldColumn:
        """A stored field. "id" is the documents' ids, unless they store a field of that name."""
        if name not in self._columns:
            rows = self.fields()
            ids = Strings(self["id_codes"], self["id_offsets"]).tolist() if name == "id" else None
            cells = [row.get(name, id) for row, id in zip(rows, ids or repeat(None), strict=False)]
            column = FieldColumn(cells, bool(ids) or any(name in row for row in rows))
            if len(self._columns) >= _MOST_COLUMNS:
                self._columns = {}
            return self._columns.setdefault(name, column)
        return self._columns[name]


class SegmentEntry(NamedTuple):
    """A segment's row in the catalog. `removed` is a compressed bitmap of documents, or empty."""

    name: str
    checksum: int
    removed: bytes


class Segment:
    """Never changes: removing documents gives another `Segment` on the same file.

    What gets ranked is a row: a document, or one of its passages. Nothing is read or verified
    until it is needed.
    """

    def __init__(self, file: SegmentFile, checksum: int, removed: bytes = b"") -> None:
        self.file = file
        self.entry = SegmentEntry(file.path.name, checksum, removed)
        self.size = len(file.unverified("id_is_number"))
        self.rows = len(file.unverified("lengths"))

    @lazy
    def is_removed(self) -> Array:
        """By document."""
        if not self.entry.removed:
            return np.zeros(self.size, np.bool_)
        bitmap = np.frombuffer(zlib.decompress(self.entry.removed), np.uint8)
        return np.unpackbits(bitmap, count=self.size).view(np.bool_)

    @lazy
    def live_size(self) -> int:
        return self.size - (int(np.count_nonzero(self.is_removed)) if self.entry.removed else 0)

    @lazy
    def live_rows(self) -> int:
        return int(np.count_nonzero(self._is_live_row)) if self.entry.removed else self.rows

    @lazy
    def live_length(self) -> int:
        """The summed length of the live rows, as BM25 counts it."""
        return int(self.file["lengths"].sum(dtype=np.int64, where=self._is_live_row))

    @property
    def record_bytes(self) -> int:
        return len(self.file.unverified("records"))

    @lazy
    def live_bytes(self) -> int:
        """The `record_bytes` of live documents."""
        if not self.entry.removed:
            return self.record_bytes
        offsets, gone = self.file["record_offsets"], np.flatnonzero(self.is_removed)
        return self.record_bytes - int((offsets[gone + 1] - offsets[gone]).sum())

    @lazy
    def mean_length(self) -> float:
        return max(self.live_length, 1) / self.live_rows

    @lazy
    def lengths(self) -> Array:
        """As kernels read them: infinite for a removed row."""
        lengths = self.file["lengths"].astype(np.float32)
        lengths[~self._is_live_row] = np.inf
        return lengths

    @lazy
    def inverted_index(self) -> InvertedIndex:
        return InvertedIndex(
            **{name: self.file[name] for name in _TERM_ARRAYS},
            lengths=self.lengths,
            inverse_mean=1 / self.mean_length,
            has_removed=bool(self.entry.removed),
            stats=np.zeros(len(self.file["keys"]), np.int64),
        )

    @lazy
    def ids(self) -> Strings:
        """Every document's id, with numbers as strings."""
        return Strings(self.file["id_codes"], self.file["id_offsets"])

    @lazy
    def row_ids(self) -> tuple[Array, Array, Array]:
        """The codes and offsets of each row's id, and whether it is a number."""
        ids, is_number = self.ids, self.file["id_is_number"]
        if self.file.has_passages:
            ids, is_number = ids.take(self._owners), is_number[self._owners]
        return ids.codes, ids.offsets, is_number

    def stored_texts(self, folding: Array) -> StoredTexts:
        if self.file.has_passages:
            starts, ends = self.file["passage_bytes"].T.copy()
        else:
            starts, ends = self.file["record_offsets"][:-1], self.file["record_offsets"][1:]
        has_heads = not self.file.has_passages
        return StoredTexts(self.file["records"], starts, ends, has_heads, folding, PLAIN_LETTERS)

    def find(self, ids: Strings) -> Array:
        """The number of each id's document, or -1 where it is absent or removed."""
        slots, own = self.file["id_slots"], self.ids
        numbers, _ = number_strings(
            slots, own.codes, own.offsets, self.size, ids.codes, ids.offsets, False
        )
        if self.entry.removed:
            numbers[self.is_removed[numbers]] = -1
        return numbers

    def without(self, numbers: Array) -> Segment:
        is_removed = self.is_removed.copy()
        is_removed[numbers] = True
        removed = zlib.compress(np.packbits(is_removed).data, 1)
        return Segment(self.file, self.entry.checksum, removed)

    def has_word(self, word: str) -> bool:
        """Whether a live row has this term, which is not Han."""
        number = self.file.word_numbers.get(word)
        if number is None or not self.entry.removed:
            return number is not None
        term = self.file["keys"].searchsorted(FIRST_WORD + number)
        start, end = self.file["starts"][term : term + 2]
        return bool(self._is_live_row[self.file["postings"][start:end] >> COUNT_BITS].any())

    def words_from(self, front: str) -> Iterator[str]:
        """The words of live rows that start with `front`, in order."""
        words = self.file.sorted_words
        following = map(words.__getitem__, range(bisect_left(words, front), len(words)))
        return filter(self.has_word, takewhile(lambda word: word.startswith(front), following))

    def rows_of(self, numbers: Array) -> Array:
        """The int32 rows of these documents."""
        if not self.file.has_passages:
            return numbers
        offsets = self.file["passage_offsets"]
        return span_indices(offsets[numbers], offsets[numbers + 1])[0].astype(np.int32)

    def passage(self, row: int) -> PassageSpan:
        return PassageSpan(*self.file["passages"][row].tolist())

    def id_at(self, number: int) -> Id:
        start, end = self.ids.offsets[number : number + 2]
        spelled = text_of(self.ids.codes[start:end])
        return int(spelled) if self.file["id_is_number"][number] else spelled

    def document(self, number: int) -> Document:
        """Reads and verifies this one record."""
        start, end = self.file["record_offsets"][number : number + 2]
        record = self.file.unverified("records")[start:end].data
        if zlib.crc32(record) != self.file["record_checksums"][number]:
            raise damaged(self.file.path)
        text, fields = decode_record(record)
        return Document(self.id_at(number), text, json.loads(fields) if fields else {})

    def row_contents(self, row: int) -> tuple[str, dict[str, Any]]:
        """A row's text and its document's fields. Of a book, only the passage is read."""
        if not self.file.has_passages:
            return self.document(row)[1:]
        records, offsets = self.file["records"].data, self.file["passage_bytes"]
        number = self._owners[row]
        first_start = offsets[self.file["passage_offsets"][number], 0]
        fields = decode_record(records[self.file["record_offsets"][number] : first_start])[1]
        text = str(records[slice(*offsets[row])], "utf-8", "surrogatepass")
        return text, json.loads(fields) if fields else {}

    def live_ids(self) -> list[Id]:
        live = np.flatnonzero(~self.is_removed)
        kinds = zip(self.ids.tolist(live), self.file["id_is_number"][live].tolist(), strict=True)
        return [int(spelled) if is_number else spelled for spelled, is_number in kinds]

    def live_records(self) -> Iterator[tuple[Id, str, str]]:
        """The id, text and JSON fields of each live document."""
        records, offsets = self.file["records"].data, self.file["record_offsets"].tolist()
        live = np.flatnonzero(~self.is_removed).tolist()
        for id, number in zip(self.live_ids(), live, strict=True):
            yield id, *decode_record(records[offsets[number] : offsets[number + 1]])

    @lazy
    def _owners(self) -> Array:
        return rows_of(self.file["passage_offsets"])

    @lazy
    def _is_live_row(self) -> Array:
        return ~(self.is_removed[self._owners] if self.file.has_passages else self.is_removed)
