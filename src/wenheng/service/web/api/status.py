"""How the service and each topic are doing."""

import math
from collections import Counter

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wenheng.classify import MIN_UNLABELLED
from wenheng.service.learning.held_out import MIN_CHECKS, Share, precision_and_recall
from wenheng.service.web.api.shared import Running

router = APIRouter(tags=["status"])

DAYS_SHOWN = 14


class ModelStatus(BaseModel):
    number: int
    trained: float
    rows: int
    training: bool
    problem: str | None = Field(description='Why a later model is not used: "worse", or an error.')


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


class Topic(BaseModel):
    label: str
    examples: int
    volume: list[int] = Field(description="Items on each of the days.")
    precision: Share
    recall: Share


class Topics(BaseModel):
    days: list[str]
    topics: list[Topic]
    unlabelled_volume: list[int]
    none_examples: int
    checks_needed: int = Field(description="Spot checks behind a figure before it is given.")


@router.get("/status")
def status(service: Running) -> Status:
    """Counts, the model in use, and whether pushes are held."""
    trainer, run = service.trainer, service.trainer.promoted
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
            trained=run.time,
            rows=run.rows,
            training=trainer.busy,
            problem=trainer.latest.problem,
        ),
    )


@router.get("/topics")
def topics(service: Running) -> Topics:
    """Each topic's volume, and the precision and recall of its label by the spot checks."""
    days, volume = service.finder.volumes(DAYS_SHOWN)
    examples = Counter(label for _, label in service.labels.training_set())
    checks = service.trainer.model.spot_checks

    def topic(label: str) -> Topic:
        precision, recall = precision_and_recall(checks, {label: -math.inf})
        return Topic(
            label=label,
            examples=examples[label],
            volume=volume[label],
            precision=precision,
            recall=recall,
        )

    return Topics(
        days=days,
        topics=list(map(topic, service.labels.topics())),
        unlabelled_volume=volume[""],
        none_examples=examples[None],
        checks_needed=MIN_CHECKS,
    )


@router.post("/retrain")
def retrain(service: Running, force: bool = False) -> Status:
    """Train now, and wait for it. With `force`, use the new model even if it is worse."""
    service.trainer.retrain(force=force)
    return status(service)
