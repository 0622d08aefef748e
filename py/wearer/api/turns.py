"""Wearing a hermit turn by turn: the caller is its brain, and no process waits between two replies.

Each turn replays the stored run, gives it at most one reply or answer, and goes on to its next `infer`, or
its next question for the caller's user.
"""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

from wearer.api.answers import ReadsRequests
from wearer.api.questions import answering, as_turn
from wearer.api.results import Result, Turn, as_error
from wearer.api.runs import wear
from wearer.core.runs.run import not_begun
from wearer.core.shapes.events import Listener, WearEvent, unheard
from wearer.core.shapes.needs import ReplyNeed
from wearer.core.shapes.records import BY_CALLER, Proof
from wearer.core.shapes.steps import Exchange
from wearer.core.steps.prompts import what_is_new, whole_prompt
from wearer.core.steps.replies import require_fit, written_reply
from wearer.errors import Code, Paused, Refused, WearerError, WrongCall
from wearer.native.resolve.names import CardName
from wearer.native.store.history import Store, StoredRun
from wearer.native.store.keeper import only_process

__all__ = ["Turn", "answer", "refusal", "reply", "resume", "start"]


def start(card: CardName | None = None, task: str | None = None, **options: Any) -> Turn:
    """Runs as far as the first `infer`. It takes `wear`'s options, but for `brain` and `keep`."""
    if options.keys() & {"brain", "keep"}:
        raise WrongCall("Turn by turn, the caller is the brain and the run is kept. Leave those options out.")
    earlier = options.get("resume")
    if isinstance(earlier, str) and _is_worn_by_turns(earlier):
        return resume(earlier, card=card, task=task, **options)
    return _advance(_Caller(options.pop("on_event", None)), card=card, task=task, **options)


def resume(run: str, **options: Any) -> Turn:
    """Goes on to the prompt or question that the run waits at, and gives it whole. Takes `wear`'s options."""
    caller = _Caller(options.pop("on_event", None))
    return _go_on(run, lambda stored: _advance(caller, **{**options, "resume": run}))


def reply(
    run: str,
    text: str,
    *,
    step: int | None = None,
    on_event: Listener | None = None,
    signal: threading.Event | None = None,
) -> Turn:
    """Replies to the prompt that the run waits at, which must be that of `step` if one is named.

    A reply that is not taken gives the status "refused", with the question that is still open.
    """
    if not isinstance(text, str) or not (step is None or type(step) is int):
        raise WrongCall("`text` must be text, and `step` a whole number.")

    def replying(stored: StoredRun) -> Turn:
        if stored.proof["end"]:
            raise Refused(
                Code.STALE_REPLY,
                f"This run has ended, and takes no reply. See it with: wearer runs show {run}",
            )
        caller = _Caller(on_event, text, _step_answered(stored, step, text), stored)
        turn = _advance(caller, resume=run, signal=signal)
        if turn.question is None or caller.answered:
            return turn
        why = "That reply was not taken, as the hermit waits for your user's answer, and not for its model."
        return _refused(turn, Refused(Code.STALE_REPLY, why))

    return _go_on(run, replying)


def answer(
    run: str, text: str, *, step: int, on_event: Listener | None = None, signal: threading.Event | None = None
) -> Turn:
    """Gives the user's answer to the `question` at `step`. It is never taken as a reply to a prompt."""

    def answered(stored: StoredRun) -> Turn:
        return _advance(_Caller(on_event), resume=run, ask=answering(stored, text, step), signal=signal)

    return _go_on(run, answered)


def _step_answered(stored: StoredRun, named: int | None, text: str) -> int | None:
    """None if the reply may be to the last question: it is a repeat, or the next one was never shown."""
    coming = len(stored.proof["steps"]) + 1
    if named is not None:
        return named if named == coming else None
    error = stored.outcome and stored.outcome["error"]
    was_shown = error and error["code"] == Code.REPLY_NEEDED
    return coming if was_shown and not _repeats_last_reply(stored.proof, text) else None


