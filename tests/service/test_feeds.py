import gzip
import io
import threading
from datetime import UTC, datetime
from types import SimpleNamespace

import feedparser
import httpx
import pytest

from tests.service.remote import Reply, wait_for
from wenheng.service import limits
from wenheng.service.errors import RemoteError
from wenheng.service.intake import feeds
from wenheng.service.intake.feed_dates import time_of
from wenheng.service.intake.feed_reading import parse_feed, redirect_within_site
from wenheng.service.outbound import Answer


def rss(*entries, encoding="utf-8"):
    items = "".join(f"<item>{entry}</item>" for entry in entries)
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>'
        f'<rss version="2.0"><channel><title>体坛</title>{items}</channel></rss>'
    ).encode(encoding)


def test_only_what_is_new_since_the_first_good_poll_is_pushed(desk, remote):
    site, hook = remote(Reply(status=500)), remote()
    subscription = desk.subscribe(hook.url)
    assert desk.post("feeds", {"url": site.url})["error"] == "The server answered HTTP 500."
    old = "<title>足球联赛开打</title><guid>1</guid>"
    site.reply = Reply(rss(old))
    assert desk.post("feeds/1/poll").items() >= {"title": "体坛", "items": 1, "error": None}.items()
    archived = "<title>门将进球</title><pubDate>Mon, 01 Jan 2001 00:00:00 GMT</pubDate>"
    site.reply = Reply(rss("<title>篮球决赛夺冠</title><link>/2</link>", old, archived))
    desk.service.database.execute("UPDATE feeds SET polled = 1")
    desk.service.feeds.worker.wake()
    wait_for(lambda: desk.get("feeds")[0]["items"] == 3)
    assert desk.settled(subscription) == {"sent": 1}
    assert hook.received[0].json["url"] == f"{site.url}/2"


def test_atom_gbk_gzip_and_html_give_plain_text(desk, remote):
    atom = (
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id><title>a &lt; b</title>'
        '<content type="html">&lt;p&gt;楼盘&lt;/p&gt;&lt;script&gt;x()&lt;/script&gt;开&lt;b&gt;盘'
        "</content></entry></feed>"
    )
    packed = Reply(gzip.compress(atom.encode()), headers=[("Content-Encoding", "gzip")])
    legacy = Reply(rss("<title>足球联赛</title><guid>1</guid>", encoding="gbk"))
    for reply in (packed, legacy):
        assert desk.post("feeds", {"url": remote(reply).url})["error"] is None
    found = [(item["title"], item["text"]) for item in desk.get("items")]
    assert found == [("足球联赛", "足球联赛"), ("a < b", "楼盘 开盘")]


def test_an_unchanged_feed_is_not_read_again(desk, remote):
    site = remote(Reply(rss(), headers=[("ETag", '"v1"')]))
    desk.post("feeds", {"url": site.url})
    site.reply = Reply(status=304)
    assert desk.post("feeds/1/poll")["error"] is None
    assert site.received[1].headers["If-None-Match"] == '"v1"'
    assert desk.client.post("/api/feeds", json={"url": site.url}).status_code == 422


def test_bad_feeds_are_refused_with_the_cause(desk, remote):
    large = b" " * (limits.FEED_BYTES + 1)
    entities = '<?xml version="1.0"?><!DOCTYPE r [<!ENTITY a "aaaa">]><rss>&a;</rss>'
    elsewhere = remote(Reply(rss()))
    for reply, cause in (
        (Reply(large), "over the limit"),
        (Reply(gzip.compress(large), headers=[("Content-Encoding", "gzip")]), "over the limit"),
        (Reply(entities.encode()), "entities"),
        (Reply(entities.encode("utf-16")), "entities"),
        (Reply(b"<html><p>hello"), "not an RSS or Atom feed"),
        (Reply(status=302, headers=[("Location", "/again")]), "too many redirects"),
        (Reply(status=302, headers=[("Location", elsewhere.url)]), "another site"),
    ):
        assert cause in desk.post("feeds", {"url": remote(reply).url})["error"]
    assert not elsewhere.received


def test_a_body_that_names_a_file_does_not_open_it(desk, remote, tmp_path):
    file = tmp_path / "local.xml"
    file.write_bytes(rss("<title>本地</title>"))
    assert feedparser.parse(io.BytesIO(file.read_bytes())).entries
    assert desk.post("feeds", {"url": remote(Reply(bytes(file))).url})["items"] == 0
    assert desk.client.post("/api/feeds", json={"url": file.as_uri()}).status_code == 422


def test_redirects_stay_within_the_site():
    start = "http://a.example/feed"
    assert redirect_within_site(start, "rss.xml") == "http://a.example/rss.xml"
    assert redirect_within_site(start, "https://www.a.example/f") == "https://www.a.example/f"
    for location in (
        "//b.example/",
        "http://a.example:81/",
        "file:///feed",
        "http://[",
        "ftp://a.example",
    ):
        with pytest.raises(RemoteError):
            redirect_within_site(start, location)
    with pytest.raises(RemoteError):
        redirect_within_site("https://a.example/", "http://a.example/")


