"""Keeps the model: retrains it in the background, and swaps it in unless it is worse."""

import hashlib
import json
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from wenheng.classify import MIN_UNLABELLED
from wenheng.core.errors import InputError, StoredFileError
from wenheng.core.messages import tr
from wenheng.core.threads import thread_count, thread_limit
from wenheng.service.database import Database, Transaction
from wenheng.service.folder import Folder
from wenheng.service.items import Items
from wenheng.service.learning import readings
from wenheng.service.learning.comparison import clearly_worse, gain
from wenheng.service.learning.fitting import MIN_STREAM, Recipe, fit_model
from wenheng.service.learning.labels import Example, Label, Labels
from wenheng.service.learning.lesson import STREAM_ROWS, Lesson, read_lesson
from wenheng.service.learning.model import Model
from wenheng.service.learning.shelf import Shelf, TrainingRun
from wenheng.service.worker import Worker, log

# Retraining starts after so many judgements, or when the reviewer pauses for so long.
JUDGEMENTS_TO_RETRAIN = 20
PAUSE_SECONDS = 4.0
# A stream drifts, so a thousand new items also start it, at most this often.
REFRESH_SECONDS = 3600.0


class Problem(NamedTuple):
    """Why the latest training gave no new model. It has no words: readers' languages differ."""

    kind: Literal["worse", "failed"]
    topics: Sequence[str] = ()


