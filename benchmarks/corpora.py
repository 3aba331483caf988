"""The public corpora that measurements run on. They live outside the project."""

import json
from pathlib import Path
from typing import Any

_HEADLINE_FILES = (
    "thucnews-titles/train",
    "thucnews-titles/dev",
    "nlpcc2017-headlines/all",
    "tnews/train",
    "tnews/dev",
    "csl-category/train",
    "csl-category/dev",
)


class Corpora:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def rows(self, name: str) -> list[dict[str, Any]]:
        """The records of a file such as "tnews/dev"."""
        with (self.folder / f"{name}.jsonl").open(encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    def column(self, name: str, field: str = "text") -> list[Any]:
        with (self.folder / f"{name}.jsonl").open(encoding="utf-8") as lines:
            return [json.loads(line)[field] for line in lines]

    def articles(self) -> list[str]:
        """11,798 news articles."""
        return self.column("news-articles/2023")

    def headlines(self, count: int = 100_000) -> list[str]:
        """Real headlines and titles. Past the 101,356 that exist, the rest are spliced halves."""
        real = [text for name in _HEADLINE_FILES for text in self.column(name)]
        spliced = []
        for row in range(len(real), count):
            lap, first = divmod(row, len(real))
            head, tail = real[first], real[(first + lap * 7919) % len(real)]
            spliced.append(head[: len(head) // 2] + tail[len(tail) // 2 :])
        return real[:count] + spliced
