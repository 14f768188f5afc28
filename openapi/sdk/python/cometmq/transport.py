"""HTTP with kept connections, credentials, and a move to the next server when one fails."""

import base64
import json
import selectors
import ssl
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Any
from urllib.parse import SplitResult, quote, urlencode, urlsplit

from .errors import ApiError, CometMQError, TransportError


def segment(value: object) -> str:
    """Escapes one segment of a path."""
    # A URL drops an empty or dotted segment, which would turn the call into another route's.
    if value in (None, "", ".", ".."):
        raise ValueError(f"{value!r} cannot be a name or an id")
    return quote(str(value), safe="")


def encode(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False, allow_nan=False).encode()


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, Any] = field(default_factory=dict)
    headers: dict[str, str | None] = field(default_factory=dict)
    #: Bytes go as they are, and anything else as JSON.
    body: object = None
    content_type: str = "application/json"
    #: How long the server may hold its answer.
    held_ms: int = 0

    def target(self) -> str:
        given = {name: str(v).lower() if isinstance(v, bool) else v for name, v in self.query.items() if v is not None}
        return self.path + ("?" + urlencode(given, doseq=True) if given else "")


class Transport:
    """Safe for several threads."""

    def __init__(self, urls: Sequence[str], credentials: str | None, timeout: float, tls: ssl.SSLContext | None) -> None:
        self._servers = [urlsplit(url.strip().rstrip("/")) for url in urls]
        if not self._servers or any(s.scheme not in ("http", "https") or not s.hostname for s in self._servers):
            raise ValueError(f"{urls!r} are no server URLs; write them like http://127.0.0.1:9876")
        if any(server.username for server in self._servers):
            raise ValueError("give the account as credentials, not in the URL")
        if credentials and ":" not in credentials:
            raise ValueError("credentials are written KEY:SECRET")
        self._authorization = "Basic " + base64.b64encode(credentials.encode()).decode() if credentials else None
        self._timeout = timeout
        self._tls = tls
        self._lock = threading.Lock()
        self._current = 0
        self._idle: dict[SplitResult, list[HTTPConnection]] = {server: [] for server in self._servers}

    def json(self, request: Request) -> Any:
        server, connection, response = self._send(request)
        body = self._read(server, connection, response)
        try:
            return json.loads(body) if body else None
        except ValueError as error:
            raise TransportError(f"the answer from {server.netloc} cannot be read: {error}", retriable=False) from error

    def open(self, request: Request) -> HTTPResponse:
        """Returns the unread response, which owns its connection."""
        _, connection, response = self._send(request)
        if connection.sock is not None:
            connection.sock.close()  # The socket stays open until the response's file is closed.
            connection.sock = None
        return response

    def close(self) -> None:
        with self._lock:
            for connections in self._idle.values():
                while connections:
                    connections.pop().close()

    def _send(self, request: Request) -> tuple[SplitResult, HTTPConnection, HTTPResponse]:
        body = request.body if request.body is None or isinstance(request.body, bytes) else encode(request.body)
        headers = request.headers | {"Authorization": self._authorization, "Content-Type": request.content_type if body is not None else None}
        server, connection = self._connect()
        try:
            connection.sock.settimeout(self._timeout + request.held_ms / 1000)
            connection.request(request.method, server.path + request.target(), body, {k: v for k, v in headers.items() if v})
            response = connection.getresponse()
        except (OSError, HTTPException) as error:
            raise self._lost(server, connection, error) from error
        if response.status >= 300:
            if response.status in (502, 503):
                self._move_on(server)
            raise _refusal(response, self._read(server, connection, response))
        return server, connection, response

    def _read(self, server: SplitResult, connection: HTTPConnection, response: HTTPResponse) -> bytes:
        try:
            body = response.read()
        except (OSError, HTTPException) as error:
            raise self._lost(server, connection, error) from error
        with self._lock:
            self._idle[server].append(connection)
        return body

    def _lost(self, server: SplitResult, connection: HTTPConnection, error: Exception) -> TransportError:
        connection.close()
        self._move_on(server)
        return TransportError(f"no answer from {server.netloc}: {error!r}")

    def _move_on(self, failed: SplitResult) -> None:
        with self._lock:
            if self._servers[self._current] == failed:
                self._current = (self._current + 1) % len(self._servers)

    def _connect(self) -> tuple[SplitResult, HTTPConnection]:
        """Tries each server in turn, which is safe for any request since nothing has been sent."""
        failure = OSError()
        for _ in self._servers:
            server = self._servers[self._current]
            if connection := self._reuse(server):
                return server, connection
            host, timeout = server.hostname or "", min(self._timeout, 5)
            if server.scheme == "https":
                connection = HTTPSConnection(host, server.port, timeout=timeout, context=self._tls)
            else:
                connection = HTTPConnection(host, server.port, timeout=timeout)
            try:
                connection.connect()
                return server, connection
            except OSError as error:
                failure = error
                connection.close()
                self._move_on(server)
        trusted = not isinstance(failure, ssl.SSLCertVerificationError)
        raise TransportError(f"cannot connect to {server.netloc}: {failure}", sent=False, retriable=trusted) from failure

    def _reuse(self, server: SplitResult) -> HTTPConnection | None:
        with self._lock:
            while self._idle[server]:
                connection = self._idle[server].pop()
                if _still_open(connection):
                    return connection
                connection.close()
        return None


def _still_open(connection: HTTPConnection) -> bool:
    """An idle connection has something to read only once the server has closed it."""
    if connection.sock is None:
        return False
    with selectors.DefaultSelector() as selector:
        selector.register(connection.sock, selectors.EVENT_READ)
        return not selector.select(0)


def _refusal(response: HTTPResponse, body: bytes) -> CometMQError:
    try:
        return ApiError(json.loads(body), response.getheader("X-Request-Id"), 1000 * int(response.getheader("Retry-After") or 0))
    except (ValueError, KeyError, TypeError):
        passing = response.status == 429 or response.status > 501
        return TransportError(f"a {response.status} that is not CometMQ's: {body[:200]!r}", retriable=passing)
