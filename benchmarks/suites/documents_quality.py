"""How often a file's encoding is known, among short, damaged and mostly ASCII files.

The priors were chosen on waimai10k, CSL's keywords and Banking77, and the sample's context on
files of the same kinds as these.
"""

import random
from collections.abc import Callable, Iterator

import chardet

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from wenheng.core.decoding import codec_name, detect_encoding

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

    kinds: dict[str, tuple[str, Callable[[], bytes]]] = {
        "one GBK word": ("gbk", lambda: lines(words, 1, "gbk")),
        "three GBK words": ("gbk", lambda: lines(words, 3, "gbk")),
        "a GBK word amid English": ("gbk", lambda: amid_english(lines(words, 1, "gbk"))),
        "GBK with a cut character": ("gbk", lambda: cut("gbk")),
        "UTF-8 with a cut character": ("utf-8", lambda: cut("utf-8")),
        "Windows-1252 with one curly quote": ("cp1252", lambda: amid_english(b" it\x92s")),
        "Mac Roman with one curly quote": ("mac-roman", lambda: amid_english(b" it\xd5s")),
    }
    for kind, (encoding, make) in kinds.items():
        files = [make() for _ in range(_FILES)]
        ours, theirs = (
            sum(codec_name(detect(data)) == codec_name(encoding) for data in files) / _FILES
            for detect in (detect_encoding, _chardet)
        )
        peer = f"chardet alone: {theirs:.3f}"
        yield Line(f"encoding known, {kind}", f"{ours:.3f}", peer, f"{ours - theirs:+.3f}")


def _chardet(data: bytes) -> str:
    return chardet.detect(data)["encoding"] or "ascii"
