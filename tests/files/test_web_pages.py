import pytest

from wenheng.core.errors import InputError
from wenheng.files import Reader
from wenheng.files.read.markup import visible_text

STORY = [
    "渔港的新冷库本月投入使用，渔船靠岸后一小时内就能把鱼获送进速冻车间。",
    "码头管理处说，过去每到旺季总有两成的鱼因为来不及处理而只能低价卖掉，今年不会了。",
]
MENU = "".join(
    f"<li><a href='/{word}'>{word}</a>" for word in ["首页", "国内", "财经", "体育", "娱乐", "登录"]
)


def text(markup):
    (only,) = Reader().read_bytes(markup.encode(), "a.html").texts
    return only


@pytest.mark.parametrize("box", ["article", "div", "td"])
def test_a_saved_page_gives_its_headline_and_article(box):
    wrapped = STORY[0].replace("冷库", "冷\n  库")
    page = f"""<title>渔港建成新冷库_本地_海风网</title><div><ul>{MENU}</ul></div>
        <div style="display: none">{"扫码分享给好友和朋友圈。" * 9}</div>
        <{box}><p>{wrapped}<p>{STORY[1]}</{box}>
        <div><p><a href="/2">明天全市有大到暴雨，请市民注意出行安全</a> 05-01</div>
        <footer>关于我们 海风网版权所有</footer>"""
    assert text(page).split("\n") == ["渔港建成新冷库", *STORY]


def test_a_page_with_no_menus_is_read_whole():
    page = "<h1>周记</h1><p>一</p><ul><li>二</ul><p hidden>三</p></body></html><p>四"
    assert text(page) == "周记\n一\n二\n四"


def test_a_long_page_that_names_its_encoding_is_read_to_its_end():
    meta = '<meta http-equiv="Content-Type" content="text/html; charset=gb2312">'
    page = f"<head>{meta}</head>" + f"<p>{STORY[0]}<p>{STORY[1]}" * 300
    assert Reader().read_bytes(page.encode("gbk"), "a.html").texts == ["\n".join(STORY * 300)]


def test_a_page_that_only_scripts_would_fill_says_so():
    with pytest.raises(InputError, match=r"a\.html: its text is filled in by scripts"):
        text("<title>海风网</title><div id=app></div><script src=app.js></script>")


def test_no_text_is_lost_at_any_depth():
    assert text(MENU + "<div>甲" * 100_000).count("甲") == 100_000
    assert visible_text("<b>a" * 100_000 + "</i>" * 100_000) == "a" * 100_000


def test_a_short_story_is_not_lost_among_longer_prose():
    other = "<p>" + "本站使用小型文本文件记录您的偏好，继续浏览即表示您同意。" * 9
    page = f"""<title>渔港建成新冷库-海风网</title><ul>{MENU}</ul>
        <article><h2>渔港建成新冷库</h2><p>{STORY[0]}<p>{STORY[1]}</p>
        <p>免责声明：本文不代表海风网观点。</p></article><div class="content">{other * 5}</div>"""
    assert text(page).split("\n") == ["渔港建成新冷库", *STORY]


@pytest.mark.parametrize("name", ["content", "x1"])
@pytest.mark.parametrize(
    "part",
    [
        "<div>船主可以在手机上预约库位，费用按天结算。</div>",
        "<section><span>船主可以在手机上预约库位，费用按天结算。</span></section>",
        "<h2>二期工程</h2><ol><li>制冰车间<li>八百个库位</ol>",
        "<dl><dt>问<dd>库位怎么收费？</dl>",
        "<p>冷库于<time>五月一日</time>开张，当天满仓。</p>",
        "<p>居民扫描门口的二维码，就能查到每箱鱼的来历。</p>",
        "<p>他强调，这只是个人意见，不代表协会的观点。</p>",
    ],
)
def test_nothing_between_an_articles_paragraphs_is_lost(name, part):
    story = f"<p>{STORY[0]}</p>{part}<p>{STORY[1]}</p>"
    page = f"""<title>渔港建成新冷库_海风网</title><ul>{MENU}</ul>
        <div><h1>渔港建成新冷库</h1><div class={name}>{story}</div></div>
        <p>海风网版权所有，禁止转载。</p>"""
    assert text(page) == f"渔港建成新冷库\n{visible_text(story)}"


@pytest.mark.parametrize(
    "lead", ["渔业协会昨天发表特别声明，要求降低库租。", "法院认定，照片的版权所有人是渔民李某。"]
)
def test_a_story_may_open_with_the_words_of_a_notice(lead):
    page = f"""<title>渔港建成新冷库_海风网</title><ul>{MENU}</ul>
        <article><h1>渔港建成新冷库</h1><p>{lead}<p>{STORY[0]}<p>{STORY[1]}</article>"""
    assert text(page).split("\n") == ["渔港建成新冷库", lead, *STORY]


@pytest.mark.parametrize(
    "part",
    ["<ol><li>制冰车间<li>库位</ol>", "<blockquote>日日新</blockquote>", "<section>完。</section>"],
)
def test_what_opens_or_ends_an_article_is_kept(part):
    story = f"{part}<p>{STORY[0]}</p><p>{STORY[1]}</p>{part}"
    page = f"<title>渔港建成新冷库_海风网</title><ul>{MENU}</ul><div class=x1>{story}</div>"
    assert text(page) == f"渔港建成新冷库\n{visible_text(story)}"


def test_no_post_of_a_thread_is_lost():
    posts = [STORY[0][:14] + "。", STORY[0], "顶", STORY[1] * 4]
    thread = "".join(f"<div class=post><div class=msg>{post}</div></div>" for post in posts)
    assert text(f"<title>求助</title><ul>{MENU}</ul>{thread}").split("\n") == ["求助", *posts]


def test_a_page_of_links_gives_them_all():
    assert text(f"<title>海风网</title><p>导航<ul>{MENU}</ul>").endswith("体育\n娱乐\n登录")
