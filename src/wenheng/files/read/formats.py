"""Which format an input is in. Its first bytes overrule its extension, which is often wrong."""

import codecs
import re
from pathlib import PurePath

from wenheng.core.errors import InputError
from wenheng.core.messages import tr_later
from wenheng.files.column_choice import ColumnChoice
from wenheng.files.read.dialect import DELIMITERS, is_regular, parse
from wenheng.files.read.header import TITLE_ROWS
from wenheng.files.read.source import Source

DOCUMENT_FORMATS = ("text", "markdown", "html", "docx", "pdf")
_NAMED_TABLES = ("csv", "tsv", "xlsx", "json", "jsonl", "parquet")
TABLE_FORMATS = (*_NAMED_TABLES, "html table")
INPUT_FORMATS = (*DOCUMENT_FORMATS, *_NAMED_TABLES, "fasttext")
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
        "xlsx": "xlsx xlsm xls et",
        "json": "json",
        "jsonl": "jsonl ndjson",
        "parquet": "parquet pq",
    }.items()
    for extension in extensions.split()
}
_UNSUPPORTED = {
    extension: advice
    for advice, extensions in {
        tr_later(
            "this old or foreign Word format is not read; save it as .docx"
        ): "doc wps rtf odt pages",
        tr_later("this kind of workbook is not read; save it as .xlsx"): "xlsb ods numbers",
        tr_later("slides are not read; save them as PDF"): "ppt pptx dps odp key",
        tr_later(
            "pictures are not read; run OCR on it first"
        ): "jpg jpeg png gif bmp tif tiff webp heic",
        tr_later("archives are not read; unpack it first"): "zip rar 7z tar tgz bz2 xz zst",
        tr_later(
            "this kind of file is not read; save it as PDF or text"
        ): "epub mobi caj ofd mht mhtml",
    }.items()
    for extension in extensions.split()
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_HTML = re.compile(r"\s*<(?:!doctype html|html|table|meta|\?xml[^>]*>\s*<(?:!doctype )?html)", re.I)
_TAG = re.compile(r"\s*<[!?a-zA-Z]")
_HTML_ROW = re.compile(r"<tr[\s>]", re.I)
_ARCHIVED_PAGE = re.compile(r"\s*(?:[\w-]+:.*\n){0,9}MIME-Version:", re.I)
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
        # Calamine would open these under any extension, and they are not supported.
        if any(member.lower().endswith(("workbook.bin", "content.xml")) for member in members):
            raise InputError(_UNSUPPORTED.get(extension, _UNSUPPORTED["ods"]))
        if any(member.startswith("xl/") for member in members):
            return "xlsx"
        raise InputError(_UNSUPPORTED.get(extension, _UNSUPPORTED["zip"]))
    if source.start.startswith(_OLD_OFFICE) and extension not in _UNSUPPORTED:
        if named == "docx":
            raise InputError("it needs a password, or is an old .doc; save it as a plain .docx")
        return "xlsx"
    if extension in _UNSUPPORTED:
        raise InputError(_UNSUPPORTED[extension])
    if extension == "xls" and source.start:
        if _TAG.match(source.head) and _HTML_ROW.search(source.head):
            return "html table"
        # Excel 2003's XML, a page of frames whose tables are in other files, or a web archive.
        if _TAG.match(source.head) or _ARCHIVED_PAGE.match(source.head):
            raise InputError(_UNSUPPORTED["ods"])
        return "tsv"
    return named or _text_format(source, extension, choice, lines, bare_tables)


def _text_format(
    source: Source, extension: str, choice: ColumnChoice, lines: bool, bare_tables: bool
) -> str:
    head = source.head
    top = head.lstrip("\n").split("\n", TITLE_ROWS)[:TITLE_ROWS]
    marked = [
        FASTTEXT_PREFIX in line if bare_tables else line.lstrip().startswith(FASTTEXT_PREFIX)
        for line in filter(str.strip, top)
    ]
    if marked and (marked[0] or 2 * sum(marked) >= len(marked)):
        return "fasttext"
    if not lines or bare_tables:
        if _JSON.match(head):
            return "json"
        if not extension and _HTML.match(head):
            return "html"
    # Excel's "Unicode text" is a table with the extension .txt, and may have a title.
    from_excel = source.start.startswith(codecs.BOM_UTF16_LE) and top[0].find("\t") > 0
    for delimiter in DELIMITERS[:3]:
        split = [line for line in top if delimiter in line.strip()]
        tabbed = delimiter == "\t"
        if not split or not (tabbed or delimiter in top[0]):
            continue
        if (tabbed and (bare_tables or from_excel)) or _has_header(split, delimiter, choice):
            rows = parse(head, delimiter)[0]
            title_rows = next((at for at, row in enumerate(rows[:3]) if len(row) > 1), 0)
            table = rows[title_rows:]
            # With prose both above and below it, a table is only part of a document.
            embedded = title_rows and any(len(row) == 1 and row[0].strip() for row in table)
            if len(table) > 1 and is_regular(table) and (bare_tables or not embedded):
                return "tsv" if tabbed else "csv"
    return "text"


def _has_header(lines: list[str], delimiter: str, choice: ColumnChoice) -> bool:
    """One usual name is not enough in a sentence, or in a form that has a name on each line."""
    rows = [[cell.strip('" ') for cell in line.split(delimiter, 100)] for line in lines]
    if any(sum(map(choice.knows, set(row))) > 1 for row in rows[:3]):
        return True
    is_form = len({row[0] for row in rows if choice.knows_text(row[0])}) > 1
    return any(map(choice.knows_text, rows[0])) and not is_form and f"{delimiter} " not in lines[0]
