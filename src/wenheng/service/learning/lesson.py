"""What a model learns from and is tested on, at one moment."""

import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wenheng.service.database import Database
from wenheng.service.items import Items
from wenheng.service.learning.labels import Example, Labels

STREAM_ROWS = 20_000
STREAM_CHARACTERS = 2_000_000
# A model is too sure of the unlabelled texts that it learned from, so one in so many is set aside.
SAMPLED_EVERY = 6


class Lesson(NamedTuple):
    """`weights` are those of the judged spot checks, and `stream` has the latest distinct texts."""

    rows: Sequence[Example]
    weights: Mapping[str, float]
    stream: Sequence[str]

    @property
    def sample(self) -> list[str]:
        return list(filter(_is_sampled, self.stream))

    @property
    def unlabelled(self) -> list[str]:
        labelled = dict(self.rows)
        return [text for text in self.stream if not (text in labelled or _is_sampled(text))]


def read_lesson(database: Database, labels: Labels) -> Lesson:
    judged = labels.judged
    checks = database.rows("SELECT text, weight FROM spot_checks WHERE weight > 0")
    weights = {text: weight for text, weight in checks if text in judged}
    stream = Items(database).recent(STREAM_ROWS, STREAM_CHARACTERS)
    return Lesson(labels.training_set(), weights, list(stream))


def _is_sampled(text: str) -> bool:
    """By the text alone, so that every model can be tested on the same sample."""
    return zlib.crc32(text.encode(errors="replace")) % SAMPLED_EVERY == 0
