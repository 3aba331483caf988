"""The text of HTML and Markdown, with a line for each paragraph."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from itertools import accumulate, filterfalse

from lxml import etree

from wenheng.core.errors import InputError
from wenheng.files.read.wrapping import unwrapped
from wenheng.text.language.script import word_list

_HIDDEN = word_list("script style noscript template svg iframe nav rt rp select button textarea")
_HIDDEN_ROLES = word_list("navigation dialog alertdialog")
_BLOCKS = word_list(
    "address article aside blockquote br caption dd div dt figcaption footer h1 h2 h3 h4 h5 h6 "
    "header hr li main p pre section td th title"
)
_BOXES = word_list("div p li ul ol dl dd dt td tr table section h2 h3 h4 h5 h6")
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_SENTENCE = re.compile(r"[。！？，]|\w\w[.!?,](?:\s|$)|^\.\s*$")
_NOTICE = re.compile(
    r"(?:免责|特别|版权)声明(?![，。、\w])|版权所有(?![人者权方])|(?:不得|禁止|请勿|谢绝)转载"
    r"|不代表.{0,9}观点|ICP备|扫描.{0,4}二维码"
    r"|(?:当前|现在|的)位置[:：]|©|All [Rr]ights [Rr]eserved"
)
_PARAGRAPH = "\u2029"
_FRONT_MATTER = re.compile(r"--- *\n(\w+:.*?\n)--- *\n", re.DOTALL)
# The older libxml2 of lxml for Windows loses what follows a page's end, or its encoding's name.
_MISLEADING_TAGS = re.compile(r"</(?:body|html)\s*>|<meta\b[^<>]*>", re.IGNORECASE)
_UP_TO_A_TAG = re.compile(r".{1,4096}[^<]*", re.DOTALL)
_TITLE_SEPARATOR = re.compile(r"_|\||｜|--|\s[-–—]\s|(?<=[^\0-\x7f])-")

# The parser's time grows with the square of the depth, and the extractor stops at 256.
_MAX_DEPTH = 200
# A page with fewer links to other pages has no menus, and one with more tags is a book or a table.
_MENU_LINKS = 5
_MENU_SHARE = 0.3  # Of a box's text that is in links.
_SHORT_TEXT = 200  # The characters of a headline or a notice.
_LEAST_KEPT = 0.1  # Of the text in the article's box.
_ARTICLE_SHARE = 0.4  # Of the page's prose.
_BODY_SHARE = 0.7  # Of the extracted prose.
_SUMMARY_SENTENCES = 2
_SHORTEST_ARTICLE = 60
_ARTICLE_TAGS = 100_000


@dataclass
class _Element:
    first_piece: int
    first_tag: int
    first_line: int
    is_link: bool
    characters: int = 0
    linked: int = 0
    has_headline: bool = False
    prose: int = 0  # Characters in sentences that are not links.


class _Page:
    """A parser's target, which keeps what a browser would show, as text and as markup."""

    def __init__(self, markup: str, *, find_headline: bool = False) -> None:
        self._find_headline = find_headline
        self.pieces: list[str] = []
        self.markup: list[str] = []
        self.title = self.headline = ""
        self.spans: list[range] = []  # The lines of each block, inner ones first.
        self.links = self._line = 0
        self.too_deep = False
        self._open: list[_Element] = []
        self._hidden_depth = self.prose = 0
        self._around_headline: list[tuple[int, list[str]]] = []
        parser = etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True)
        markup = _MISLEADING_TAGS.sub("", markup)
        for piece in _UP_TO_A_TAG.finditer(markup):
            if len(self._open) > _MAX_DEPTH:
                self.too_deep = True
                parser.close()
            parser.feed(piece[0].encode(errors="replace"))
        if markup:
            parser.close()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        is_link = tag == "a" and "href" in attributes
        self._open.append(_Element(len(self.pieces), len(self.markup), self._line, is_link))
        if self._hidden_depth or _is_hidden(tag, attributes):
            self._hidden_depth += 1
            return
        self.links += tag == "a" and not attributes.get("href", "#").startswith("#")
        self._break_line(tag)
        shown = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
        self.markup.append(f"<{tag}{shown}>")

    def end(self, tag: str) -> None:
        element = self._open.pop()
        if self._hidden_depth:
            self._hidden_depth -= 1
            return
        may_head = self._find_headline and tag in _BLOCKS and 0 < element.characters < _SHORT_TEXT
        if may_head and not (
            self.too_deep or element.has_headline or (tag == "title" and self.title)
        ):
            self._note_heading(tag, element)
        self._break_line(tag)
        if tag in _BLOCKS:
            self.spans.append(range(element.first_line + 1, self._line))
        if tag not in ("br", "body", "html"):
            self.markup.append(f"</{tag}>")
        if element.is_link:
            element.linked, element.prose = element.characters, 0
        if (
            tag in _BOXES
            and not element.prose
            and element.linked > _MENU_SHARE * element.characters
        ):
            del self.markup[element.first_tag :]
        if element.has_headline and not self.too_deep:
            self._around_headline.append((element.prose, self.markup[element.first_tag :]))
        self.prose = max(self.prose, element.prose)
        for parent in self._open[-1:]:
            parent.has_headline |= element.has_headline
            parent.characters += element.characters
            parent.linked += element.linked
            parent.prose += element.prose

    def data(self, text: str) -> None:
        if self._open and not self._hidden_depth:
            self.pieces.append(text.replace(_PARAGRAPH, "\n"))
            self._open[-1].characters += len(text.strip())
            self._open[-1].prose += len(text.strip()) if _is_prose(text) else 0
            self.markup.append(escape(_unwrapped_inside(text)))

    def close(self) -> None:
        pass

    def _break_line(self, tag: str) -> None:
        if tag in _BLOCKS:
            self.pieces.append(_PARAGRAPH)
            self._line += 1

    def _note_heading(self, tag: str, element: _Element) -> None:
        """The title tag names the site too. The headline is the part that the page repeats."""
        text = _lines(self.pieces[element.first_piece :]).replace("\n", " ")
        if tag == "title":
            self.title = text
            self.headline = max(_TITLE_SEPARATOR.split(text), key=len).strip()
            return
        is_part = text == self.headline or (text != self.title and self.title.startswith(text))
        opens_title = is_part and 2 * len(text) > len(self.headline)
        if self.title and (opens_title or (tag == "h1" and self.headline in text)):
            self.headline = text
            element.has_headline, element.prose = True, 0

    def article(self) -> str:
        """The markup of the smallest box that has the headline and a story's worth of prose."""
        for prose, box in self._around_headline:
            markup = "".join(box)
            # A short story may be followed by much more prose than its own.
            is_story = markup.startswith("<article") or markup.count("。") > _SUMMARY_SENTENCES
            if prose > _ARTICLE_SHARE * self.prose or (is_story and prose > _SHORTEST_ARTICLE):
                return f"<html><body>{markup}"
        return "".join(self.markup)


