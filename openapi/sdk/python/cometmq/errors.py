"""The SDK's errors."""

from .models import Problem


class CometMQError(Exception):
    """The base of the SDK's errors."""

    #: The same request may succeed later.
    retriable = False


class ApiError(CometMQError):
    """A refusal by the server. Tell one from another by code."""

    def __init__(self, problem: Problem, request_id: str | None = None, retry_after_ms: int = 0) -> None:
        super().__init__(problem, request_id, retry_after_ms)  # As args, they let it be pickled.
        self.problem = problem
        self.status = problem["status"]
        self.code = problem["code"]
        self.retriable = problem["retriable"]
        #: Finds the request in the server's log.
        self.request_id = request_id
        #: The wait that the server asked for, or 0.
        self.retry_after_ms = retry_after_ms

    def __str__(self) -> str:
        return f"{self.problem['detail']} ({self.status} {self.code})"


class TransportError(CometMQError):
    """No answer came from CometMQ: the connection failed or timed out, or a proxy answered in its place."""

    def __init__(self, reason: str, *, sent: bool = True, retriable: bool = True) -> None:
        super().__init__(reason)
        #: False if the request certainly never left.
        self.sent = sent
        self.retriable = retriable


class OutcomeUnknownError(CometMQError):
    """A send that the producer gave up on, which may have been stored all the same. Its cause is its last error."""


def changed_nothing(error: CometMQError) -> bool:
    """Whether a failed request certainly had no effect."""
    if isinstance(error, ApiError):
        return error.status not in (500, 504)
    return isinstance(error, TransportError) and not error.sent
