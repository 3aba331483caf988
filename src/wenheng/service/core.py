"""`Service`: the parts, joined over one folder."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from wenheng.service.archive.deletion import Deletion
from wenheng.service.archive.finder import Finder
from wenheng.service.archive.index import ItemIndex
from wenheng.service.database import Database, put_setting
from wenheng.service.folder import DATABASE_NAME, Folder
from wenheng.service.intake.feeds import Feeds
from wenheng.service.intake.ingest import Ingest
from wenheng.service.intake.uploads import Uploads
from wenheng.service.items import Items
from wenheng.service.learning.claims import Claims
from wenheng.service.learning.feedback import Feedback
from wenheng.service.learning.fitting import Recipe, check_examples
from wenheng.service.learning.labels import Example, Labels
from wenheng.service.learning.review import ReviewQueue
from wenheng.service.learning.topics import TopicEditor
from wenheng.service.learning.trainer import Trainer
from wenheng.service.push.dispatch import Dispatch


class Service(ExitStack):
    """Opens a folder, and trains if it has no model for its examples. `start` begins the work.

    Args:
        path: The folder, made if it is absent.
        examples: Texts with their labels, in place of those given before. Judgements are kept.
            A new folder without them has no topics until some are picked from its items.
        choices: The fields of the stored `Recipe` that are to change.
    """

    def __init__(
        self,
        path: Path,
        examples: Sequence[Example] | None = None,
        choices: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__()
        with ExitStack() as opened:
            self.folder = Folder(path)
            opened.callback(self.folder.close)
            self.token = self.folder.token()
            self.database = Database(self.folder.private(DATABASE_NAME))
            opened.callback(self.database.close)
            self.items = Items(self.database)
            self.labels = Labels(self.database)
            recipe = self._store_recipe(examples, choices or {})
            self.analyzer = recipe.analyzer()
            self.trainer = Trainer(self.folder, self.database, self.labels, recipe)
            self.index = ItemIndex(self.folder, self.database, self.labels, self.analyzer)
            opened.callback(self.index.close)
            self.push(opened.pop_all())
        self.dispatch = Dispatch(self.database, self.labels)
        self.ingest = Ingest(self.database, self.labels, self.trainer, self.dispatch)
        self.trainer.on_promotion = self.ingest.releaser.wake
        self.feeds = Feeds(self.database, self.ingest)
        self.queue = ReviewQueue(self.database)
        self.feedback = Feedback(self.database, self.labels, self.trainer, self.dispatch)
        self.topics = TopicEditor(self.database, self.labels, self.trainer)
        self.claims = Claims()
        self.uploads = Uploads(self.database, self.ingest)
        self.finder = Finder(self.index, self.items, self.labels)
        self.deletion = Deletion(self.database, self.finder, self.labels, self.trainer)

    def start(self) -> None:
        workers = (self.ingest.releaser, self.trainer.worker, self.feeds.worker, self.index.worker)
        for job in (self.dispatch, *workers):
            job.start()
            self.callback(job.stop)

    def _store_recipe(
        self, examples: Sequence[Example] | None, choices: Mapping[str, Any]
    ) -> Recipe:
        stored = self.database.setting("recipe")
        recipe = Recipe(**{**(stored or {}), **choices})
        if examples is not None or choices or not stored:
            rows = self.labels.training_set() if examples is None else examples
            if examples is not None or any(label for _, label in rows):
                check_examples(recipe, rows)
            with self.database.write() as transaction:
                put_setting(transaction, "recipe", recipe._asdict())
                if examples is not None:
                    self.labels.replace_examples(transaction, examples)
        return recipe
