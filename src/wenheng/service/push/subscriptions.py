"""Who is to be told of which labels."""

import secrets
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

from wenheng.core.errors import NotFoundError
from wenheng.service import limits
from wenheng.service.database import Database
from wenheng.service.outbound import Address

Kind = Literal["webhook", "dingtalk", "wecom", "feishu"]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME_CHARACTERS)
]
Secret = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]


class PublicTerms(BaseModel):
    name: Name = Field("wenheng", description="Heads every bot message.")
    labels: list[str] = Field(min_length=1)
    threshold: Literal["mean", "all"] | Annotated[float, Field(ge=0.5, le=0.99)] = Field(
        "mean", description="The class mean, all that has the label, or a wanted precision."
    )
    kind: Kind = "webhook"

    @field_validator("threshold", mode="wrap")
    @classmethod
    def _one_complaint(cls, value: object, check: ValidatorFunctionWrapHandler) -> object:
        try:
            return check(value)
        except ValidationError:
            raise ValueError('must be "mean", "all", or a precision from 0.5 to 0.99') from None


class Terms(PublicTerms):
    """What a subscriber asks for. The address and the secret are never given back."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    url: Address = Field(repr=False)
    secret: Secret = Field("", repr=False, description="Signs messages. A webhook needs one.")

    @model_validator(mode="after")
    def _webhooks_are_signed(self) -> Self:
        if self.kind == "webhook" and not self.secret:
            raise ValueError("a webhook needs a secret to sign its messages with")
        return self


class Subscription(NamedTuple):
    id: int
    # Starts each idempotency key, so that no two subscriptions or services share one.
    key: str
    # Only later items are pushed.
    after_item: int
    terms: Terms


class Subscriptions:
    """Any thread may read them. `Dispatch` makes the changes, one at a time."""

    _by_id: dict[int, Subscription]

    def __init__(self, database: Database) -> None:
        self._database = database
        self._load()

    def all(self) -> list[Subscription]:
        return list(self._by_id.values())

    def find(self, number: int) -> Subscription | None:
        return self._by_id.get(number)

    def get(self, number: int) -> Subscription:
        if found := self.find(number):
            return found
        raise NotFoundError(f"there is no subscription {number}")

    def add(self, terms: Terms) -> Subscription:
        self._database.execute(
            "INSERT INTO subscriptions (key, after_item, terms) "
            "SELECT ?, coalesce(max(seq), 0), ? FROM items",
            (secrets.token_hex(8), terms.model_dump_json()),
        )
        self._load()
        return self.get(max(self._by_id))

    def change(self, number: int, terms: Terms) -> Subscription:
        self._database.execute(
            "UPDATE subscriptions SET terms = ? WHERE id = ?", (terms.model_dump_json(), number)
        )
        self._load()
        return self.get(number)

    def remove(self, number: int) -> None:
        self.get(number)
        try:
            with self._database.write() as transaction:
                transaction.execute("DELETE FROM subscriptions WHERE id = ?", [number])
                transaction.execute("DELETE FROM outbox WHERE subscription = ?", [number])
                # Before the next transaction begins, or that could write pushes for it.
                self._by_id = {each.id: each for each in self.all() if each.id != number}
        finally:
            self._load()

    def _load(self) -> None:
        rows = self._database.rows("SELECT id, key, after_item, terms FROM subscriptions")
        self._by_id = {
            number: Subscription(number, key, after, Terms.model_validate_json(terms))
            for number, key, after, terms in rows
        }
