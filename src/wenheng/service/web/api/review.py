"""The review queue and judgements."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from wenheng.core.errors import InputError
from wenheng.core.marks import marked_runs
from wenheng.service.items import ItemId
from wenheng.service.learning.feedback import Expected
from wenheng.service.learning.labels import as_label
from wenheng.service.learning.model import Model
from wenheng.service.learning.review import NEAR_CONFIDENCE
from wenheng.service.web.api.shared import MAX_NUMBER, Number, Running, SentText, ShownItem
from wenheng.service.web.api.topics import NewLabel

router = APIRouter(tags=["review"])

# A word is marked if it weighs over this share of the heaviest.
MARKED_SHARE = 0.25


class ShownText(BaseModel):
    text: str
    marked: bool


class Question(ShownItem):
    number: int
    label: str | None
    probabilities: dict[str, float] = Field(description="What they lack of 1 is for none of them.")
    runs: list[ShownText] = Field(
        description="Title and text, cut at the words for the likeliest label."
    )
    spot_check: bool = Field(description="Drawn at random, to measure precision and recall.")


class Judgement(BaseModel):
    """On an item, by its `id`, or on a bare `text`."""

    id: ItemId | None = None
    text: SentText | None = None
    label: SentText | None = Field(description="Null for none of the topics. A new label is made.")
    replaces: int | None = Field(
        None,
        le=MAX_NUMBER,
        description="The judgement that you saw, or null for none. If you give this, no label is "
        "made, and the answer is 409 where another reviewer has decided otherwise.",
    )


class Undone(BaseModel):
    gone_to: list[str] = Field(description="The subscriptions that already have the item.")


class Recorded(Undone):
    judgement: int = Field(description="Delete this to undo it.")


@router.get("/review")
def review_queue(
    request: Request,
    service: Running,
    count: Annotated[int, Query(ge=1, le=200)] = 20,
    reviewer: Annotated[
        str, Query(description="Any name. No other reviewer gets these items for 90 seconds.")
    ] = "",
    keep: Annotated[
        tuple[int, ...],
        Query(description="The numbers of earlier items that stay this reviewer's."),
    ] = (),
) -> list[Question]:
    """The items to judge next: the least certain first, and every third a random spot check."""
    model = service.trainer.model
    entries = service.claims.hand_out(
        reviewer or request.cookies.get(request.app.state.sessions.cookie_name),
        count,
        lambda wanted: service.queue.next(wanted, model, service.labels.judged),
        [item.content for item in service.items.at(keep)],
    )
    texts = [entry.item.content for entry in entries]
    labels, chances = model.verdicts(texts, {}).labels.tolist(), model.probabilities(texts).tolist()
    answers = zip(entries, labels, chances, strict=True)
    return [
        Question.of(
            item,
            number=item.seq,
            label=label or None,
            probabilities=dict(zip(model.topics, probabilities, strict=True)),
            runs=_runs(model, item.content, max(probabilities, default=0)),
            spot_check=spot_check,
        )
        for (item, spot_check), label, probabilities in answers
    ]


@router.post("/judgements")
def judge(judgement: Judgement, service: Running) -> Recorded:
    """Give a text its label. That holds at once, and trains the next model."""
    if (judgement.id is None) == (judgement.text is None):
        raise InputError("give either an item's id or a text")
    subject = service.items.get(judgement.id) if judgement.id else judgement.text or ""
    label = judgement.label
    if label is not None and label not in service.labels.topics():
        label = as_label(NewLabel(label=label).label)
    expected = Expected(judgement.replaces) if "replaces" in judgement.model_fields_set else None
    number = service.feedback.judge(subject, label, expected)
    gone_to = [] if isinstance(subject, str) else service.dispatch.gone(subject.seq)
    return Recorded(judgement=number, gone_to=gone_to)


@router.delete("/judgements/{number}")
def undo_judgement(number: Number, service: Running) -> Undone:
    """Take a judgement back. Whatever held for its text before holds again."""
    seq = service.feedback.undo(number)
    return Undone(gone_to=service.dispatch.gone(seq) if seq else [])


def _runs(model: Model, text: str, confidence: float) -> list[ShownText]:
    """A text that is far from every topic has no deciding words to mark."""
    words = model.explain(text) if confidence >= NEAR_CONFIDENCE else []
    least = max([0, *(word.weight for word in words)]) * MARKED_SHARE
    spans = [(word.start, word.end, 0) for word in words if word.weight > least]
    return [
        ShownText(text=run.text, marked=run.mark is not None) for run in marked_runs(text, spans)
    ]
