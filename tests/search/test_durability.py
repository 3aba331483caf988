"""Crashes, full disks, other processes, damage and other versions."""

import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from weakref import WeakValueDictionary

import pytest

from wenheng import Index
from wenheng.core.errors import DamagedFileError, NewerFormatError, StoredFileError
from wenheng.search.ranking import spellings, terms
from wenheng.search.storage import change, snapshot, store
from wenheng.search.storage.catalog import CATALOG
from wenheng.search.storage.segment import SegmentFile

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")
FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1"

# For each line of input, forks a writer that replaces all 40 documents again and again.
WRITERS = """
import itertools, os, sys
from wenheng import Index
index = Index(sys.argv[1])
index.add(range(40), ["绿茶 0"] * 40)
for line in sys.stdin:
    if os.fork() == 0:
        os.write(1, b"%d\\n" % os.getpid())
        for turn in itertools.count(int(line) + 1):
            index.add(range(40), [f"绿茶 {turn}"] * 40)
            os.write(1, b"%d\\n" % turn)
    os.wait()
    os.write(1, b"dead\\n")
"""

# Forks while a thread searches. The alarm ends a child that hangs.
FORKS = """
import os, signal, sys, threading
from wenheng import Index
index = Index(sys.argv[1])
expected = index.search("茶")
def search():
    while True:
        index.search("茶")
threading.Thread(target=search, daemon=True).start()
for _ in range(30):
    if os.fork() == 0:
        signal.alarm(20)
        os._exit(index.search("茶") != expected)
    if os.wait()[1]:
        os._exit(1)
os._exit(0)
"""

# Forks while a thread is working out what a new commit holds.
FORKS_AFTER_A_CHANGE = """
import os, signal, sys, threading
from wenheng import Index
from wenheng.search.storage.segment import Segment
index, inside = Index(sys.argv[1]), threading.Event()
index.search("茶")
index.add([2], ["咖啡"])
def live_rows(segment):
    if threading.current_thread() is not threading.main_thread():
        inside.set()
        threading.Event().wait()
    return segment.rows
Segment.live_rows = property(live_rows, lambda *_: None)
threading.Thread(target=index.search, args=["茶"], daemon=True).start()
assert inside.wait(60)
if os.fork() == 0:
    signal.alarm(20)
    os._exit([hit.id for hit in index.search("茶")] != [1])
os._exit(bool(os.wait()[1]))
"""

# Adds under a rising limit on the size of files, and under one that only the catalog exceeds.
FULL_DISK = """
import resource, sys
from wenheng import Index, WenhengError
index = Index(sys.argv[1])
before = index.search("茶")
unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
for limit in range(0, 100_000, 700):
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, unlimited[1]))
    try:
        index.add([1, 3], ["乌龙茶", "奶茶"])
        break
    except WenhengError as error:
        resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
        print(error)
        assert index.search("茶") == Index(sys.argv[1]).search("茶") == before
        assert len(list(index.path.glob("*.segment"))) == 1
"""

# Migrates copy after copy, and dies at a later flush, SQL statement or deletion each time.
KILLED_MIGRATIONS = """
import itertools, os, shutil, sqlite3, sys
from wenheng import Index
Index(shutil.copytree(sys.argv[1], f"{sys.argv[2]}/warm")).search("绿茶")
for last in itertools.count():
    index = Index(shutil.copytree(sys.argv[1], f"{sys.argv[2]}/{last}"))
    if os.fork() == 0:
        steps, connect, fsync, unlink = itertools.count(), sqlite3.connect, os.fsync, os.unlink
        def step(*_):
            if next(steps) == last:
                os._exit(1)
        def traced(*arguments, **options):
            connection = connect(*arguments, **options)
            connection.set_trace_callback(step)
            return connection
        sqlite3.connect = traced
        os.fsync, os.unlink = lambda f: step() or fsync(f), lambda p: step() or unlink(p)
        index.search("绿茶")
        os._exit(0)
    if os.wait()[1] == 0:
        break
"""

# Root may write anywhere, so it searches as another user once everything is loaded.
READ_ONLY = """
import os, sys
from wenheng import Index, WenhengError
warm = Index(sys.argv[2])
warm.add([2], ["红茶"])
warm.search("绿茶")[0].snippet
if os.geteuid() == 0:
    os.setuid(65534)
index = Index(sys.argv[1], create=True)
print(index.search("绿茶")[0].snippet.marked())
try:
    index.remove([1])
except WenhengError as error:
    print(error)
"""


def python(code, *arguments):
    command = [sys.executable, "-X", "utf8", "-c", code, *arguments]
    finished = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def turn_of(index):
    """The one turn that all 40 documents are from."""
    hits = index.search("绿茶", top=100)
    [text] = {hit.text for hit in hits}
    assert len(hits) == 40
    return int(text.split()[1])


