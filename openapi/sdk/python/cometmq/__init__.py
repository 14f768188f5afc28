"""The Python client of CometMQ: every operation of the API, a producer and a consumer loop."""

from . import models
from .client import Client
from .consumer import Consumer
from .delivery import Delivery, Nack
from .errors import ApiError, CometMQError, OutcomeUnknownError, TransportError
from .producer import Producer

__all__ = [
    "ApiError",
    "Client",
    "CometMQError",
    "Consumer",
    "Delivery",
    "Nack",
    "OutcomeUnknownError",
    "Producer",
    "TransportError",
    "models",
]
