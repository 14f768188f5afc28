"""A producer that batches, and repeats safely."""

import base64
import threading
import time
import uuid
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from .client import Client
from .errors import ApiError, CometMQError, OutcomeUnknownError, changed_nothing
from .models import SendResult
from .retry import repeat
from .transport import Request, encode, segment

MAX_BATCH_BYTES = 1 << 20


@dataclass
class _Send:
    encoded: bytes
    future: Future[SendResult]


class Producer:
    """
    Sends to one topic. It has one request out at a time, which keeps messages in order, and gathers
    what comes meanwhile into the next. Safe for several threads. Its own thread runs only while there
    is something to send, and the interpreter waits for it at exit.
    """

    def __init__(self, client: Client, topic: str, *, max_batch: int = 500, timeout_ms: int = 60_000) -> None:
        """timeout_ms is how long a batch is repeated before its sends fail. Keep it below the topic's idempotency window."""
        if max_batch < 1:
            raise ValueError("max_batch must be at least 1")
        self._transport = client._transport
        self._path = f"/v1/topics/{segment(topic)}/messages/batch"
        self._max_batch = max_batch
        self._timeout = timeout_ms / 1000
        self._changed = threading.Condition()
        self._waiting: deque[_Send] = deque()
        self._sender: threading.Thread | None = None
        self._taken = self._settled = 0

    def send(
        self,
        body: object,
        *,
        tag: str | None = None,
        keys: list[str] | None = None,
        properties: dict[str, str | int | float | bool] | None = None,
        sharding_key: str | None = None,
        delay_ms: int | None = None,
        deliver_at: datetime | None = None,
        idempotency_key: str | None = None,
    ) -> Future[SendResult]:
        """
        Starts a send: bytes as they are, anything else as JSON. The message is stored once the future's
        result() returns. Blocks while four batches' worth are unsettled.
        """
        fields = {
            "tag": tag, "keys": keys, "properties": properties, "shardingKey": sharding_key, "delayMs": delay_ms,
            "deliverAt": deliver_at and deliver_at.astimezone().isoformat(), "idempotencyKey": idempotency_key,
        }
        message: dict[str, object] = {name: value for name, value in fields.items() if value is not None}
        if isinstance(body, bytes | bytearray | memoryview):
            message["bodyBase64"] = base64.b64encode(body).decode()
        else:
            message["body"] = body
        send = _Send(encode(message), Future())
        send.future.set_running_or_notify_cancel()
        with self._changed:
            # A future's callback runs in the producer's own thread, which would wait for itself.
            if threading.current_thread() is not self._sender:
                self._changed.wait_for(lambda: self._taken - self._settled < 4 * self._max_batch)
            self._waiting.append(send)
            self._taken += 1
            if self._sender is None:
                sender = threading.Thread(target=self._drain, name="cometmq-producer", daemon=False)
                sender.start()
                self._sender = sender
        return send.future

    def flush(self) -> None:
        """Waits until every send so far has succeeded or failed. Their errors are in their futures."""
        with self._changed:
            sends = self._taken
            self._changed.wait_for(lambda: self._settled >= sends)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.flush()

    def _drain(self) -> None:
        while batch := self._next_batch():
            self._deliver(list(batch), time.monotonic() + self._timeout)
            with self._changed:
                self._settled += len(batch)
                self._changed.notify_all()

    def _next_batch(self) -> list[_Send]:
        batch: list[_Send] = []
        size = 0
        with self._changed:
            while self._waiting and len(batch) < self._max_batch:
                size += len(self._waiting[0].encoded)
                if batch and size > MAX_BATCH_BYTES:
                    break
                batch.append(self._waiting.popleft())
            if not batch:
                self._sender = None
        return batch

    def _deliver(self, batch: list[_Send], deadline: float) -> None:
        """Settles each future. A message that the broker blames fails alone."""
        while batch:
            try:
                outcomes = list(zip(batch, self._post(batch, deadline), strict=True))
            except Exception as error:
                if isinstance(error, ApiError) and error.code == "REQUEST_TOO_LARGE" and len(batch) > 1:
                    half = len(batch) // 2
                    self._deliver(batch[:half], deadline)
                    batch = batch[half:]
                elif isinstance(error, ApiError) and error.problem.get("index", len(batch)) < len(batch):
                    batch.pop(error.problem["index"]).future.set_exception(error)
                else:
                    for send in batch:
                        send.future.set_exception(error)
                    return
            else:
                for send, result in outcomes:
                    send.future.set_result(result)
                return

    def _post(self, batch: list[_Send], deadline: float) -> list[SendResult]:
        request = Request("POST", self._path, body=b"[" + b",".join(send.encoded for send in batch) + b"]")
        maybe_stored = False

        def attempt() -> list[SendResult]:
            nonlocal maybe_stored
            # A key pins the batch to one broker. While nothing can have been stored, a new one goes round a dead broker.
            if not maybe_stored:
                request.headers["Idempotency-Key"] = uuid.uuid4().hex
            try:
                return list(self._transport.json(request)["results"])
            except CometMQError as error:
                maybe_stored = maybe_stored or not changed_nothing(error)
                raise

        try:
            return repeat(attempt, deadline)
        except CometMQError as error:
            if maybe_stored:
                raise OutcomeUnknownError(f"the message may or may not have been stored: {error}") from error
            raise
