"""The terms of one run, and `merge`: the only place that knows what overrides what.

From the weakest to the strongest: the defaults, a mount, the stored run, and the request.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, cast

from wearer.core.cards.card import Card
from wearer.core.policy.approvals import Scopes, modes_over, scopes_of, still_remembered
from wearer.core.policy.budget import Budget
from wearer.core.policy.grants import Host, covering, grant, wearers_host
from wearer.core.policy.money import Limit, read_limit
from wearer.core.runs import inputs, resumption
from wearer.core.runs.journal import Journal
from wearer.core.runs.request import Request, Task
from wearer.core.runs.settings import Attached, Settings, with_readings
from wearer.core.shapes.hermits import DataFile
from wearer.core.shapes.options import BudgetJson, SecretJson, TermsJson
from wearer.core.shapes.records import Step
from wearer.core.shells.shell import Shell
from wearer.core.text import listed
from wearer.core.urls import BadUrl, parse_url
from wearer.errors import Code, Paused, Refused, WearerError, WrongCall, quoted
from wearer.models.choice import BrainChoice
from wearer.models.endpoint import NoBrain

MAX_ARGUMENTS = 16 << 20


class Earlier(NamedTuple):
    """The run that is resumed or rewound, and what was stored with it."""

    journal: Journal
    settings: Settings = Settings()
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Terms:
    """All that a verified hermit gets in one run. Making them sends nothing, and opens no file."""

    card: Card
    shell: Shell
    task: Task
    earlier: Journal | None  # for a rewind, the new run as far as it is shared
    accepted: Step | None
    replies_from: Journal | None
    settings: Settings  # as merged, before the card and the shell narrow them
    brain: BrainChoice | None
    hosts: Sequence[Host]
    unasked: Sequence[Host]  # named by the wearer, and not by the card
    scopes: Scopes
    data: Sequence[Attached]
    secrets: Sequence[SecretJson] = field(repr=False)
    budget: Budget
    limit: Limit | None

    @property
    def secret_hosts(self) -> list[str]:
        return self.granted(sorted({str(wearers_host(secret["host"]).origin) for secret in self.secrets}))

    def granted(self, origins: Sequence[str]) -> list[str]:
        try:
            return [origin for origin in origins if covering(self.hosts, parse_url(origin).origin)]
        except BadUrl:
            return []

    def to_json(self) -> TermsJson:
        """For a form to show, and a store to keep. Never a key or a secret."""
        terms: TermsJson = {
            "model": self.brain.name if self.brain else None,
            "hosts": list(map(str, self.hosts)),
            "approvals": dict(self.settings.approvals),
            "modes": dict(self.scopes.modes),
            "remembered": still_remembered(self.settings.remembered, self.card),
            "private": self.settings.private,
            "files": [{"name": file.name, "reading": file.reading or {}} for file in self.data],
            "secret_hosts": self.secret_hosts,
            "budget": cast(BudgetJson, self.budget.to_json()),
            "warnings": list(self.task.warnings),
        }
        return {**terms, "pay": self.settings.pay} if self.limit else terms


def merge(
    card: Card, shell: Shell, request: Request, mount: Settings | None = None, earlier: Earlier | None = None
) -> Terms:
    """Raises WearerError, which says so if the request would change what a resumed run keeps."""
    shell.verify(card)
    settings = mount or Settings()
    if earlier:
        # A rewind is a new run, which must be given a limit of its own.
        settings = _over(settings, replace(earlier.settings, pay={}) if request.rewind else earlier.settings)
    settings = _over(settings, request.settings)
    journal = _journal(card, request, earlier)
    live = () if journal and journal.end else shell.capabilities
    hosts, unasked = grant(card, settings.hosts or () if "http_get" in shell.capabilities else ())
    return Terms(
        card=card,
        shell=shell,
        task=_resumed_task(request.task, earlier) if earlier else _new_task(request, card),
        earlier=journal,
        accepted=resumption.accepted(journal, request.accept) if journal and request.accept else None,
        replies_from=request.replies_from,
        settings=settings,
        brain=_brain(request) if "infer" in live else None,
        hosts=hosts,
        unasked=unasked,
        scopes=scopes_of(settings.approvals, shell.capabilities, hosts, settings.private),
        data=_data(card, request, settings, journal) if "query" in shell.capabilities else (),
        secrets=settings.secrets if live else (),
        budget=_budget(settings, journal),
        limit=read_limit(settings.pay) if "http_get" in live else None,
    )


def _over(below: Settings, above: Settings) -> Settings:
    # A reading belongs to the files that it was given with.
    keeps_reading = above.reading is None and above.data is None
    return Settings(
        hosts=below.hosts if above.hosts is None else above.hosts,
        data=below.data if above.data is None else above.data,
        reading=below.reading if keeps_reading else above.reading,
        secrets=above.secrets or below.secrets,
        approvals=modes_over(below.approvals, above.approvals),
        remembered=[*below.remembered, *above.remembered],
        budget=below.budget | above.budget,
        pay=below.pay | above.pay,
        private=below.private or above.private,
    )


def _journal(card: Card, request: Request, earlier: Earlier | None) -> Journal | None:
    if earlier is None:
        if request.rewind is not None or request.accept is not None:
            raise WrongCall("`rewind` and `accept` need the run as `resume`.")
        return None
    return (
        earlier.journal
        if request.rewind is None
        else resumption.rewound(card, earlier.journal, request.rewind)
    )


def _new_task(request: Request, card: Card) -> Task:
    task = request.task
    if task.followed and not card.takes_follow_ups:
        raise Refused(Code.BAD_TASK, f"{quoted(card.id)} takes no follow-ups. Give it the task as a new run.")
    if not request.is_draft:
        task = task._replace(args=arguments(task, card))
    if any("\0" in arg for arg in task.args):
        raise Refused(Code.BAD_TASK, "The task holds a NUL character, which would cut it short. Remove it.")
    if sum(map(len, task.args)) > MAX_ARGUMENTS:
        raise Refused(Code.BAD_TASK, "The task is over 16 million characters long. Shorten it.")
    return task._replace(warnings=list(dict.fromkeys(task.warnings)))


def arguments(task: Task, card: Card) -> Sequence[str]:
    """As the hermit gets them. Raises Refused for a wrong input."""
    fields, named = card.inputs, task.inputs or {}
    if not fields:
        if named:
            raise Refused(Code.BAD_INPUT, f"{quoted(card.id)} has no named inputs. Give it a task.")
        return task.args
    if not task.given:
        return [inputs.argument(fields, named, task.words, task.documents)]
    if not card.takes_notes:
        raise Refused(Code.BAD_NOTE, f"{quoted(card.id)} takes named inputs, and no notes. Leave them out.")
    if len(task.args) > 1 or not all(
        name == fields[0]["name"] and isinstance(named[name], str) for name in named
    ):
        only = quoted(fields[0]["name"])
        raise Refused(Code.BAD_INPUT, f"With notes or a follow-up, give only {only}, once and as text.")
    return task.args


def _resumed_task(asked: Task, earlier: Earlier) -> Task:
    args = earlier.journal.start["args"]
    is_same = (
        not asked.args or list(asked.args) == args or inputs.is_made_of(args, asked.words, asked.documents)
    )
    if asked.inputs or not is_same:
        raise WrongCall(
            "A resumed run keeps its task. Give no task, inputs, notes or run to follow, or start a new run."
        )
    return Task(args, list(dict.fromkeys([*earlier.warnings, *asked.warnings])), earlier.journal.given)


def _brain(request: Request) -> BrainChoice | None:
    if isinstance(request.brain, NoBrain) and request.replies_from:
        return None  # it may never be needed
    if isinstance(request.brain, WearerError):
        raise request.brain
    return request.brain


def _budget(settings: Settings, journal: Journal | None) -> Budget:
    budget = Budget(**settings.budget)
    if journal is None:
        return budget
    budget.require_memory(journal.start["memory_mb"])
    return replace(budget, memory_mb=journal.start["memory_mb"])


def _data(card: Card, request: Request, settings: Settings, journal: Journal | None) -> list[Attached]:
    """A file of which nothing is said is read as it was in the run that is resumed or followed up."""
    followed = request.task.followed
    if journal:
        files, before = (
            with_readings(settings.data or (), request.settings.reading),
            journal.start["datasets"],
        )
        _require_same_reading(files, before)
    else:
        files = with_readings(settings.data or (), settings.reading)
        before = followed.start["datasets"] if followed and followed.start["card"]["id"] == card.id else []
        if before and not files:
            names = listed([quoted(file["name"]) for file in before])
            raise Paused(
                Code.DATASET_NEEDED, f"The run that this follows up read {names}. Attach its data again."
            )
    were = {file["name"]: file.get("reading") for file in before}
    return [file._replace(reading=were.get(file.name)) if file.reading is None else file for file in files]


def _require_same_reading(files: Sequence[Attached], recorded: Sequence[DataFile]) -> None:
    for file in files:
        # A run knows its files by their hashes, so one with a new name may be any of them.
        same = [each for each in recorded if each["name"] == file.name] or recorded
        if (
            same
            and file.reading is not None
            and all(each.get("reading", {}) != file.reading for each in same)
        ):
            raise Refused(
                Code.NEW_RUN_NEEDED,
                f"This run read {quoted(file.name)} in another way, and its steps rest on that. "
                "The correction needs a new run.",
            )
