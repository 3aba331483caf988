"""Topics: how each is doing, finding new ones, changing them, and their examples."""

from collections import Counter
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from wenheng.core.errors import InputError
from wenheng.service import limits
from wenheng.service.archive.finder import ItemFilter
from wenheng.service.core import Service
from wenheng.service.items import ItemId
from wenheng.service.learning.figures import Estimate
from wenheng.service.learning.labels import NONE_IN_FILES, Example, as_label
from wenheng.service.learning.readings import Movement, movements
from wenheng.service.learning.topics import MIN_TEXTS
from wenheng.service.push.subscriptions import Name
from wenheng.service.web.api.shared import Count, FileFormat, Offset, Running, download

router = APIRouter(tags=["topics"])

DAYS_SHOWN = 14
SHOWN_CHARACTERS = 200
MOST_TOPICS = 100

Chooser = Literal["file", "program"]


class Topic(BaseModel):
    label: str
    examples: int = Field(description="Texts that people labelled, in the training file or here.")
    chosen_by: dict[Chooser, int] = Field(description="Its examples that are no judgements.")
    judged: int = Field(description="Items that were judged as this.")
    volume: list[int] = Field(description="Items on each of the days.")
    precision: Estimate
    recall: Estimate
    precision_movement: Movement | None
    recall_movement: Movement | None


class TopicList(BaseModel):
    days: list[str]
    topics: list[Topic]
    unlabelled_volume: list[int]
    none_examples: int
    none_judged: int


class Seed(BaseModel):
    id: str
    text: str


class Suggestion(BaseModel):
    name: str
    keywords: list[str]
    share: float = Field(description="Of the latest different texts.")
    seeds: list[Seed] = Field(
        description="The start of each item that it begins with, most typical first."
    )


class Suggestions(BaseModel):
    topics: list[Suggestion]
    texts_needed: int


class Pick(BaseModel):
    label: Name = Field(description="Picks with one name make one topic, which may already exist.")
    seeds: list[ItemId] = Field(min_length=1, max_length=limits.BATCH_ITEMS)


class NewLabel(BaseModel):
    label: Name


class Renaming(BaseModel):
    label: str
    to: Name
    merge: bool = Field(False, description="Must be true if that topic already exists.")


class Examples(BaseModel):
    total: int
    texts: list[str]


@router.get("/topics")
def list_topics(service: Running) -> TopicList:
    """Each topic's volume, and the precision and recall of its label by the spot checks."""
    days, volume = service.finder.volumes(DAYS_SHOWN)
    model, judgements = service.trainer.model, len(service.labels.judged)
    examples = Counter(label for _, label in service.labels.given())
    from_file, seeds = (
        Counter(label for _, label in _chosen_by(service, by)) for by in ("file", "program")
    )

    def judged(label: str) -> int:
        return service.finder.count(ItemFilter(label=label, judged=True))

    def topic(label: str) -> Topic:
        figures = model.topic_figures(label)
        moved = movements(service.database, label, figures, judgements)
        return Topic(
            label=label,
            examples=examples[label],
            chosen_by={"file": from_file[label], "program": seeds[label]},
            judged=judged(label),
            volume=volume[label],
            precision=figures.precision,
            recall=figures.recall,
            precision_movement=moved[0],
            recall_movement=moved[1],
        )

    return TopicList(
        days=days,
        topics=list(map(topic, service.labels.topics())),
        unlabelled_volume=volume[""],
        none_examples=examples[None],
        none_judged=judged(NONE_IN_FILES),
    )


@router.get("/topics/suggestions")
def suggest_topics(
    service: Running, count: Annotated[int | None, Query(ge=1, le=MOST_TOPICS)] = None
) -> Suggestions:
    """Find topics among the latest items that have none. By default they decide how many."""
    found = [
        Suggestion(
            name=each.name[: limits.NAME_CHARACTERS],
            keywords=each.keywords,
            share=each.share,
            seeds=[Seed(id=item.id, text=item.content[:SHOWN_CHARACTERS]) for item in each.seeds],
        )
        for each in service.topics.suggest(count)
    ]
    return Suggestions(topics=found, texts_needed=MIN_TEXTS)


@router.post("/topics")
def watch_topics(picks: Annotated[list[Pick], Field(min_length=1)], service: Running) -> list[str]:
    """Watch topics, each learned from the items with these ids. Those are not judged by it."""
    seeds: dict[str, list[str]] = {}
    for pick in picks:
        seeds.setdefault(pick.label, []).extend(pick.seeds)
    service.topics.watch(seeds)
    return service.labels.topics()


@router.post("/labels")
def add_label(new: NewLabel, service: Running) -> list[str]:
    """Make a label, so that items can be judged as it. Gives all the labels."""
    service.labels.add_topic(new.label)
    return service.labels.topics()


@router.patch("/labels")
def rename_label(renaming: Renaming, service: Running) -> list[str]:
    """Rename a topic or merge it into another, with its items, judgements and subscriptions."""
    if renaming.merge:
        service.labels.check_topics([renaming.to])
    elif renaming.to != renaming.label and renaming.to in service.labels.topics():
        raise InputError(
            "There is already a topic “{name}”. Merge them, or choose another name.",
            name=renaming.to,
        )
    service.topics.replace(renaming.label, renaming.to)
    return service.labels.topics()


@router.delete("/labels", status_code=204)
def remove_label(label: str, service: Running, with_examples: bool = False) -> None:
    """Delete a topic. One that has examples needs `with_examples`, and they become off topic."""
    if not with_examples and any(label == used for _, used in service.labels.given()):
        raise InputError("This topic has examples. To make them off topic, add with_examples=true.")
    service.topics.replace(label, None)


@router.get("/labels/examples")
def list_examples(
    label: str,
    chosen_by: Chooser,
    service: Running,
    count: Count = 50,
    offset: Offset = 0,
) -> Examples:
    """A topic's examples from the training file, or those that the program chose."""
    wanted = as_label(label)
    texts = [text for text, given in _chosen_by(service, chosen_by) if given == wanted]
    return Examples(total=len(texts), texts=texts[offset : offset + count])


@router.get("/labels/export", response_class=Response)
def export_labels(service: Running, format: FileFormat = "csv") -> Response:
    """The labels that people gave, as a file that can train another service.

    `none` means no topic. A topic with no such label has a row with no text.
    """
    rows = service.labels.given()
    used = {label for _, label in rows}
    rows += [("", topic) for topic in service.labels.topics() if topic not in used]
    labels = [label or NONE_IN_FILES for _, label in rows]
    return download(f"labels.{format}", [{"text": [text for text, _ in rows], "label": labels}])


def _chosen_by(service: Service, chooser: str) -> list[Example]:
    """Less those that have been judged since."""
    labels = service.labels
    rows = labels.examples() if chooser == "file" else labels.seeds().items()
    return [row for row in rows if row[0] not in labels.judged]
