"""From a run's terms to a run that is ready to advance."""

from collections.abc import Callable, Sequence
from functools import partial

from wearer.core.imports import Answer
from wearer.core.imports.http_get import HttpGet
from wearer.core.imports.infer import Infer
from wearer.core.imports.questions import Questions
from wearer.core.imports.switchboard import Switchboard
from wearer.core.policy.approvals import Approvals
from wearer.core.policy.credentials import Secrets, read_secrets
from wearer.core.policy.masks import Mask
from wearer.core.ports import Ports
from wearer.core.runs import resumption
from wearer.core.runs.journal import Journal
from wearer.core.runs.reuse import Reuse
from wearer.core.runs.run import Run
from wearer.core.runs.terms import Terms
from wearer.core.shapes.records import BY_EDIT
from wearer.core.text import encode
from wearer.errors import Code, Paused
from wearer.inputs.datasets import Dataset, Source
from wearer.models.remote import SHORTEST_KEY

Load = Callable[[Sequence[Source]], Dataset]


def begin(
    terms: Terms, sources: Sequence[Source], load: Load, ports: Ports, other_keys: Sequence[str] = ()
) -> Run:
    """`sources` are the terms' files, which `load` turns into a database. No answer may hold `other_keys`."""
    secrets = read_secrets(list(terms.secrets))
    journal, dataset = _journal_and_data(terms, sources, load)
    payer = None
    if terms.limit:
        from wearer.core.imports.payer import Payer

        payer = Payer(terms.limit, secrets, ports.ask, journal.start, journal.steps)
    approvals = Approvals(terms.scopes, terms.settings.remembered, terms.card)
    own_key = terms.brain.endpoint.key if terms.brain and terms.brain.endpoint else ""
    keys = Mask((key for key in map(str.strip, [own_key, *other_keys]) if len(key) >= SHORTEST_KEY), "")
    questions = Questions(ports.ask, partial(_holds_secret, keys, secrets), terms.card.buffer_bytes)
    if (last := journal.steps[-1:]) and (last[0]["import"], last[0]["by"]) == ("ask", BY_EDIT):
        questions.check_edit(last[0])
    switchboard = Switchboard(
        approvals,
        ports.ask,
        HttpGet(secrets, ports.transport, payer),
        lambda request: questions.answer(request, len(journal.steps) + 1),
    )
    switchboard.infer = Infer(terms.brain, terms.card, journal, ports).answer if terms.brain else _no_model
    if terms.replies_from:
        switchboard.reuse = Reuse(terms.replies_from, journal).answer
    if dataset:
        from wearer.core.imports.query import Query

        switchboard.query = Query(dataset, terms.card.buffer_bytes).answer
    run = Run(terms.shell, journal, terms.budget, ports, switchboard.answer, terms.accepted, terms.to_json())
    for host in terms.unasked:
        ports.emit({"type": "notice", "message": f"{host} was not granted, as the card does not ask for it."})
    return run


def _no_model(request: str) -> Answer:
    raise Paused(
        Code.BAD_BRAIN, "The earlier run has no reply to this request. Name a model, and resume to ask it."
    )


def _holds_secret(keys: Mask, secrets: Secrets, text: str) -> bool:
    return secrets.mask(text) != text or keys.is_needed(encode(text))


def _journal_and_data(terms: Terms, sources: Sequence[Source], load: Load) -> tuple[Journal, Dataset | None]:
    journal, task = terms.earlier, terms.task
    if journal is None:
        dataset = load(sources) if sources else None
        files, memory_mb = dataset.files if dataset else [], terms.budget.memory_mb
        # With the same seed, a request that was left to chance is the same again.
        seed = terms.replies_from.start["seed"] if terms.replies_from else None
        journal = Journal.fresh(terms.card, task.args, memory_mb, files, terms.secret_hosts, task.given, seed)
        return journal, dataset
    if journal.end:
        return journal, None
    resumption.require_secrets(terms.granted(journal.start["secret_hosts"]), terms.secret_hosts)
    return journal, resumption.same_dataset(journal.start["datasets"], sources, load)