def _is_notice(text: str) -> bool:
    return len(text.strip()) < _SHORT_TEXT and bool(_NOTICE.search(text))


def _is_prose(text: str) -> bool:
    return bool(_SENTENCE.search(text)) and not _is_notice(text)


def _unwrapped_inside(text: str) -> str:
    """The extractor would turn each line break into a space, even inside a Chinese word."""
    return unwrapped(f"[{text}]".split("\n"))[1:-1]


def _is_hidden(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag in ("html", "body"):  # Some pages hide until their scripts have run.
        return False
    styled = _NOT_DISPLAYED.search(attributes.get("style", ""))
    role = attributes.get("role")
    return tag in _HIDDEN or "hidden" in attributes or role in _HIDDEN_ROLES or bool(styled)


def _lines(pieces: list[str]) -> str:
    """Without the title, if the first heading repeats it."""
    lines = list(filter(None, _paragraphs(pieces)))
    return "\n".join(lines[1:] if lines[:1] == lines[1:2] else lines)


def _paragraphs(pieces: list[str]) -> list[str]:
    return [unwrapped(lines.split("\n")) for lines in "".join(pieces).split(_PARAGRAPH)]


def visible_text(markup: str) -> str:
    """All that a browser would show, in time and memory that grow only with the length."""
    return _lines(_Page(markup).pieces)


def article_text(markup: str) -> str:
    """A saved page's headline and article, without the site around them."""
    page = _Page(markup, find_headline=True)
    in_site = page.links >= _MENU_LINKS and len(page.markup) < _ARTICLE_TAGS and not page.too_deep
    box = _Page(article := page.article() if in_site else "")
    # A page with no sentence outside its links is a list, and has no article.
    if box.prose and (shown := _lines(box.pieces)) != page.headline:
        body = _completed(visible_text(_extracted(article)), box, page.headline)
        # The extractor has been misled if it keeps so little.
        if len(body) - len(page.headline) < _LEAST_KEPT * len(shown):
            body = _completed(shown, box, page.headline)
        return body if page.headline in body else f"{page.headline}\n{body}"
    text = _lines(page.pieces)
    if "\n" not in text and "<script" in markup and text == page.title:
        raise InputError("its text is filled in by scripts; open it in a browser and save it again")
    return text


def _completed(extracted: str, box: _Page, headline: str) -> str:
    """The extracted lines, with the rest of the block that holds most of them.

    The extractor finds the article, but drops what it does not expect in one, such as a list or a
    <section>. Words that mark a notice are likewise believed only at the article's ends.
    """
    kept, shown = extracted.split("\n"), _paragraphs(box.pieces)
    # The extractor respaces text. A line that the page repeats cannot say where the article is.
    keys = ["".join(line.split()) for line in shown]
    counts = Counter(keys)
    ranks = {
        "".join(line.split()): rank
        for rank, line in enumerate(kept)
        if line != headline and _is_prose(line)
    }
    sizes = [len(key) if key in ranks and counts[key] == 1 else 0 for key in keys]
    before = [0, *accumulate(sizes)]
    enough = max(_BODY_SHARE * before[-1], max(sizes))
    spans = [*box.spans, range(len(shown))]
    block = next((s for s in spans if before[s.stop] - before[s.start] > enough), range(0))
    places = [place for place in block if sizes[place]]
    if not places:
        return "\n".join(filterfalse(_is_notice, kept))
    within, inner = set(keys[block.start : block.stop]), range(places[0], places[-1] + 1)
    trusted = range(0) if block is spans[-1] else inner
    body = [shown[at] for at in block if at in trusted or not _is_notice(shown[at])]
    head, tail = (
        [line for line in part if not _is_notice(line) and "".join(line.split()) not in within]
        for part in (kept[: ranks[keys[inner[0]]]], kept[ranks[keys[inner[-1]]] :])
    )
    return "\n".join(filter(None, [*head, *body, *tail]))


def _extracted(markup: str) -> str:
    import trafilatura

    options = trafilatura.settings.Extractor(output_format="html", comments=False)
    # It takes the whole page in place of a shorter article, and its default suits English.
    options.min_extracted_size = _SHORTEST_ARTICLE
    return trafilatura.extract(markup, options=options) or ""


def markdown_text(markdown: str) -> str:
    from markdown_it import MarkdownIt

    if front := _FRONT_MATTER.match(markdown):
        title = re.search(r"^title:(.*)", front[1], re.MULTILINE)
        heading = title[1].strip(" \"'") if title else ""
        markdown = f"{heading}\n\n{markdown[front.end() :]}"
    page = MarkdownIt().enable(["table", "strikethrough"]).render(markdown)
    # A text that merely mentions <script> would lose all that follows it.
    for tag in (*_HIDDEN, "title"):
        if f"</{tag}" not in page:
            page = page.replace(f"<{tag}", f"&lt;{tag}")
    return visible_text(page)