@posix_only
def test_a_killed_writer_leaves_the_state_before_or_after(build):
    reader, generator, turn = build(), random.Random(0), 0
    command = [sys.executable, "-c", WRITERS, reader.path]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as parent:
        for _ in range(40):
            print(turn, file=parent.stdin, flush=True)
            writer = int(parent.stdout.readline())
            try:
                returned = int(parent.stdout.readline())
                assert turn_of(reader) >= returned  # While the writer is at work.
                time.sleep(generator.random() / 100)
            finally:
                os.kill(writer, signal.SIGKILL)
            while (line := parent.stdout.readline()) != "dead\n":
                returned = int(line)
            turn = turn_of(Index(reader.path))
            assert turn in (returned, returned + 1) and turn_of(reader) == turn
    reader.add([0], ["咖啡"])
    assert len(list(reader.path.iterdir())) == reader.info().segments + 1


@posix_only
def test_a_failed_write_changes_nothing(build):
    index = build({1: "绿茶", 2: "红茶"})
    failures = python(FULL_DISK, index.path)
    assert "File too large" in failures and "disk I/O error" in failures
    assert index.search("茶") == build({1: "乌龙茶", 2: "红茶", 3: "奶茶"}).search("茶")


@posix_only
def test_a_read_only_folder_can_be_searched(build):
    with TemporaryDirectory() as folder:  # Unlike pytest's folders, other users can reach it.
        Index(folder, create=True).add([1], ["绿茶"])
        for path in (*Path(folder).iterdir(), Path(folder)):
            path.chmod(0o555)
        found, refusal = python(READ_ONLY, folder, build({1: "绿茶"}).path).splitlines()
    assert found == "«绿茶»" and refusal.startswith("cannot change the index")


@contextmanager
def writing(index):
    """A change that stays open for as long as the block does."""
    started, finish = threading.Event(), threading.Event()

    def texts():
        started.set()
        finish.wait()
        yield "红茶"

    with ThreadPoolExecutor(1) as pool:
        adding = pool.submit(index.add, ["slow"], texts())
        started.wait()
        try:
            yield finish
        finally:
            finish.set()
        adding.result()


def test_readers_go_on_and_a_second_writer_waits_or_is_told(build):
    index = build({1: "绿茶"})
    with writing(index) as finish:
        assert len(Index(index.path, create=True).search("茶")) == len(index.search("茶")) == 1
        with pytest.raises(StoredFileError, match="another writer"):
            Index(index.path, timeout=0.05).add([2], ["奶茶"])
        threading.Timer(0.05, finish.set).start()
        Index(index.path).add([3], ["奶茶"])
    assert set(index) == {1, "slow", 3}


def test_many_writers_make_one_index_and_lose_nothing(tmp_path):
    def add(id):
        Index(tmp_path / "index", create=True).add([id], ["绿茶"])

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(40)))
    assert sorted(Index(tmp_path / "index")) == list(range(40))


def test_a_reader_follows_an_index_that_is_made_anew(build):
    index = build({1: "绿茶"})
    assert len(index) == 1
    if os.name != "posix":
        index.close()
    shutil.rmtree(index.path)
    Index(index.path, create=True).add([2, 3], ["红茶", "奶茶"])
    assert sorted(index) == [2, 3]


@pytest.mark.parametrize("is_coarse", [False, True])
def test_a_reader_sees_a_commit_that_left_the_catalogs_time_as_it_was(
    build, monkeypatch, is_coarse
):
    reader, now = build({1: "绿茶"}), [time.monotonic()]
    monkeypatch.setattr(store, "time", SimpleNamespace(monotonic=lambda: now[0]))
    stamp = 1_700_000_000 * 10**9 + (0 if is_coarse else 10**7)

    def add(id, *, keep_time):
        Index(reader.path).add([id], ["红茶"])
        if keep_time:
            os.utime(reader.path / CATALOG, ns=(stamp, stamp))

    add(2, keep_time=True)
    assert len(reader) == 2
    now[0] += 1.9 if is_coarse else 0.02  # Within one tick of the disk's clock.
    assert len(reader) == 2
    add(3, keep_time=True)
    assert len(reader) == 3

    now[0] += 10  # From here on, only a network share's cache could show the same time.
    assert len(reader) == 3
    add(4, keep_time=True)
    now[0] += 0.02
    assert len(reader) == 4
    add(5, keep_time=True)
    reader.add([5], ["奶茶"])
    assert sorted(reader) == [1, 2, 3, 4, 5] and reader.get(5).text == "奶茶"


