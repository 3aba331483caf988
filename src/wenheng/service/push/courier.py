"""Delivers one subscription's pushes. Each has its own thread, so a dead one delays no other."""

import math
import time
from collections.abc import Sequence

from wenheng.core.messages import tr
from wenheng.service.learning.labels import Labels
from wenheng.service.push.destination import Cause, Failure
from wenheng.service.push.outbox import Outbox, Push
from wenheng.service.push.repeats import screen
from wenheng.service.push.sender import DESTINATIONS, Pacer, compose, send
from wenheng.service.push.subscriptions import Subscription, Subscriptions
from wenheng.service.worker import Worker, log

SCREENED_AT_ONCE = 1000

FIRST_DELAY_SECONDS = 1.0
# A push backs off by itself, so that one which the server rejects blocks no others.
LONGEST_DELAY_SECONDS = 3600.0
# The courier backs off too, so that a dead server is not tried once for each push.
LONGEST_REST_SECONDS = 30.0
# A success after so many failures in a row ends an outage, and with it every push's wait.
OUTAGE_FAILURES = 3
# About three days.
MAX_ATTEMPTS = 84


class Courier:
    def __init__(
        self,
        number: int,
        subscriptions: Subscriptions,
        outbox: Outbox,
        labels: Labels,
        pacer: Pacer,
    ) -> None:
        self.worker = Worker(f"subscription {number}", self._step)
        # The pushes of the message that is on its way, which nothing can recall.
        self.sending: Sequence[Push] = ()
        self._number, self._subscriptions = number, subscriptions
        self._outbox, self._labels, self._pacer = outbox, labels, pacer
        self._failures = 0
        self._resting_until = 0.0

    def hurry(self) -> None:
        """Retry now at a user's request, ignoring the backoff."""
        self._failures, self._resting_until = 0, 0
        self.worker.wake()

    def _step(self) -> float | None:
        to = self._subscriptions.find(self._number)
        if to is None:
            return None
        self._screen(to)
        due = max(self._outbox.next_time(to.id, "waiting"), self._resting_until)
        if due > time.time():
            wait = min(due, self._outbox.next_time(to.id, "new")) - time.time()
            return None if wait == math.inf else max(wait, 0)
        with self._pacer.turn(to.terms):
            self._screen(to)  # What came during the wait belongs in the same digest.
            self._deliver(to)
        return 0

    def _screen(self, to: Subscription) -> None:
        with self._labels.changing:
            new = self._still_wanted(self._outbox.ready(to.id, "new", SCREENED_AT_ONCE))
        if new:
            screen(self._outbox, to.id, new, DESTINATIONS[to.terms.kind].wording)

    def _still_wanted(self, pushes: Sequence[Push]) -> list[Push]:
        """By today's judgements and topics. The caller holds these still from its read on."""
        to = self._subscriptions.find(self._number)
        wanted, unwanted = [], []
        for push in pushes:
            unjudged = None if push.by_judgement else push.label
            label = self._labels.judged.get(push.item.content, unjudged)
            if to and label and label in to.terms.labels:
                wanted.append(push._replace(label=label))
            else:
                unwanted.append(push)
        if unwanted:
            self._outbox.cancel(unwanted)
        return wanted

    def _deliver(self, to: Subscription) -> None:
        # After this a judgement finds a push either on its way, or still to be checked against it.
        with self._labels.changing:
            capacity = DESTINATIONS[to.terms.kind].capacity
            pushes = self._still_wanted(self._outbox.digest(to.id, capacity))
            if not pushes or self._subscriptions.find(to.id) != to:
                return
            message = compose(to, pushes)
            self.sending = pushes = pushes[: message.carried]
        try:
            failure = send(to, message)
            if failure is None:
                self._outbox.record_sent(pushes)
                if self._failures >= OUTAGE_FAILURES:
                    self._outbox.hasten(to.id)
                self._failures = 0
            # A failure under terms that have since been changed says nothing of the new ones.
            elif self._subscriptions.find(to.id) == to:
                log.warning(
                    tr("subscription {number}: {reason}", number=to.id, reason=failure.reason)
                )
                self._retry_or_fail(pushes, failure)
                self._rest(pushes, failure)
        finally:
            self.sending = ()

    def _retry_or_fail(self, pushes: Sequence[Push], failure: Failure) -> None:
        reason, cause, asked = failure
        attempts, half = min(push.attempts for push in pushes), len(pushes) // 2
        alone_at_fault = cause is Cause.CONTENT and not half
        delay = min(max(asked, _delay(attempts)), LONGEST_DELAY_SECONDS)
        if cause is Cause.SETUP or alone_at_fault or attempts + 1 >= MAX_ATTEMPTS:
            self._outbox.record_failure(pushes, reason, None)
        elif cause in (Cause.CONTENT, Cause.UNKNOWN) and half:
            for part in (pushes[:half], pushes[half:]):
                self._outbox.record_failure(part, reason, 0, bind=True)
        else:
            self._outbox.record_failure(pushes, reason, delay, bind=cause is not Cause.OUTAGE)

    def _rest(self, pushes: Sequence[Push], failure: Failure) -> None:
        """Hold back every push, unless the fault may lie with these alone."""
        if failure.cause in (Cause.SETUP, Cause.CONTENT):
            return
        outage = failure.cause is not Cause.UNKNOWN
        # An item that fails again is no further sign that the server is down.
        if outage or not any(push.attempts for push in pushes):
            self._failures = min(self._failures + 1, MAX_ATTEMPTS)
        rest = 0.0
        if outage or self._failures >= OUTAGE_FAILURES:
            rest = min(_delay(self._failures - 1), LONGEST_REST_SECONDS)
        asked = min(failure.retry_after, LONGEST_DELAY_SECONDS)
        self._resting_until = time.time() + max(rest, asked)


def _delay(failures: int) -> float:
    return FIRST_DELAY_SECONDS * 2.0**failures
