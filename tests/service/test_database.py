import os
import sqlite3

import pytest

from tests.service import stream
from wenheng.core.errors import DamagedFileError, InputError, NewerFormatError, StoredFileError
from wenheng.service.core import Service
from wenheng.service.database import Database, insert_new
from wenheng.service.schema import UPGRADES

ADD_COLUMN = "ALTER TABLE topics ADD COLUMN colour TEXT DEFAULT 'red'"


@pytest.fixture
def path(tmp_path):
    database = Database(tmp_path / "service.db")
    database.execute("INSERT INTO topics VALUES ('体育')")
    database.close()
    return database.path


def test_an_upgrade_keeps_the_data_and_runs_once(path):
    for _ in range(2):
        database = Database(path, [*UPGRADES, ADD_COLUMN])
        assert tuple(database.rows("SELECT * FROM topics")[0]) == ("体育", "red")
        assert database.value("PRAGMA user_version") == len(UPGRADES) + 1
        database.close()


def test_an_upgrade_that_fails_halfway_changes_nothing(path):
    with pytest.raises(StoredFileError, match="up to date"):
        Database(path, [*UPGRADES, f"{ADD_COLUMN}; DELETE FROM topics; DROP TABLE absent"])
    assert list(map(tuple, Database(path).rows("SELECT * FROM topics"))) == [("体育",)]


def test_newer_foreign_and_damaged_files_are_told_apart(path, tmp_path):
    Database(path, [*UPGRADES, ADD_COLUMN]).close()
    with pytest.raises(NewerFormatError):
        Database(path)
    sqlite3.connect(tmp_path / "other.db").execute("CREATE TABLE theirs (x)")
    with pytest.raises(StoredFileError, match="not a database of wenheng"):
        Database(tmp_path / "other.db")
    path.write_bytes(b"no database" * 100)
    with pytest.raises(DamagedFileError):
        Database(path)


def test_any_zeroed_page_is_reported_as_damage(path):
    whole = path.read_bytes()
    for start in range(0, len(whole), 4096):
        path.write_bytes(whole[:start] + bytes(4096) + whole[start + 4096 :])
        try:
            database = Database(path)
        except DamagedFileError as error:
            assert "restore it from a backup" in str(error)
        else:  # A free page holds nothing.
            assert database.value("PRAGMA freelist_count") > 0
            assert database.value("PRAGMA integrity_check") == "ok"
            database.close()


def test_damage_met_while_running_is_named(path):
    database = Database(path)
    page = database.value("SELECT rootpage FROM sqlite_master WHERE name = 'examples'")
    database.close()  # Readers connect anew, with nothing cached.
    with path.open("r+b") as file:
        file.seek(4096 * (page - 1))
        file.write(bytes(4096))
    with pytest.raises(DamagedFileError):
        database.rows("SELECT * FROM examples")


def test_a_transaction_is_durable_and_whole(path):
    database = Database(path)
    with pytest.raises(KeyError), database.write() as transaction:
        assert transaction.execute("PRAGMA synchronous").fetchone()[0] == 2
        assert transaction.execute("PRAGMA fullfsync").fetchone()[0] == 1
        assert insert_new(transaction, "topics", [(str(n % 1200),) for n in range(1300)]) == 1200
        raise KeyError
    assert database.value("SELECT count(*) FROM topics") == 1


@pytest.mark.skipif(os.name != "posix", reason="Windows has no permission bits")
def test_every_file_is_private(desk):
    desk.post("items", stream.items("体育", 3))
    desk.post("retrain")
    modes = {file.name: file.stat().st_mode & 0o777 for file in desk.folder.iterdir()}
    assert {"token", "service.db", "service.db-wal", "service-2.model"} <= set(modes)
    assert set(modes.values()) == {0o600}
    assert desk.folder.stat().st_mode & 0o777 == 0o700


def test_one_service_at_a_time(desk):
    with pytest.raises(StoredFileError, match="another wenheng service"):
        Service(desk.folder)


def test_a_useless_training_file_does_not_replace_the_last(desk):
    desk.close()
    with pytest.raises(InputError, match="two labels"):
        Service(desk.folder, stream.examples(["美食"]))
    with Service(desk.folder) as service:
        assert service.labels.examples() == stream.examples()


def test_a_damaged_model_is_trained_again(desk, open_desk):
    (desk.folder / "service-1.model").write_bytes(b"cut")
    assert open_desk().post("classify", {"texts": ["楼盘开盘"]})[0]["label"] == "房产"
