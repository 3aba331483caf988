"""Who is to be told of which labels."""

import secrets
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from wenheng.core.errors import InputError, NotFoundError
from wenheng.core.messages import tr
from wenheng.service import limits
from wenheng.service.database import Database, Transaction
from wenheng.service.outbound import Address
from wenheng.service.push import outbox

Kind = Literal["webhook", "dingtalk", "wecom", "feishu"]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME_CHARACTERS)
]
Precision = Annotated[float, Field(ge=0.5, le=0.99)]
Secret = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]


class PublicTerms(BaseModel):
    name: Name = Field("wenheng", description="Heads every bot message.")
    labels: list[str] = Field(min_length=1)
    threshold: Literal["all", "mean"] | Precision = Field(
        "all", description="All that has the label, the class mean, or a wanted precision."
    )
    kind: Kind = "webhook"
    language: Literal["zh", "en"] | None = Field(
        None, description="Of the words around a bot's items. By default, that of whoever saves it."
    )

    @field_validator("threshold", mode="wrap")
    @classmethod
    def _one_complaint(cls, value: object, check: ValidatorFunctionWrapHandler) -> object:
        try:
            return check(value)
        except ValidationError:
            raise ValueError(tr('Give "all", "mean", or a precision from 0.5 to 0.99.')) from None


class Terms(PublicTerms):
    """What a subscriber asks for. The address and the secret are never given back."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    url: Address = Field(repr=False)
    secret: Secret = Field("", repr=False, description="Signs messages. A webhook needs one.")

    @model_validator(mode="after")
    def _webhooks_are_signed(self) -> Self:
        if self.kind == "webhook" and not self.secret:
            raise ValueError(tr("A webhook needs a secret to sign its messages with."))
        return self


class Subscription(NamedTuple):
    id: int
    # Starts each idempotency key, so that no two subscriptions or services share one.
    key: str
    # Only later items are pushed.
    after_item: int
    terms: Terms


class Subscriptions:
    """Always read from the database, so they change together with whatever else a commit holds."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Subscription]:
        rows = self._database.rows("SELECT id, key, after_item, terms FROM subscriptions")
        return [
            Subscription(number, key, after, _parsed(terms)) for number, key, after, terms in rows
        ]

    def find(self, number: int) -> Subscription | None:
        return next((each for each in self.all() if each.id == number), None)

    def get(self, number: int) -> Subscription:
        if found := self.find(number):
            return found
        raise no_subscription(number)

    def add(self, terms: Terms) -> Subscription:
        with self._database.write() as transaction:
            number = transaction.execute(
                "INSERT INTO subscriptions (key, after_item, terms) "
                "SELECT ?, coalesce(max(seq), 0), ? FROM items",
                (secrets.token_hex(8), terms.model_dump_json()),
            ).lastrowid
        return self.get(number or 0)

    def change(self, number: int, terms: Terms) -> Subscription:
        with self._database.write() as transaction:
            if self.get(number).terms.kind != terms.kind:
                outbox.forget_fingerprints(transaction, number)
            _store(transaction, number, terms)
            outbox.hasten(transaction, number)
        return self.get(number)

    def remove(self, number: int) -> None:
        self.get(number)
        with self._database.write() as transaction:
            transaction.execute("DELETE FROM subscriptions WHERE id = ?", [number])
            transaction.execute("DELETE FROM outbox WHERE subscription = ?", [number])


def replace_topic(transaction: Transaction, old: str, new: str | None) -> None:
    """Carry a topic's renaming or merging, or with None its deletion, to all that is pushed."""
    if new is not None:
        transaction.execute("UPDATE outbox SET label = ? WHERE label = ?", (new, old))
    for number, stored in transaction.execute("SELECT id, terms FROM subscriptions").fetchall():
        terms = _parsed(stored)
        labels = dict.fromkeys(new if label == old else label for label in terms.labels)
        kept = [label for label in labels if label is not None]
        if not kept:
            raise InputError(
                "This is the only topic of the subscription “{name}”. Change or delete that first.",
                name=terms.name,
            )
        _store(transaction, number, terms.model_copy(update={"labels": kept}))


def no_subscription(number: int) -> NotFoundError:
    return NotFoundError("There is no subscription {number}.", number=number)


def _store(transaction: Transaction, number: int, terms: Terms) -> None:
    query = "UPDATE subscriptions SET terms = ? WHERE id = ?"
    transaction.execute(query, (terms.model_dump_json(), number))
    outbox.cancel_others(transaction, number, terms.labels)


@lru_cache(1024)
def _parsed(terms: str) -> Terms:
    return Terms.model_validate_json(terms)
