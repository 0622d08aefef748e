"""From a wearer's choices to a run that is ready to advance. Both entry points come through here."""

from collections.abc import Callable, Sequence
from typing import cast

from wearer.brains.choice import read_brain
from wearer.cards.card import Card
from wearer.cards.roster import hold_to_pin
from wearer.datasets import Dataset, Source, with_readings
from wearer.errors import Code, Refused, WrongCall
from wearer.imports.http_get import HttpGet
from wearer.imports.infer import History, Infer
from wearer.imports.switchboard import Switchboard
from wearer.policy.approvals import Approvals
from wearer.policy.budget import read_budget
from wearer.policy.credentials import read_secrets
from wearer.policy.grants import covering, grant
from wearer.policy.money import read_limit
from wearer.ports import Ports
from wearer.runs import resuming
from wearer.runs.giving import with_given
from wearer.runs.journal import Journal
from wearer.runs.run import Run
from wearer.shapes.options import Choices
from wearer.shapes.records import Step
from wearer.shells.shell import Shell
from wearer.urls import BadUrl, parse_url

MAX_ARGUMENTS = 16 << 20


def read_args(choices: Choices) -> list[str]:
    task, args = choices.get("task"), choices.get("args")
    if task is not None and args is not None:
        raise WrongCall("Pass `task` or `args`, not both.")
    args = [task] if task is not None else [] if args is None else args
    if not isinstance(args, list) or not all(isinstance(arg, str) for arg in args):
        raise WrongCall("`task` must be text, and `args` a list of texts.")
    return _fit_to_pass(args)


def _fit_to_pass(args: list[str]) -> list[str]:
    if any("\0" in arg for arg in args):
        raise Refused(Code.BAD_TASK, "The task holds a NUL character, which would cut it short. Remove it.")
    if sum(map(len, args)) > MAX_ARGUMENTS:
        raise Refused(Code.BAD_TASK, "The task is over 16 million characters long. Shorten it.")
    return args


def _read_warnings(given: object) -> list[str]:
    if not isinstance(given, list | None) or not all(isinstance(each, str) for each in given or ()):
        raise WrongCall("`warnings` must be a list of texts.")
    return given or []


class _WithPrivateNotes:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    @property
    def steps(self) -> list[Step]:
        private = self._journal.private
        return [
            cast(Step, {**step, "notes": private[step["n"]]}) if step["n"] in private else step
            for step in self._journal.steps
        ]


class Terms:
    """What the wearer allows a verified hermit. Reading them sends nothing and runs nothing."""

    def __init__(self, card: Card, shell: Shell, choices: Choices, earlier: Journal | None = None) -> None:
        shell.verify(card)
        self.card = card
        self.shell = shell
        args, self.given, inherited = with_given(read_args(choices), choices)
        self.warnings = list(dict.fromkeys([*_read_warnings(choices.get("warnings")), *inherited]))
        self.args = _fit_to_pass(args)
        self.earlier = self._going_on(earlier, choices)
        self.accepted = self._accepted(choices.get("accept"))
        self.reading = choices.get("reading")
        self.budget = read_budget(choices.get("budget"))
        self.finished = bool(self.earlier and self.earlier.end)
        thinks = "infer" in shell.capabilities and not self.finished
        self.brain = read_brain(choices.get("brain")) if thinks else None
        self.secrets = read_secrets(choices.get("secrets"))
        limit = read_limit(choices.get("pay"))
        self.limit = limit if "http_get" in shell.capabilities and not self.finished else None
        wanted = (choices.get("grants") or {}).get("http_get")
        self.hosts, self.unasked = grant(card, wanted if "http_get" in shell.capabilities else None)
        remembered = choices.get("remembered", [])
        self.approvals = Approvals(
            choices.get("approvals"), self.hosts, remembered, card, bool(choices.get("private"))
        )

    def _accepted(self, held: object) -> Step | None:
        if held is None:
            return None
        if self.earlier is None:
            raise WrongCall("`accept` needs the paused run as `resume`.")
        return resuming.accepted(self.earlier, held)

    def _going_on(self, earlier: Journal | None, choices: Choices) -> Journal | None:
        rewind = choices.get("rewind")
        if earlier is None:
            if rewind is not None:
                raise WrongCall("`rewind` needs the run's proof as `resume`.")
            if self.card.source:  # a file without a card claims no id
                hold_to_pin(self.card, choices.get("mounted", {}))
            return None
        if self.args and self.args != earlier.start["args"]:
            raise WrongCall(
                "A resumed run keeps its task. Give it no task, notes or run to follow, or start a new run."
            )
        return earlier if rewind is None else resuming.rewound(self.card, earlier, rewind)

    def granted(self, origins: Sequence[str]) -> list[str]:
        try:
            return [origin for origin in origins if covering(self.hosts, parse_url(origin).origin)]
        except BadUrl:
            return []


def begin(
    terms: Terms, sources: Sequence[Source], load: Callable[[Sequence[Source]], Dataset], ports: Ports
) -> Run:
    sources = with_readings(sources, terms.reading) if "query" in terms.shell.capabilities else ()
    journal, dataset = terms.earlier, None
    if journal is None:
        dataset = load(sources) if sources else None
        files, secret_hosts = dataset.files if dataset else [], terms.granted(terms.secrets.origins)
        journal = Journal.fresh(
            terms.card, terms.args, terms.budget.memory_mb, files, secret_hosts, terms.given
        )
    elif not terms.finished:
        resuming.require_secrets(terms.granted(journal.start["secret_hosts"]), terms.secrets.origins)
        dataset = resuming.same_dataset(journal.start["datasets"], sources, load)

    payer = None
    if terms.limit:
        from wearer.imports.paying import Payer

        payer = Payer(terms.limit, terms.secrets, ports.ask, journal.start, journal.steps)
    switchboard = Switchboard(terms.approvals, ports.ask, HttpGet(terms.secrets, ports.transport, payer))
    if terms.brain:
        switchboard.infer = Infer(
            terms.brain, terms.card, cast(History, _WithPrivateNotes(journal)), ports
        ).answer
    if dataset:
        from wearer.imports.query import Query

        switchboard.query = Query(dataset, terms.card.buffer_bytes).answer
    run = Run(terms.shell, journal, terms.budget, ports, switchboard.answer, terms.accepted, terms.warnings)
    for host in terms.unasked:
        ports.emit({"type": "notice", "message": f"{host} was not granted, as the card does not ask for it."})
    return run
