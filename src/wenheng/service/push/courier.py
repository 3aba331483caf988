"""Delivers one subscription's pushes. Each has its own thread, so a dead one delays no other."""

import time
from collections.abc import Sequence

from wenheng.service.learning.labels import Labels
from wenheng.service.outbound import new_client
from wenheng.service.push.destination import Failure
from wenheng.service.push.outbox import Outbox, Push
from wenheng.service.push.repeats import find_repeats
from wenheng.service.push.sender import DESTINATIONS, Pacer, send
from wenheng.service.push.subscriptions import Subscription, Subscriptions
from wenheng.service.worker import Worker, log

SCREENED_AT_ONCE = 1000
# What counts as recently pushed.
RECENT_SECONDS = 24 * 3600
RECENT_PUSHES = 5000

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
        self.client = new_client()
        self._number, self._subscriptions = number, subscriptions
        self._outbox, self._labels, self._pacer = outbox, labels, pacer
        self._failures = 0
        self._resting_until = 0.0

    def hurry(self) -> None:
        """Retry now at a user's request, ignoring the backoff."""
        self._failures, self._resting_until = 0, 0
        self.worker.wake()

    def _step(self) -> float | None:
        if (rest := self._resting_until - time.time()) > 0:
            return rest
        to = self._subscriptions.find(self._number)
        when = self._outbox.next_time(self._number)
        if to is None or when is None:
            return None
        if (wait := when - time.time()) > 0:
            return wait
        with self._pacer.turn(to.terms):
            # Gathered only now, since what came during the wait belongs in the same digest.
            if self._subscriptions.find(to.id) and (pushes := self._gather(to)):
                self._deliver(to, pushes)
        return 0

    def _gather(self, to: Subscription) -> Sequence[Push]:
        capacity = DESTINATIONS[to.terms.kind].capacity
        pushes = self._outbox.ready(to.id, "waiting", capacity)
        if len(pushes) < capacity and self._screen(to):
            pushes = self._outbox.ready(to.id, "waiting", capacity)
        return self._still_wanted(to, pushes)

    def _screen(self, to: Subscription) -> bool:
        """Withhold the new pushes that repeat an earlier one. Tells whether any were new."""
        new = self._still_wanted(to, self._outbox.ready(to.id, "new", SCREENED_AT_ONCE))
        if new:
            earlier = [
                *self._outbox.latest(to.id, "sent", RECENT_PUSHES, time.time() - RECENT_SECONDS),
                *self._outbox.latest(to.id, "waiting", RECENT_PUSHES),
            ]
            self._outbox.admit(new, find_repeats(new, earlier))
        return bool(new)

    def _still_wanted(self, to: Subscription, pushes: Sequence[Push]) -> list[Push]:
        """Apply the judgements made since these were written."""
        wanted, unwanted = [], []
        # Otherwise an undo could come between reading a judgement and cancelling for it.
        with self._labels.changing:
            for push in pushes:
                label = self._labels.judged.get(push.item.content, push.label)
                if label is not None and (label == push.label or label in to.terms.labels):
                    wanted.append(push._replace(label=label))
                else:
                    unwanted.append(push)
            if unwanted:
                self._outbox.cancel(unwanted)
        return wanted

    def _deliver(self, to: Subscription, pushes: Sequence[Push]) -> None:
        carried, failure = send(self.client, to, pushes)
        if failure is None:
            self._outbox.record(carried, "sent")
            if self._failures >= OUTAGE_FAILURES:
                self._outbox.hasten(to.id)
            self._failures = 0
        else:
            self._back_off(carried, failure)

    def _back_off(self, pushes: Sequence[Push], failure: Failure) -> None:
        log.warning("subscription %d: %s", self._number, failure.reason)
        asked = min(failure.retry_after, LONGEST_DELAY_SECONDS)
        attempts = min(push.attempts for push in pushes)
        if failure.permanent or attempts + 1 >= MAX_ATTEMPTS:
            self._outbox.record(pushes, "failed", failure.reason)
        else:
            delay = max(asked, _delay(attempts, LONGEST_DELAY_SECONDS))
            self._outbox.record(pushes, "waiting", failure.reason, delay)
        if not failure.permanent:
            rest = max(asked, _delay(self._failures, LONGEST_REST_SECONDS))
            self._resting_until = time.time() + rest
            self._failures = min(self._failures + 1, MAX_ATTEMPTS)


def _delay(failures: int, longest: float) -> float:
    return min(longest, FIRST_DELAY_SECONDS * 2.0**failures)
