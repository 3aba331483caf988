"""`Segment`: some of an index's documents, and which of them have been removed since."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wenheng.core.array_file import ArrayFile
from wenheng.core.arrays import Array
from wenheng.core.errors import DamagedFileError
from wenheng.search.documents import Document, Id, decode_record
from wenheng.search.ranking.posting_kernels import InvertedIndex
from wenheng.text.strings import Strings, text_of
from wenheng.text.strings.table_kernels import number_strings

NAME_PATTERN = "[0-9a-f]" * 16 + ".segment"
_TERM_ARRAYS = ("keys", "starts", "postings", "word_slots", "word_codes", "word_offsets")


def damaged(path: Path, symptom: str) -> DamagedFileError:
    return DamagedFileError(
        f"the index {path.parent} is damaged: {path.name} {symptom}; restore it or make it again"
    )


class SegmentFile(ArrayFile):
    def damage(self, symptom: str) -> DamagedFileError:
        return damaged(self.path, symptom)


class SegmentEntry(NamedTuple):
    """A segment's row in the catalog. `removed` is a compressed bitmap of rows, or empty."""

    name: str
    checksum: int
    removed: bytes


class Segment:
    """Never changes: removing rows gives another `Segment` on the same file.

    Nothing is read or verified until it is needed.
    """

    def __init__(self, file: SegmentFile, checksum: int, removed: bytes = b"") -> None:
        self.file = file
        self.entry = SegmentEntry(file.path.name, checksum, removed)
        self.rows = len(file.unverified("lengths"))

    @cached_property
    def is_removed(self) -> Array:
        if not self.entry.removed:
            return np.zeros(self.rows, np.bool_)
        bitmap = np.frombuffer(zlib.decompress(self.entry.removed), np.uint8)
        return np.unpackbits(bitmap, count=self.rows).view(np.bool_)

    @cached_property
    def live_rows(self) -> int:
        return self.rows - (int(np.count_nonzero(self.is_removed)) if self.entry.removed else 0)

    @cached_property
    def live_length(self) -> int:
        """The summed length of the live documents, as BM25 counts it."""
        return int(self.file["lengths"].sum(dtype=np.int64, where=~self.is_removed))

    @property
    def record_bytes(self) -> int:
        return len(self.file.unverified("records"))

    @cached_property
    def live_bytes(self) -> int:
        """The `record_bytes` of live documents."""
        if not self.entry.removed:
            return self.record_bytes
        offsets, rows = self.file["record_offsets"], np.flatnonzero(self.is_removed)
        return self.record_bytes - int((offsets[rows + 1] - offsets[rows]).sum())

    @cached_property
    def mean_length(self) -> float:
        return max(self.live_length, 1) / self.live_rows

    @cached_property
    def lengths(self) -> Array:
        """As kernels read them: infinite for a removed row."""
        lengths = self.file["lengths"].astype(np.float32)
        lengths[self.is_removed] = np.inf
        return lengths

    @cached_property
    def inverted_index(self) -> InvertedIndex:
        return InvertedIndex(
            **{name: self.file[name] for name in _TERM_ARRAYS},
            lengths=self.lengths,
            inverse_mean=1 / self.mean_length,
            has_removed=bool(self.entry.removed),
            stats=np.zeros(len(self.file["keys"]), np.int64),
        )

    @cached_property
    def ids(self) -> Strings:
        """Every row's id, with numbers as strings."""
        return Strings(self.file["id_codes"], self.file["id_offsets"])

    def find(self, ids: Strings) -> Array:
        """The row of each id, or -1 where it is absent or removed."""
        slots, own = self.file["id_slots"], self.ids
        rows, _ = number_strings(
            slots, own.codes, own.offsets, self.rows, ids.codes, ids.offsets, False
        )
        if self.entry.removed:
            rows[self.is_removed[rows]] = -1
        return rows

    def without(self, rows: Array) -> Segment:
        is_removed = self.is_removed.copy()
        is_removed[rows] = True
        removed = zlib.compress(np.packbits(is_removed).data, 1)
        return Segment(self.file, self.entry.checksum, removed)

    def id_at(self, row: int) -> Id:
        start, end = self.ids.offsets[row : row + 2]
        spelled = text_of(self.ids.codes[start:end])
        return int(spelled) if self.file["id_is_number"][row] else spelled

    def document(self, row: int) -> Document:
        """Reads and verifies this one record."""
        start, end = self.file["record_offsets"][row : row + 2]
        record = self.file.unverified("records")[start:end].data
        if zlib.crc32(record) != self.file["record_checksums"][row]:
            raise self.file.damage("holds a text that fails its checksum")
        text, fields = decode_record(record)
        return Document(self.id_at(row), text, json.loads(fields) if fields else {})

    def live_ids(self) -> list[Id]:
        rows = np.flatnonzero(~self.is_removed)
        kinds = zip(self.ids.tolist(rows), self.file["id_is_number"][rows].tolist(), strict=True)
        return [int(spelled) if is_number else spelled for spelled, is_number in kinds]

    def live_records(self) -> Iterator[tuple[Id, str, str]]:
        """The id, text and JSON fields of each live document."""
        records, offsets = self.file["records"].data, self.file["record_offsets"].tolist()
        rows = np.flatnonzero(~self.is_removed).tolist()
        for id, row in zip(self.live_ids(), rows, strict=True):
            yield id, *decode_record(records[offsets[row] : offsets[row + 1]])
