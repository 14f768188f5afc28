"""What a handler is given, and what it can say."""

import base64
import json
import threading
from typing import Any

from .models import ReceivedMessage


class Delivery:
    """A received message, as its handler sees it."""

    def __init__(self, message: ReceivedMessage) -> None:
        #: Every field that the server gave.
        self.message = message
        self.id = message["id"]
        self.tag = message.get("tag")
        self.keys = message.get("keys", [])
        self.properties = message.get("properties", {})
        #: From 1.
        self.attempt = message["attempt"]
        #: The exact bytes; for a JSON body, its text.
        self.body = base64.b64decode(message.get("bodyBase64", ""))
        #: Set if the lease is lost, after which another consumer may have the message.
        self.lease_lost = threading.Event()

    def text(self) -> str:
        """The body as UTF-8."""
        return self.body.decode()

    def json(self, **options: Any) -> Any:
        """The body as a JSON value. The options are those of json.loads, such as parse_float=Decimal."""
        return json.loads(self.body, **options)


class Nack(Exception):
    """Raised by a handler to say what becomes of the message. Any other exception retries after the group's back-off."""

    def __init__(self, reason: str, *, delay_ms: int | None = None, dead: bool = False) -> None:
        """delay_ms is the wait before the next attempt. dead makes it a dead letter, with no more attempts."""
        super().__init__(reason)
        self.delay_ms = delay_ms
        self.dead = dead
