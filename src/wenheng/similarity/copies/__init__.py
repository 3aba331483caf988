"""What was copied from where: passages shared between texts, with offsets on both sides."""

from wenheng.similarity.copies.check import check_copies, find_copies
from wenheng.similarity.copies.results import CommonPassage, Copy, CopyCheck, Finding, Passage

__all__ = [
    "CommonPassage",
    "Copy",
    "CopyCheck",
    "Finding",
    "Passage",
    "check_copies",
    "find_copies",
]
