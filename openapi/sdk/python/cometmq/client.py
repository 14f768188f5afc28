"""The client."""

import ssl
from collections.abc import Sequence
from typing import Self

from .operations import Operations
from .transport import Transport


class Client(Operations):
    """Every operation of the API, as a method that raises ApiError for a refusal. Safe for several threads."""

    def __init__(
        self,
        urls: str | Sequence[str] = "http://127.0.0.1:9876",
        *,
        credentials: str | None = None,
        timeout_ms: int = 20_000,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        """
        urls are name servers of one cluster, as a list or with commas; the client stays with one until it
        fails. credentials are an account's KEY:SECRET. timeout_ms is how long the server may stay silent,
        on top of the time that it is asked to hold a request.
        """
        self._transport = Transport(urls.split(",") if isinstance(urls, str) else urls, credentials, timeout_ms / 1000, tls)

    def close(self) -> None:
        """Closes the idle connections."""
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
