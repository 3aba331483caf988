"""Sizes past which an input is refused."""

MEGABYTE = 1 << 20

# The text of one document, row or line.
DOCUMENT_BYTES = 16 * MEGABYTE
PARSED_CHARACTERS = 5_000_000
# HTML, Markdown, or the XML inside a Word file. A parser's tree takes ten times as much.
MARKUP_BYTES = 64 * MEGABYTE
# What is held in memory whole: a JSON array, a workbook, a PDF, or a binary file from a pipe.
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
DOCUMENT_PARSER_BYTES = 768 * MEGABYTE
# Of processor time: this much, and as much again for each megabyte, up to a ceiling.
PARSER_SECONDS = 20
MOST_PARSER_SECONDS = 300
PDF_PAGE_SECONDS = 10
