"""Segmented text in the form that other tools read: words with spaces between them."""

from wenheng.core.threads import map_threads
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import Texts, chunks
from wenheng.text.spacing_kernels import space_out
from wenheng.text.strings import substrings


def spaced_texts(texts: Texts, analyzer: Analyzer) -> list[str]:
    """Each text with one space between its pieces, and its own line breaks."""

    def spaced(chunk: list[str]) -> list[str]:
        tokens = analyzer.tokenize(chunk)
        codes, offsets = space_out(tokens.typed, tokens.piece_offsets, tokens.bounds, tokens.kinds)
        return substrings(codes, offsets[:-1], offsets[1:])

    return [text for part in map_threads(spaced, chunks(texts)) for text in part]
