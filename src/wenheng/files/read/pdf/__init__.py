"""A PDF's text: characters become lines, and lines paragraphs."""

from collections import defaultdict

import pypdfium2

from wenheng.core.errors import InputError
from wenheng.core.isolation import limit_step
from wenheng.files import limits
from wenheng.files.read.pdf.garbling import is_garbled
from wenheng.files.read.pdf.layout import in_reading_order, without_furniture, wording
from wenheng.files.read.pdf.lines import is_picture, lines_of
from wenheng.files.read.pdf.paragraphs import running_text

# A picture of a page has no more text than this: a scanner's stamp, or a library's.
_STAMP_CHARACTERS = 100


def pdf_text(data: bytes) -> tuple[str, list[str]]:
    """A line for each paragraph and a form feed for each new page; and the pages that are scans."""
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
    stamped = defaultdict(list)
    for number, (lines, picture) in enumerate(zip(pages, pictures, strict=True), 1):
        if picture and sum(len(line.text) for line in lines) < _STAMP_CHARACTERS:
            stamped[wording(lines)].append(number)
    # Slides are pictures with few words too, but other words on each.
    blank, same_stamp = stamped.pop("", []), max(stamped.values(), key=len, default=[])
    scans = sorted(blank + same_stamp if same_stamp[1:] or len(pages) < 3 else blank)
    if not any(pages) or len(scans) == len(pages):
        raise InputError("it has no text layer, as with a scan; run OCR on it first")
    if 2 * len(scans) > len(pages):
        raise InputError(
            "most of its pages have no text layer, as with a scan; run OCR on it first"
        )
    text = running_text([line for lines in pages for line in in_reading_order(lines)])
    if is_garbled(text):
        raise InputError(
            "its text layer is garbled, as when its fonts do not say which characters they draw; "
            "use the file that it was made from, or run OCR on it"
        )
    return text, list(map(str, scans))
