"""A consumer loop that keeps leases, acks and nacks."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from .client import Client
from .delivery import Delivery, Nack
from .errors import ApiError, CometMQError
from .models import NackRequest, ReceiptResult, ReceiptResults, ReceivedMessage
from .retry import back_off, repeat

log = logging.getLogger("cometmq")

# A poll is never cut, so that it cannot lease a message that no one gets. This bounds how long a stop takes.
POLL_MS = 2000
# A late ack still counts until the message is handed out again, so it is worth a long try.
SETTLE_SECONDS = 60
MAX_CONCURRENCY = 1000


def _refused_for_good(result: ReceiptResult) -> bool:
    return result.get("code") in ("RECEIPT_EXPIRED", "RECEIPT_INVALID")


def _nack_request(receipt: str, error: BaseException) -> NackRequest:
    # An exception's text alone can say little: a KeyError's is just the key.
    text = str(error) if isinstance(error, Nack) else f"{type(error).__name__}: {error}"
    request: NackRequest = {"receipts": [receipt], "reason": text[:250].encode(errors="replace").decode()}
    if isinstance(error, Nack):
        request["dead"] = error.dead
        if error.delay_ms is not None:
            request["delayMs"] = error.delay_ms
    return request


class Consumer:
    """Hands a group's messages to a handler, in threads. Returning acks a message; an exception nacks it."""

    def __init__(
        self,
        client: Client,
        group: str,
        topic: str,
        *,
        concurrency: int = 1,
        lease_ms: int = 30_000,
        tag: str | None = None,
        sql: str | None = None,
        start_from: str | None = None,
        ordered: bool | None = None,
        name: str | None = None,
    ) -> None:
        """
        lease_ms is how long a message stays hidden after this process dies; it is extended while the
        handler runs. tag, sql, start_from and ordered make the subscription if it is missing. name
        shows in the group's pending list and in traces.
        """
        if not 1 <= concurrency <= MAX_CONCURRENCY:
            raise ValueError(f"concurrency must be from 1 to {MAX_CONCURRENCY}")
        self._client, self._group, self._topic = client, group, topic
        self._concurrency, self._lease_ms = concurrency, lease_ms
        # As bytes, a body that Python cannot parse fails in its own handler, and not the whole answer.
        self._receive = partial(
            client.receive, group, topic, body_encoding="base64",
            wait_ms=POLL_MS, lease_ms=lease_ms, tag=tag, sql=sql, start_from=start_from, ordered=ordered, consumer=name,
        )
        self._stopping = threading.Event()
        self._changed = threading.Condition()
        self._handling: dict[str, Delivery] = {}

    def stop(self) -> None:
        """Makes run return. Call it from any thread, a handler or a signal handler."""
        self._stopping.set()

    def run(self, handler: Callable[[Delivery], object]) -> None:
        """
        Consumes until stop() or Ctrl-C, then waits for the running handlers and settles their messages.
        It outlives outages and a paused group, and raises only for a refusal that would not pass, such
        as wrong credentials.
        """
        finished = threading.Event()
        keeper = threading.Thread(target=self._keep_leases, args=(finished,), name="cometmq-leases")
        keeper.start()
        try:
            with ThreadPoolExecutor(self._concurrency, "cometmq-handler") as pool:
                while not self._stopping.is_set():
                    for message in self._poll():
                        delivery = Delivery(message)
                        with self._changed:
                            self._handling[message["receipt"]] = delivery
                        pool.submit(self._process, handler, delivery)
        finally:
            finished.set()
            keeper.join()

    def _poll(self) -> list[ReceivedMessage]:
        """Leases a message only when a handler is free for it."""
        with self._changed:
            self._changed.wait_for(lambda: len(self._handling) < self._concurrency)
            free = self._concurrency - len(self._handling)
        failures = 0
        while not self._stopping.is_set():
            try:
                return self._receive(max=free)["messages"]
            except CometMQError as error:
                paused = isinstance(error, ApiError) and error.problem.get("groupPaused", False)
                if not paused and not error.retriable:
                    raise
                log.warning("receiving from %s: %s", self._topic, error)
                self._stopping.wait(back_off(failures, error))
                failures += 1
        return []

    def _process(self, handler: Callable[[Delivery], object], delivery: Delivery) -> None:
        try:
            settle = self._handle(handler, delivery)
            result = repeat(settle, time.monotonic() + SETTLE_SECONDS)["results"][0]
            if not result["ok"]:
                log.warning("message %s may be delivered again: %s", delivery.id, result.get("code"))
        except Exception as error:  # The pool would keep it in a future that no one reads.
            log.warning("message %s may be delivered again: %s", delivery.id, error)
        finally:
            with self._changed:
                del self._handling[delivery.message["receipt"]]
                self._changed.notify()

    def _handle(self, handler: Callable[[Delivery], object], delivery: Delivery) -> Callable[[], ReceiptResults]:
        """Runs the handler, and returns the call that settles its message."""
        receipt = delivery.message["receipt"]
        try:
            handler(delivery)
        except BaseException as error:
            log.warning("the handler failed on message %s", delivery.id, exc_info=True)
            return partial(self._client.nack, self._group, self._topic, _nack_request(receipt, error))
        return partial(self._client.ack, self._group, self._topic, {"receipts": [receipt]})

    def _keep_leases(self, finished: threading.Event) -> None:
        period = self._lease_ms / 3000
        pause = period
        while not finished.wait(pause):
            with self._changed:
                held = {receipt: d for receipt, d in self._handling.items() if not d.lease_lost.is_set()}
            pause = period
            if not held:
                continue
            try:
                results = self._client.extend(self._group, self._topic, {"receipts": list(held), "leaseMs": self._lease_ms})["results"]
            except CometMQError as error:
                log.warning("extending leases on %s: %s", self._topic, error)
                pause = min(period, 1)
                continue
            for result in results:
                if _refused_for_good(result):
                    held[result["receipt"]].lease_lost.set()
                elif not result["ok"]:
                    pause = min(period, 1)
