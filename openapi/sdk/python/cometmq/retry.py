"""When a failed call is repeated."""

import random
import time
from collections.abc import Callable
from typing import TypeVar

from .errors import ApiError, CometMQError

T = TypeVar("T")


def back_off(failures: int, error: CometMQError) -> float:
    """Seconds to wait after a failure."""
    pause = 0.05 * (1 << min(failures, 5))
    # The first repeats are quick, since they may go to another server or another broker.
    if isinstance(error, ApiError) and (failures > 1 or error.status != 503):
        pause = max(pause, error.retry_after_ms / 1000)
    return pause * random.uniform(1, 1.5)


def repeat(attempt: Callable[[], T], deadline: float) -> T:
    """Calls attempt until it succeeds, fails for good, or the monotonic deadline passes."""
    failures = 0
    while True:
        try:
            return attempt()
        except CometMQError as error:
            left = deadline - time.monotonic()
            if not error.retriable or left <= 0:
                raise
            time.sleep(min(back_off(failures, error), left))
            failures += 1
