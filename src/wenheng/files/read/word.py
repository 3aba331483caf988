"""The text that a Word file shows, with a line for each paragraph."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from lxml import etree

from wenheng.core.errors import InputError

Format = dict[str, str]

_MARKS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Formatting, deleted and moved-away text, pinyin guides, and the second copy of each text box.
_SKIPPED = {"pPr", "rPr", "del", "moveFrom", "rt", "Fallback"}
_OFF = ("0", "false", "off")
_WHITE = re.compile("(?i)f.f.f.")  # Or too near it to tell.
_SPECK_SIZES = ("1", "2", "3", "4")  # In half points.
_PARSER = etree.XMLParser(resolve_entities=False)


class _Styles(dict[str, Format]):
    """Each style's format, worked out on first use: a file defines far more than it uses."""

    def __init__(self, xml: bytes) -> None:
        styles = etree.fromstring(xml or b"<styles/>", _PARSER)
        self._defined = {_attribute(s, "styleId"): s for s in styles.iterchildren("{*}style")}

    def __missing__(self, name: str) -> Format:
        self[name] = {}  # Ends a circle of styles that are based on each other.
        if (style := self._defined.get(name)) is not None:
            paths = ("{*}basedOn", "{*}pPr/{*}shd", "{*}rPr/{*}*")
            self[name] = _format((item for path in paths for item in style.iterfind(path)), self)
        return self[name]


_last_styles = lru_cache(maxsize=1)(_Styles)  # The files of a folder often share a template.


def word_text(body: bytes, styles: bytes) -> str:
    """In reading order, with tables and text boxes, and with tracked changes accepted."""
    document = etree.fromstring(body, _PARSER)
    if b"altChunk" in body and document.find(".//{*}altChunk") is not None:
        raise InputError("its text is in an embedded page; open it in Word and save it again")
    formats = _last_styles(styles)
    page = _format(document.iterchildren("{*}background"), formats)
    lines = "".join(_pieces(document, page, formats)).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def _pieces(element: Any, inherited: Format, styles: _Styles) -> Iterator[str]:
    for child in element.iterchildren("{*}*"):
        name = _local(child.tag)
        if name == "t":
            yield child.text or ""
        elif name in _MARKS:
            yield _MARKS[name]
        elif name == "p":
            paragraph = inherited | _format(_inside(child, "{*}pPr"), styles)
            yield from _pieces(child, paragraph, styles)
            marks = (
                item for own in child.iterchildren("{*}pPr") for item in _inside(own, "{*}rPr")
            )
            mark = paragraph | _format(marks, styles)
            # Without its mark, a paragraph runs on into the next.
            if not ("del" in mark or "moveFrom" in mark or _is_hidden(mark)):
                yield "\n"
        elif name == "r":
            run = inherited | _format(_inside(child, "{*}rPr"), styles)
            if not _is_hidden(run) and not (_is_invisible(run) and child.find("{*}t") is not None):
                yield from _pieces(child, inherited, styles)
        elif name in ("tc", "txbxContent"):
            # Either may have a colour of its own behind white text.
            yield "\n"
            yield from _pieces(child, {"background": ""}, styles)
            yield "\n"
        elif name not in _SKIPPED:
            yield from _pieces(child, inherited, styles)


def _inside(element: Any, tag: str) -> list[Any]:
    """The properties under this tag. A path would cost several times as much."""
    return [item for group in element.iterchildren(tag) for item in group.iterchildren("{*}*")]


def _is_hidden(format_: Format) -> bool:
    return format_.get("vanish", "off") not in _OFF


def _is_invisible(format_: Format) -> bool:
    """White on white, or too small to be seen."""
    on_white = format_.keys().isdisjoint(("background", "shd", "highlight"))
    is_white = bool(_WHITE.fullmatch(format_.get("color", "")))
    return (on_white and is_white) or format_.get("sz") in _SPECK_SIZES


def _format(properties: Any, styles: _Styles) -> Format:
    """Each property's value, over those of the style that is named among them."""
    own = {}
    for item in properties:
        name = _local(item.tag)
        if name != "shd" or _attribute(item, "fill").upper() not in ("AUTO", "FFFFFF"):
            own[name] = _attribute(item, "val")
    style = own.get("rStyle") or own.get("pStyle") or own.get("basedOn")
    return styles[style] | own if style else own


def _attribute(element: Any, name: str) -> str:
    return next((value for key, value in element.items() if _local(key) == name), "")


def _local(name: str) -> str:
    return name.rpartition("}")[2]
