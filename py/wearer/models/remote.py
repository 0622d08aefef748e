"""A model behind an endpoint: sending, retrying, and falling back to tools in the prompt."""

import json
from dataclasses import replace

from wearer.core.policy.masks import Mask
from wearer.core.ports import Json, NoResponse, Ports, Request, Response
from wearer.errors import Code
from wearer.models import replies
from wearer.models.conversation import AUTO, Called, Conversation, Thought
from wearer.models.dialects import DIALECTS
from wearer.models.endpoint import Endpoint
from wearer.models.frames import framed
from wearer.models.messages import say
from wearer.models.ollama import Ollama
from wearer.models.rejection import ModelFailed, allowed_output, is_slip, refuses_forcing, refuses_tools
from wearer.models.settings import NO_TEMPERATURE, without_refused
from wearer.models.slips import well_formed
from wearer.models.tools import with_safe_names

ATTEMPTS = 4
LONGEST_WAIT = 60
THINKING_SECONDS = 600
LISTING_SECONDS = 15
SHORTEST_KEY = 8  # anything shorter is a placeholder such as "ollama", and masking it would garble replies
COMMAND_FINGERPRINT = "fp_wearer_command"  # how a companion's reply tells that a command wrote it
_NO_TOOLS = "This model takes no tools, so they went in the prompt."
_ONLY_RESPONSES = "It does take them through the Responses API: choose that (kind responses)."


