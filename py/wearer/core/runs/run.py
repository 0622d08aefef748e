"""A run: execute the shell, answer from the journal until it runs out, then answer for real.

Pausing, resuming, rewinding and verifying are all this one loop.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from time import monotonic

from wearer.core.imports import Answer
from wearer.core.imports.questions import Unanswered
from wearer.core.policy.budget import Budget, out_of_memory
from wearer.core.ports import Ports, now_ms
from wearer.core.runs.attempt import Attempt
from wearer.core.runs.citations import parts_of
from wearer.core.runs.handover import handed_back
from wearer.core.runs.journal import Journal, public_notes
from wearer.core.runs.launch import Launch
from wearer.core.runs.output import Output
from wearer.core.runs.warnings import run_warnings
from wearer.core.shapes.events import EarlierEvent, StepEvent
from wearer.core.shapes.hermits import StepKind
from wearer.core.shapes.options import TermsJson
from wearer.core.shapes.records import OutcomeJson, Proof, ResultJson, Step
from wearer.core.shells.shell import Shell
from wearer.core.text import encode, fit
from wearer.core.wasi.process import Exit
from wearer.errors import Code, Failed, Status, WearerError, quoted

# Failures that follow from the shell and the replies alone, so a replay meets them too.
_OWN_FAULTS = {Code.BAD_POINTER, Code.REQUEST_TOO_LARGE}
# A refused memory.grow is invisible to the host. These are the runtimes' words for one.
_NO_MEMORY = re.compile(r"out of memory|memory allocation of \d+ bytes failed|cannot allocate memory", re.I)
_PREVIEW = 2000
_UNDECLARED_QUESTION = 'The hermit asked a question and got no answer, as its card lacks "asks": true.'


@dataclass(frozen=True)
class Outcome:
    status: Status
    exit_code: int | None = None
    error: WearerError | None = None
    held: Step | None = None

    def to_json(self) -> OutcomeJson:
        error = self.error.to_json() if self.error else None
        outcome: OutcomeJson = {"status": self.status, "exit_code": self.exit_code, "error": error}
        if isinstance(self.error, Unanswered):
            outcome["question"] = self.error.question
        return {**outcome, "held": self.held} if self.held else outcome


def not_begun(error: WearerError, resumed: Proof | None = None) -> ResultJson:
    """A run that could not go on is still the run that it was."""
    outcome, proof = Outcome(error.status, error=error), None if error.status == "refused" else resumed
    return {**outcome.to_json(), **handed_back(""), "stdout": "", "warnings": [], "proof": proof}


class Diverged(Failed):
    def __init__(self, step: int | None, why: str) -> None:
        where = f"Step {step}" if step else "The end"
        super().__init__(Code.DIVERGED, f"{where} differs: {why}. This record is not a run of this shell.")
        self.step = step


class Run:
    def __init__(
        self,
        shell: Shell,
        journal: Journal,
        budget: Budget,
        ports: Ports,
        answer: Callable[[StepKind, str], Answer],
        accepted: Step | None = None,
        terms: TermsJson | None = None,
    ) -> None:
        """`accepted` is the reply that an earlier attempt held. A replay has no `terms`."""
        budget.require_memory(journal.start["memory_mb"])
        self.journal = journal
        self.budget = budget
        self.output = Output(budget, ports.write, ports.emit)
        self.replayed = 0  # steps passed in the current attempt
        self._shell = shell
        self._ports = ports
        self._answer = answer
        self._accepted = accepted
        self._held: Step | None = None
        self._given_warnings = terms["warnings"] if terms else []
        self._calls = Counter(step["import"] for step in journal.steps)
        self._passed = 0  # steps passed in any attempt
        self._asked_at: tuple[int, float] | None = None  # set while a call waits for its answer
        self._attempt: Attempt | None = None
        self.ended = False
        shell.compiled(ports.engine, journal.start["memory_mb"])  # the engine may yet refuse it
        for step in journal.steps:
            self._tell({"type": "earlier", "step": step})
        ports.emit({"type": "start", **journal.proof(), "parts": parts_of(journal.start), "terms": terms})

    @property
    def warnings(self) -> list[str]:
        return [*self._given_warnings, *run_warnings(list(self.journal.steps))]

    def advance(self) -> Outcome:
        """After a Need has been met, call it again. A guest that was unwound for it starts over."""
        try:
            attempt = self._attempt if self._attempt and self._attempt.under_way else self._start_over()
            trap = attempt.execute(self._shell, self._ports.engine)
        except Exit as exited:
            return self._ended(attempt, exited.code, self._exit_error(exited.code))
        except WearerError as error:
            if error.code in _OWN_FAULTS:
                return self._ended(attempt, None, error)
            return Outcome(error.status, error=error, held=self._held)
        if trap is None:
            return self._ended(attempt, 0, None)
        return self._ended(
            attempt, None, Failed(Code.TRAP, f"The hermit crashed: {quoted(trap)}. Tell its publisher.")
        )

    def _start_over(self) -> Attempt:
        if accepted := self._accepted:
            self._accepted = None
            self._record(accepted)
        self.replayed = 0
        self.output.rewind()
        start, ports = self.journal.start, self._ports
        launch = Launch(self._shell, start["memory_mb"], self.budget, ports.engine, ports.emit)
        self._attempt = Attempt(start, self._exchange, self._wait, self.output, launch)
        return self._attempt

    def _ended(self, attempt: Attempt, exit_code: int | None, error: WearerError | None) -> Outcome:
        self.output.finish()
        if self.replayed < len(self.journal.steps):
            return Outcome("failed", error=Diverged(self.replayed + 1, "the hermit ended without asking it"))
        stdout, stderr = self.output.text("stdout"), self.output.text("stderr")
        ending = {"exit_code": exit_code, "stdout": stdout, "stderr": stderr}
        for field, value in ending.items():
            if self.journal.end and self.journal.end.get(field) != value:
                return Outcome(
                    "failed", error=Diverged(None, f"the hermit's {field} is not the recorded one")
                )
        try:
            self.journal.close(ending)
        except Failed as too_large:
            return Outcome("failed", error=too_large)
        self.ended = True
        if self.output.handover.has_asked and not self.journal.start["card"].get("asks"):
            self._ports.emit({"type": "notice", "message": _UNDECLARED_QUESTION})
        if error is None:
            return Outcome("done", exit_code)
        memory_mb = self.journal.start["memory_mb"]
        nearly_full = attempt.process.memory.size() > (memory_mb << 20) * 15 // 16
        if error.code not in _OWN_FAULTS and (nearly_full or _NO_MEMORY.search(stderr)):
            error = out_of_memory(memory_mb)
        return Outcome("failed", exit_code, error)

    def _exit_error(self, code: int) -> Failed | None:
        if code == 0:
            return None
        # Some hermits need no task, and a card does not say which, so only the hermit can refuse a blank.
        if "".join(self.journal.start["args"]).strip():
            return Failed(Code.EXIT, f"The hermit exited with status {code}. Its error output may say why.")
        return Failed(
            Code.EXIT,
            f"The hermit was given no task, and exited with status {code}. "
            "Give it one, or see its error output.",
        )

    def _wait(self, nanoseconds: int) -> None:
        # A sleep that comes before a call already made has been slept once.
        if self.replayed == len(self.journal.steps) and self._asked_at is None and not self.journal.end:
            self._ports.sleep(nanoseconds / 1e9)

    def _exchange(self, capability: StepKind, request: str) -> Step:
        if self.replayed < len(self.journal.steps):
            step = self._recorded(capability, request)
        elif self.journal.end:
            raise Diverged(self.replayed + 1, f"the hermit called {capability}, where the record has it end")
        else:
            step = self._live(capability, request)
        self.replayed += 1
        self._passed = max(self._passed, self.replayed)
        return step

    def _recorded(self, capability: StepKind, request: str) -> Step:
        step = self.journal.steps[self.replayed]
        if step["import"] != capability:
            raise Diverged(step["n"], f"the hermit called {capability}, and the record has {step['import']}")
        if step["request"] != request:
            raise Diverged(step["n"], f"the hermit's {capability} request is not the recorded one")
        if step["n"] > self._passed:
            self._ports.emit({"type": "replayed", "n": step["n"]})
        return step

    def _live(self, capability: StepKind, request: str) -> Step:
        if capability != "ask" and self._calls[capability] >= self.budget.calls(capability):
            raise self.budget.out_of_calls(capability)
        self.journal.require_room(request)
        at, began = self._asked_at = self._asked_at or (now_ms(), monotonic())
        self._ports.emit(
            {
                "type": "call",
                "n": self.replayed + 1,
                "import": capability,
                "at": at,
                "request": request[:_PREVIEW],
                # Waiting is not the guest's time. A query is work that it made us do.
                "counts": capability == "query",
            }
        )
        answer = self._answer(capability, request)
        reply = fit(answer.reply, self.journal.start["card"]["buffer_bytes"])
        cut = {"cut_from": len(encode(answer.reply))} if len(reply) < len(answer.reply) else {}
        fields = {
            "import": capability,
            "request": request,
            "reply": reply,
            "by": answer.by,
            "allowed": answer.allowed,
            "at": at,
            "ms": round((monotonic() - began) * 1000),
            "notes": {**public_notes(answer.notes), **cut},
        }
        if answer.doubt:
            self._held = self.journal.next_step(fields)
            raise answer.doubt
        self.journal.keep_private(answer.notes)
        return self._record(fields)

    def _record(self, fields: Mapping[str, object]) -> Step:
        step = self.journal.append(fields)
        self._asked_at = None
        self._calls[step["import"]] += 1
        self._tell({"type": "step", "step": step, "fingerprint": self.journal.fingerprint})
        return step

    def _tell(self, event: EarlierEvent | StepEvent) -> None:
        if private := self.journal.private.get(event["step"]["n"]):
            event["private"] = private
        self._ports.emit(event)
