"""“Test connection”: tells apart the ways in which an endpoint can be of no use, and gives the fix."""

from dataclasses import replace

from wearer.core.ports import Ports
from wearer.core.shapes.hermits import Connection
from wearer.core.shapes.needs import Probed
from wearer.errors import Code, Problem, Refused, quoted
from wearer.models.conversation import Conversation, Thought
from wearer.models.doubts import ran_out
from wearer.models.endpoint import Endpoint, read_endpoint
from wearer.models.rejection import ModelFailed
from wearer.models.remote import RemoteBrain

_WORD_SECONDS = 120  # a local server may first have to load its model
_ALLOWING = {
    "ollama": "Set OLLAMA_ORIGINS={page} in its environment, and restart it",
    "lmstudio": "Switch on “Enable CORS” in its server settings, or run `lms server start --cors`",
    "llamacpp": "Start it with --cors-origins {page}",
    "vllm": "Check the key, whose refusal looks alike. Then pass it --allowed-origins '[\"{page}\"]'",
}
_ALLOWING_OTHER = "Check the key, whose refusal can look the same. Then have it allow {page} by CORS"


def check_connection(given: object, ports: Ports, think: bool) -> Connection:
    """Lists the models. With `think`, the chosen one also answers, which costs a few tokens."""
    models: list[str] = []
    try:
        endpoint = read_endpoint(given, needs_model=think)
    except Refused as error:
        return {"ok": False, "url": "", "models": models, "problem": error.to_json()}
    brain = RemoteBrain(replace(endpoint, max_tokens=32), ports, attempts=1, seconds=_WORD_SECONDS)
    problem: Problem | None = None
    try:
        models = _listed(brain, endpoint, think)
        if think:
            _require_an_answer(endpoint, brain.think(Conversation.of("Reply with one word.")))
        elif models and endpoint.model and not {endpoint.model, f"{endpoint.model}:latest"} & {*models}:
            raise ModelFailed(
                Code.UNKNOWN_MODEL, f"It lists no model named {quoted(endpoint.model)}. Choose another"
            )
    except ModelFailed as failure:
        code, message = failure.code, failure.message
        if code == Code.MODEL_UNREACHABLE:
            code, message = _diagnosis(endpoint, ports.ask({"kind": "probe", "url": endpoint.url("models")}))
        problem = {"code": code, "message": f"{message}."}
    return {"ok": problem is None, "url": str(endpoint.base), "models": models, "problem": problem}


def _require_an_answer(endpoint: Endpoint, thought: Thought) -> None:
    if thought.refusal:
        message = f"{endpoint.name} gave no answer: {quoted(thought.refusal, 500)}. Choose another model"
        raise ModelFailed(Code.MODEL_REFUSED, message)
    # A model that reasons may spend these few tokens before it says a word.
    if not (thought.text.strip() or thought.reasoning or thought.calls or ran_out(thought)):
        raise ModelFailed(Code.EMPTY_REPLY, f"{endpoint.name} gave an empty reply. Choose another model")


def _listed(brain: RemoteBrain, endpoint: Endpoint, think: bool) -> list[str]:
    if (endpoint.preset, endpoint.kind) == ("azure", "anthropic"):
        if think:
            return []
        raise ModelFailed(
            Code.UNKNOWN_MODEL,
            "Claude on Azure lists no models. Give your deployment's name, and test it with a question",
        )
    try:
        # Azure lists base models, and a request names a deployment.
        names = brain.models()
        return [] if endpoint.preset == "azure" else names
    except ModelFailed:
        if think:  # a server can answer without listing, and its answer is the better test
            return []
        raise


def _diagnosis(endpoint: Endpoint, probe: Probed) -> tuple[Code, str]:
    """A browser hides why a request failed. `probe` says whether one that needs no CORS got through."""
    origin, page = endpoint.base.origin, probe["page"]
    if probe["redirects"]:
        return Code.MODEL_UNREACHABLE, (
            f"{origin} answers with a redirect. A prompt or a key never follows one to another host, "
            "so enter the address that it leads to"
        )
    if probe["reachable"] and endpoint.preset == "openai":
        return (
            Code.WRONG_KEY,
            f"{origin} is up, and hides its refusal of a wrong key from pages. Check the key",
        )
    if probe["reachable"]:
        fix = _ALLOWING.get(endpoint.preset, _ALLOWING_OTHER).format(page=page)
        return Code.ORIGIN_REFUSED, f"{origin} is up, but does not let this page read its replies. {fix}"
    if origin.is_private and probe["permission"] == "denied":
        return Code.LOCAL_BLOCKED, (
            "This browser blocks this page from local addresses. Allow local network access in the site's "
            "settings, beside the address bar, or serve the wearer from this computer with `wearer serve`"
        )
    if page.startswith("https:") and origin.scheme == "http" and (probe["safari"] or not origin.is_private):
        return Code.LOCAL_BLOCKED, (
            f"This browser does not let an https page call {origin}. Use an https endpoint, "
            "or serve the wearer from this computer with `wearer serve`"
        )
    return Code.SERVER_DOWN, f"Nothing answers at {origin}. Check the address, and that the server is running"
