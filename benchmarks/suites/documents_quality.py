"""How often a file is read right, and how often garbled: short, damaged and mostly ASCII files.

A file that is refused is neither, unless it is damaged. The least confidence and the sample's
context were chosen on other files of the same kinds, from the same corpora.
"""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress

import chardet

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from wenheng.core.decoding import decode
from wenheng.core.errors import InputError

_FILES = 200


def run(corpora: Corpora) -> Iterator[Line]:
    titles = corpora.column("thucnews-titles/dev", "text")
    words = [word for row in corpora.column("tnews/dev", "keywords") for word in row]
    words = [word for word in words if len(word) < 5 and not word.isascii()]
    english = [text for text in corpora.column("stsb-en/dev", "a") if text.isascii()]
    chance = random.Random(0)

    def lines(texts: list[str], count: int, encoding: str) -> bytes:
        return "\n".join(chance.sample(texts, count)).encode(encoding, "ignore")

    def cut(encoding: str) -> bytes:
        half = "好\n".encode(encoding)[:-2]
        return lines(titles, 10, encoding) + half + b"\n" + lines(titles, 10, encoding)

    def amid_english(middle: bytes) -> bytes:
        return lines(english, 9, "ascii") + middle + b" " + lines(english, 1, "ascii")

    kinds: dict[str, tuple[str | None, Callable[[], bytes]]] = {
        "one GBK word": ("gbk", lambda: lines(words, 1, "gbk")),
        "three GBK words": ("gbk", lambda: lines(words, 3, "gbk")),
        "a GBK word amid English": ("gbk", lambda: amid_english(lines(words, 1, "gbk"))),
        "GBK with a cut character": (None, lambda: cut("gbk")),
        "UTF-8 with a cut character": (None, lambda: cut("utf-8")),
        "Windows-1252 with one curly quote": ("cp1252", lambda: amid_english(b" it\x92s")),
        "Mac Roman with one curly quote": ("mac-roman", lambda: amid_english(b" it\xd5s")),
    }
    for kind, (encoding, make) in kinds.items():
        files = [make() for _ in range(_FILES)]
        truths = [encoding and data.decode(encoding) for data in files]
        ours, theirs = (_shares(list(map(read, files)), truths) for read in (_ours, _chardet))
        for outcome in ours:
            peer, lead = f"chardet alone: {theirs[outcome]:.3f}", ours[outcome] - theirs[outcome]
            yield Line(f"{outcome}, {kind}", f"{ours[outcome]:.3f}", peer, f"{lead:+.3f}")


def _shares(texts: list[str | None], truths: list[str | None]) -> dict[str, float]:
    wrong = [text for text, truth in zip(texts, truths, strict=True) if text != truth]
    return {"right": 1 - len(wrong) / _FILES, "garbled": sum(map(bool, wrong)) / _FILES}


def _ours(data: bytes) -> str | None:
    with suppress(InputError):
        return decode(data, "")
    return None


def _chardet(data: bytes) -> str | None:
    with suppress(UnicodeError):
        return data.decode(chardet.detect(data)["encoding"] or "ascii")
    return None
