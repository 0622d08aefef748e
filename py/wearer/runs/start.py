"""From a run's terms to a run that is ready to advance."""

from collections.abc import Callable, Sequence

from wearer.datasets import Dataset, Source
from wearer.imports.http_get import HttpGet
from wearer.imports.infer import Infer
from wearer.imports.switchboard import Switchboard
from wearer.policy.approvals import Approvals
from wearer.policy.credentials import read_secrets
from wearer.ports import Ports
from wearer.runs import resuming
from wearer.runs.journal import Journal
from wearer.runs.run import Run
from wearer.runs.terms import Terms

Load = Callable[[Sequence[Source]], Dataset]


def begin(terms: Terms, sources: Sequence[Source], load: Load, ports: Ports) -> Run:
    """`sources` are the terms' files, which `load` turns into a database."""
    secrets = read_secrets(list(terms.secrets))
    journal, dataset = _journal_and_data(terms, sources, load)
    payer = None
    if terms.limit:
        from wearer.imports.paying import Payer

        payer = Payer(terms.limit, secrets, ports.ask, journal.start, journal.steps)
    approvals = Approvals(terms.scopes, terms.settings.remembered, terms.card)
    switchboard = Switchboard(approvals, ports.ask, HttpGet(secrets, ports.transport, payer))
    if terms.brain:
        switchboard.infer = Infer(terms.brain, terms.card, journal, ports).answer
    if dataset:
        from wearer.imports.query import Query

        switchboard.query = Query(dataset, terms.card.buffer_bytes).answer
    run = Run(terms.shell, journal, terms.budget, ports, switchboard.answer, terms.accepted, terms.to_json())
    for host in terms.unasked:
        ports.emit({"type": "notice", "message": f"{host} was not granted, as the card does not ask for it."})
    return run


def _journal_and_data(terms: Terms, sources: Sequence[Source], load: Load) -> tuple[Journal, Dataset | None]:
    journal, task = terms.earlier, terms.task
    if journal is None:
        dataset = load(sources) if sources else None
        files, memory_mb = dataset.files if dataset else [], terms.budget.memory_mb
        return Journal.fresh(terms.card, task.args, memory_mb, files, terms.secret_hosts, task.given), dataset
    if journal.end:
        return journal, None
    resuming.require_secrets(terms.granted(journal.start["secret_hosts"]), terms.secret_hosts)
    return journal, resuming.same_dataset(journal.start["datasets"], sources, load)
