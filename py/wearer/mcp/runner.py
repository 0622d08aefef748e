"""Runs on the caller's behalf. It chooses the hermit, the task and its replies, and the person all else."""

import contextlib
import hashlib
import json
import threading
from collections.abc import Iterator
from dataclasses import dataclass

import wearer
from wearer.api import turns
from wearer.api.answers import Ask, Brain
from wearer.api.questions import answering, as_turn, worded
from wearer.api.results import Turn
from wearer.core.cards.card import read_card
from wearer.core.ports import Json
from wearer.core.shapes.events import WearEvent
from wearer.core.shapes.options import EndpointJson
from wearer.errors import Code, Refused, quoted
from wearer.mcp.brake import Brake
from wearer.mcp.grants import grant_command
from wearer.mcp.results import page, shown
from wearer.mcp.sizes import as_json
from wearer.models.endpoint import NoBrain
from wearer.native.resolve.names import Untrusted
from wearer.native.store.history import StoredRun
from wearer.native.store.keeper import only_process
from wearer.native.store.mcp_runs import McpRuns

_WAITS_FOR = {"infer": "the model", "http_get": "a host", "query": "a query", "ask": "an answer"}


@dataclass(frozen=True)
class Settings:
    """From the server's flags."""

    brain: EndpointJson | Brain | None
    index: str | None
    budget: Json
    wait: float  # seconds until a call is answered, even if it is still running


def call_key(index: str | None, card: str, **asked: object) -> str:
    """Equal for calls of `wear` that ask for the same thing, under the same mount."""
    with McpRuns() as store:
        mount = store.mounts().get(card.strip())
    call = [card.strip(), asked, index, mount and mount.mounted_ms]
    return hashlib.sha256(json.dumps(call, sort_keys=True).encode()).hexdigest()


