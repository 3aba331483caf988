"""The text of HTML and Markdown, with a line for each paragraph."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape

from lxml import etree

from wenheng.core.errors import InputError
from wenheng.files.read.wrapping import unwrapped
from wenheng.text.language.script import word_list

_HIDDEN = word_list("script style noscript template svg iframe nav rt rp select button textarea")
_BLOCKS = word_list(
    "address article aside blockquote br caption dd div dt figcaption footer h1 h2 h3 h4 h5 h6 "
    "header hr li main p pre section td th title"
)
_BOXES = word_list("div p li ul ol dl dd dt td tr table section h2 h3 h4 h5 h6")
_BESIDE_ARTICLE = word_list("footer aside")
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_PARAGRAPH = "\u2029"
_FRONT_MATTER = re.compile(r"---\n(\w+:.*?\n)---\n", re.DOTALL)
_UP_TO_A_TAG = re.compile(r".{1,4096}[^<]*", re.DOTALL)
_TITLE_SEPARATOR = re.compile(r"_|\||｜|--|\s[-–—]\s|(?<=[^\0-\x7f])-")

# The parser's time grows with the square of the depth, and the extractor stops at 256.
_MAX_DEPTH = 200
# A page with fewer links to other pages has no menus, and one with more tags is a book or a table.
_MENU_LINKS = 5
_MENU_SHARE = 0.6  # Of a box's text that is in links.
_SHORTEST_ARTICLE = 60
_ARTICLE_TAGS = 100_000


@dataclass
class _Element:
    first_piece: int
    first_tag: int
    is_link: bool
    characters: int = 0
    linked: int = 0


class _Page:
    """A parser's target, which keeps what a browser would show, as text and as markup."""

    def __init__(self, markup: str) -> None:
        self.pieces: list[str] = []
        self.markup: list[str] = []
        self.headings: list[tuple[str, str]] = []
        self.links = 0
        self.too_deep = False
        self._open: list[_Element] = []
        self._hidden_depth = 0
        parser = etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True)
        for piece in _UP_TO_A_TAG.finditer(markup):
            if len(self._open) > _MAX_DEPTH:
                self.too_deep = True
                parser.close()
            parser.feed(piece[0].encode(errors="replace"))
        if markup:
            parser.close()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        is_link = tag == "a" and "href" in attributes
        self._open.append(_Element(len(self.pieces), len(self.markup), is_link))
        if self._hidden_depth or _is_hidden(tag, attributes):
            self._hidden_depth += 1
            return
        self.links += tag == "a" and not attributes.get("href", "#").startswith("#")
        self.pieces.append(_PARAGRAPH if tag in _BLOCKS else "")
        shown = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
        self.markup.append(f"<{tag}{shown}>")

    def end(self, tag: str) -> None:
        element = self._open.pop()
        if self._hidden_depth:
            self._hidden_depth -= 1
            return
        if tag in ("title", "h1") and not self.too_deep:
            self.headings.append(
                (tag, _lines(self.pieces[element.first_piece :]).replace("\n", " "))
            )
        self.pieces.append(_PARAGRAPH if tag in _BLOCKS else "")
        if tag not in ("br", "body", "html"):  # Careless pages go on after their end.
            self.markup.append(f"</{tag}>")
        linked = element.characters if element.is_link else element.linked
        # From the inside out, so that a box of menus goes without taking the article with it.
        if tag in _BESIDE_ARTICLE or (tag in _BOXES and linked > _MENU_SHARE * element.characters):
            del self.markup[element.first_tag :]
        elif self._open:
            self._open[-1].characters += element.characters
            self._open[-1].linked += linked

    def data(self, text: str) -> None:
        if self._open and not self._hidden_depth:
            self._open[-1].characters += len(text.strip())
            self.pieces.append(text)
            self.markup.append(escape(_unwrapped_inside(text)))

    def close(self) -> None:
        pass

    @property
    def headline(self) -> str:
        """The title without the names of the site and its section."""
        title = next((text for tag, text in self.headings if tag == "title"), "")
        longest = max(_TITLE_SEPARATOR.split(title), key=len).strip()
        headings = [text for tag, text in self.headings if tag == "h1" and text]
        opening = (text for text in headings if title.startswith(text) or longest in text)
        return max(opening, key=len, default=longest)


def _unwrapped_inside(text: str) -> str:
    """The extractor would turn each line break into a space, even inside a Chinese word."""
    return unwrapped(f"[{text}]".split("\n"))[1:-1]


def _is_hidden(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag in ("html", "body"):  # Some pages hide until their scripts have run.
        return False
    styled = _NOT_DISPLAYED.search(attributes.get("style", ""))
    return tag in _HIDDEN or "hidden" in attributes or bool(styled)


def _lines(pieces: list[str]) -> str:
    paragraphs = "".join(pieces).split(_PARAGRAPH)
    return "\n".join(filter(None, (unwrapped(lines.split("\n")) for lines in paragraphs)))


def visible_text(markup: str) -> str:
    """All that a browser would show, in time and memory that grow only with the length."""
    return _once_titled(_lines(_Page(markup).pieces))


def article_text(data: bytes) -> str:
    """A saved page's headline and article, without the site around them."""
    markup = data.decode()
    page = _Page(markup)
    in_site = page.links >= _MENU_LINKS and len(page.markup) < _ARTICLE_TAGS and not page.too_deep
    if in_site and (body := visible_text(_article("".join(page.markup)))):
        return body if page.headline in body else f"{page.headline}\n{body}"
    text = _once_titled(_lines(page.pieces))
    if "\n" not in text and "<script" in markup and text == dict(page.headings).get("title", ""):
        raise InputError("its text is filled in by scripts; open it in a browser and save it again")
    return text


def _article(markup: str) -> str:
    import trafilatura

    options = trafilatura.settings.Extractor(output_format="html", comments=False)
    # It takes the whole page in place of a shorter article, and its default suits English.
    options.min_extracted_size = _SHORTEST_ARTICLE
    return trafilatura.extract(markup, options=options) or ""


def _once_titled(text: str) -> str:
    title, _, body = text.partition("\n")
    return body if body.partition("\n")[0] == title else text


def markdown_text(data: bytes) -> str:
    from markdown_it import MarkdownIt

    markdown = data.decode()
    if front := _FRONT_MATTER.match(markdown):
        title = re.search(r"^title:(.*)", front[1], re.MULTILINE)
        heading = title[1].strip(" \"'") if title else ""
        markdown = f"{heading}\n\n{markdown[front.end() :]}"
    return visible_text(MarkdownIt().enable(["table", "strikethrough"]).render(markdown))
