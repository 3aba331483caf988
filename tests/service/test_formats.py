"""Folders of each format. Those in use have feeds, judgements, and a push in every state.

No service is started on one, since its feeds and its webhook are long gone.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from wenheng.service import database
from wenheng.service.archive.finder import ItemFilter
from wenheng.service.core import Service
from wenheng.service.database import Database
from wenheng.service.errors import Reason
from wenheng.service.intake.feed_entries import sight
from wenheng.service.intake.feed_reading import Entry

FIXTURES = Path(__file__).parents[1] / "fixtures"
IN_USE = "format-1/service-in-use"


@pytest.fixture
def copy(tmp_path):
    return lambda name: shutil.copytree(FIXTURES / name, tmp_path / "desk")


def tables(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.row_factory = sqlite3.Row
        names = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        return {
            name: list(map(dict, connection.execute(f"SELECT * FROM {name}")))
            for (name,) in names.fetchall()
        }


def layout(path):
    with closing(Database(path)) as opened:
        query = (
            "SELECT m.type, m.name, c.* FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c"
        )
        return set(map(tuple, opened.rows(query)))


@pytest.mark.parametrize("name", [IN_USE, "format-2/service"])
def test_every_format_gets_the_layout_of_a_new_database(copy, name, tmp_path):
    assert layout(copy(name) / "service.db") == layout(tmp_path / "new.db")


def test_the_upgrade_keeps_every_row(copy):
    path = copy(IN_USE) / "service.db"
    before = tables(path)
    Database(path).close()
    after = tables(path)
    for name in before.keys() - {"volume", "held_out", "settings"}:  # These are worked out anew.
        for old, new in zip(before[name], after[name], strict=True):
            if new.get("error"):
                new["error"] = Reason.shown(new["error"])
            assert old.items() <= new.items()


def test_an_upgrade_killed_at_any_statement_loses_nothing(copy, tmp_path, monkeypatch):
    folder, killed, connect = copy(IN_USE), [], Database._connect
    before = tables(folder / "service.db")

    def keep_what_a_kill_would_leave(_):
        left = tmp_path / str(len(killed))
        killed.append(shutil.copytree(folder, left, ignore=shutil.ignore_patterns("*-shm")))

    def traced(self):
        connection = connect(self)
        connection.set_trace_callback(keep_what_a_kill_would_leave)
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(database, "CACHE_KILOBYTES", 1)  # Unfinished work then reaches the disk.
        patch.setattr(Database, "_connect", traced)
        Database(folder / "service.db").close()
    assert (killed[-1] / "service.db-wal").stat().st_size
    assert all(tables(left / "service.db") == before for left in killed)
    assert layout(killed[-1] / "service.db") == layout(folder / "service.db")


@pytest.mark.parametrize(("name", "estate"), [(IN_USE, "房产"), ("format-2/service", "地产")])
def test_a_folder_in_use_opens_whole(copy, name, estate):
    with Service(copy(name)) as service:
        assert service.labels.topics() == ["体育", estate] and len(service.labels.judged) == 3
        assert service.finder.count(ItemFilter()) == service.items.count() == 9
        assert service.finder.find(ItemFilter(pushed=True)) == [service.items.get("sent").seq]
        outbox = service.dispatch.outbox
        assert outbox.counts(1) == {"sent": 1, "withheld": 1, "failed": 1, "waiting": 1}
        assert "HTTP 503" in outbox.current_error(1)
        working, failing = service.feeds.all()
        assert (working.state, failing.state) == ("working", "failing")
        assert service.finder.count(ItemFilter(source=f"feed:{working.id}")) == working.items == 1
        assert "HTTP 500" in Reason.shown(failing.error)
        entries = [Entry("", f"https://news.example/{n}", "", "", "", "", None) for n in (1, 2)]
        entries[0] = entries[0]._replace(title="门将教练赛季")
        assert list(sight(service.database, 1, working.url, entries).new.values()) == entries[1:]
        model = service.trainer.model
        assert model.ready and model.verdicts(["楼盘开盘"], {}).labels.tolist() == [estate]
        assert model.figures({"体育": 0, estate: 0}).precision.value is not None


def test_a_folder_of_format_1_keeps_its_recipe_and_what_it_owes(copy):
    with Service(copy("format-1/service")) as service:
        assert service.trainer.recipe.closed_set and service.trainer.recipe.lexicon == "jieba"
        assert service.labels.judged == {"苹果秋收上市": "农业"}
        assert service.finder.find(ItemFilter(label="体育", pushed=False)) == [1]
        assert service.dispatch.outbox.counts(1) == {"new": 1}
