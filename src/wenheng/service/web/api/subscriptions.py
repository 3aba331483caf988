"""Subscriptions, and their pushes."""

from typing import Annotated, Any

from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from wenheng.core.messages import language
from wenheng.service.core import Service
from wenheng.service.errors import Reason
from wenheng.service.learning.figures import Estimate
from wenheng.service.learning.held_out import Cutoff
from wenheng.service.outbound import host_of
from wenheng.service.push.outbox import State
from wenheng.service.push.subscriptions import PublicTerms, Subscription, Terms
from wenheng.service.web.api.shared import Count, Number, Offset, Running, ShownItem
from wenheng.service.worker import apart

router = APIRouter(tags=["push"])


class ShownSubscription(PublicTerms):
    id: int
    host: str
    signed: bool
    pushes: dict[str, int] = Field(description="How many are in each state.")
    error: str | None = Field(description="Why a push that is still undelivered last failed.")
    precision: Estimate
    recall: Estimate
    cutoff: Cutoff | None = Field(description="For a wanted precision.")


class ShownPush(BaseModel):
    id: int
    item: ShownItem
    label: str
    state: State
    time: float = Field(description="When it is next tried, or else when it took its state.")
    attempts: int
    error: str | None
    duplicate_of: ShownItem | None


class TestResult(BaseModel):
    delivered: bool
    error: str | None


@router.get("/subscriptions")
def list_subscriptions(service: Running) -> list[ShownSubscription]:
    """Each with its counts, and the precision and recall of what it pushes."""
    return [_shown(service, each) for each in service.dispatch.subscriptions.all()]


@router.post("/subscriptions", status_code=201)
def subscribe(terms: Terms, service: Running) -> ShownSubscription:
    """Push the items that arrive from now on with one of these labels."""
    return _shown(service, service.dispatch.subscribe(_with_language(terms)))


@router.patch("/subscriptions/{number}")
def change_subscription(
    number: Number, changes: Annotated[dict[str, Any], Body()], service: Running
) -> ShownSubscription:
    """Change some of the fields that it was made with. What is owed follows at once."""
    stored = dict(service.dispatch.subscriptions.get(number).terms)
    terms = _with_language(Terms.model_validate(stored | {"language": None} | changes))
    return _shown(service, service.dispatch.change(number, terms))


@router.delete("/subscriptions/{number}", status_code=204)
def unsubscribe(number: Number, service: Running) -> None:
    """Its pushes go with it, sent or not."""
    service.dispatch.unsubscribe(number)


@router.post("/subscriptions/{number}/test")
async def test_subscription(number: Number, service: Running) -> TestResult:
    """Send a test message, and wait for the answer."""
    failure = await apart(lambda: service.dispatch.test(number))
    return TestResult(delivered=failure is None, error=str(failure.reason) if failure else None)


@router.post("/subscriptions/{number}/retry", status_code=204)
def retry_failures(number: Number, service: Running) -> None:
    """Try again, now, every push that has failed."""
    service.dispatch.outbox.retry_all(number)
    service.dispatch.courier(number).hurry()


@router.get("/subscriptions/{number}/pushes")
def list_pushes(
    number: Number,
    service: Running,
    state: State = "sent",
    count: Count = 50,
    offset: Offset = 0,
) -> list[ShownPush]:
    """The latest pushes in one state. Those that are `new` also count as `waiting`."""
    service.dispatch.subscriptions.get(number)
    pushes = service.dispatch.outbox.latest(number, state, count, offset)
    repeated = service.items.at(push.duplicate_of for push in pushes if push.duplicate_of)
    shown = {item.seq: ShownItem.of(item) for item in repeated}
    return [
        ShownPush.model_validate(
            push._asdict()
            | {"item": ShownItem.of(push.item), "duplicate_of": shown.get(push.duplicate_of or 0)}
            | {"error": Reason.shown(push.error)}
        )
        for push in pushes
    ]


@router.post("/pushes/{number}/send", status_code=204)
def send_push(number: Number, service: Running) -> None:
    """Retry a push that failed, or release one that was withheld as a duplicate."""
    service.dispatch.courier(service.dispatch.outbox.send_now(number)).hurry()


def _with_language(terms: Terms) -> Terms:
    return terms.model_copy(update={"language": terms.language or language()})


def _shown(service: Service, subscription: Subscription) -> ShownSubscription:
    model, terms, outbox = service.trainer.model, subscription.terms, service.dispatch.outbox
    precision, recall = model.figures(model.least_scores(terms))
    return ShownSubscription(
        **terms.model_dump(include=set(PublicTerms.model_fields)),
        id=subscription.id,
        host=host_of(terms.url),
        signed=bool(terms.secret),
        pushes=outbox.counts(subscription.id),
        error=outbox.current_error(subscription.id),
        precision=precision,
        recall=recall,
        cutoff=model.cutoff(terms),
    )
