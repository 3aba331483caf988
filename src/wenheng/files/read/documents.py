"""The text of Word, PDF, HTML and Markdown documents, which are parsed in a child process."""

import re
from importlib import import_module

from wenheng.core.errors import InputError
from wenheng.files import limits
from wenheng.files.read.source import Source

PARSER_MEMORY = 768 * limits.MEGABYTE
PARSER_SECONDS = 60  # Of processor time; as much again for each 5 MB, up to five times over.
PDF_BYTES = 512 * limits.MEGABYTE
# HTML, Markdown, or the XML inside a Word file. A parser's tree takes ten times as much.
MARKUP_BYTES = 64 * limits.MEGABYTE
TEXT_CHARACTERS = 10_000_000

_WORD_BODY = re.compile(r"word/document\d*\.xml")
_WORD_STYLES = re.compile(r"word/styles\d*\.xml")


def document_text(source: Source, format_: str) -> str:
    """The text of a document in one of `DOCUMENT_FORMATS`, with a line for each paragraph."""
    if format_ == "docx":
        return _word_text(source)
    if format_ == "pdf":
        limit = min(PDF_BYTES, source.whole_limit)
        data = source.joined(iter(lambda: source.whole.read(limits.MEGABYTE), b""), "it", limit)
        return _parsed(source, "PDF", "pdf.pdf_text", data)
    if format_ == "text":
        return source.text()
    markup = source.joined(source.blocks(), "one document", _markup_limit(source))
    if format_ == "html":
        return _parsed(source, "HTML", "markup.article_text", markup)
    return _parsed(source, "Markdown", "markup.markdown_text", markup)


def _word_text(source: Source) -> str:
    # Only these parts are opened, so that a broken link to a picture costs nothing.
    body, styles = (_word_part(source, name) for name in (_WORD_BODY, _WORD_STYLES))
    text = _parsed(source, "Word", "word.word_text", body, styles)
    if not text and any("/media/" in name for name in source.archive.namelist()):
        raise source.error("it holds only pictures; run OCR on them first")
    return text


def _word_part(source: Source, name: re.Pattern[str]) -> bytes:
    for member in source.archive.infolist():
        if name.fullmatch(member.filename):
            limit = _markup_limit(source)
            limits.check_size(source.name, "the unpacked text", member.file_size, limit)
            with source.parsing("Word"), source.archive.open(member) as part:
                return part.read(member.file_size)  # No more than it claims, even if it lies.
    return b""


def _markup_limit(source: Source) -> int:
    return min(MARKUP_BYTES, source.whole_limit)


def _parsed(source: Source, kind: str, parser: str, *parts: bytes) -> str:
    """The parser is given by name, so that only the child loads its libraries."""
    from wenheng.core.isolation import isolated

    seconds = PARSER_SECONDS * min(1 + len(parts[0]) // (5 * limits.MEGABYTE), 5)
    with source.parsing(kind):
        try:
            return isolated(_parse, parser, parts, memory=PARSER_MEMORY, seconds=seconds)
        except InputError as error:
            raise source.error(error.problem, error.advice) from error


def _parse(parser: str, parts: tuple[bytes, ...]) -> str:
    module, function = parser.split(".")
    text: str = getattr(import_module(f"{__package__}.{module}"), function)(*parts)
    if len(text) > TEXT_CHARACTERS:
        problem = f"its text is over the limit of {TEXT_CHARACTERS:,} characters"
        raise InputError(problem, advice="split it")
    return text