class Trainer:
    model: Model
    # The run that made the model in use, and the latest run, which may have been rejected.
    promoted: TrainingRun
    latest: TrainingRun

    def __init__(self, folder: Folder, database: Database, labels: Labels, recipe: Recipe) -> None:
        self.recipe = recipe
        self.worker = Worker("retraining", self._step)
        self.on_promotion: Callable[[], None] = lambda: None
        self.problem: Problem | None = None
        self._database, self._labels = database, labels
        self._items, self._shelf = Items(database), Shelf(folder, database)
        self._training = threading.Lock()
        self._changes = 0
        self._changed_at = self._earliest_start = 0.0
        self._start()

    @property
    def busy(self) -> bool:
        return self._training.locked()

    @property
    def stream_texts(self) -> int:
        """About how many distinct texts the stream has shown. The next run counts them exactly."""
        return self.latest.stream_texts + self._items.count() - self.latest.items

    def note_judgement(self) -> None:
        self._changes += 1
        self._changed_at = time.monotonic()
        self.worker.wake()

    def note_items(self, count: int) -> None:
        """The stream has grown to `count` items."""
        if self._stream_has_grown(count):
            self.worker.wake()

    def retrain(self, *, force: bool = False, impatient: bool = False) -> TrainingRun:
        """Train on what there is now.

        With `force`, use the result even if it is worse. With `impatient`, hold pushes no longer.
        """
        with self._training, thread_limit(thread_count() - 1):  # A core stays free for requests.
            started, judgements = time.monotonic(), len(self._labels.judged)
            self._train(force, impatient or self.model.ready)
            readings.record(self._database, self.model, judgements)
            # Training takes at most half of the time.
            self._earliest_start = 2 * time.monotonic() - started
            return self.latest

    @contextmanager
    def replacing(self, old: str, new: Label) -> Iterator[Transaction]:
        """`Labels.replacing`, after which the model gives the new name without being trained."""
        with self._training:
            merging = new in self._labels.topics()
            examples = [(text, new if was == old else was) for text, was in self._labels.examples()]
            before = self.model
            renamed = before.renamed(old, new)
            run = self.promoted.renamed(old, new)._replace(origin=self._origin(examples))
            best = {topic: each.renamed(old, new) for topic, each in self._shelf.best().items()}
            if (moved := best.pop(old, None)) and new and not merging:
                best[new] = moved
            try:
                with self._labels.replacing(old, new) as transaction:
                    yield transaction
                    readings.replace_topic(transaction, old, new, merging=merging)
                    self._shelf.record(transaction, run, best)
                    self.model = renamed  # Before the next writer can store the old name.
            except BaseException:
                self.model = before
                raise
            self.promoted, self.problem = run, None
        self.note_judgement()

    def _start(self) -> None:
        self.model = Model()
        self.promoted = self.latest = run = self._shelf.in_use()
        if run.origin == self._origin(self._labels.examples()) and (model := self._load(run)):
            self.model = model.tested(read_lesson(self._database, self._labels))
            self._changes = int(run.judgements != self._judgements() or bool(run.names))
        else:
            self._train(force=True, impatient=False)

    def _step(self) -> float | None:
        with self._training:  # A run that was asked for may leave nothing to do.
            now = time.monotonic()
        if self._changes >= JUDGEMENTS_TO_RETRAIN or self._stream_has_grown(self._items.count()):
            start = self._earliest_start
        elif self._changes:
            start = max(self._earliest_start, self._changed_at + PAUSE_SECONDS)
        else:
            return None
        if start > now:
            return start - now
        self.retrain()
        return 0

    def _stream_has_grown(self, count: int) -> bool:
        seen, new = self.latest.items, count - self.latest.items
        if not self.model.classifier or new <= 0:
            return False
        if not self.model.ready and self.latest.stream_texts + new >= MIN_UNLABELLED:
            return True
        doubled = seen < STREAM_ROWS and new >= seen
        if self.recipe.closed_set or seen >= MIN_UNLABELLED:
            stale = time.time() > self.latest.time + REFRESH_SECONDS
            return new >= MIN_UNLABELLED and (doubled or stale)
        return doubled and new >= MIN_STREAM

    def _train(self, force: bool, impatient: bool) -> None:
        self._changes = 0
        items = self._items.count()
        digests = self._origin(self._labels.examples()), self._judgements()
        lesson = read_lesson(self._database, self._labels)
        counts = items, len(lesson.stream), len(lesson.rows)
        run = TrainingRun(self.promoted.number + 1, time.time(), *counts, *digests)
        try:
            new = fit_model(self.recipe, lesson, impatient=impatient)
        except InputError as error:
            log.warning(tr("Training failed, and the model stays as it was: {error}", error=error))
            self.latest, self.problem = run, Problem("failed")
            return
        run = run._replace(ready=new.ready, has_classifier=bool(new.classifier))
        best = dict.fromkeys(new.topics, run)
        if self.model.ready and new.ready and not force:
            old = self.model.tested(lesson)
            worse, standing = self._compare(old, new, lesson)
            if worse:
                log.warning(
                    tr(
                        "The new model is not used. It is worse at: {topics}",
                        topics=", ".join(worse),
                    )
                )
                self.model, self.latest, self.problem = old, run, Problem("worse", worse)
                return
            best |= standing
        self._shelf.promote(new, run, best)
        self.model, self.promoted, self.latest, self.problem = new, run, run, None
        self.on_promotion()

    def _compare(
        self, old: Model, new: Model, lesson: Lesson
    ) -> tuple[list[str], dict[str, TrainingRun]]:
        """The topics at which the new model is clearly worse, and those whose best it leaves so.

        Against the last model alone, a topic could sink by steps that are each too small to see.
        """
        topics = [topic for topic in new.topics if topic in old.topics]
        worse = {topic for topic in topics if clearly_worse(old, new, topic)}
        best, standing = dict.fromkeys(topics, self.promoted) | self._shelf.best(), {}
        for number, run in {best[topic].number: best[topic] for topic in topics}.items():
            stored = old if number == self.promoted.number else self._load(run)
            if not stored:
                continue
            rival = old if stored is old else stored.tested(lesson)
            for topic in topics:
                if best[topic].number != number:
                    continue
                if gain(rival, new, topic) < 0:
                    standing[topic] = run
                # A step back up towards the best is welcome, however far below it still is.
                if clearly_worse(rival, new, topic) and gain(old, new, topic) < 0:
                    worse.add(topic)
        return sorted(worse), standing

    def _load(self, run: TrainingRun) -> Model | None:
        try:
            return self._shelf.load(run)
        except StoredFileError as error:
            log.warning(tr("A stored model cannot be used: {error}", error=error))
            return None

    def _origin(self, examples: Sequence[Example]) -> str:
        return _digest([self.recipe, examples])

    def _judgements(self) -> str:
        return _digest({**self._labels.seeds(), **self._labels.judged})


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
