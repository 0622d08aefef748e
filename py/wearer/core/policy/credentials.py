"""The wearer's secrets: attached to requests for one host, and masked in whatever comes back."""

import base64
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import quote, unquote_plus

from wearer.core.policy.grants import read_host, wearers_host
from wearer.core.policy.masks import Mask
from wearer.core.shapes.hermits import SecretNeed
from wearer.core.text import encode
from wearer.core.urls import BadUrl, Origin, Url
from wearer.errors import Code, Refused, WrongCall, quoted

MASK = "[secret]"
_TOKEN = re.compile(r"[A-Za-z0-9_.\[\]-]{1,100}")
# Browsers drop these silently, and some would change where a request goes.
_RESERVED_HEADER = re.compile(
    r"host|cookie2?|origin|referer|connection|via|te|upgrade|user-agent"
    r"|(content|transfer|proxy|sec)-.*|[^\[\]]*[\[\]].*",
    re.IGNORECASE,
)
_AS_TEXT = re.compile(
    r"\b(pass|paste|put|include|give|provide|supply|send|append)\b[^.\n]{0,60}"
    r"\b(api[ _-]?key|access token|password|secret)s?\b[^.\n]{0,60}"
    r"\b(task|argv|arguments?|prompt|url|text)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Secret:
    origin: Origin
    place: str  # "header" or "param"
    name: str
    value: str = field(repr=False)  # as it is sent
    spellings: tuple[str, ...] = field(repr=False)


class Secrets:
    def __init__(self, secrets: Sequence[Secret] = ()) -> None:
        self._secrets = secrets
        self.origins = sorted({str(secret.origin) for secret in secrets})
        self._mask = Mask((each for secret in secrets for each in secret.spellings), MASK)

    def attach(self, url: Url) -> tuple[str, dict[str, str]]:
        """The URL and headers to send."""
        headers, (path, mark, query) = {}, url.target.partition("?")
        for secret in self._secrets:
            if secret.origin != url.origin:
                continue
            if secret.place == "header":
                headers[secret.name] = secret.value
                continue
            others = [
                pair
                for pair in query.split("&")
                if pair and unquote_plus(pair.partition("=")[0]) != secret.name
            ]
            mark, query = (
                "?",
                "&".join([*others, f"{quote(secret.name)}={quote(encode(secret.value), safe='')}"]),
            )
        return f"{url.origin}{path}{mark}{query}", headers

    def hide(self, values: Iterable[str]) -> None:
        """Masks these too from now on, though they are attached to nothing."""
        self._mask.add(values)

    def mask(self, text: str) -> str:
        return self._mask.in_text(text)

    def mask_bytes(self, data: bytes) -> bytes:
        return self._mask.in_bytes(data)


def read_secrets(given: object) -> Secrets:
    if not isinstance(given, list | None):
        raise WrongCall("`secrets` must be a list of {host, header | param | basic, value}.")
    return Secrets([_read_secret(item) for item in given or ()])


def _read_secret(item: object) -> Secret:
    places = [key for key in ("header", "param", "basic") if isinstance(item, dict) and item.get(key)]
    if not isinstance(item, dict) or len(places) != 1 or not isinstance(item.get("value"), str):
        raise WrongCall("A secret must be {host, value} with one of `header`, `param` and `basic`.")
    host, place, value = wearers_host(item.get("host")), places[0], item["value"].strip()
    whose = f"The secret for {host}"
    if host.subdomains:
        raise Refused(Code.BAD_SECRET, f"{whose} must be for one host, not a wildcard.")
    if not value or (place == "header" and not re.fullmatch(r"[ -~]+", value)):
        raise Refused(
            Code.BAD_SECRET, f"{whose} is empty or holds a character that cannot be sent. Type it again."
        )
    if place == "basic":
        user, _, password = value.partition(":")
        encoded = base64.b64encode(encode(f"{user}:{password}")).decode()
        spellings = (value, password or user, encoded.rstrip("="))
        return Secret(host.origin, "header", "Authorization", f"Basic {encoded}", spellings)
    name = item[place]
    if not _is_usable(place, name):
        raise Refused(
            Code.BAD_SECRET, f"{whose} cannot be sent as the {place} {quoted(name)}. Use another name."
        )
    # In "Bearer abc", the secret is abc.
    return Secret(host.origin, place, name, value, (value, value.split(maxsplit=1)[-1]))


def _is_usable(place: str, name: object) -> bool:
    if not (isinstance(name, str) and _TOKEN.fullmatch(name)):
        return False
    return place == "param" or not _RESERVED_HEADER.fullmatch(name)


def describe_need(need: dict[str, str]) -> SecretNeed:
    """One of a card's `required_secrets`. What cannot be read is left blank for the wearer to fill in."""
    how = (need.get("in") or need.get("via") or need.get("type") or need.get("auth") or "").lower()
    named: tuple[Literal["header", "param"], ...] = ("header", "param")
    place = next((key for key in named if _is_usable(key, need.get(key))), None)
    try:
        host = read_host(need.get("host") or need.get("domain") or "")
    except BadUrl:
        host = None
    return {
        "name": need.get("name") or need.get("id") or "A secret",
        "about": need.get("description", ""),
        "optional": need.get("optional") == "true",
        "host": str(host) if host and not host.subdomains else "",
        "place": "basic" if how == "basic" or need.get("basic") == "true" else place or "",
        "field": need[place] if place else "",
        "prefix": "Bearer " if "bearer" in (how, need.get("scheme", "").lower()) else "",
        "as_text": how in ("text", "argv", "arg", "args", "task", "prompt", "infer", "stdin", "env"),
    }


def asks_for_secret_as_text(prose: str) -> bool:
    return bool(_AS_TEXT.search(prose))
