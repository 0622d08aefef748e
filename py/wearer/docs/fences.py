"""Fenced `hermit` blocks in Python-Markdown.

A block is marked before the other fences are highlighted, and read only once the page is HTML. By then it
shows whether the mark stood in prose, or in a comment or an indented code block, where it must stay text.
"""

import contextlib
import re
import textwrap
from collections.abc import Callable
from html import escape

import yaml
from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor

from wearer.errors import Code, Refused, quoted

# Every fence matches, so that a `hermit` fence inside another is passed over with it.
_CLOSED = r"^(?P<margin>[ >]*+)(?P<fence>`{3,}+|~{3,}+)(?P<info>[^`\n]*)\n.*?^(?P=margin)(?P=fence) *$"
_UNCLOSED = r"^(?P<before>[ >]*+)(?P<opening>(?:`{3,}+|~{3,}+) *hermit(?: (?![^\n]*```)[^\n]*)?)$"
_FENCE = re.compile(f"{_CLOSED}|{_UNCLOSED}", re.M | re.S)
_CODE = re.compile(_CLOSED, re.M | re.S)
_HERMIT = re.compile(r" *(?:hermit|\{ *\.?hermit *\})(?: +(.*))?")
_MARK = re.compile(r'<span data-hermit="([0-9a-f]+)"></span>')
_MARK_OR_COMMENT = re.compile(rf"<!--.*?-->|{_MARK.pattern}", re.S)
_MARK_IN_CODE = re.compile(escape(_MARK.pattern, quote=False))
_OPTION = re.compile(r"([\w.-]+) *:(.*)", re.S)


class HermitFences(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(_Marker(md), "hermit", 27)  # after snippets (32), before fences (25)


class _Marker(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        return _FENCE.sub(_mark, "\n".join(lines)).split("\n")


def _mark(fence: re.Match[str]) -> str:
    if fence["opening"]:
        return fence["before"] + _marked(fence["opening"])
    if not _HERMIT.fullmatch(fence["info"]):
        return fence[0]
    margin = fence["margin"]
    block = re.sub(rf"(?m)^(?:{margin}|[ >]*$)", "", fence[0])
    return margin + _marked(f"{block}\n" if _is_cut_short(fence) else block)


def _marked(block: str) -> str:
    return f'<span data-hermit="{block.encode().hex()}"></span>'


def _is_cut_short(fence: re.Match[str]) -> bool:
    """Whether its closing fence looks meant to open code: lines follow at once, up to another bare fence."""
    between, found, after = fence.string[fence.end() :].partition(f"\n{fence['margin']}{fence['fence']}")
    lines = [line.strip("> ") for line in between.split("\n")[1:]]
    return bool(found and lines and lines[0] and lines[-1] and not after.partition("\n")[0].strip())


def replace_marks(html: str, render: Callable[[dict[str, str]], str]) -> str:
    def block(mark: re.Match[str]) -> str:
        return bytes.fromhex(mark[1]).decode()

    html = _MARK_IN_CODE.sub(lambda mark: escape(block(mark)), html)
    return _MARK_OR_COMMENT.sub(lambda mark: render(_options(block(mark))) if mark[1] else mark[0], html)


def _options(block: str) -> dict[str, str]:
    opening, _, rest = block.partition("\n")
    inside, _, closing = rest.rpartition("\n")
    # Fenced code belongs to the value above it, indented or not.
    lines = _CODE.sub(lambda code: textwrap.indent(code[0], "" if code["margin"] else "  "), inside).split(
        "\n"
    )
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
