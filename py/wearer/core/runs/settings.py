"""What one source says that a hermit may use: the caller, a mount, or a stored run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wearer.core.policy.approvals import read_modes
from wearer.core.policy.budget import read_budget
from wearer.core.policy.credentials import read_secrets
from wearer.core.policy.grants import Host, wearers_host
from wearer.core.policy.money import read_limit
from wearer.core.shapes.hermits import FileReading
from wearer.core.shapes.options import BudgetJson, Mode, Readings, RememberedGrant, SecretJson
from wearer.core.shapes.payments import PayJson
from wearer.errors import WrongCall
from wearer.inputs.datasets.choices import for_each_file


class Attached(NamedTuple):
    """A file for `query`. Naming one does not open it."""

    name: str
    place: str  # by which its host finds it: a path, or its position among a page's files
    reading: FileReading | None = None


@dataclass(frozen=True)
class Settings:
    """None, or no key, says nothing, and leaves the matter to the source below."""

    hosts: Sequence[Host] | None = None
    data: Sequence[Attached] | None = None
    reading: Readings | None = None
    # In a terminal, one may have only the name of its `variable`.
    secrets: Sequence[SecretJson] = field(default=(), repr=False)
    approvals: Mapping[str, Mode] = field(default_factory=dict)
    remembered: Sequence[RememberedGrant] = ()
    budget: BudgetJson = field(default_factory=BudgetJson)
    pay: PayJson = field(default_factory=PayJson)
    private: bool = False


def read_settings(options: Mapping[str, Any], data: Sequence[Attached] | None = None) -> Settings:
    """From options as `wear` names them. Their files are the host's affair, and come as `data`."""
    hosts, secrets = (options.get("grants") or {}).get("http_get"), options.get("secrets")
    if not isinstance(hosts, list | None):
        raise WrongCall("`grants.http_get` must be a list of hosts.")
    read_secrets([_with_any_value(each) for each in secrets] if isinstance(secrets, list) else secrets)
    read_budget(options.get("budget"))
    read_limit(options.get("pay"))
    pay: Any = {name: value for name, value in (options.get("pay") or {}).items() if value is not None}
    return Settings(
        hosts=None if hosts is None else tuple(map(wearers_host, hosts)),
        data=data,
        reading=options.get("reading"),
        secrets=tuple(secrets or ()),
        approvals=read_modes(options.get("approvals")),
        remembered=options.get("remembered", ()),
        budget=options.get("budget") or BudgetJson(),
        pay=pay,
        private=bool(options.get("private")),
    )


def with_readings(files: Sequence[Attached], reading: object) -> list[Attached]:
    each = for_each_file(reading, len(files))
    return [file._replace(reading=own) for file, own in zip(files, each, strict=True)]


def _with_any_value(secret: object) -> object:
    """So that the rest of it can be checked before its variable is read."""
    return {"value": "-", **secret} if isinstance(secret, dict) and "variable" in secret else secret