def test_a_reader_sees_a_commit_at_once_after_a_quiet_time(build, monkeypatch):
    reader, now = build({1: "绿茶"}), time.monotonic() + 10
    os.utime(reader.path / CATALOG, (1, 1))
    assert len(reader) == 1
    monkeypatch.setattr(store, "time", SimpleNamespace(monotonic=lambda: now))
    assert len(reader) == 1
    Index(reader.path).add([2], ["红茶"])
    assert len(reader) == 2


def test_a_file_is_deleted_only_once_this_process_has_unmapped_it(build, monkeypatch):
    """As on Windows."""
    maps, make, unlink = WeakValueDictionary(), SegmentFile.__init__, Path.unlink

    def mapping(self, path, checksum):
        make(self, path, checksum)
        maps[path, object()] = self._map

    def refusing(path):
        if any(mapped == path for mapped, _ in maps):
            raise PermissionError
        unlink(path)

    monkeypatch.setattr(SegmentFile, "__init__", mapping)
    monkeypatch.setattr(Path, "unlink", refusing)
    index = build({1: "绿茶"})
    assert index.search("绿茶", where={"id": 1})
    index.add([2], ["红茶"])
    assert len(list(index.path.glob("*.segment"))) == 1
    hits = index.search("绿茶")
    index.rebuild()
    assert len(list(index.path.glob("*.segment"))) == 2 and hits[0].text == "绿茶"
    del hits
    index.close()
    assert len(list(index.path.glob("*.segment"))) == 1


@pytest.mark.parametrize("name", ["100%41 #a", "索引&mode=ro"])
def test_a_folder_may_have_any_name(tmp_path, name):
    Index(tmp_path / name, create=True).add([1], ["绿茶"])
    assert list(Index(tmp_path / name)) == [1] and len(list(tmp_path.iterdir())) == 1


@posix_only
def test_on_macos_the_drives_cache_is_emptied_after_the_commit(build, monkeypatch):
    import fcntl

    index, seen = build(), []
    monkeypatch.setattr(change, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda _, call: seen.append((call, len(index))))
    index.add([1], ["绿茶"])
    assert seen == [(51, 0), (51, 1)]


def test_only_an_absent_or_empty_folder_becomes_an_index(tmp_path):
    for path in (tmp_path / "absent", tmp_path):
        with pytest.raises(StoredFileError, match="there is no index"):
            Index(path)
    (tmp_path / "notes.txt").write_text("mine")
    for path, message in ((tmp_path, "holds other files"), (tmp_path / "notes.txt", "is a file")):
        with pytest.raises(StoredFileError, match=message):
            Index(path, create=True)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
    assert len(Index(tmp_path / "新 #1%20" / "index", create=True)) == 0


def test_another_programs_catalog_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / CATALOG)) as connection:
        connection.execute("CREATE TABLE books (title)")
    before = (tmp_path / CATALOG).read_bytes()
    with pytest.raises(StoredFileError, match="there is no index"):
        Index(tmp_path, create=True)
    assert (tmp_path / CATALOG).read_bytes() == before


def test_making_an_index_can_be_taken_up_after_a_crash(tmp_path):
    (tmp_path / CATALOG).touch()
    with pytest.raises(StoredFileError, match="there is no index"):
        Index(tmp_path)
    assert len(Index(tmp_path, create=True)) == 0


def everything(path):
    with Index(path) as index:
        hits = index.search("茶 tea")
        return [(hit.id, hit.score, hit.text, hit.fields) for hit in hits], index.get(2)


@pytest.mark.parametrize("pattern", ["*.segment", CATALOG])
def test_a_flipped_bit_is_refused_or_harmless(build, pattern):
    index = build({1: "绿茶 tea", 2: "红茶", 3: "奶茶", 4: "乌龙茶", 5: "花茶"})
    index.remove([3])
    index.close()
    expected, [path] = everything(index.path), index.path.glob(pattern)
    data, refused = path.read_bytes(), 0
    for position in (at for at, byte in enumerate(data) if byte or at % 16 == 0):
        path.write_bytes(data[:position] + bytes([data[position] ^ 1]) + data[position + 1 :])
        try:
            assert everything(index.path) == expected
        except DamagedFileError:
            refused += 1
        except NewerFormatError:
            assert pattern == CATALOG and position in range(60, 64)  # SQLite's user_version.
    assert refused > 200


@pytest.mark.parametrize("pattern", ["*.segment", CATALOG])
@pytest.mark.parametrize("kept", [None, 0, 200])
def test_a_lost_or_truncated_file_is_damage_and_nothing_is_deleted(build, pattern, kept):
    index = build({1: "绿茶"})
    index.close()
    [path] = index.path.glob(pattern)
    path.unlink() if kept is None else os.truncate(path, kept)
    before = sorted(index.path.iterdir())
    with pytest.raises(DamagedFileError, match="is damaged"):
        Index(index.path, create=True)
    with pytest.raises(DamagedFileError, match="is damaged"):
        index.add([2], ["红茶"])
    assert sorted(index.path.iterdir()) == before


