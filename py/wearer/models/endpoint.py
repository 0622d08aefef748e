"""A model's address, name and key, as the wearer gave them."""

import re
from dataclasses import dataclass, field
from typing import get_args

from wearer.core.shapes.options import Dialect
from wearer.core.urls import BadUrl, Url, parse_url, with_scheme
from wearer.errors import Code, Refused, WrongCall
from wearer.models.loose import a_text

KINDS = get_args(Dialect)
_BY_HOST = {
    "api.openai.com": "openai",
    "openrouter.ai": "openrouter",
    "generativelanguage.googleapis.com": "gemini",
    "azure.com": "azure",
}
_BY_PORT = {11434: "ollama", 1234: "lmstudio"}
_ROUTE = re.compile(r"/((chat/)?completions|responses|messages|models(/[^/]+)?|api/(chat|generate|tags))$")
_FIT_FOR_A_HEADER = re.compile(r"[!-~]*")


@dataclass(frozen=True)
class Endpoint:
    kind: str
    base: Url
    model: str
    key: str = field(default="", repr=False)
    preset: str = ""  # whose server it is, where that is known
    tools_in_prompt: bool = False
    max_tokens: int | None = None
    workspace: str = ""  # for an Anthropic key that can act in several

    @property
    def name(self) -> str:
        return f"{self.model or 'The endpoint'} at {self.base.origin}"

    def url(self, path: str) -> str:
        return f"{str(self.base).rstrip('/')}/{path}"


class NoBrain(WrongCall):
    """The hermit needs a model, and none that can be read was named."""


def read_endpoint(brain: object, needs_model: bool = True) -> Endpoint:
    if not isinstance(brain, dict) or brain.get("kind") not in KINDS:
        raise NoBrain(
            f"`brain` must be a function or {{kind, url, model, key?}}, where kind is {', '.join(KINDS)}."
        )
    url, model, key = brain.get("url"), a_text(brain.get("model")).strip(), brain.get("key") or ""
    if not (isinstance(url, str) and isinstance(key, str) and (model or not needs_model)):
        raise WrongCall("`brain` needs `url` and `model` as text.")
    most = brain.get("max_tokens")
    if most is not None and not (type(most) is int and most > 0):
        raise WrongCall("`brain.max_tokens` must be a whole number above 0.")
    workspace = brain.get("workspace") or ""
    if not (isinstance(workspace, str) and _FIT_FOR_A_HEADER.fullmatch(workspace.strip())):
        raise Refused(Code.BAD_BRAIN, "The workspace must be its id, such as wrkspc_01Ab. Copy it again.")
    address = _address(url.strip())
    known = (name for host, name in _BY_HOST.items() if f".{address.origin.host}".endswith(f".{host}"))
    preset = next(
        known, a_text(brain.get("preset")).removeprefix("custom") or _BY_PORT.get(address.origin.port, "")
    )
    # One Azure resource serves Claude too, under a path of its own.
    kind = "anthropic" if preset == "azure" and address.target.startswith("/anthropic") else brain["kind"]
    base = address._replace(target=_base_path(address.target, kind, preset))
    in_prompt = brain.get("tools") == "prompt"
    return Endpoint(kind, base, model, read_key(key), preset, in_prompt, most, workspace.strip())


def read_key(key: str) -> str:
    if not _FIT_FOR_A_HEADER.fullmatch(key.strip()):
        raise Refused(Code.BAD_BRAIN, "The key holds a space or a character that no key has. Copy it again.")
    return key.strip()


def _address(text: str) -> Url:
    try:
        return parse_url(with_scheme(text))
    except BadUrl as error:
        raise Refused(Code.BAD_BRAIN, f"The model's address cannot be used: {error}.") from None


def _base_path(target: str, kind: str, preset: str) -> str:
    """People paste a bare host, the base or a whole route. The origin, which a key is bound to, stays."""
    path = _ROUTE.sub("", target.partition("?")[0].rstrip("/"))
    if preset == "azure":
        resource = re.split("/(?:openai|anthropic|api/projects)", path)[0]
        return resource + ("/anthropic/v1" if kind == "anthropic" else "/openai/v1")
    if kind in ("anthropic", "gemini"):
        version = "/v1" if kind == "anthropic" else "/v1beta"
        return path if re.search(r"/v\d\w*$", path) else path + version
    if path in ("", "/api"):
        return {"openrouter": "/api/v1", "gemini": "/v1beta/openai"}.get(preset, "/v1")
    return path