def _repeats_last_reply(proof: Proof, text: str) -> bool:
    last = next((step for step in reversed(proof["steps"]) if step["import"] == "infer"), None)
    if last is None:
        return False
    interface = proof["start"]["card"].get("interface", "")
    exchange = Exchange(capability="infer", interface=interface, request=last["request"], reply=None)
    try:
        written = written_reply(exchange, {"text": text, "tool": "", "values": {}})
    except Refused:  # it does not fit the last request, so it is meant for the next
        return False
    return written.strip() == last["reply"].strip()


def _go_on(run: str, take_turn: Callable[[StoredRun], Turn]) -> Turn:
    if not isinstance(run, str):
        raise WrongCall("`run` must be a run's id.")
    known = None
    try:
        _stored(run)  # so that only a real id names a lock
        known = run
        with only_process(run):
            return take_turn(_stored(run))
    except Refused as error:
        return refusal(error, known)


def refusal(error: WearerError, run: str | None = None) -> Turn:
    """A turn that did not begin."""
    return Turn(**vars(Result.of(not_begun(error), run)))


def _stored(run: str) -> StoredRun:
    with Store() as store:
        stored = store.read(run)
    # Whoever may reply must not thereby get the grants of a run that was given to another brain.
    if not stored.terms.get("by_turns"):
        raise Refused(Code.NO_RUN, f"The run {run} is not being worn turn by turn. Start one with --turns.")
    return stored


def _is_worn_by_turns(run: str) -> bool:
    try:
        return bool(_stored(run))
    except Refused:
        return False


def _advance(caller: "_Caller", **options: Any) -> Turn:
    result = wear(**options, brain=caller, on_event=caller.hear)
    turn = as_turn(result)
    needs_reply = result.error and result.error.code == Code.REPLY_NEEDED
    if (needs_reply or result.question is not None) and not _is_stored(result):
        unkept = Refused(Code.STORAGE, "The run cannot wait for a reply, as it could not be kept.")
        return _refused(replace(turn, question=None), unkept)
    if not (caller.waiting and needs_reply):
        return turn
    new = what_is_new(caller.answered, caller.waiting, caller.step) if caller.answered else None
    turn = replace(
        turn, step=caller.step, prompt=new or whole_prompt(caller.waiting, caller.step), whole=not new
    )
    return _refused(turn, caller.refusal) if caller.refusal else turn


def _is_stored(result: Result) -> bool:
    """If the store is behind, the next reply would go to an earlier question."""
    if not (result.run and result.proof):
        return False
    try:
        return _stored(result.run).proof["fingerprint"] == result.proof["fingerprint"]
    except Refused:
        return False


def _refused(turn: Turn, error: WearerError) -> Turn:
    return replace(turn, status="refused", error=as_error(error.to_json()))


class _Caller(ReadsRequests):
    """A brain that has at most one reply, for one step. At any other question it pauses the run."""

    label = BY_CALLER

    def __init__(
        self,
        listener: Listener | None,
        text: str | None = None,
        text_for: int | None = None,
        stored: StoredRun | None = None,
    ) -> None:
        self._listener = listener or unheard
        self._text, self._text_for, self._stored = text, text_for, stored
        self.step = 0
        self.answered: ReplyNeed | None = None
        self.waiting: ReplyNeed | None = None
        self.refusal: WearerError | None = None

    def hear(self, event: WearEvent) -> None:
        if event["type"] == "call":
            self.step = event["n"]
        self._listener(event)

    def answer(self, need: ReplyNeed) -> str:
        text, self._text = self._text, None
        if text is not None:
            try:
                self._require_fit(need, text)
            except WearerError as error:
                self.refusal = error
            else:
                self.answered = need
                return text
        self.waiting = need
        raise Paused(Code.REPLY_NEEDED, f"The hermit waits for a reply at step {self.step}.")

    def _require_fit(self, need: ReplyNeed, text: str) -> None:
        if self._text_for != self.step:
            raise Refused(
                Code.STALE_REPLY,
                f"That reply was not taken, as it may be meant for another step than {self.step}, where the "
                f"hermit now waits. Read its prompt, and name step {self.step} when you reply.",
            )
        card = cast(StoredRun, self._stored).proof["start"]["card"]
        require_fit(need["request"], card.get("interface", ""), card["buffer_bytes"], text)
