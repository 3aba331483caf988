"""Which format an input is in. Its first bytes overrule its extension, which is often wrong."""

import re
from pathlib import PurePath

from wenheng.files.dialect import DELIMITERS, is_regular, parse
from wenheng.files.roles import ColumnChoice
from wenheng.files.source import Source

DOCUMENT_FORMATS = ("text", "markdown", "html", "docx", "pdf")
INPUT_FORMATS = (*DOCUMENT_FORMATS, "csv", "tsv", "xlsx", "json", "jsonl", "parquet", "fasttext")
FASTTEXT_PREFIX = "__label__"

_BY_EXTENSION = {
    extension: format_
    for format_, extensions in {
        "markdown": "md markdown",
        "html": "html htm xhtml shtml",
        "docx": "docx",
        "pdf": "pdf",
        "csv": "csv",
        "tsv": "tsv tab",
        "xlsx": "xlsx xlsm xlsb xls ods et",
        "json": "json",
        "jsonl": "jsonl ndjson",
        "parquet": "parquet pq",
    }.items()
    for extension in extensions.split()
}
_UNSUPPORTED = {
    extension: advice
    for advice, extensions in {
        "this old or foreign Word format is not read; save it as .docx": "doc wps rtf odt pages",
        "slides are not read; save them as PDF": "ppt pptx dps odp key",
        "pictures are not read; run OCR on it first": "jpg jpeg png gif bmp tif tiff webp heic",
        "archives are not read; unpack it first": "zip rar 7z tar tgz bz2 xz zst",
        "this kind of file is not read; save it as PDF or text": "epub mobi caj ofd mht mhtml",
    }.items()
    for extension in extensions.split()
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_HTML = re.compile(r"\s*<(?:!doctype html|html|table|meta|\?xml[^>]*>\s*<(?:!doctype )?html)", re.I)
_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*\{|\[\s*"[^"]*"\s*,)')


def extension_of(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix[1:]


def is_document_name(name: str) -> bool:
    return _BY_EXTENSION.get(extension_of(name), "text") in DOCUMENT_FORMATS


def find_format(source: Source, choice: ColumnChoice, *, lines: bool, bare_tables: bool) -> str:
    """`bare_tables` is whether a plain text file may be a table that has no header."""
    extension = extension_of(source.name)
    named = _BY_EXTENSION.get(extension)
    if source.start.startswith(b"%PDF-"):
        return "pdf"
    if source.start.startswith(b"PAR1\x15"):
        return "parquet"
    if source.start.startswith(b"PK\x03\x04"):
        members = source.archive.namelist()
        if any(member.startswith("word/") for member in members):
            return "docx"
        if extension == "ods" or any(member.startswith("xl/") for member in members):
            return "xlsx"
        raise source.error(_UNSUPPORTED.get(extension, _UNSUPPORTED["zip"]))
    if source.start.startswith(_OLD_OFFICE) and extension not in _UNSUPPORTED:
        if named == "docx":
            raise source.error("it needs a password, or is an old .doc; save it as a plain .docx")
        return "xlsx"
    if extension in _UNSUPPORTED:
        raise source.error(_UNSUPPORTED[extension])
    if named == "xlsx" and extension == "xls" and source.start:
        if _HTML.match(source.head):
            return "html table"
        return "xlsx" if source.head.startswith("<") else "tsv"
    return named or _text_format(source.head, extension, choice, lines, bare_tables)


def _text_format(
    head: str, extension: str, choice: ColumnChoice, lines: bool, bare_tables: bool
) -> str:
    first = head.lstrip().partition("\n")[0]
    if first.startswith(FASTTEXT_PREFIX) or (bare_tables and FASTTEXT_PREFIX in first):
        return "fasttext"
    if not lines or bare_tables:
        if _JSON.match(head):
            return "json"
        if not extension and _HTML.match(head):
            return "html"
    for delimiter in DELIMITERS[:3]:
        if delimiter not in first:
            continue
        # Excel's "Unicode text" is a table with the extension .txt.
        cells = [cell.strip('" ') for cell in first.split(delimiter, 100)]
        named = any(map(choice.knows_text, cells)) or sum(map(choice.knows, cells)) > 1
        if named or (bare_tables and delimiter == "\t" and first.partition("\t")[2].strip()):
            rows = parse(head, delimiter, final=False).rows
            if len(rows) > 1 and is_regular(rows):
                return "tsv" if delimiter == "\t" else "csv"
    return "text"
