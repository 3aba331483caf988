"""The one reader and the one writer: documents and tables in, result tables out."""

from wenheng.files.read.reader import Reader
from wenheng.files.read.skipping import UnreadableFileWarning
from wenheng.files.records import Preview, Records
from wenheng.files.write.writer import Writer

__all__ = ["Preview", "Reader", "Records", "UnreadableFileWarning", "Writer"]
