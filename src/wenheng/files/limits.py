"""Sizes past which an input is refused."""

from wenheng.core.errors import InputError

MEGABYTE = 1 << 20

# The text of one document, row or line.
DOCUMENT_BYTES = 32 * MEGABYTE
# What is held in memory whole: a JSON array, a workbook, or a binary file from a pipe.
WHOLE_FILE_BYTES = 512 * MEGABYTE
# Gzip streams, so only its ratio is limited, once it has given more than a document's worth.
GZIP_RATIO = 200
# As in Excel.
COLUMNS = 16_384

# Repeats and empty cells take next to no room in a file. So a file's records may take this much
# memory, and so many times the file's size on top.
FREE_BYTES = 128 * MEGABYTE
EXPANSION = 1000
RECORD_BYTES = 192
CELL_BYTES = 8
VALUE_BYTES = 48

# The same for the process that opens a workbook, up to a ceiling.
PARSER_BYTES = 512 * MEGABYTE
PARSER_EXPANSION = 100
MOST_PARSER_BYTES = 2048 * MEGABYTE


def check_size(name: str, what: str, size: int, limit: int, advice: str = "split it") -> None:
    if size > limit:
        problem = f"{name}: {what} is over the limit of {limit // MEGABYTE:,} MB"
        raise InputError(problem, advice=advice)
