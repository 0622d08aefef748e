"""The few CSS properties that change what a page says, from its own style sheets and attributes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from justhtml.selector import (
    SelectorError,
    SelectorLimits,
    SelectorMatcher,
    SelectorQueryContext,
    parse_selector,
)

from wearer.inputs.documents.reader import Reading

Style = dict[str, str]

_PROPERTY = re.compile(
    r"(?:^|;)\s*+(display|visibility|font-size|text-decoration|vertical-align|float|list-style|counter-increment)"
    r"(?:-line|-type)?\s*:([^;!]*)(!)?"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_PIECE = re.compile(r"""((?:[^{}"']|"[^"\n]{0,200}"|'[^'\n]{0,200}'|["'])*+)([{}]|\Z)""")
_ON_A_WIDE_SCREEN = re.compile(r"(?:only|screen|all|and|\(\s*min-width[^()]*\)|\s)*")
# Such as :hover, which is not how the page stands, and ::before, which is not the element.
_OTHER_STATE = re.compile(r":(?!not\(|(?:first|last|only|nth)-(?:child|of-type)|root|empty)")
_STEPS_PER_TAG, _MAX_DECLARATIONS = 150, 20


class _Rule(NamedTuple):
    rank: tuple[int, ...]
    selector: Any
    declarations: list[tuple[str, str, str]]


class Sheet:
    def __init__(self, root: Any, tags: int, reading: Reading) -> None:
        self._reading = reading
        self._context = SelectorQueryContext(SelectorLimits(max_match_steps=_STEPS_PER_TAG * (tags + 1000)))
        self._matcher = SelectorMatcher(context=self._context)
        # By a name, id or class that an element must have, so that each is tried against few.
        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        rules = (rule for css in _sheets(root) for rule in _rules(css))
        latest = {rule: order for order, rule in enumerate(rules)}  # a page may repeat a sheet many times
        for (selectors, body), order in latest.items():
            if declarations := _PROPERTY.findall(body.lower())[-_MAX_DECLARATIONS:]:
                for selector in selectors.split(","):
                    self._add(selector.strip(), declarations, order)

    def _add(self, selector: str, declarations: list[tuple[str, str, str]], order: int) -> None:
        if _OTHER_STATE.search(selector):
            return
        try:
            parsed = parse_selector(selector)
        except SelectorError:
            return
        bare = re.sub(r"\[[^][]*]|\([^()]*\)", ":", selector)
        classes = selector.count(".") + selector.count("[") + len(re.findall(":(?!not)", selector))
        rank = selector.count("#"), classes, len(re.findall(r"(?:^|[\s>+~])\w", bare)), order
        last = re.split(r"[\s>+~]", bare)[-1]
        key = re.search(r"[.#][\w-]+", last) or re.match(r"[\w-]+", last.lower())
        self._rules[key[0] if key else "*"].append(_Rule(rank, parsed, declarations))

    def style(self, node: Any) -> Style:
        attributes = node.attrs or {}
        declarations = [
            each
            for rule in sorted(self._matching(node, attributes), key=lambda rule: rule.rank)
            for each in rule.declarations
        ]
        declarations += _PROPERTY.findall((attributes.get("style") or "").lower())
        return {name: value.strip() for name, value, _ in sorted(declarations, key=lambda each: each[2])}

    def _matching(self, node: Any, attributes: dict[str, Any]) -> list[_Rule]:
        classes = (f".{name}" for name in (attributes.get("class") or "").split())
        keys = dict.fromkeys(("*", node.name, f"#{attributes.get('id')}", *classes))
        rules = (rule for key in keys for rule in self._rules.get(key, ()))
        # With what it remembers of other elements, justhtml 3.16 finds no match for `ol ol`.
        self._context.ancestor_match_cache.clear()
        self._context.previous_match_cache.clear()
        try:
            return [rule for rule in rules if self._matcher.matches(node, rule.selector)]
        except SelectorError:
            self._rules.clear()
            self._reading.warn(
                "Its style sheets are too intricate to follow, so hidden or struck text may show."
            )
            return []


def _sheets(root: Any) -> Iterator[str]:
    waiting = [root]
    while waiting:
        if (node := waiting.pop()).name == "style":
            if _applies(node.attrs.get("media") or ""):
                yield "".join(child.data for child in node.children if child.name == "#text")
        elif node.name not in ("#text", "noscript", "template"):
            waiting += reversed(node.children or ())


def _applies(media: str) -> bool:
    return any(_ON_A_WIDE_SCREEN.fullmatch(query) for query in media.lower().split(","))


def _rules(css: str) -> Iterator[tuple[str, str]]:
    """Each rule's selectors and its declarations."""
    opened = [("", True)]  # each block's head, and whether what is inside it applies
    for text, brace in _PIECE.findall(_COMMENT.sub("", css)):
        head, applies = opened[-1]
        if brace == "{":
            inner = text.rpartition(";")[2].strip()
            is_off = inner.startswith("@") and not (
                inner.startswith("@layer") or _applies(inner.removeprefix("@media"))
            )
            opened.append((inner, applies and not is_off and head[:1] in ("", "@")))
        elif len(opened) > 1:
            opened.pop()
            if applies and not head.startswith("@"):
                yield head, text
