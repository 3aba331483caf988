"""A sample of texts that fits in memory, however many there are."""

import re
from collections.abc import Iterator, Sized
from itertools import chain, compress, filterfalse
from typing import Any

import numpy as np

from wenheng.text.batch import Texts, chunks
from wenheng.text.language.script import HAN_CLASS

# Some thousand articles.
SAMPLE_CHARACTERS = 8_000_000
# A book is sampled by passages, so that all of it has a chance.
_PASSAGE_CHARACTERS = 20_000
# What a text costs in memory beside its characters.
_TEXT_OVERHEAD = 4
_has_han = re.compile(f"[{HAN_CLASS}]").search


def sample_of(texts: Texts, *, only_chinese: bool = False) -> list[str]:
    """The texts that draw the lowest lots, in their order. The lots are always the same."""
    draw = np.random.default_rng(0).random
    kept: list[str] = []
    lots, size, highest = [np.empty(0)], 0, 1.0
    for chunk in chunks(texts):
        if only_chinese:
            chunk = list(filter(_has_han, filterfalse(str.isascii, chunk)))
        if max(map(len, chunk), default=0) > _PASSAGE_CHARACTERS:
            chunk = [passage for text in chunk for passage in _passages(text)]
        drawn = draw(len(chunk))
        chosen = list(compress(chunk, (drawn < highest).tolist()))
        kept += chosen
        lots.append(drawn[drawn < highest])
        size += sum(map(len, chosen)) + _TEXT_OVERHEAD * len(chosen)
        if size > SAMPLE_CHARACTERS:
            # Making some room at once keeps the work linear.
            every = np.concatenate(lots)
            highest *= 0.9 * SAMPLE_CHARACTERS / size
            kept = list(compress(kept, (every < highest).tolist()))
            lots = [every[every < highest]]
            size = sum(map(len, kept)) + _TEXT_OVERHEAD * len(kept)
    return kept


def sampled_chunks(
    texts: Texts, *, allow_tokens: bool = False
) -> tuple[list[str], Iterator[list[Any]]]:
    """A sample to learn from, and then all the chunks. An iterator's sample is its first part."""
    parts = chunks(texts, allow_tokens=allow_tokens)
    drawn, size = [], 0
    while size < SAMPLE_CHARACTERS and (chunk := next(parts, None)):
        drawn.append(chunk)
        size += sum(map(len, chunk)) + _TEXT_OVERHEAD * len(chunk)
    sample = list(chain.from_iterable(drawn))
    if list in map(type, sample):  # Ready tokens teach nothing.
        sample = []
    elif size >= SAMPLE_CHARACTERS and isinstance(texts, Sized):
        sample = sample_of(texts)
    return sample, chain(drawn, parts)


def _passages(text: str) -> list[str]:
    starts = range(0, len(text), _PASSAGE_CHARACTERS)
    return [text[start : start + _PASSAGE_CHARACTERS] for start in starts]
