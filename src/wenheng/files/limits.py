"""Sizes past which an input is refused. They lie far above real use."""

from wenheng.core.errors import InputError

MEGABYTE = 1 << 20

# The text of one document, row or line.
DOCUMENT_BYTES = 256 * MEGABYTE
# What is held in memory whole: a workbook or Word file once unpacked, or a JSON array.
WHOLE_FILE_BYTES = 2048 * MEGABYTE
# Gzip streams, so only its ratio is limited, once it has given more than a document's worth.
GZIP_RATIO = 200
# What each cell from A1 to a sheet's furthest counts towards the size in memory.
SHEET_CELL_BYTES = 32


def check_size(name: str, what: str, size: int, limit: int, advice: str = "split it") -> None:
    if size > limit:
        problem = f"{name}: {what} is over the limit of {limit // MEGABYTE:,} MB"
        raise InputError(problem, advice=advice)