class RemoteBrain:
    def __init__(
        self, endpoint: Endpoint, ports: Ports, attempts: int = ATTEMPTS, seconds: float = THINKING_SECONDS
    ) -> None:
        self.name = endpoint.name
        self.identity = f"{endpoint.kind} {endpoint.base} {endpoint.model}"
        self._endpoint = endpoint
        self._dialect = DIALECTS[endpoint.kind]
        self._ports = ports
        self._attempts = attempts
        self._seconds = seconds
        self._mask = Mask([endpoint.key] if len(endpoint.key) >= SHORTEST_KEY else [], "[key]")
        self._ollama = Ollama(endpoint, self._look_up_in_ollama, self._complete_in_ollama)
        self.takes_tools = not endpoint.tools_in_prompt
        self._refused: list[tuple[str, object]] = []

    def models(self) -> list[str]:
        response = self._send(self._endpoint.url(self._dialect.MODELS), None, LISTING_SECONDS)
        listing = replies.listing(self._endpoint, response, self._mask)
        return sorted(filter(None, set(self._dialect.models(listing))))

    def think(self, conversation: Conversation) -> Thought:
        known = list(self._refused)
        try:
            return self._think(conversation)
        except BaseException:
            self._refused = known  # a call that raises a need must do the same when repeated
            raise

    def _think(self, conversation: Conversation) -> Thought:
        if (ceiling := self._endpoint.max_tokens) and ceiling < (conversation.max_tokens or 0):
            conversation = replace(conversation, max_tokens=None)  # a cut would not be the hermit's doing
        if not (conversation.tools and self.takes_tools):
            return well_formed(self._ask_in_words, conversation)
        safe, own_name = with_safe_names(conversation)
        try:
            thought = well_formed(self._ask_with_tools, safe)
        except ModelFailed as failure:
            if not refuses_tools(failure):
                raise
            thought = well_formed(self._ask_in_words, conversation)
            thought.warnings += [_NO_TOOLS, _ONLY_RESPONSES] if "/responses" in failure.words else [_NO_TOOLS]
            self.takes_tools = False  # only now: a call that raises a need must do the same when repeated
            return thought
        thought.calls = [call._replace(name=own_name(call.name)) for call in thought.calls]
        return thought

    def _ask_with_tools(self, conversation: Conversation) -> Thought:
        try:
            return self._ask(conversation)
        except ModelFailed as failure:
            if conversation.tool_choice == AUTO or not refuses_forcing(failure):
                raise
        # At the end, since earlier thinking is signed for the system text and the turns before it.
        turns = list(conversation.turns)
        say(turns, "user", conversation.tool_choice.in_words)
        thought = self._ask(replace(conversation, turns=turns, tool_choice=AUTO))
        thought.echo = None  # it is signed for a history that the next request will not have
        return thought

    def _ask_in_words(self, conversation: Conversation) -> Thought:
        # Providers refuse past calls to tools that are no longer declared.
        is_plain = not (conversation.tools or any(isinstance(turn, Called) for turn in conversation.turns))
        return self._ask(conversation if is_plain else framed(conversation))

    def _ask(self, conversation: Conversation) -> Thought:
        try:
            return without_refused(self._ask_by_the_best_route, conversation, self._refused)
        except ModelFailed as failure:
            if not is_slip(failure):
                raise
            return Thought(slip=f"a function call that the server could not read ({failure.words})")

    def _ask_by_the_best_route(self, conversation: Conversation) -> Thought:
        ollama = self._ollama
        if (is_asked := ollama.is_likely(conversation)) and ollama.keeps_prompts():
            return ollama.ask(conversation)
        reply = self._complete_in_dialect(conversation)
        thought = self._dialect.thought(reply)
        if conversation.temperature is not None and reply.get("system_fingerprint") == COMMAND_FINGERPRINT:
            thought.warnings.append(NO_TEMPERATURE)
        if self._endpoint.preset == "ollama" or reply.get("system_fingerprint") == "fp_ollama":
            thought.prompt_cut = ollama.doubt(conversation, thought)
            if not is_asked and ollama.keeps_prompts() and thought.prompt_cut:
                return ollama.ask(conversation)
        return thought

    def _complete_in_dialect(self, conversation: Conversation) -> Json:
        def within(limit: int | None) -> Json:
            route, body = self._dialect.request(replace(self._endpoint, max_tokens=limit), conversation)
            return self._persist(self._endpoint, self._endpoint.url(route), body)

        try:
            return within(self._endpoint.max_tokens)
        except ModelFailed as failure:
            if not (allowed := allowed_output(failure)):
                raise
        return within(allowed)

    def _complete_in_ollama(self, route: str, body: Json) -> Json:
        return self._persist(replace(self._endpoint, kind="ollama"), self._ollama_url(route), body)

    def _look_up_in_ollama(self, route: str, body: Json | None) -> Json:
        try:
            response = self._send(self._ollama_url(route), body, LISTING_SECONDS)
            return replies.facts(self._endpoint, response, self._mask)
        except ModelFailed:
            return {}

    def _ollama_url(self, route: str) -> str:
        return f"{str(self._endpoint.base).rstrip('/').removesuffix('/v1')}/api/{route}"

    def _persist(self, endpoint: Endpoint, url: str, body: Json) -> Json:
        def complete() -> Json:
            return replies.completion(endpoint, self._send(url, body, self._seconds), self._mask)

        for attempt in range(1, self._attempts):
            try:
                return complete()
            except ModelFailed as failure:
                # A second failure to connect is most likely a server that is down, or CORS.
                is_down = failure.code == Code.MODEL_UNREACHABLE and attempt > 1
                needs_change = refuses_tools(failure) or is_slip(failure)
                if failure.wait is None or failure.wait > LONGEST_WAIT or is_down or needs_change:
                    raise
                seconds = failure.wait or 2 ** (attempt - 1)
                self._ports.emit(
                    {
                        "type": "retry",
                        "seconds": seconds,
                        "attempt": attempt,
                        "attempts": self._attempts,
                        "message": f"{failure.words}.",
                    }
                )
                self._ports.sleep(seconds)
        return complete()

    def _send(self, url: str, fields: Json | None, timeout: float) -> Response:
        body = json.dumps(fields) if fields else None
        headers = self._dialect.headers(self._endpoint) | (
            {"content-type": "application/json"} if body else {}
        )
        try:
            return self._ports.transport.send(Request(url, "POST" if body else "GET", headers, body, timeout))
        except NoResponse as error:
            lost = error.kind in ("blocked", "unreachable")
            advice = (
                "Use “Test connection” to find the cause" if error.kind == "blocked" else "Check the server"
            )
            raise ModelFailed(
                Code.MODEL_UNREACHABLE if lost else Code.MODEL_ERROR,
                f"{self.name} did not answer: {error}. {advice}",
                str(error),
                0 if lost else None,
            ) from None
