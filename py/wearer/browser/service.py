"""The worker's entry point: each operation takes JSON and gives a value, an error, or a need."""

import gc
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, cast

from wearer.browser.answers import Answers
from wearer.browser.companion import CompanionTransport
from wearer.browser.engine import BrowserEngine
from wearer.browser.files import Files, attached
from wearer.browser.library import fetch_on_first_import
from wearer.browser.named_hermit import NamedHermit
from wearer.browser.rehearsal import rehearsal
from wearer.browser.replay import ChainReplay
from wearer.browser.shells import PageShells
from wearer.browser.transport import PageTransport, XhrTransport
from wearer.browser.wall import WalledTransport, require_confinable
from wearer.core.cards import roster
from wearer.core.cards.card import read_card
from wearer.core.cards.index import Indexes
from wearer.core.cards.tools import as_tools, call_options
from wearer.core.nesting import parse_message
from wearer.core.policy.budget import read_budget
from wearer.core.policy.consent import describe, stated_price
from wearer.core.ports import Need, Ports
from wearer.core.runs.citations import parts_of
from wearer.core.runs.disclosure import disclosed
from wearer.core.runs.evidence import runs_behind, to_bundle
from wearer.core.runs.export import exportable
from wearer.core.runs.handover import handed_back
from wearer.core.runs.inputs import checked
from wearer.core.runs.journal import Journal
from wearer.core.runs.request import Request, read_request, read_task, read_texts
from wearer.core.runs.run import Outcome, Run
from wearer.core.runs.settings import Settings, with_readings
from wearer.core.runs.start import begin
from wearer.core.runs.terms import Earlier, Terms, merge
from wearer.core.runs.verification import caveat, failed_verdict
from wearer.core.runs.warnings import run_warnings
from wearer.core.shapes import operations as op
from wearer.core.shapes.documents import Document
from wearer.core.shapes.events import WearEvent
from wearer.core.shapes.hermits import (
    Connection,
    FoundJson,
    PassageJson,
    Preview,
    Recheck,
    Sheet,
    ToolDeclaration,
)
from wearer.core.shapes.needs import NeedJson
from wearer.core.shapes.notes import Note
from wearer.core.shapes.options import TermsJson
from wearer.core.shapes.records import Bundle, Claim
from wearer.core.shapes.sources import SourceJson
from wearer.core.shapes.track_records import EntryToReplay
from wearer.core.shells.doctrine import passages
from wearer.core.shells.python import as_passages, looks_like_python, without_source
from wearer.core.steps.explanations import explain
from wearer.core.steps.replies import reply_form, written_reply
from wearer.core.track_record.listing import with_record
from wearer.errors import Refused, WearerError
from wearer.models.connection import check_connection

if TYPE_CHECKING:
    from wearer.browser.workshop import Workshop


@dataclass
class _Attachment:
    bridge: Any
    blob: Any

    def read(self) -> bytes:
        return cast(bytes, self.bridge.read(self.blob).to_bytes())


