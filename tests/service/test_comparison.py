import pytest

from tests.service import stream
from wenheng.service.learning import trainer
from wenheng.service.learning.comparison import clearly_worse
from wenheng.service.learning.held_out import Scored
from wenheng.service.learning.model import Model


class Known(Model):
    topics = ("a", "b")


def model(recall, false_share):
    """For "a", which is a tenth of the stream. It has a tenth of the rows, and "b" is all right."""

    def rows(truth, count, share, label="a"):
        labels = [label if row < share * count else None for row in range(count)]
        return [Scored(f"{truth}{row}", truth, given, 1, 0, {}) for row, given in enumerate(labels)]

    held_out = rows("a", 40, recall) + rows("b", 360, 1, "b")
    return Known(held_out=held_out, sample=rows("a", 100, recall) + rows(None, 900, false_share))


@pytest.mark.parametrize(
    ("old", "new", "worse"),
    [
        ((0.9, 0.02), (0.1, 0), True),
        ((0.8, 0.02), (1, 0.63), True),
        ((0.8, 0.02), (0.8, 0.1), True),
        ((1, 0.63), (0.6, 0.02), False),
        ((0.8, 0.02), (0.75, 0.02), False),
        ((0.8, 0.02), (0.8, 0.02), False),
    ],
)
def test_misses_and_false_labels_both_count_for_each_topic(old, new, worse):
    assert clearly_worse(model(*old), model(*new), "a") == worse
    assert not clearly_worse(model(*old), model(*new), "b")


def test_a_topic_cannot_sink_by_small_steps_even_across_restarts(open_desk, monkeypatch):
    desk = open_desk(
        [(text, t) for t in stream.TOPICS for text in stream.headlines(t, 60)], closed_set=True
    )
    fit_model, lost = trainer.fit_model, 0

    def sinking(recipe, lesson, **options):
        new = fit_model(recipe, lesson, **options)
        missed = [text for text, label in lesson.rows if label == "体育"][:lost]
        fitted = new.fitted | {text: new.fitted[text]._replace(label=None) for text in missed}
        return Model(new.classifier, new.ready, fitted=fitted).tested(lesson)

    monkeypatch.setattr(trainer, "fit_model", sinking)
    while not desk.service.trainer.problem and lost < 60:
        lost += 3
        desk = open_desk() if lost == 9 else desk
        desk.post("retrain")
    assert desk.service.trainer.problem == ("worse", ["体育"])
    assert 9 < lost < 30
    desk.post("retrain?force=true")
    assert desk.post("retrain")["model"]["problem"] is None
    assert len(list(desk.folder.glob("*.model"))) <= 1 + len(stream.TOPICS)
