import gzip
import io
import threading

import feedparser
import httpx
import pytest

from tests.service.remote import Reply, wait_for
from wenheng.service import limits
from wenheng.service.errors import RemoteError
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
    assert desk.post("feeds", {"url": site.url})["error"] == "HTTP 500"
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


def test_a_feed_is_decoded_as_a_file_is():
    def title(body):
        return parse_feed(Answer(200, httpx.Headers(), body), "http://a.example").entries[0][0][
            "title"
        ]

    feed = rss("<title>朱镕基看足球联赛</title>", encoding="gbk")
    for declared in (b"gb2312", b"utf-8", b"iso-8859-1"):
        assert title(feed.replace(b"gbk", declared)) == "朱镕基看足球联赛"
    with pytest.raises(RemoteError, match=r"line 1 .* not valid GBK"):
        title(feed.replace("赛".encode("gbk"), b"\xc8"))
