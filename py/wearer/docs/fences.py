"""Fenced `hermit` blocks in Python-Markdown.

A block is marked before the other fences are highlighted, and read only once the page is HTML. By then it
shows whether the mark stood in prose, or in a comment or an indented code block, where it must stay text.
"""

import contextlib
import re
import textwrap
from bisect import bisect
from collections.abc import Callable, Iterator
from html import escape
from typing import NamedTuple

import yaml
from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor

from wearer.errors import Code, Refused, quoted

_FENCE = re.compile(r"(?P<margin>[ >]*+)(?P<fence>`{3,}+|~{3,}+)(?P<info>.*)")
_OPENS_HERMIT = re.compile(r"hermit(?: (?!.*```)|$)")
_HERMIT = re.compile(r"(?:hermit|\{ *+\.?hermit *+\})(?: +(.*))?")
_MARK = re.compile(r'<span data-hermit="([0-9a-f]+)"></span>')
_MARK_OR_COMMENT = re.compile(rf"<!--.*?(?:-->|\Z)|{_MARK.pattern}", re.S)
_MARK_IN_CODE = re.compile(escape(_MARK.pattern, quote=False))
_OPTION = re.compile(r"([\w.-]+) *:(.*)", re.S)


class HermitFences(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(_Marker(md), "hermit", 27)  # after snippets (32), before fences (25)


class _Block(NamedTuple):
    """A line, or a closed fence with all of its lines. So a `hermit` fence inside another is passed over."""

    lines: list[str]
    opening: re.Match[str] | None = None
    is_cut_short: bool = False  # its closing fence looks meant to open code


def _blocks(lines: list[str]) -> Iterator[_Block]:
    fences = {at: fence for at, line in enumerate(lines) if (fence := _FENCE.fullmatch(line))}
    alike: dict[tuple[str, ...], list[int]] = {}
    bare: dict[tuple[str, ...], list[int]] = {}
    for at, each in fences.items():
        for index in (alike,) if each["info"].strip(" ") else (alike, bare):
            index.setdefault(each.group("margin", "fence"), []).append(at)

    def following(index: dict[tuple[str, ...], list[int]], at: int) -> int | None:
        places = index.get(fences[at].group("margin", "fence"), [])
        return places[found] if (found := bisect(places, at)) < len(places) else None

    at = 0
    while at < len(lines):
        opening = fences.get(at)
        end = following(bare, at) if opening and "`" not in opening["info"] else None
        if end is None:
            yield _Block([lines[at]], opening)
        else:
            # Lines follow at once, up to another bare fence.
            again = following(alike, end)
            runs_on = again and again > end + 1 and again == following(bare, end)
            is_cut = bool(again and runs_on and lines[end + 1].strip("> ") and lines[again - 1].strip("> "))
            yield _Block(lines[at : end + 1], opening, is_cut)
        at = (at if end is None else end) + 1


class _Marker(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        return [line for block in _blocks(lines) for line in _marked(block)]


def _marked(block: _Block) -> list[str]:
    lines, opening, is_cut_short = block
    is_hermit = _HERMIT.fullmatch if lines[1:] else _OPENS_HERMIT.match
    if not (opening and is_hermit(opening["info"].lstrip(" "))):
        return lines
    margin = opening["margin"]
    inside = (
        line.removeprefix(margin) if line.startswith(margin) or line.strip("> ") else "" for line in lines
    )
    text = "\n".join(inside) + "\n" * is_cut_short
    return [f'{margin}<span data-hermit="{text.encode().hex()}"></span>']


def replace_marks(html: str, render: Callable[[dict[str, str]], str]) -> str:
    def block(mark: re.Match[str]) -> str:
        return bytes.fromhex(mark[1]).decode()

    html = _MARK_IN_CODE.sub(lambda mark: escape(block(mark)), html)
    return _MARK_OR_COMMENT.sub(lambda mark: render(_options(block(mark))) if mark[1] else mark[0], html)


def _options(block: str) -> dict[str, str]:
    opening, _, rest = block.partition("\n")
    inside, _, closing = rest.rpartition("\n")
    # Fenced code belongs to the value above it, indented or not.
    lines = [
        f"  {line}"
        if block.opening and block.lines[1:] and not block.opening["margin"] and line.strip()
        else line
        for block in _blocks(inside.split("\n"))
        for line in block.lines
    ]
    if not closing or any(line.startswith("```") for line in lines):
        raise Refused(
            Code.BAD_OPTION,
            f"It is unclear where {quoted(opening)} ends. Close it with the fence that opens it, on a "
            "line of its own, and then a blank line. If its task holds ``` lines, fence the block with ````.",
        )
    info = _HERMIT.search(opening)
    options = {"card": info[1].strip()} if info and info[1] else {}
    body = textwrap.dedent("\n".join(line for line in lines if not line.startswith("#"))).strip()
    for entry in re.split(r"\n(?=\S)", body) if body else ():
        option = _OPTION.fullmatch(entry)
        if not option:
            raise Refused(
                Code.BAD_OPTION,
                f"{quoted(entry)} is not `name: value`. Indent a line that continues a value.",
            )
        if option[1] in options:
            raise Refused(Code.BAD_OPTION, f"{quoted(option[1])} is given twice. Remove one.")
        options[option[1]] = _value(option[2].strip())
    return options


def _value(text: str) -> str:
    """YAML's quotes and blocks work. Plain text is kept whole, where YAML would stop at a # or a colon."""
    if re.match(r"""["']|[|>][-+]? *\n""", text):
        with contextlib.suppress(yaml.YAMLError):
            if isinstance(value := yaml.load(text, yaml.BaseLoader), str):
                return value.strip()
    first, newline, rest = text.partition("\n")
    return first.strip() + newline + textwrap.dedent(rest)
