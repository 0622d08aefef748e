"""Cards: read generously, but never toward more access."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast
from urllib.parse import urljoin

from wearer.core.cards.inputs import MAX_INPUTS, is_one_text, read_fields
from wearer.core.cards.prose import buffer_sizes
from wearer.core.ports import Json
from wearer.core.shapes.forms import InputField
from wearer.core.shapes.hermits import CardJson, Listed
from wearer.core.signatures import CARD, canonical, signer_of
from wearer.core.text import as_text, parse_json
from wearer.errors import Code, Refused, quoted

DEFAULT_BUFFER = 262_144
MIN_BUFFER = 16
MAX_BUFFER = 16 << 20
MAX_LISTING = 16 << 20
LINKS = ("example_dataset", "recording")  # files beside the shell that a card may point to
_PROSE = ("version", "world", "skill", "interface", "invocation")
EARLIER_SHELLS = "earlier_shells"
EARLIER_CARDS = "earlier_cards"
TRACK_RECORD = "track_record"  # where the site that lists the card keeps its results and reviews
SIGNATURE = "signature"
# What an index writes for itself. A signature covers every other key, so none can be added or taken away.
UNSIGNED = (SIGNATURE, "url", *LINKS, EARLIER_SHELLS, EARLIER_CARDS, TRACK_RECORD, "featured")
_READ = {"id", *_PROSE, "url", "content_hash", "required_capabilities", "budget"}
_READ |= {"allowed_domains", "required_secrets", "buffer_bytes", "asks"}
# An id names a folder. One that ended like a file's name would be looked up as that file.
_SAFE_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}(?<!\.json)(?<!\.wasm)(?<!\.)", re.IGNORECASE | re.A)
_DIGEST = re.compile(r"(?:sha-?256[:=-])?([0-9a-f]{64})")
_WHOLE_NUMBER = re.compile(r"([0-9]{1,9})(?:\.0)?")
_WRAPPERS = ("functions", "cards", "items", "results", "data", "function", "card")


@dataclass(frozen=True)
class Card:
    id: str
    content_hash: str
    capabilities: tuple[str, ...]
    url: str = ""  # as written; see shell_url
    source: str = ""  # where the card came from
    version: str = ""
    world: str = ""
    skill: str = ""
    interface: str = ""
    invocation: str = ""
    domains: tuple[str, ...] | None = None  # None: the card does not say, or not readably
    secrets: tuple[dict[str, str], ...] = ()
    buffer_bytes: int = DEFAULT_BUFFER
    asks: bool = False
    budget: Any = None
    extras: Json = field(default_factory=dict)

    @property
    def shell_url(self) -> str:
        return self._resolved(self.url)

    @property
    def inputs(self) -> list[InputField]:
        return read_fields(self.extras.get("inputs"))

    @property
    def takes_notes(self) -> bool:
        """What a run cites stands in its first argument as plain text, which leaves no room for others."""
        return not self.inputs or is_one_text(self.inputs)

    @property
    def takes_follow_ups(self) -> bool:
        return self.takes_notes and self.extras.get("follow_ups") is not False

    @cached_property
    def signer(self) -> str | None:
        """The fingerprint of the key that signed it. Raises Refused if the signature does not fit."""
        if not (signature := signature_of(self.extras)):
            return None
        try:
            return signer_of(self.signed_bytes(), signature, CARD)
        except Refused as error:
            raise Refused(
                error.code,
                f"The card {quoted(self.id)} is refused. {error.message} Get it again from its author. "
                "If it is yours, run `wearer sign`.",
            ) from None

    def signed_bytes(self) -> bytes:
        """Of the card as we read it, which is also how we pass it on. So `to_json` is part of a format."""
        return canonical(covered(self.to_json()))

    def link(self, key: str) -> str:
        """The web address under one of LINKS, or nothing."""
        url = self._resolved(as_text(self.extras.get(key)))
        return url if url.startswith(("http://", "https://")) else ""

    def address_of(self, digest: str) -> str:
        """As written: where its publisher keeps this shell, or an earlier one. Empty if it does not say."""
        earlier = self.extras.get(EARLIER_SHELLS)
        if digest == self.content_hash:
            return self.url
        return as_text(earlier.get(digest)) if isinstance(earlier, dict) else ""

    def _resolved(self, url: str) -> str:
        try:
            return urljoin(self.source, url) if url else ""
        except ValueError:
            return url

    def essentials(self) -> CardJson:
        """A valid card without floats or this computer's paths, which is what a proof keeps."""
        card: CardJson = {
            "id": self.id,
            "version": self.version,
            "world": self.world,
            "skill": self.skill,
            "interface": self.interface,
            "invocation": self.invocation,
            "url": self.url if self.source.startswith("file:") else self.shell_url,
            "content_hash": self.content_hash,
            "required_capabilities": list(self.capabilities),
            "allowed_domains": None if self.domains is None else list(self.domains),
            "required_secrets": list(self.secrets),
            "buffer_bytes": self.buffer_bytes,
        }
        return {**card, "asks": True} if self.asks else card

    def to_json(self) -> CardJson:
        return cast(CardJson, {**self.extras, **self.essentials(), "budget": self.budget})

    def listed(self) -> Listed:
        return {"card": self.to_json(), "source": self.source, "signer": self.signer}


def signature_of(row: Mapping[str, Any]) -> str:
    """Empty if it has none. Another index may mean something else by that key, which is then only shown."""
    text = as_text(row.get(SIGNATURE))
    return text if "SSH SIGNATURE" in text else ""


def covered(row: Mapping[str, Any]) -> Json:
    return {key: value for key, value in row.items() if key.lower() not in UNSIGNED}