def test_a_site_that_hangs_stalls_no_other_feed(desk, remote):
    hanging, healthy, answer = remote(Reply(rss())), remote(Reply(rss())), threading.Event()
    for site in (hanging, healthy):
        desk.post("feeds", {"url": site.url})
    hanging.reply = lambda _: answer.wait() and Reply(rss())
    for _ in range(2):
        desk.service.database.execute("UPDATE feeds SET polled = 1")
        desk.service.feeds.worker.wake()
        wait_for(lambda: desk.get("feeds")[1]["polled"] > 1)
    assert desk.get("feeds")[0]["polled"] == 1
    answer.set()
    wait_for(lambda: desk.get("feeds")[0]["polled"] > 1)


def entries_of(body, url="http://a.example/", headers=()):
    return parse_feed(Answer(200, httpx.Headers(headers), body, url=url)).entries


def test_a_wrong_charset_or_a_cut_character_garbles_no_other_text():
    titles = ["朱镕基看足球联赛", "篮球决赛主队夺冠"]
    latin = [("Content-Type", "text/xml; charset=ISO-8859-1")]
    for encoding in ("gbk", "utf-8"):
        feed = rss(*(f"<title>{title}</title>" for title in titles[::-1]), encoding=encoding)
        for declared in (b"gb2312", b"utf-8", b"iso-8859-1"):
            body = feed.replace(encoding.encode(), declared)
            assert [entry.title for entry in entries_of(body, headers=latin)] == titles
            cut = body.replace("冠".encode(encoding), "冠".encode(encoding)[:-1])
            read = [entry.title for entry in entries_of(cut, headers=latin)]
            assert read == [titles[0], "篮球决赛主队夺\ufffd"]


def test_the_body_comes_from_content_where_the_description_says_nothing():
    content = "<content:encoded><![CDATA[<p>正文</p>]]></content:encoded>"
    for description, body in (("", "正文"), ("&lt;img src='a.png'&gt;", "正文"), ("摘要", "摘要")):
        feed = rss(f"<title>题</title><description>{description}</description>{content}").replace(
            b"<rss", b'<rss xmlns:content="http://purl.org/rss/1.0/modules/content/"'
        )
        assert entries_of(feed)[0].body == body


@pytest.mark.parametrize(
    ("written", "url"),
    [
        ("<link>1.html</link>", "https://a.example/news/1.html"),
        ("<link>../a b.html</link>", "https://a.example/a%20b.html"),
        ("<link>/1</link>", "https://a.example/1"),
        ("<link>//b.example/1</link>", "https://b.example/1"),
        ("<link>#1</link>", "https://a.example/news/#1"),
        ("<guid>https://b.example/1</guid>", "https://b.example/1"),
        ("<guid>1</guid><link>2</link>", "https://a.example/news/2"),
        ("<guid>1</guid>", ""),
        ("<link>http://[</link>", ""),
    ],
)
def test_links_are_completed_without_the_feed_s_key(written, url):
    feed = rss(f"<title>题</title>{written}")
    assert entries_of(feed, "https://me:KEY@a.example/news/KEY.xml?k=KEY")[0].url == url


def test_dates():
    for day in ("2027/06/15", "2027年6月15日", "2027-6-15", "2027.06.15", "2027年06月15日 星期二"):
        assert time_of(day) == datetime(2027, 6, 15, 23, 59, 59).timestamp()
    for local in ("2027/06/15 14:05", "2027年6月15日 下午2:05", "2027年6月15日14时05分"):
        assert time_of(local) == datetime(2027, 6, 15, 14, 5).timestamp()
    for zoned in (
        "Tue, 15 Jun 2027 14:05:00 +0800",
        "2027-06-15T06:05:00.000Z",
        "2027-06-15 14:05:00  +0800",
        "2027/06/15 14:05 GMT+08:00",
    ):
        assert time_of(zoned) == datetime(2027, 6, 15, 6, 5, tzinfo=UTC).timestamp()
    for unclear in ("", "昨天", "2027", "2027/13/45", "06/15/2027", "0000-00-00 00:00:00"):
        assert time_of(unclear) is None


class Site:
    """A feed that a desk watches in June 2027, by a clock that the test sets."""

    def __init__(self, desk, remote):
        self.desk, self.server, self.hook = desk, remote(Reply(rss())), remote()
        self.now = datetime(2027, 6, 15, 9).timestamp()
        desk.subscribe(self.hook.url)

    def holds(self, *entries):
        self.server.reply = Reply(rss(*entries))

    def add(self):
        return self.desk.post("feeds", {"url": self.server.url, "minutes": 10_000})

    def poll(self, *entries):
        self.holds(*entries)
        return self.desk.post("feeds/1/poll")

    def pushed(self):
        self.desk.settled(1)
        return sorted(
            int(request.json["text"].partition("第")[2][:-1]) for request in self.hook.received
        )


