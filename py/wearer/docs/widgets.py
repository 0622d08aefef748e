"""What the plug-ins share: checking a block's options, writing its HTML, and copying the site."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path
from urllib.parse import quote, unquote

from wearer.core.cards.card import Card
from wearer.core.cards.versions import pinned_version
from wearer.core.runs.inputs import checked
from wearer.core.urls import BadUrl, parse_url
from wearer.errors import Code, Refused, quoted
from wearer.models.endpoint import KINDS
from wearer.site.attachments import read_attachment
from wearer.site.build import build_site, listed_cards

SITE = "hermit-wearer"  # folders in the docs' output
FILES = "hermit-files"
OPTIONS = ("card", "task", "hash", "recording", "dataset", "endpoint", "model", "kind", "theme", "skill")
_INPUT = "input."  # and then a name
_CHOICES = {"kind": tuple(KINDS), "theme": ("light", "dark")}
_ATTACHMENTS = {"recording": "recording", "dataset": "example_dataset"}  # an option, and a card's key for it


@dataclass
class Widgets:
    """One build of one set of docs."""

    hermits: Path | None  # None lists the examples
    sources: Path
    out: Path
    site: str = SITE

    def make_way_for(self, paths: Iterable[str]) -> None:
        """Moves the wearer aside if one of the docs' own `paths` in the output lies in its folder."""
        taken = {path.partition("/")[0].lower() for path in paths}
        while self.site in taken:
            self.site += "-site"

    @cached_property
    def _cards(self) -> dict[str, Card]:
        return {card.id: card for card in listed_cards(self.hermits)}

    def card(self, options: Mapping[str, str]) -> Card:
        """The card that a block names, once its options are found to be sound."""
        _check_options(options)
        card = self._cards.get(options["card"])
        if card is None:
            raise Refused(
                Code.UNKNOWN_CARD,
                f"No hermit here has the id {quoted(options['card'])}. Use one of {', '.join(self._cards)}, "
                "or copy it into your folder of hermits with `wearer add`.",
            )
        if "hash" in options:
            card = pinned_version(card, options["hash"])
        _inputs(options, card)
        return card

    def html(self, options: Mapping[str, str], source: Path, link: Callable[[str], str]) -> str:
        """For a block in the file `source`. `link` leads from its page to a path in the output."""
        card = self.card(options)
        attributes = {"skill": card.skill} | {name: options[name] for name in options if name in OPTIONS}
        if inputs := _inputs(options, card):
            attributes["inputs"] = json.dumps(inputs, ensure_ascii=False)
        if "hash" in options:
            attributes["hash"] = card.content_hash
        for name in _ATTACHMENTS.keys() & options.keys():
            if not options[name].startswith(("http://", "https://")):
                attributes[name] = link(self._attach(name, options[name], source, card))
        written = " ".join(f'{name}="{escape(value)}"' for name, value in attributes.items() if value)
        # The script goes with the element, because instant navigation swaps only a page's content.
        script = f'<script src="{escape(link(f"{self.site}/embed.js"))}" defer></script>'
        return f"{script}<hermit-wear {written}></hermit-wear>"

    def copy_site(self) -> None:
        build_site(self.out / self.site, self.hermits)

    def _attach(self, option: str, address: str, source: Path, card: Card) -> str:
        start = self.sources if address.startswith("/") else source.parent
        path = start / unquote(address).lstrip("/")
        if not (path.is_file() and path.resolve().is_relative_to(self.sources.resolve())):
            raise Refused(
                Code.BAD_OPTION,
                f"The {option} {quoted(address)} is not a file in the docs folder. "
                "Put it there, and give its path from this page's source.",
            )
        name, content = read_attachment(_ATTACHMENTS[option], path, card)
        folder = f"{FILES}/{hashlib.sha256(content).hexdigest()[:12]}"
        (self.out / folder).mkdir(parents=True, exist_ok=True)
        (self.out / folder / name).write_bytes(content)
        return f"{folder}/{quote(name)}"


def _check_options(options: Mapping[str, str]) -> None:
    for name, value in options.items():
        if name == "index":
            raise _bad("A card in another `index` cannot be checked. Copy it here with `wearer add`.")
        if name not in OPTIONS and not name.startswith(_INPUT):
            raise _bad(f"There is no option {quoted(name)}. Use {', '.join(OPTIONS)}, {_INPUT}NAME.")
        if not value:
            raise _bad(f"`{name}` has no value. Give one, or remove the line.")
        if name in _CHOICES and value not in _CHOICES[name]:
            raise _bad(f"`{name}` cannot be {quoted(value)}. Use one of {', '.join(_CHOICES[name])}.")
    if "card" not in options:
        raise _bad("This block names no `card`. Give a hermit's id.")
    if "endpoint" in options:
        try:
            parse_url(options["endpoint"])
        except BadUrl as error:
            raise _bad(f"`endpoint` cannot be used: {error}.") from None


def _inputs(options: Mapping[str, str], card: Card) -> dict[str, str]:
    """The named inputs that a block fills in. It may leave any for the reader."""
    kinds = {field["name"]: field["kind"] for field in card.inputs}
    spelled = {name.lower(): name for name in kinds} | {name: name for name in kinds}  # docutils lowers names
    written = {name.removeprefix(_INPUT): options[name] for name in options if name.startswith(_INPUT)}
    inputs = {spelled.get(name, name): value for name, value in written.items()}
    if inputs and not kinds:
        raise _bad(f"{quoted(card.id)} has no named inputs. Give it a `task`.")
    problems = checked(card.inputs, inputs)["problems"]
    for name in inputs:
        if kinds.get(name) in ("document", "documents"):
            raise _bad(f"The input {quoted(name)} is a document, which the reader gives. Remove it.")
        if name in problems:
            raise _bad(problems[name])
    return inputs


def _bad(message: str) -> Refused:
    return Refused(Code.BAD_OPTION, message)
