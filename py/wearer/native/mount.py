"""A mounted hermit, and what its wearer lets it use."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NotRequired, TypedDict, cast

from wearer.cards import tools
from wearer.cards.card import read_card
from wearer.errors import Code, Refused, quoted
from wearer.native.naming import Untrusted
from wearer.ports import Json
from wearer.shapes.hermits import CardJson
from wearer.shapes.options import BudgetJson, Readings, SecretJson


class NamedSecret(TypedDict):
    """A secret, with the name of an environment variable in place of its value."""

    host: str
    header: NotRequired[str]
    param: NotRequired[str]
    basic: NotRequired[bool]
    variable: str


@dataclass(frozen=True)
class Mount:
    id: str
    hash: str
    card: CardJson
    source: str  # where the card came from; empty for a shell that had none
    grants: dict[str, list[str]]  # hosts under "http_get", and absolute paths under "query"
    reading: Readings | None
    secrets: list[NamedSecret]
    budget: BudgetJson
    mounted_ms: int

    @property
    def description(self) -> str:
        """For a model that chooses among tools."""
        return tools.describe(read_card(self.card))

    @property
    def parameters(self) -> Json:
        """The JSON Schema of a tool's arguments."""
        return tools.parameters(read_card(self.card))

    def options(self) -> Json:
        """For `wear`. It holds the secrets' values, and raises WearerError if a variable is not set."""
        return {
            "card": Untrusted(self.id),
            "hash": self.hash,
            "grants": self.granted(),
            "reading": self.reading,
            "secrets": self.secret_values(),
            "budget": self.budget,
        }

    def granted(self) -> Json:
        return {"http_get": self.grants["http_get"], "query": list(map(Path, self.grants["query"]))}

    def secret_values(self) -> list[SecretJson]:
        for secret in self.secrets:
            if secret["variable"] not in os.environ:
                raise Refused(
                    Code.BAD_SECRET,
                    f"{quoted(self.id)} is mounted with a secret for {secret['host']} in the variable "
                    f"{secret['variable']}, which is not set. Export it first.",
                )
        return list(map(with_value, self.secrets))

    def to_json(self) -> Json:
        return asdict(self)


def with_value(secret: NamedSecret) -> SecretJson:
    if secret["variable"] not in os.environ:
        # Not repeated: it may be the secret itself, given by mistake.
        raise Refused(
            Code.BAD_SECRET, f"The variable named for {secret['host']}'s secret is not set. Export it first."
        )
    return cast(SecretJson, {**secret, "value": os.environ[secret["variable"]]})