def rows_in(text: str, where: str) -> list[Json]:
    """The would-be cards in one object, a list, or a wrapped list."""
    if len(text) > MAX_LISTING:
        raise Refused(Code.BAD_CARD, f"{where} is larger than 16 MB, too large for cards. Check the address.")
    try:
        value = parse_json(text.strip().removeprefix("\ufeff"))
    except ValueError as error:
        why = "it is a web page" if text.lstrip().startswith("<") else error
        raise Refused(Code.BAD_CARD, f"{where} is not JSON: {why}. Use the card's whole JSON text.") from None
    if isinstance(value, dict) and "content_hash" not in value:
        value = next((value[key] for key in _WRAPPERS if key in value), value)
    return [row for row in (value if isinstance(value, list) else [value]) if isinstance(row, dict)]


def id_of(row: Mapping[str, Any]) -> str:
    fields = {key.lower(): value for key, value in row.items()}
    return as_text(fields.get("id") or fields.get("name")).strip()


def is_safe_id(card_id: str) -> bool:
    return bool(_SAFE_ID.fullmatch(card_id))


def safe_id(card_id: str) -> str:
    if not is_safe_id(card_id):
        raise Refused(
            Code.BAD_CARD,
            f"{quoted(card_id)} cannot be a hermit's id. Use up to 100 letters, digits, dots, hyphens and "
            "underscores, beginning with a letter or digit, and not ending in a dot, .json or .wasm.",
        )
    return card_id


def id_from(name: str) -> str:
    """A safe id, for a hermit that has only the name of a file or folder."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", name)[:100].strip("-_") or "hermit"


def read_card(row: Mapping[str, Any], source: str = "") -> Card:
    fields, card_id = {key.lower(): value for key, value in row.items()}, id_of(row)
    if not card_id:
        raise Refused(Code.BAD_CARD, "This card has no `id`. Ask its publisher for the complete card.")
    digest = read_digest(fields.get("content_hash"))
    if not digest:
        raise _unusable(
            card_id, "`content_hash` is not a SHA-256 (64 hex digits), so nothing can be verified"
        )
    match row.get("inputs"):
        case {"type": "object", "properties": dict(inputs)} if len(inputs) > MAX_INPUTS:
            raise _unusable(card_id, f"the form has {len(inputs):,} `inputs`, and may have {MAX_INPUTS}")
    capabilities = _capabilities(fields.get("required_capabilities"))
    domains = fields.get("allowed_domains")
    if domains is None:
        details = capabilities.get("http_get", {})
        domains = details.get("allowed_domains", details.get("domains"))
    card = Card(
        id=card_id,
        content_hash=digest,
        capabilities=tuple(capabilities),
        url=as_text(fields.get("url")).strip(),
        source=source,
        domains=_names(domains),
        secrets=_secrets(fields.get("required_secrets")),
        buffer_bytes=_buffer_bytes(card_id, fields),
        asks=fields.get("asks") is True,
        budget=fields.get("budget"),
        extras={key: value for key, value in row.items() if key.lower() not in _READ},
        **{key: as_text(fields.get(key)) for key in _PROSE},
    )
    _ = card.signer  # checked here, where every card comes in
    return card


def read_digest(value: object) -> str | None:
    digest = _DIGEST.fullmatch(as_text(value).strip().lower())
    return digest[1] if digest else None


def _unusable(card_id: str, why: str) -> Refused:
    return Refused(Code.BAD_CARD, f"On the card {quoted(card_id)}, {why}. Ask its publisher to correct it.")


def _names(value: object) -> tuple[str, ...] | None:
    if isinstance(value, str):
        return tuple(value.replace(",", " ").split())
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return tuple(item.strip() for item in value)
    return None


def _capabilities(value: object) -> dict[str, Json]:
    """Each declared name, with whatever the card says about it."""
    declared: list[tuple[object, object]]
    if isinstance(value, dict):
        declared = [
            (name, about) for name, about in value.items() if about is True or isinstance(about, dict)
        ]
    elif isinstance(value, list):
        declared = [(_capability_name(item), item) for item in value]
    else:
        declared = [(name, None) for name in _names(value) or ()]
    return {
        name.strip().lower().replace("-", "_").removeprefix("env."): about if isinstance(about, dict) else {}
        for name, about in declared
        if isinstance(name, str)
    }


def _capability_name(item: object) -> object:
    if isinstance(item, dict):
        return next((item[key] for key in ("name", "capability", "id", "type") if key in item), None)
    return item


def _secrets(value: object) -> tuple[dict[str, str], ...]:
    if isinstance(value, dict):
        named = [{"name": name, **about} for name, about in value.items() if isinstance(about, dict)]
        value = named or [value]
    items = value if isinstance(value, list) else _names(value) or ()
    described = (item if isinstance(item, dict) else {"name": item} for item in items if item)
    return tuple({key.lower(): as_text(about) for key, about in item.items()} for item in described)


def _buffer_bytes(card_id: str, fields: Json) -> int:
    value = fields.get("buffer_bytes")
    if value is None:
        # Words can be misread, and a reply past the real buffer overwrites memory. So they only lower it.
        prose = (
            f"{key}: {about}"
            for key, about in fields.items()
            if isinstance(about, str | int) and not key.startswith("example")
        )
        sizes = (size for text in prose for size in buffer_sizes(text) if size >= MIN_BUFFER)
        return min([DEFAULT_BUFFER, *sizes])
    digits = _WHOLE_NUMBER.fullmatch(as_text(value).strip())
    if not digits or not MIN_BUFFER <= int(digits[1]) <= MAX_BUFFER:
        raise _unusable(card_id, f"`buffer_bytes` is not a whole number from {MIN_BUFFER} to {MAX_BUFFER}")
    return int(digits[1])
