"""Keeps the model: retrains it in the background, stores it, and swaps it in."""

import hashlib
import json
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from wenheng.classify import MIN_UNLABELLED, load_classifier
from wenheng.core.errors import StoredFileError, WenhengError
from wenheng.core.threads import thread_count, thread_limit
from wenheng.service.database import Database, insert_new, put_setting
from wenheng.service.folder import Folder
from wenheng.service.items import Items
from wenheng.service.learning.fitting import Recipe, can_be_ready, fit_model, may_replace
from wenheng.service.learning.held_out import Scored
from wenheng.service.learning.labels import Labels
from wenheng.service.learning.model import Model
from wenheng.service.worker import Worker, log

UNLABELLED_ROWS = 20_000
UNLABELLED_CHARACTERS = 2_000_000
# Retraining starts after so many judgements, or when the reviewer pauses for so long.
JUDGEMENTS_TO_RETRAIN = 20
PAUSE_SECONDS = 4.0
# A stream drifts, so a thousand new items also start it, at most this often.
REFRESH_SECONDS = 3600.0


class TrainingRun(NamedTuple):
    """One training: what it had to learn from, as counts and digests, and how it ended."""

    number: int
    time: float
    items: int
    stream_texts: int
    rows: int
    origin: str
    judgements: str
    ready: bool
    problem: str | None = None


class Trainer:
    model: Model
    # The run that made the model in use, and the latest run, which may have been rejected.
    promoted: TrainingRun
    latest: TrainingRun

    def __init__(self, folder: Folder, database: Database, labels: Labels, recipe: Recipe) -> None:
        self.recipe = recipe
        self.worker = Worker("retraining", self._step)
        self._folder, self._database, self._labels = folder, database, labels
        self._items = Items(database)
        self.on_promotion: Callable[[], None] = lambda: None
        self._training = threading.Lock()
        self._origin = _digest([recipe, labels.examples()])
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

    def retrain(self, *, force: bool = False) -> TrainingRun:
        """Train on what there is now. With `force`, use the result even if it is worse."""
        with self._training, thread_limit(thread_count() - 1):  # A core stays free for requests.
            started = time.monotonic()
            try:
                model, run = self._fit(self.promoted.number + 1, self.model.ready)
                if force or may_replace(self.model, model):
                    self._promote(model, run)
                else:
                    self._reject(run, "worse")
            except WenhengError as error:
                self._reject(self.latest._replace(items=self._items.count()), str(error))
            # Training takes at most half of the time.
            self._earliest_start = 2 * time.monotonic() - started
            return self.latest

    def _start(self) -> None:
        stored = self._database.setting("model")
        run = TrainingRun(**stored) if stored else None
        if run and run.origin == self._origin:
            try:
                classifier = load_classifier(self._folder.path / _file_name(run))
            except StoredFileError as error:
                log.warning("%s; training it again", error)
            else:
                held_out = list(map(Scored._make, self._database.rows("SELECT * FROM held_out")))
                self.model = Model(classifier, run.ready, held_out)
                self.promoted = self.latest = run
                self._changes = int(run.judgements != _digest(self._labels.judged))
                return
        self._promote(*self._fit(run.number + 1 if run else 1, was_ready=False))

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
        if not self.model.ready:
            return new > 0 and self.latest.stream_texts + new >= MIN_UNLABELLED
        doubled = seen < UNLABELLED_ROWS and new >= seen
        return new >= MIN_UNLABELLED and (
            doubled or time.time() > self.latest.time + REFRESH_SECONDS
        )

    def _fit(self, number: int, was_ready: bool) -> tuple[Model, TrainingRun]:
        self._changes = 0
        judged, items = self._labels.judged, self._items.count()
        rows = self._labels.training_set()
        stream = self._items.recent(UNLABELLED_ROWS, UNLABELLED_CHARACTERS)
        labelled = dict(rows)
        unlabelled = [text for text in stream if text not in labelled]
        checks = self._database.rows("SELECT text, weight FROM spot_checks WHERE weight > 0")
        weights = {text: weight for text, weight in checks if text in judged}
        ready = was_ready or can_be_ready(self.recipe, rows, len(stream))
        model = fit_model(self.recipe, rows, unlabelled, weights, ready=ready)
        digests = self._origin, _digest(judged)
        return model, TrainingRun(
            number, time.time(), items, len(stream), len(rows), *digests, ready
        )

    def _promote(self, model: Model, run: TrainingRun) -> None:
        """The transaction is the swap: after a crash, the folder has the old model or the new."""
        file = self._folder.private(_file_name(run))
        model.classifier.save(file)
        with self._database.write() as transaction:
            transaction.execute("DELETE FROM held_out")
            insert_new(transaction, "held_out", model.held_out)
            put_setting(transaction, "model", run._asdict())
        self.model, self.promoted, self.latest = model, run, run
        self.on_promotion()
        for old in self._folder.path.glob("service-[0-9]*.model"):
            if old != file:
                old.unlink()

    def _reject(self, run: TrainingRun, problem: str) -> None:
        self.latest = run._replace(time=time.time(), problem=problem)
        log.warning("the model stays as it was; retraining ended with: %s", problem)


def _file_name(run: TrainingRun) -> str:
    return f"service-{run.number}.model"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