@pytest.fixture
def site(desk, remote, monkeypatch):
    site = Site(desk, remote)
    monkeypatch.setattr(feeds, "time", SimpleNamespace(time=lambda: site.now))
    return site


def story(number, date="", more=""):
    return f"<title>足球联赛第{number}轮</title><pubDate>{date}</pubDate>{more}"


def test_entries_with_chinese_dates_are_pushed(site):
    site.add()
    site.poll(story(1, "2027/06/15"), story(2, "2027年6月15日"), story(3, "2027年1月1日"))
    assert site.pushed() == [1, 2]


@pytest.mark.parametrize("same", ["<link>/live</link>", "<guid>1</guid>"])
def test_entries_that_share_a_link_or_a_guid_are_each_read_once(site, same):
    site.holds(story(1, more=same))
    site.add()
    for numbers in ((2, 1), (4, 3, 2), (4,), (5, 4)):
        site.poll(*(story(number, more=same) for number in numbers))
    assert site.pushed() == [2, 3, 4, 5]
    assert site.desk.get("feeds")[0]["stored"] == 5


def test_a_link_may_pass_to_a_new_entry_but_an_edit_is_none(site):
    site.add()
    site.poll(story(1, more="<link>/live</link>"), story(7, more="<guid>a</guid>"))
    site.poll(story(2, more="<link>/live</link>"), story(8, more="<guid>a</guid>"))
    site.poll(story(2, more="<link>/live</link><description>更新</description>"))
    assert site.pushed() == [1, 2, 7]


def test_what_came_out_while_a_new_feed_failed_is_pushed(site):
    site.server.reply = Reply(status=503)
    assert site.add().items() >= {"state": "failing", "last_read": None}.items()
    site.now += 3 * 3600
    site.poll(story(3, "2027/06/15"), story(2, "2027/06/15 10:00"), story(1, "2027/06/15 08:00"))
    assert site.pushed() == [2, 3]


@pytest.mark.parametrize(("days", "pushed"), [(0.1, [2]), (30, [])])
def test_a_feed_that_is_soon_added_again_goes_on_from_where_it_was(site, days, pushed):
    site.holds(story(1))
    site.add()
    site.desk.call("DELETE", "feeds/1")
    assert site.desk.get("feeds") == [] and site.desk.get("sources")["feed:1"] == "体坛"
    assert "http" not in site.desk.service.database.value("SELECT url FROM feeds")
    site.now += days * feeds.DAY
    site.holds(story(2), story(1))
    assert site.add()["stored"] == 2
    assert site.pushed() == pushed


def test_an_entry_whose_item_was_deleted_is_not_read_again(site):
    site.holds(story(1))
    site.add()
    site.desk.service.deletion.delete([1])
    site.poll(story(2), story(1))
    assert site.desk.get("status")["items"] == 1


def test_a_home_page_leads_to_the_feed_that_it_names_on_its_own_site(desk, remote):
    def page(href):
        link = f'<link rel="alternate" type="application/rss+xml" href="{href}">'
        return Reply(f"<!doctype html><html><head>{link}</head><body><br>首页".encode())

    elsewhere = remote()
    replies = {"/": page("/rss"), "/loop": page("/loop"), "/away": page(elsewhere.url)}
    site = remote(lambda request: replies.get(request.path, Reply(rss(story(1)))))
    home, loop, away = (desk.post("feeds", {"url": site.url + path}) for path in replies)
    assert (home["error"], home["items"]) == (None, 1)
    assert "not an RSS" in loop["error"] and "another site" in away["error"]
    assert not elsewhere.received


def test_a_new_address_repeats_nothing_and_misses_nothing(site):
    first, second = (story(number, more=f"<guid>{number}</guid>") for number in (1, 2))
    site.holds(first)
    site.add()
    site.holds(second, first)
    changes = {"url": f"{site.server.url}/moved", "minutes": 5, "name": "体育"}
    feed = site.desk.call("PATCH", "feeds/1", changes)
    assert feed.items() >= {"minutes": 5, "name": "体育", "entries": 2, "items": 2}.items()
    # Another feed altogether, with the same guid and an archive of its own.
    site.holds(story(9, more="<guid>1</guid>"))
    assert site.desk.call("PATCH", "feeds/1", {"url": f"{site.server.url}/other"})["items"] == 3
    assert site.pushed() == [2]


def test_a_feed_is_silent_by_its_own_pace(site):
    weekly = story(2, "2027/06/14"), story(1, "2027/06/07")
    site.holds(*weekly)
    site.add()
    for state in ("working", "silent"):
        site.now += 10 * feeds.DAY
        assert site.poll(*weekly)["state"] == state
    assert len(site.desk.get("feeds?stopped=true")) == 1
    assert site.poll(story(3), *weekly)["state"] == "working"