class Service:
    def __init__(self, bridge: Any) -> None:
        self._bridge = bridge
        self._post, self._post_step = bridge.emit, bridge.emitStep
        self._answers = Answers()
        ask = self._answers.ask
        fetch_on_first_import(ask)
        page = PageTransport(ask)
        self._xhr = XhrTransport(bridge, ask)
        self._companion = CompanionTransport(page, ask)
        self._shells = PageShells(ask, self._companion)
        self._files = Files(bridge, ask, self._emit)
        transport = WalledTransport(self._xhr, page, bridge.wall, self._companion)
        self._ports = Ports(
            BrowserEngine(bridge, ask), transport, self._emit, bridge.write, self._sleep, self._ask
        )
        self._operations: op.Operations = {
            "find": self.op_find,
            "inspect": self.op_inspect,
            "mount": self.op_mount,
            "doctrine": self.op_doctrine,
            "source": self.op_source,
            "project": lambda given: self._workshop.project(self._name(given).hermit[1].data),
            "pack": lambda given: self._workshop.pack(given),
            "attach": self.op_attach,
            "read_document": self.op_read_document,
            "explain": lambda given: explain(given["exchange"], given["before"]),
            "reply_form": lambda given: reply_form(given["exchange"]),
            "write_reply": lambda given: written_reply(given["exchange"], given["entered"]),
            "connect": self.op_connect,
            "terms": self.op_terms,
            "prepare": self.op_prepare,
            "run": self.op_run,
            "replay": self.op_replay,
            "claim": self.op_claim,
            "exportable": self.op_exportable,
            "disclosed": disclosed,
            "parts": lambda given: parts_of(given["start"]),
            "check_inputs": lambda given: checked(read_card(given["card"]).inputs, given["inputs"]),
            "handed_back": lambda given: handed_back(given["stderr"]),
            "warnings": lambda given: run_warnings(given["steps"]),
            "keep_note": self.op_keep_note,
            "notes": self.op_notes,
            "whole_task": lambda given: read_task(given).args[0],
            "runs_behind": lambda given: list(runs_behind(given["cited"], given["given_to"].get)),
            "evidence": lambda given: to_bundle(given["given"], given["given_to"].get),
            "recheck": self.op_recheck,
            "entry_to_replay": self.op_entry_to_replay,
            "tools": self.op_tools,
            "tool_options": lambda given: call_options(read_card(given["card"]), given["inputs"]),
        }
        self._is_warm = False
        # What the present operation has done so far, as each need makes it begin again.
        self._work: Callable[[], object] | None = None
        self._named: NamedHermit | None = None
        self._run: Run | None = None
        self._logging = False

    def handle(self, operation: str, text: str) -> str:
        """Begins an operation. After a need, the worker calls `deliver` and then `proceed`."""
        given = parse_message(text)
        self._companion.offer(given["relay"])
        self._xhr.watching = True
        self._work = partial(cast(Mapping[str, Callable[..., object]], self._operations)[operation], given)
        return self.proceed()

    def deliver(self, text: str, attachment: Any = None) -> None:
        self._answers.deliver({**parse_message(text), "attachment": _Attachment(self._bridge, attachment)})

    def proceed(self) -> str:
        assert self._work
        try:
            reply = {"value": self._work()}
        except Need as need:
            return json.dumps({"need": need.need})
        except WearerError as error:
            failure: op.OperationError = {**error.to_json(), "status": error.status, "step": error.step}
            reply = {"error": failure}
        self._finish()
        return json.dumps(reply)

    def op_find(self, given: op.FindInput) -> FoundJson:
        mounted = [(dict(each["card"]), each["source"]) for each in given["mounted"]]
        return replace(self._indexes(given), mounted=mounted).find(given["text"]).to_json()

    def op_inspect(self, given: op.InspectInput) -> Sheet:
        card, shell = self._name(given).hermit
        sheet: Sheet = {**describe(card, shell), "price": stated_price(card)}
        return with_record(sheet, card, self._companion) if given.get("track_record") else sheet

    def op_mount(self, given: op.MountInput) -> Sheet:
        if not given.get("hash"):
            advice = "To take it all the same, mount it with its `hash`."
            roster.hold_to_key(self._name(given).hermit[0], given["mounted"], advice)
        return self.op_inspect(given)

    def op_doctrine(self, given: op.HermitInput) -> list[PassageJson]:
        source = self.op_source(given)
        if source["runtime"] == "recognised":
            return as_passages(source)
        _, shell = self._name(given).hermit
        return [{"text": text, "runtime": runtime} for text, runtime in passages(shell.data)]

    def op_source(self, given: op.HermitInput) -> SourceJson:
        _, shell = self._name(given).hermit
        return self._workshop.source(shell.data) if looks_like_python(shell.data) else without_source(False)

    def op_attach(self, given: op.PreviewInput) -> Preview:
        files = with_readings(attached(given["files"]), given.get("reading"))
        return self._files.load(self._files.sources(files, given["files"])).preview()

    def op_read_document(self, given: op.AttachInput) -> Document:
        from wearer.browser.documents import read

        return read(self._files.sources(attached(given["files"]), given["files"])[0], self._answers.ask)

    def op_connect(self, given: op.ConnectInput) -> Connection:
        return check_connection(given.get("brain"), self._ports, given["think"])

    def op_terms(self, given: op.RunInput) -> TermsJson:
        """A form shows these before it has a model."""
        request = replace(_request(given), is_draft=True)
        lacks_model = isinstance(request.brain, WearerError)
        return self._terms(given, replace(request, brain=None) if lacks_model else request).to_json()

    def op_prepare(self, given: op.RunInput) -> None:
        if not self._is_warm:
            self._run = self._run or rehearsal(self._ports.engine)
            self._run.advance()
            self._is_warm = True
        terms = self._terms(given, replace(_request(given), is_draft=True))
        terms.shell.compiled(self._ports.engine, terms.budget.memory_mb)
        if terms.data:
            self._files.load(self._files.sources(terms.data, given["files"]))

    def op_run(self, given: op.RunInput) -> op.Ending:
        if self._run is None:
            terms = self._terms(given, _request(given))
            other_keys = read_texts(given.get("other_keys"), "`otherKeys` must be a list of texts.")
            sources = self._files.sources(terms.data, given["files"])
            self._run = begin(terms, sources, self._files.load, self._ports, other_keys)
        if given["keep"] and not self._logging:
            self._answers.ask({"kind": "log"})
            self._logging = True
        return _ending(self._run, self._run.advance())

    def op_replay(self, given: op.ReplayInput) -> op.ReplayEnding:
        if not isinstance(self._run, ChainReplay):
            named, budget = self._name(given), read_budget(given.get("budget"))
            try:
                assert named.recorded
                self._run = ChainReplay(
                    named.hermit[1], named.recorded[1], budget, self._ports, named.earlier_shell
                )
            except Refused as error:
                refusal = Outcome(error.status, error=error).to_json()
                return {
                    **refusal,
                    "end": None,
                    "fingerprint": "",
                    "warnings": [],
                    "data": None,
                    "verdict": failed_verdict(error),
                }
        outcome = self._run.advance()
        return {**_ending(self._run, outcome), "verdict": self._run.verdict(outcome)}

    def op_claim(self, given: op.HermitInput) -> Claim:
        try:
            recorded = self._name(given).recorded
        except Refused as error:
            return {
                "proof": None,
                "parts": None,
                "caveat": "",
                "warnings": [],
                "verdict": failed_verdict(error),
            }
        assert recorded
        run = recorded[1]
        return {
            "proof": run.bundle(),
            "parts": parts_of(run.start),
            "caveat": caveat(run.steps),
            "warnings": run_warnings(run.steps),
            "verdict": None,
        }

    def op_exportable(self, given: op.HermitInput) -> Bundle:
        recorded = self._name(given).recorded
        assert recorded
        return exportable(recorded[1])

    def op_keep_note(self, given: op.KeepNoteInput) -> Note:
        from wearer.core.notes.excerpts import keep

        recorded = self._name(given).recorded
        assert recorded
        return keep(recorded[1], given["verdict"], given)

    def op_notes(self, given: op.NotesInput) -> list[Note]:
        from wearer.core.notes import flags, offers

        if "resting_on" in given:
            return flags.resting_on(given["resting_on"], given)
        return offers.offered(given["task"], given) if "task" in given else flags.reviewed(given)

    def op_recheck(self, given: op.RecheckInput) -> Recheck:
        return roster.recheck(read_card(given["mounted"], given["source"]), self._indexes(given))

    def op_entry_to_replay(self, given: op.EntryInput) -> EntryToReplay:
        from wearer.core.track_record.files import to_replay

        return to_replay(read_card(given["card"], given["source"]), given["listed"], self._companion)

    def op_tools(self, given: op.ToolsInput) -> list[ToolDeclaration]:
        return as_tools(map(read_card, given["cards"]))

    @cached_property
    def _workshop(self) -> "Workshop":
        from wearer.browser.workshop import Workshop

        return Workshop(self._answers.ask, PageTransport(self._answers.ask))

    def _indexes(self, given: op.Searching) -> Indexes:
        return Indexes(self._companion, given["indexes"], given["base"])

    def _name(self, given: op.HermitInput, resuming: bool = False) -> NamedHermit:
        if self._named is None:
            self._named = NamedHermit(given, self._shells, self._companion, self._answers.ask, resuming)
        return self._named

    def _terms(self, given: op.RunInput, request: Request) -> Terms:
        named = self._name(given, resuming=True)
        card, shell = named.hermit
        earlier = _earlier(named.recorded[1], given.get("stored")) if named.recorded else None
        if card.source and not earlier:  # a file without a card claims no id
            roster.hold_to_pin(card, given["mounted"])
        terms = merge(card, shell, request, earlier=earlier)
        require_confinable(terms.scopes)
        return terms

    def _ask(self, need: NeedJson) -> Any:
        if need["kind"] == "payment" and not self._companion.covers(need["purchase"]["url"]):
            from wearer.browser.sellers import require_payable_from_page

            require_payable_from_page(need["purchase"], self._ports.transport)
        return self._answers.ask(need)

    def _emit(self, event: WearEvent) -> None:
        if event["type"] == "step":
            self._answers.clear()
            self._xhr.watching &= event["step"]["import"] != "infer"
            self._post_step(json.dumps(event))
        elif event["type"] == "start":
            self._post(json.dumps({**event, "steps": []}))  # they went one by one, as a string has a limit
        elif not (event["type"] == "retry" and self._answers.catching_up):
            self._post(json.dumps(event))

    def _sleep(self, seconds: float) -> None:
        if not self._answers.catching_up:
            self._bridge.sleep(seconds)

    def _finish(self) -> None:
        self._answers.clear()
        had_run = self._run is not None
        self._work = self._named = self._run = None
        self._logging = False
        if had_run:
            self._is_warm = True
            gc.collect()  # a finished guest's memory hangs on cycles that are too small to prompt this


def _request(given: op.RunInput) -> Request:
    return read_request(given, attached(given["files"]))


def _earlier(journal: Journal, stored: op.Stored | None) -> Earlier:
    if stored is None:
        return Earlier(journal)
    journal.private = {notes["n"]: notes for notes in stored["notes"]}
    return Earlier(journal, Settings(private=stored["private"]), stored["warnings"])


def _ending(run: Run, outcome: Outcome) -> op.Ending:
    end, fingerprint = run.journal.end, run.journal.fingerprint
    return {
        **outcome.to_json(),
        "end": end,
        "fingerprint": fingerprint,
        "warnings": run.warnings,
        "data": run.output.handover.data,
    }
