"""From labelled rows and the stream's texts to a model, and whether it may replace the last."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wenheng.classify import MIN_UNLABELLED, BaseClassifier, Classifier, WeightSumClassifier
from wenheng.core.errors import InputError
from wenheng.service.learning.held_out import Scored, clearly_worse
from wenheng.service.learning.labels import Example
from wenheng.service.learning.model import Model
from wenheng.text.analyzer import Analyzer
from wenheng.text.lexicon import CURRENT

# This many rows marked as none are enough for an open set, however short the stream.
ENOUGH_NONE_ROWS = 200
# The shares of held-out rows that a new model may not lose; see `may_replace`.
CLEAR_LOSS = 0.05
COLLAPSE = 0.4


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


def can_be_ready(recipe: Recipe, rows: Sequence[Example], stream_texts: int) -> bool:
    nones = sum(label is None for _, label in rows)
    return recipe.closed_set or stream_texts >= MIN_UNLABELLED or nones >= ENOUGH_NONE_ROWS


def fit_model(
    recipe: Recipe,
    rows: Sequence[Example],
    unlabelled: Sequence[str],
    weights: Mapping[str, float],
    *,
    ready: bool,
) -> Model:
    """`weights` are those of the spot checks among the rows."""
    if not ready:
        return Model(_fit_provisional(recipe, rows), False, [])
    open_set = not recipe.closed_set or any(label is None for _, label in rows)

    classifier = recipe.classifier(open_set)
    texts, labels = zip(*rows, strict=True)
    positions, decisions = classifier.fit_held_out(texts, labels, unlabelled or None)
    answers = zip(positions.tolist(), decisions.labels(), decisions.score.tolist(), strict=True)
    held_out = [
        Scored(texts[row], labels[row], label, score, weights.get(texts[row], 0))
        for row, label, score in answers
    ]
    return Model(classifier, True, held_out)


def _fit_provisional(recipe: Recipe, rows: Sequence[Example]) -> BaseClassifier:
    """Labels items for the review queue until the stream has shown what else it holds."""
    if len({label for _, label in rows}) == 1:
        rows = [*rows, ("", None)]  # One topic alone has nothing to be told from.
    texts, labels = zip(*rows, strict=True)
    return recipe.classifier(None in labels).fit(texts, labels)


def may_replace(old: Model, new: Model) -> bool:
    """Not if the new model is clearly worse on rows that neither was fitted on.

    A run of wrong judgements agrees with itself, so the rows that the old model already had are
    also compared apart. Among those, losing some to "none" is the usual price of learning what is
    not wanted, and only a collapse counts. Rows that go to a new label are left out, since the old
    model could not know it.
    """
    if not old.ready:
        return True
    known = {row.text: row for row in old.held_out}
    rows = [row for row in new.held_out if row.label is None or row.label in old.class_means]
    fresh = [row for row in rows if row.text not in known]
    answers = old.classifier.decide([row.text for row in fresh]).labels()
    on_fresh = [(a == r.truth, r.label == r.truth) for a, r in zip(answers, fresh, strict=True)]
    kept = [row for row in rows if row.text in known]
    on_known = [(known[row.text].label == row.truth, row.label == row.truth) for row in kept]
    between_topics = [pair for pair, row in zip(on_known, kept, strict=True) if row.label]
    return not (
        clearly_worse(on_known + on_fresh, CLEAR_LOSS)
        or clearly_worse(between_topics, CLEAR_LOSS)
        or clearly_worse(on_known, COLLAPSE)
    )


def check_examples(recipe: Recipe, rows: Sequence[Example]) -> None:
    """Refuse examples before they take the place of good ones."""
    topics = {label for text, label in rows if label is not None and text.strip()}
    if len(topics) < 1 + recipe.closed_set:
        if recipe.closed_set:
            raise InputError("needs texts under at least two labels", about="closed_set")
        raise InputError("needs texts under at least one label", about="examples")
    _fit_provisional(recipe, rows)
