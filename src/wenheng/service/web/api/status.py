"""How the service is doing, and retraining."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wenheng.classify import MIN_UNLABELLED
from wenheng.core.errors import InputError
from wenheng.core.messages import tr, tr_as
from wenheng.service.learning.trainer import Problem
from wenheng.service.web.api.shared import Running

router = APIRouter(tags=["status"])


class ModelStatus(BaseModel):
    number: int
    topics: list[str] = Field(description="Those that it has examples of, and can give.")
    trained: float
    rows: int
    training: bool
    problem: Literal["worse", "failed"] | None = Field(description="Why a later model is not used.")
    reason: str | None = Field(description="The problem, in the language of the request.")


class Holding(BaseModel):
    """The open set has not seen enough of the stream to tell what is none of the topics."""

    items: int
    texts_seen: int
    texts_needed: int


class Status(BaseModel):
    items: int
    labels: list[str]
    judgements: int
    holding: Holding | None
    failing_pushes: int
    model: ModelStatus


@router.get("/status")
def status(service: Running) -> Status:
    """Counts, the model in use, and whether pushes are held."""
    trainer, run, problem = service.trainer, service.trainer.promoted, service.trainer.problem
    holding = Holding(
        items=service.ingest.held(), texts_seen=trainer.stream_texts, texts_needed=MIN_UNLABELLED
    )
    return Status(
        items=service.items.count(),
        labels=service.labels.topics(),
        judgements=len(service.labels.judged),
        holding=None if run.ready else holding,
        failing_pushes=service.dispatch.outbox.failing(),
        model=ModelStatus(
            number=run.number,
            topics=trainer.model.topics,
            trained=run.time,
            rows=run.rows,
            training=trainer.busy,
            problem=problem.kind if problem else None,
            reason=_reason(problem) if problem else None,
        ),
    )


@router.post("/retrain")
def retrain(service: Running, force: bool = False) -> Status:
    """Train now, and wait for it. With `force`, use the new model even if it is worse."""
    service.trainer.retrain(force=force)
    return status(service)


@router.post("/release")
def release(service: Running) -> Status:
    """Stop holding pushes, although the stream is still short. More of them will be wrong."""
    service.trainer.retrain(impatient=True)
    if not service.trainer.model.ready:
        raise InputError(
            "Nothing shows yet what is off topic. Add more items, or judge some as off topic."
        )
    return status(service)


def _reason(problem: Problem) -> str:
    if problem.kind == "failed":
        return tr("Training failed, since the labelled texts have no words to learn from.")
    return tr(
        "The new model is clearly worse at {topics}, so the last one stays in use. "
        "Check the recent judgements.",
        topics=tr_as("between the items of a list", ", ").join(problem.topics),
    )
