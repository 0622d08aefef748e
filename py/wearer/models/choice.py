"""The brain that a wearer has named."""

from typing import NamedTuple

from wearer.core.urls import Origin
from wearer.models.endpoint import Endpoint, read_endpoint
from wearer.models.loose import a_text


class BrainChoice(NamedTuple):
    name: str  # as receipts give it
    endpoint: Endpoint | None = None  # None for a brain that is asked through the ports

    @property
    def origins(self) -> list[Origin]:
        """What a run's wall must let through."""
        return [self.endpoint.base.origin] if self.endpoint else []


def read_brain(given: object) -> BrainChoice:
    if isinstance(given, dict) and given.get("kind") == "asked":
        return BrainChoice(a_text(given.get("name"))[:200] or "a function")
    endpoint = read_endpoint(given)
    return BrainChoice(endpoint.name, endpoint)
