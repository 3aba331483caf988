"""The text of documents. All but plain text are parsed in a child process."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import compress, count

from wenheng.core.errors import InputError
from wenheng.core.messages import tr, tr_later
from wenheng.files import limits
from wenheng.files.column_choice import Roles, listed
from wenheng.files.columns import Column
from wenheng.files.read.formats import FASTTEXT_PREFIX
from wenheng.files.read.source import UNPACKS_TOO_LARGE, Source
from wenheng.files.records import NO_NOTE, Part, ReaderNote

_FASTTEXT_LABEL = re.compile(rf"{FASTTEXT_PREFIX}(\S+?),?(?:\s+,(?=\s))?(?=\s|$|{FASTTEXT_PREFIX})")


def whole_document(source: Source, format_: str) -> Part:
    text, note = _text(source, format_)
    source.unpacked = max(source.unpacked, len(text))
    columns = {"id": [source.name], "text": [text]}
    return Part(source.name, columns, Roles(("text",), "id"), note=note)


def line_records(source: Source, format_: str, *, labelled: bool) -> Iterator[Part]:
    """A record for each line that is not blank."""
    plain = format_ in ("text", "fasttext")
    text, note = ("", NO_NOTE) if plain else _text(source, format_)
    done = 0
    for block in source.blocks() if plain else [text.encode()]:
        lines = source.decoded(block, done).removesuffix("\n").split("\n")
        source.check_cells({"text": lines}, len(block))
        filled = list(map(str.strip, lines))
        texts, numbers = list(compress(lines, filled)), list(compress(count(done + 1), filled))
        done += len(lines)
        source.note_records(len(texts), 1)
        if format_ == "fasttext":
            roles = Roles(("text",), label="label")
            yield Part(source.name, _fasttext_table(texts, labelled), roles, numbers)
        else:
            yield Part(source.name, {"text": texts}, Roles(("text",)), numbers, note=note)


def _fasttext_table(lines: list[str], labelled: bool) -> dict[str, Column]:
    texts, labels = [], []
    for pieces in map(_FASTTEXT_LABEL.split, lines):
        texts.append("".join(pieces[::2]).strip())
        marks = list(dict.fromkeys(pieces[1::2]))
        labels.append(marks if labelled and marks[1:] else " ".join(marks))
    return {"text": texts, "label": labels}


def _text(source: Source, format_: str) -> tuple[str, ReaderNote]:
    """With a note of any pages that could not be read."""
    if format_ == "text":
        advice = tr_later("split it, or make each line a record with {lines:=True}")
        return source.text(limits.DOCUMENT_BYTES, advice), NO_NOTE
    parse, note = partial(source.parse_apart, memory=limits.DOCUMENT_PARSER_BYTES), NO_NOTE
    if format_ == "html":
        text = parse("HTML", "markup:article_text", source.text(limits.MARKUP_BYTES))
    elif format_ == "markdown":
        text = parse("Markdown", "markup:markdown_text", source.text(limits.MARKUP_BYTES))
    elif format_ == "pdf":
        text, scans = parse("PDF", "pdf:pdf_text", source.data())
        if scans:
            pages = tr("pages that are pictures, and need OCR: {pages}", pages=listed(scans))
            note = ReaderNote(unread_pages=pages)
    else:
        # Only these parts are opened, so that pictures, and broken links to them, cost nothing.
        body = _word_part(source, "document")
        styles = _word_part(source, "styles") if b"Style" in body else b""
        text = parse("Word", "word:word_text", body, styles)
        if not text and any("/media/" in name for name in source.archive.namelist()):
            raise InputError("it holds only pictures; run OCR on them first")
    if len(text) > (limit := limits.PARSED_CHARACTERS):
        raise InputError(
            "its text is over the limit of {limit:,} characters", limit=limit, advice="split it"
        )
    return text, note


def _word_part(source: Source, name: str) -> bytes:
    for member in source.archive.infolist():
        if re.fullmatch(rf"word/{name}\d*\.xml", member.filename):
            source.check(member.file_size, limits.MARKUP_BYTES, UNPACKS_TOO_LARGE)
            with source.parsing("Word"), source.archive.open(member) as part:
                return part.read(member.file_size)  # No more than it claims, even if it lies.
    return b""