class Wearing:
    """One tool call, on one thread. Others may read `progress` and `run`, and use `signal` and `brake`."""

    def __init__(self, settings: Settings) -> None:
        self._doing = "Starting."
        self.its_words = ""  # the hermit's own progress, marked as such
        self.run: str | None = None
        self.signal = threading.Event()
        self.brake = Brake(self.signal)
        self._settings = settings
        self._store = McpRuns()
        self._held = contextlib.ExitStack()
        self._name = ""
        self._call: str | None = None
        self._notices: list[str] = []
        self._turn: Turn | None = None

    @property
    def progress(self) -> str:
        return self._doing + self.its_words

    def wear(self, call: str, card: str, **asked: object) -> Json:
        """`asked` is the `task`, `args` or `inputs`."""
        with self._open():
            self._name, self._call = card.strip(), call
            mount = self._store.mounts().get(self._name)
            # A caller whose call timed out, or whose server died, knows no id. It can only call again.
            for run in self._store.unanswered(call):
                with contextlib.suppress(Refused):
                    if (turn := self._pick_up(run)).proof:
                        return self._result(turn)
            self.run = None
            return self._result(self._begin(asked, mount.hash if mount else None))

    def reply(self, run: str, text: str, step: int | None = None) -> Json:
        with self._open():
            self._name, self.run = self._store.own(run).name, run
            self._still_granted(run)
            return self._result(turns.reply(run, text, step=step, on_event=self._hear, signal=self.signal))

    def answer(self, run: str, step: int, answer: str) -> Json:
        with self._open():
            self._name = self._store.own(run).name
            return self._result(self._go_on(run, ask=answering(self._store.read(run), answer, int(step))))

    def resume(self, run: str, accept: bool = False) -> Json:
        with self._open():
            self._name = self._store.own(run).name
            return self._result(self._go_on(run, accept))

    def read(self, run: str, part: str, offset: int = 0) -> Json:
        with self._open():
            prompt = self._store.own(run).prompt
        kept = wearer.open_run(run)
        held = kept.held["reply"] if kept.held else ""
        texts = {"prompt": prompt, "held": held, "stdout": kept.stdout, "stderr": kept.stderr}
        texts |= {"for_user": worded(kept), "data": as_json(kept.data)}
        return page(run, part, texts[part], int(offset))

    def delivered(self) -> None:
        """From here on, an equal call begins a new run."""
        if (turn := self._turn) and turn.run and turn.proof:
            # The run's result counts for more than a store that has since failed.
            with contextlib.suppress(Refused), McpRuns() as store:
                store.answered(turn.run, turn.prompt or "")

    @contextlib.contextmanager
    def _open(self) -> Iterator[None]:
        with self._store, self._held:
            yield

    def _begin(self, asked: Json, pin: str | None) -> Turn:
        options: Json = asked | self._options() | {"index": self._settings.index, "hash": pin}
        if self._settings.brain is None:
            return turns.start(Untrusted(self._name), **options)
        return as_turn(wearer.wear(Untrusted(self._name), brain=self._settings.brain, **options))

    def _pick_up(self, run: str) -> Turn:
        """To go on would discard a held reply that the caller has not seen."""
        kept = wearer.open_run(run)
        return Turn(**vars(kept)) if kept.held else self._go_on(run)

    def _go_on(self, run: str, accept: bool = False, ask: Ask | None = None) -> Turn:
        """With the kind of brain that it had, and any budget that the person has raised since."""
        self.run, terms, options = run, self._still_granted(run).terms, self._options()
        had: Json = dict(terms.get("budget", {}))
        options["budget"] = {name: max(now, had.get(name, now)) for name, now in options["budget"].items()}
        options |= {"accept": accept, "ask": ask}
        if terms.get("by_turns"):
            return turns.resume(run, **options)
        try:
            with only_process(run):
                return as_turn(wearer.wear(resume=Untrusted(run), brain=self._settings.brain, **options))
        except NoBrain:
            raise Refused(
                Code.BAD_BRAIN, "This run had the person's model, and the server now has none. Begin another."
            ) from None

    def _still_granted(self, run: str) -> StoredRun:
        """What the person has taken from a mount is not to be had through a run that began earlier."""
        stored, mount = self._store.read(run), self._store.mounts().get(self._name)
        is_mounted = mount and mount.hash == stored.proof["start"]["card"]["content_hash"]
        granted = {*mount.grants["http_get"], *mount.grants["query"]} if mount and is_mounted else set()
        if stored.proof["end"] or granted >= {*stored.terms.get("hosts", []), *stored.terms.get("data", [])}:
            return stored
        raise Refused(
            Code.UNMOUNTED,
            "This run has hosts or files that its hermit is not mounted with. Begin another, or ask the "
            "person to mount it with them.",
        )

    def _options(self) -> Json:
        mount = self._store.mounts().get(self._name)
        budget = self._settings.budget | dict(mount.budget if mount else {})
        return {"budget": budget, "on_event": self._hear, "signal": self.signal}

    def _hear(self, event: WearEvent) -> None:
        self.brake.hear(event)
        if event["type"] == "kept" and event["id"] != self.run:
            self.run = event["id"]
            # Locked first, so that an equal call does not take a live run for an abandoned one.
            self._held.enter_context(only_process(self.run))
            self._store.add(self.run, self._name, self._call)
        elif event["type"] == "notice":
            self._notices.append(event["message"])
        elif event["type"] == "progress":
            self.its_words = f" In its own words: {quoted(event['text'])}"
        elif event["type"] == "starting":
            self._now("the hermit is starting")
        elif event["type"] in ("running", "step"):
            self._now("the hermit is working")
        elif event["type"] == "call":
            self._now(f"step {event['n']} waits for {_WAITS_FOR[event['import']]}")
        elif event["type"] == "retry":
            self._now(f"the model failed, and is asked again in {event['seconds']:g} s")

    def _now(self, doing: str) -> None:
        self._doing = f"Run {self.run or 'not kept'}: {doing}."

    def _result(self, turn: Turn) -> Json:
        self._turn, grant = turn, None
        if turn.proof:
            card = read_card(turn.proof["start"]["card"])
            with contextlib.suppress(Refused):
                if card.id not in self._store.mounts():
                    grant = grant_command(card, self._name, self._settings.index)
        return shown(turn, grant, self._notices)
