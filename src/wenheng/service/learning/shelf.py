"""The stored models: the one in use, and the best so far at each topic."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from wenheng.classify import load_classifier
from wenheng.service.database import AMONG, Database, Transaction, insert_new, put_setting
from wenheng.service.folder import Folder
from wenheng.service.learning.held_out import Scored
from wenheng.service.learning.labels import Label
from wenheng.service.learning.model import Model, composed


class TrainingRun(NamedTuple):
    """One training: what it had to learn from, as counts and digests. Run 0 is none at all."""

    number: int = 0
    time: float = 0
    items: int = 0
    stream_texts: int = 0
    rows: int = 0
    origin: str = ""
    judgements: str = ""
    ready: bool = False
    names: Mapping[str, Label] = {}
    has_classifier: bool = True

    def renamed(self, old: str, new: Label) -> "TrainingRun":
        return self._replace(names=composed(self.names, old, new))


class Shelf:
    def __init__(self, folder: Folder, database: Database) -> None:
        self._folder, self._database = folder, database

    def in_use(self) -> TrainingRun:
        return TrainingRun(**self._database.setting("model") or {})

    def best(self) -> dict[str, TrainingRun]:
        stored = self._database.setting("best_models") or {}
        return {topic: TrainingRun(**run) for topic, run in stored.items()}

    def load(self, run: TrainingRun) -> Model:
        if not run.has_classifier:
            return Model()
        query = "SELECT text, label, score, probabilities FROM held_out WHERE model = ?"
        fitted = {
            text: Scored(text, None, label, score, 0, json.loads(probabilities))
            for text, label, score, probabilities in self._database.rows(query, [run.number])
        }
        classifier = load_classifier(self._folder.path / _file_name(run.number))
        return Model(classifier, run.ready, fitted, run.names)

    def promote(self, model: Model, run: TrainingRun, best: Mapping[str, TrainingRun]) -> None:
        """The transaction is the swap: after a crash, the folder has the old model or the new."""
        if model.classifier:
            model.classifier.save(self._folder.private(_file_name(run.number)))
        kept = [run.number, *(each.number for each in best.values())]
        rows = [
            (run.number, text, row.label, row.score, json.dumps(row.probabilities))
            for text, row in model.fitted.items()
        ]
        with self._database.write() as transaction:
            transaction.execute(f"DELETE FROM held_out WHERE model NOT {AMONG}", [json.dumps(kept)])
            insert_new(transaction, "held_out", rows)
            self.record(transaction, run, best)
        for file in self._folder.path.glob("service-[0-9]*.model"):
            if file.name not in map(_file_name, kept):
                file.unlink()

    def record(
        self, transaction: Transaction, run: TrainingRun, best: Mapping[str, TrainingRun]
    ) -> None:
        put_setting(transaction, "model", run._asdict())
        put_setting(transaction, "best_models", {at: each._asdict() for at, each in best.items()})


def _file_name(number: int) -> str:
    return f"service-{number}.model"
