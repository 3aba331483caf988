"""From a lesson to a model."""

from collections.abc import Sequence
from typing import NamedTuple

from wenheng.classify import MIN_UNLABELLED, BaseClassifier, Classifier, WeightSumClassifier
from wenheng.core.errors import InputError
from wenheng.service.learning.labels import Example
from wenheng.service.learning.lesson import Lesson
from wenheng.service.learning.model import Model, scored
from wenheng.text.analyzer import Analyzer
from wenheng.text.lexicon import CURRENT

# This many rows marked as none are enough for an open set, however short the stream.
ENOUGH_NONE_ROWS = 200
# A shorter stream says nothing of what else there is, and an open set leaves it out.
MIN_STREAM = 50


class Recipe(NamedTuple):
    """How the model is trained. It is stored, and holds until it is changed."""

    weight_sum: bool = False
    closed_set: bool = False
    words: Sequence[str] = ()
    stem: bool = True
    lexicon: str = CURRENT

    def analyzer(self) -> Analyzer:
        return Analyzer(self.words, stem=self.stem, lexicon=self.lexicon)

    def classifier(self, open_set: bool) -> BaseClassifier:
        kind = WeightSumClassifier if self.weight_sum else Classifier
        return kind(open_set=open_set, analyzer=self.analyzer())


def fit_model(recipe: Recipe, lesson: Lesson, *, impatient: bool = False) -> Model:
    """With `impatient`, an open set is ready as soon as it has seen anything of what else there is.

    Before that, its model only serves the review queue.
    """
    rows = list(lesson.rows)
    topics = {label for _, label in rows} - {None}
    if not topics:
        return Model()
    nones = sum(label is None for _, label in rows)
    closed = recipe.closed_set and len(topics) > 1
    unlabelled = lesson.unlabelled if closed or len(lesson.stream) >= MIN_STREAM else []
    knows_others = bool(nones or unlabelled)
    enough = impatient or len(lesson.stream) >= MIN_UNLABELLED or nones >= ENOUGH_NONE_ROWS
    if len(topics) == 1 and not knows_others:
        rows.append(("", None))  # One topic alone has nothing to be told from.
    texts, labels = zip(*rows, strict=True)
    classifier = recipe.classifier(None in labels or (knows_others and not closed))
    positions, decisions = classifier.fit_held_out(texts, labels, unlabelled or None)
    fitted = scored([texts[row] for row in positions.tolist()], decisions)
    return Model(classifier, closed or (knows_others and enough), fitted).tested(lesson)


def check_examples(recipe: Recipe, rows: Sequence[Example]) -> None:
    """Refuse examples before they take the place of good ones."""
    topics = {label for _, label in rows} - {None}
    if recipe.closed_set and len(topics) < 2:
        raise InputError("needs texts under at least two labels", about="closed_set")
    if not topics:
        raise InputError("needs texts under at least one label", about="examples")
    fit_model(recipe, Lesson([row for row in rows if row[0].strip()], {}, []))