def test_opening_reads_no_postings(build):
    index = build({1: "绿茶"})
    index.close()
    [path] = index.path.glob("*.segment")
    data = bytearray(path.read_bytes())
    layout = json.loads(data[-4 - int.from_bytes(data[-4:], "little") : -4])
    data[layout["postings"][1]] ^= 1
    path.write_bytes(data)
    assert len(Index(index.path)) == 1
    with pytest.raises(DamagedFileError, match="fails its checksum"):
        index.search("绿茶")
    index.rebuild()  # The texts are sound, so it can be mended.
    assert index.search("绿茶") == build({1: "绿茶"}).search("绿茶")


def test_a_newer_format_is_told_from_damage(build):
    index = build({1: "绿茶"})
    with closing(sqlite3.connect(index.path / CATALOG)) as connection:
        connection.execute("PRAGMA user_version = 3")
    with pytest.raises(NewerFormatError, match="newer format 3"):
        Index(index.path)


@pytest.mark.parametrize("first_use", ["search", "add"])
def test_another_analysis_version_is_rebuilt(build, monkeypatch, first_use):
    with monkeypatch.context() as old:
        old.setattr(snapshot, "TERMS_VERSION", 0)
        old.setattr(terms, "forms_of", lambda word, _: spellings.Forms(word, (), (word,), ()))
        index = build({1: "iPhone15", 2: "绿茶"})
        assert index.search("iphone") == []
    index = Index(index.path)
    if first_use == "add":
        index.add([2], ["绿茶"])
    assert index.search("iphone") == build({1: "iPhone15", 2: "绿茶"}).search("iphone") != []


def format_of(path):
    with closing(sqlite3.connect(path / CATALOG)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def assert_format_1_is_whole(index):
    for query, recorded in json.loads((FIXTURE / "search.json").read_bytes()).items():
        id, _, text, fields = recorded[0]  # Any other shared only a character with the query.
        assert [(hit.id, hit.text, hit.fields) for hit in index.search(query)] == [
            (id, text, fields)
        ]
    assert index.get("gone") is None and index.get(2).text == "红茶"


def test_format_1_is_migrated_by_its_first_search(tmp_path, build):
    index = Index(shutil.copytree(FIXTURE / "search.index", tmp_path / "index"))
    documents = {id: index.get(id) for id in index}
    assert format_of(index.path) == 1
    assert_format_1_is_whole(index)
    assert format_of(index.path) == 2 and {id: index.get(id) for id in index} == documents
    fresh = build({id: text for id, text, _ in documents.values()}, analyzer=index.analyzer)
    assert index.search("茶 iphone studio") == fresh.search("茶 iphone studio")


def test_format_1_is_searched_where_it_cannot_be_written(tmp_path, monkeypatch):
    index = Index(shutil.copytree(FIXTURE / "search.index", tmp_path / "index"))
    before = {path: path.read_bytes() for path in index.path.iterdir()}
    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="temporary copy") as said:
        patch.setattr(os, "access", lambda *_: False)  # Root may write anywhere.
        assert_format_1_is_whole(index)
        hits = index.search("茶 iphone studio")
    assert len(said) == 1 and {path: path.read_bytes() for path in index.path.iterdir()} == before
    assert index.search("茶 iphone studio") == hits and format_of(index.path) == 2


@posix_only
def test_a_migration_killed_at_any_step_leaves_one_format_or_the_other(tmp_path):
    python(KILLED_MIGRATIONS, FIXTURE / "search.index", tmp_path)
    paths = sorted(tmp_path.iterdir())
    assert {format_of(path) for path in paths} == {1, 2}
    for path in paths:
        assert_format_1_is_whole(Index(path))


def test_format_2_still_gives_its_passages(tmp_path):
    folder = FIXTURE.with_name("format-2")
    index = Index(shutil.copytree(folder / "search.index", tmp_path / "index"))
    for query, recorded in json.loads((folder / "search.json").read_bytes()).items():
        for hit in recorded["hits"]:
            hit["score"] = pytest.approx(hit["score"])
        assert index.search(query).to_dict() == recorded
    assert index.get("gone") is None


@posix_only
@pytest.mark.parametrize("script", [FORKS, FORKS_AFTER_A_CHANGE], ids=["steady", "changed"])
def test_a_child_forked_while_a_thread_searches_can_search(build, script):
    subprocess.run([sys.executable, "-c", script, build({1: "绿茶"}).path], check=True)
