"""A mounted hermit, and what its wearer lets it use."""

import os
from dataclasses import asdict, dataclass
from typing import NotRequired, TypedDict, cast

from wearer.core.cards import tools
from wearer.core.cards.card import read_card
from wearer.core.ports import Json
from wearer.core.runs.settings import Attached, Settings, read_settings, with_readings
from wearer.core.shapes.hermits import CardJson, Pin
from wearer.core.shapes.options import BudgetJson, Readings, SecretJson
from wearer.errors import Code, Refused, quoted
from wearer.native.data_files import attached
from wearer.native.resolve.names import Untrusted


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
    def signer(self) -> str | None:
        """The key that signed its card, which an update is held to."""
        return read_card(self.card).signer

    @property
    def pin(self) -> Pin:
        return {"hash": self.hash, "signer": self.signer}

    @property
    def description(self) -> str:
        """For a model that chooses among tools."""
        return tools.describe(read_card(self.card))

    @property
    def parameters(self) -> Json:
        """The JSON Schema of a tool's arguments."""
        return tools.parameters(read_card(self.card))

    @property
    def settings(self) -> Settings:
        return read_settings(vars(self), attached(self.grants["query"]))

    @property
    def files(self) -> list[Attached]:
        return with_readings(attached(self.grants["query"]), self.reading)

    def options(self) -> Json:
        """For `wear`. It holds the secrets' values, and raises WearerError if a variable is not set."""
        return {
            "card": Untrusted(self.id),
            "hash": self.hash,
            "grants": self.grants,
            "reading": self.reading,
            "secrets": list(map(from_environment, self.settings.secrets)),
            "budget": self.budget,
        }

    def to_json(self) -> Json:
        return asdict(self)


def from_environment(secret: SecretJson, resuming: bool = False) -> SecretJson:
    """For one that was stored with only its variable's name, which was known to be a name."""
    if "value" not in secret and secret["variable"] not in os.environ:
        raise Refused(
            Code.SECRET_NEEDED if resuming else Code.BAD_SECRET,
            f"The secret for {secret['host']} is in the variable {quoted(secret['variable'])}, which is not "
            "set. Export it, and try again.",
        )
    return with_value(secret)


def with_value(secret: NamedSecret | SecretJson) -> SecretJson:
    if "value" in secret:
        return cast(SecretJson, secret)
    if secret.get("variable", "") not in os.environ:
        # Not repeated: it may be the secret itself, given by mistake.
        raise Refused(
            Code.BAD_SECRET,
            f"The environment variable for {secret['host']}'s secret is not set where the hermit runs. "
            "Name one, and export it first.",
        )
    return cast(SecretJson, {**secret, "value": os.environ[secret["variable"]]})
