"""A PDF's text: characters become lines, and lines paragraphs."""

from collections import Counter

import pypdfium2

from wenheng.core.errors import InputError
from wenheng.core.isolation import limit_step
from wenheng.files import limits
from wenheng.files.read.pdf.garbling import is_garbled
from wenheng.files.read.pdf.layout import in_reading_order, without_furniture, wording
from wenheng.files.read.pdf.lines import is_picture, lines_of
from wenheng.files.read.pdf.paragraphs import running_text

# A picture of a page has no more text than this: a scanner's stamp, or a library's.
_STAMP_CHARACTERS = 50


def pdf_text(data: bytes) -> str:
    """A line for each paragraph, and a form feed for each new page."""
    pages, pictures = [], []
    limit_step(limits.PDF_PAGE_SECONDS)
    with pypdfium2.PdfDocument(data) as document:
        for number, page in enumerate(document):
            pages.append(lines_of(page, number))
            pictures.append(is_picture(page))
            page.close()
            limit_step(limits.PDF_PAGE_SECONDS)
    limit_step(limits.MOST_PARSER_SECONDS)
    pages = without_furniture(pages)
    stamps = Counter(
        wording(lines)
        for lines, picture in zip(pages, pictures, strict=True)
        if picture and sum(len(line.text) for line in lines) < _STAMP_CHARACTERS
    )
    # Slides are pictures with few words too, but other words on each.
    scans = stamps.pop("", 0) + max(stamps.values(), default=0)
    if not any(pages) or scans == len(pages):
        raise InputError("it has no text layer, as with a scan; run OCR on it first")
    if 2 * scans > len(pages):
        raise InputError(
            "most of its pages have no text layer, as with a scan; run OCR on it first"
        )
    text = running_text([line for lines in pages for line in in_reading_order(lines)])
    if is_garbled(text):
        raise InputError(
            "its text layer is garbled, as when its fonts do not say which characters they draw; "
            "use the file that it was made from, or run OCR on it"
        )
    return text
