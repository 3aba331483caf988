"""One change to an index: all of it is committed, or none.

New segment files are written and flushed first, and count only once the catalog names them. Files
that it does not name are deleted afterwards, by this writer or else by the next.
"""

import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, tee
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from wenheng.core.errors import StoredFileError
from wenheng.search.documents import Batch
from wenheng.search.storage import segment_build
from wenheng.search.storage.catalog import Catalog, Contents, locked
from wenheng.search.storage.segment import NAME_PATTERN, Segment
from wenheng.search.storage.snapshot import Snapshot, settings_of
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import chunks
from wenheng.text.strings import Strings

# A segment is written again once this share of its rows or of its text has been removed.
MAX_WASTE = 0.25
# A segment is merged with all the smaller ones once they come to this share of its size.
MERGE_SHARE = 0.5
# Sizes are in bytes of text, and a row counts as this many more.
ROW_BYTES = 32
# Tiny segments always merge, and full ones never do.
TINY_BYTES = 1 << 14
FULL_BYTES = 1 << 23


class Change:
    """Made from the latest snapshot, by the holder of the catalog's lock."""

    def __init__(self, catalog: Catalog, before: Snapshot) -> None:
        self._catalog = catalog
        self._before = before
        self._segments = list(before.segments)
        self._settings = before.contents.settings
        self._analyzer, self._passage_size = before.analyzer, before.passage_size
        if before.is_outdated:
            self.rebuild(before.analyzer, before.passage_size)

    def add(self, batches: Iterable[Batch]) -> int:
        """Returns how many documents were replaced."""
        added: list[Segment] = []
        replaced = 0
        for segment in self._build(batches):
            for earlier in added:
                for row in np.flatnonzero(earlier.find(segment.ids) >= 0)[:1]:
                    raise segment_build.duplicate_id(segment.id_at(row))
            replaced += self.remove(segment.ids)
            added.append(segment)
        self._segments += added
        return replaced

    def remove(self, ids: Strings) -> int:
        """Returns how many documents were removed."""
        removed = 0
        for number, segment in enumerate(self._segments):
            rows = segment.find(ids)
            if len(rows := rows[rows >= 0]):
                self._segments[number] = segment.without(rows)
                removed += segment.live_size - self._segments[number].live_size
        return removed

    def rebuild(self, analyzer: Analyzer, passage_size: int) -> None:
        self._analyzer, self._passage_size = analyzer, passage_size
        self._settings = settings_of(analyzer, passage_size)
        self._rewrite(self._segments)

    def commit(self) -> None:
        self._segments = [segment for segment in self._segments if segment.live_size]
        if self._contents() == self._before.contents:
            return
        self._rewrite(worth_rewriting(self._segments))
        old_names = {entry.name for entry in self._before.contents.entries}
        new_paths = [new.file.path for new in self._segments if new.entry.name not in old_names]
        for path in new_paths:
            _flush(path)
        if new_paths:
            flush_folder(self._catalog.folder)
        self._catalog.commit(self._before.contents, self._contents())
        if sys.platform == "darwin":  # SQLite's flush of the journal's deletion is a plain one.
            flush_folder(self._catalog.folder)

    def release(self) -> None:
        """Let go of the segments, since Windows cannot delete a file that is mapped."""
        del self._before, self._segments

    def _contents(self) -> Contents:
        return Contents(self._settings, sorted(segment.entry for segment in self._segments))

    def _build(self, batches: Iterable[Batch]) -> Iterator[Segment]:
        folder = self._catalog.folder
        return segment_build.build_segments(folder, batches, self._analyzer, self._passage_size)

    def _rewrite(self, segments: Sequence[Segment]) -> None:
        """Index their live texts again, which is quick enough to need no other way of merging."""
        kept = [segment for segment in self._segments if segment not in segments]
        self._segments = kept + list(self._build(_stored_batches(segments)))


def rebuilt_copy(snapshot: Snapshot) -> Snapshot:
    """Its documents indexed again, outside its folder, in files that last while they are mapped."""
    analyzer, passage_size = snapshot.analyzer, snapshot.passage_size
    with TemporaryDirectory(prefix="wenheng-", ignore_cleanup_errors=True) as name:
        folder, batches = Path(name), _stored_batches(snapshot.segments)
        segments = segment_build.build_segments(folder, batches, analyzer, passage_size)
        entries = sorted(segment.entry for segment in segments)
        return Snapshot(folder, Contents(settings_of(analyzer, passage_size), entries), None)


def worth_rewriting(segments: Sequence[Segment]) -> list[Segment]:
    """The segments with many removed rows, and the small ones that are due to merge.

    A merged document lands in a segment at least half as large again, so it is written a
    logarithmic number of times, and an index has a logarithmic number of small segments.
    """
    by_size = sorted(segments, key=_size)
    merged = smaller = 0
    for count, segment in enumerate(by_size, 1):
        size = _size(segment)
        if smaller and size < FULL_BYTES and (size <= TINY_BYTES or smaller >= MERGE_SHARE * size):
            merged = count
        smaller += size
    return by_size[:merged] + list(filter(_is_wasteful, by_size[merged:]))


def delete_orphans(folder: Path) -> bool:
    """Delete the segment files that the catalog does not name. Returns whether none is left.

    A later change deletes what this cannot, because of another writer or, on Windows, a reader
    that still has the file mapped.
    """
    with suppress(StoredFileError, sqlite3.Error, OSError), locked(folder, 0) as catalog:
        named = {entry.name for entry in catalog.contents().entries}
        orphans = [path for path in folder.glob(NAME_PATTERN) if path.name not in named]
        for path in orphans:
            with suppress(OSError):
                path.unlink()
        return not any(path.exists() for path in orphans)
    return False


def flush_folder(folder: Path) -> None:
    """Make the names in a folder durable. Windows has no such call, and needs none."""
    if os.name == "posix":
        _flush(folder, os.O_RDONLY)


def _flush(path: Path, flags: int = os.O_RDWR) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin" and path.is_dir():
            import fcntl

            # It empties the drive's cache, of the files too. A network share has no such call.
            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


def _size(segment: Segment) -> int:
    return segment.live_bytes + ROW_BYTES * segment.live_size


def _is_wasteful(segment: Segment) -> bool:
    live_share = min(segment.live_size / segment.size, segment.live_bytes / segment.record_bytes)
    return 1 - live_share > MAX_WASTE


def _stored_batches(segments: Sequence[Segment]) -> Iterator[Batch]:
    ahead, records = tee(chain.from_iterable(segment.live_records() for segment in segments))
    for chunk in chunks(text for _, text, _ in ahead):
        ids, _, fields = zip(*islice(records, len(chunk)), strict=True)
        yield Batch(list(ids), chunk, list(fields))
