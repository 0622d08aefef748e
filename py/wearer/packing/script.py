"""A script's PEP 723 block: its dependencies, and under [tool.hermit] its card."""

import difflib
import json
import re
import tomllib
from dataclasses import dataclass
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet

from wearer.core.cards.card import LINKS, MIN_BUFFER, safe_id
from wearer.core.nesting import MAX_DEPTH, TooDeep, value_is_too_deep
from wearer.core.policy.budget import read_budget
from wearer.core.policy.grants import wearers_host
from wearer.core.ports import Json
from wearer.core.shells.signatures import CAPABILITIES
from wearer.errors import Code, WearerError, quoted
from wearer.packing.guest_environment import MARKERS, PYTHON_VERSION
from wearer.packing.problems import ScriptError
from wearer.packing.runtime import MAX_REPLY
from wearer.packing.source import source_text

MAIN = "agent.py"
_TEXTS = ("id", "version", "world", "skill", "interface", "invocation", "example_task", "publisher", *LINKS)
_LISTS = ("capabilities", "allowed_domains", "data", "modules", "keywords")
_FLAGS = ("follow_ups", "asks")
_TABLES = ("inputs", "example_inputs")
_KNOWN = (*_TEXTS, *_LISTS, *_FLAGS, *_TABLES, "required_secrets", "buffer_bytes", "budget")
_WRITTEN_BY_PACKING = ("url", "content_hash")
# tomllib's time and memory grow with the square of the number of a key's parts.
_DEEP_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_DEPTH}}}""")
_MISPLACED = {
    "required_capabilities": "Name this key `capabilities`.",
    "dependencies": "`dependencies` must stand above [tool.hermit]. Move it there.",
    "requires-python": "`requires-python` must stand above [tool.hermit]. Move it there.",
}


@dataclass(frozen=True)
class Block:
    """The block's TOML. It begins on the file's line `start + 1`."""

    file: str
    start: int = 0
    lines: tuple[str, ...] = ()

    def line_of(self, key: str, value: str = "") -> int:
        """The line that sets `key`, or the first from there on that holds `value`."""
        sets = re.compile(rf"""\s*\[*(?:(?:tool\.)?hermit\.)?["']?{re.escape(key)}["']?\s*[=.\]]""")
        at = max((n for n, line in enumerate(self.lines) if sets.match(line)), default=-1)
        holding = (n for n, line in enumerate(self.lines) if value and n >= at and value in line)
        return max(1, self.start + 1 + next(holding, at))

    def error(self, key: str, reason: str, value: str = "", code: Code = Code.BAD_SCRIPT) -> ScriptError:
        return ScriptError(self.file, self.line_of(key, value), reason, code)


@dataclass(frozen=True)
class Script:
    dependencies: tuple[str, ...]  # those whose markers hold in the guest
    card: Json  # without `url` and `content_hash`
    data: tuple[str, ...]
    modules: tuple[str, ...]
    block: Block


def read_script(source: str | bytes, name: str = MAIN, default_id: str = "agent") -> Script:
    block = _block(source_text(source, name), name)
    table = _toml(block)
    tool = table.get("tool", {})
    fields = tool.get("hermit", {}) if isinstance(tool, dict) else None
    if not isinstance(fields, dict):
        raise block.error("tool", "The card must be a table. Begin it with the line `# [tool.hermit]`.")
    for key in sorted(table.keys() - {"tool", "dependencies", "requires-python"}):
        raise block.error(key, f"{quoted(key)} cannot stand here. A card's keys go under [tool.hermit].")
    _check_python(block, table.get("requires-python", ""))
    for key, value in fields.items():
        _check_field(block, key, value)
    rest = {key: value for key, value in fields.items() if key not in ("capabilities", "data", "modules")}
    wanted = fields.get("capabilities", ["infer"])
    card = {"id": default_id, "version": "0.1.0", "world": "hermit-agent", **rest}
    card["required_capabilities"] = [each for each in CAPABILITIES if each in wanted]
    dependencies = _dependencies(block, table.get("dependencies", []), MARKERS)
    return Script(dependencies, card, tuple(fields.get("data", ())), tuple(fields.get("modules", ())), block)


def read_dependencies(text: str, name: str, markers: dict[str, str]) -> tuple[str, ...]:
    """Of a script that is no hermit, for the Python that `markers` describe."""
    block = _block(text, name)
    return _dependencies(block, _toml(block).get("dependencies", []), markers)


def _block(text: str, name: str) -> Block:
    lines = [line.rstrip() for line in text.split("\n")]
    if "# /// script" not in lines:
        return Block(name)
    start, end = lines.index("# /// script") + 1, None
    for at in range(start, len(lines)):
        if lines[at] != "#" and not lines[at].startswith("# "):
            if end is None and lines[at].startswith("#"):
                raise ScriptError(name, at + 1, "In the script block, put a space after each line's `#`.")
            break
        end = at if lines[at] == "# ///" else end
    if end is None:
        raise ScriptError(name, start, "This block is never closed. End its comment with the line `# ///`.")
    if "# /// script" in lines[start:]:
        line = lines.index("# /// script", start) + 1
        raise ScriptError(name, line, "This is a second script block. Join the two.")
    return Block(name, start, tuple(line[2:] for line in lines[start:end]))


def _toml(block: Block) -> Json:
    text = "\n".join(block.lines)
    if deep := _DEEP_KEY.search(text):
        number = block.start + 1 + text.count("\n", 0, deep.start())
        raise ScriptError(block.file, number, f"This key cannot be read: {TooDeep()}. Use fewer dots.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        why, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        number = block.start + (int(line[1]) if line else len(block.lines))
        raise ScriptError(block.file, number, f"The script block is not valid TOML: {why}.") from None


def _check_python(block: Block, wanted: object) -> None:
    try:
        if isinstance(wanted, str) and SpecifierSet(wanted).contains(PYTHON_VERSION):
            return
    except ValueError:
        pass
    reason = f'A hermit runs on Python {PYTHON_VERSION}. Allow that, as in requires-python = ">=3.11".'
    raise block.error("requires-python", reason)


def _dependencies(block: Block, given: Any, markers: dict[str, str]) -> tuple[str, ...]:
    if not _is_list_of(given, str):
        raise block.error("dependencies", '`dependencies` must be a list of texts, such as ["idna==3.10"].')
    needed = []
    for text in given:
        try:
            requirement = Requirement(text)
            applies = not requirement.marker or requirement.marker.evaluate(markers)
        except (InvalidRequirement, ValueError, KeyError):
            reason = f'{quoted(text)} is not a requirement. Write a name and a version, as in "idna==3.10".'
            raise block.error("dependencies", reason, text) from None
        # To pip, a name that ends like an archive's is a file.
        if requirement.url or re.search(r"\.(zip|whl|t[gblx]z|tar(\.\w+)?)$", requirement.name, re.I):
            reason = "A dependency cannot be an address or a file. Give its name in your package index."
            raise block.error("dependencies", reason, text)
        requirement.marker = None
        needed += [str(requirement)] if applies else []
    return tuple(needed)


def _check_field(block: Block, key: str, value: Any) -> None:
    try:
        reason = _fault(key, value)
    except WearerError as error:
        reason = error.message
    if reason:
        raise block.error(key, reason)


def _fault(key: str, value: Any) -> str | None:
    if value_is_too_deep(value):
        return f"{quoted(key)} cannot be read: {TooDeep()}. Flatten it."
    if key.lower() in _WRITTEN_BY_PACKING:
        return f"Packing writes `{key}` itself. Remove this line."
    if key.lower() in _MISPLACED:
        return _MISPLACED[key.lower()]
    if key not in _KNOWN and (meant := difflib.get_close_matches(key.lower(), _KNOWN, 1, 0.85)):
        return f"{quoted(key)} is not a key of a card. Write `{meant[0]}`."
    if key in _TEXTS and not isinstance(value, str):
        return f"`{key}` must be text. Put it in quotes."
    if key in _LISTS and not _is_list_of(value, str):
        return f'`{key}` must be a list of texts, as in {key} = ["…"].'
    if key in _FLAGS and not isinstance(value, bool):
        return f"`{key}` must be true or false, without quotes."
    if key in _TABLES and not isinstance(value, dict):
        return f'`{key}` must be a table, as in {key} = {{ name = "…" }}.'
    if key == "capabilities" and (unknown := [each for each in value if each not in CAPABILITIES]):
        return f"There is no capability {quoted(unknown[0])}. Use {', '.join(CAPABILITIES)}."
    if key == "required_secrets" and not _is_list_of(value, dict):
        return (
            '`required_secrets` must be a list of tables, as in [{ name = "…", host = "…", header = "…" }].'
        )
    if key == "buffer_bytes" and not (isinstance(value, int) and MIN_BUFFER <= value <= MAX_REPLY):
        return f"`buffer_bytes` must be a whole number from {MIN_BUFFER} to {MAX_REPLY}."
    if key == "id":
        safe_id(value)
    elif key == "budget":
        read_budget(value)
    elif key == "allowed_domains":
        for host in value:
            wearers_host(host)
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        return f"A card is JSON, which cannot hold this value of {quoted(key)}. Put it in quotes."
    return None


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)
