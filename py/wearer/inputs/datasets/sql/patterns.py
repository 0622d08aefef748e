"""LIKE and regular expressions. A match cannot be interrupted, so its worst case is bounded beforehand."""

import math
import re
import warnings
from functools import lru_cache
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from wearer.inputs.datasets.sql.values import Unanswerable, Value, require_room, text, whole

MAX_PATTERN = 500
_MAX_STEPS = 300_000_000
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT")
_SINGLE = ("LITERAL", "NOT_LITERAL", "ANY", "IN", "AT", "FAILURE")
_TOO_SLOW = "the pattern could take too long on {:,} characters. Use fewer repeats, and none inside another"


def _require_short(pattern: str) -> None:
    if len(pattern) > MAX_PATTERN:
        raise Unanswerable(f"the pattern is too complex: it has over {MAX_PATTERN} characters")


@lru_cache(64)
def _like(pattern: str, escape: str | None) -> re.Pattern[str]:
    _require_short(pattern)
    if escape is not None and len(escape) != 1:
        raise Unanswerable("ESCAPE takes one character")
    parts, characters = [""], iter(pattern)
    for character in characters:
        if character == escape:
            parts[-1] += re.escape(next(characters, "")) or "(?!)"
        elif character == "%":
            parts.append("")
        else:
            parts[-1] += "." if character == "_" else re.escape(character)
    # The first place where a middle part fits is as good as any, so none is tried twice.
    middle = "".join(f"(?>.*?{part})" for part in parts[1:-1])
    return re.compile(parts[0] + middle + (f".*{parts[-1]}" if parts[1:] else ""), re.I | re.S)


def like(pattern: Value, value: Value, escape: Value = None) -> bool:
    pattern, value = text(pattern), text(value)
    if len(pattern) * len(value) > _MAX_STEPS:
        raise Unanswerable(_TOO_SLOW.format(len(value)))
    return bool(_like(pattern, None if escape is None else text(escape)).fullmatch(value))


def _cost(nodes: Any, length: int) -> tuple[int, int]:
    """At most how many ways there are to try from one place, and the steps that each takes."""
    ways, steps, open_ended = 1, 0, 0
    for code, argument in nodes:
        if code.name in _SINGLE:
            more, longer = 1, 1
        elif code.name in ("SUBPATTERN", "ASSERT", "ASSERT_NOT"):
            more, longer = _cost(argument[-1], length)
        elif code.name == "BRANCH":
            costs = [_cost(branch, length) for branch in argument[1]]
            more, longer = sum(cost[0] for cost in costs), max(cost[1] for cost in costs)
        elif code.name in _REPEATS:
            least, most, body = argument
            each, longer = _cost(body, length)
            spare = min(most - least, length // max(1, body.getwidth()[0]))
            longer *= least + 1
            if each > 1:
                more = sum(each**times for times in range(min(least, 40), min(least + spare, 40) + 1))
            elif most - least >= length:
                more, open_ended = 1, open_ended + 1
            else:
                more = spare + 1
        else:
            raise Unanswerable("back-references, conditions and atomic groups are not supported")
        ways, steps = min(ways * more, _MAX_STEPS + 1), steps + longer
    # Repeats in a row share the text between them.
    return ways * math.comb(length + open_ended, open_ended), max(1, steps)


@lru_cache(512)
def _compiled(pattern: str, length: int) -> re.Pattern[str]:
    _require_short(pattern)
    try:
        with warnings.catch_warnings(action="error"):  # Python would misread [[:digit:]], and only warn
            nodes, compiled = _parser.parse(pattern), re.compile(pattern)
        ways, steps = _cost(nodes, length)
    except (re.error, Warning, RecursionError) as error:
        raise Unanswerable(f"the pattern is not in Python's syntax: {error}") from None
    anchored = len(nodes) and nodes[0] == (_parser.AT, _parser.AT_BEGINNING) and not compiled.flags & re.M
    if ways * steps * (1 if anchored else length + 1) > _MAX_STEPS:
        raise Unanswerable(_TOO_SLOW.format(length))
    return compiled


def _regex(pattern: Value, value: str, flags: Value = "") -> re.Pattern[str]:
    if set(letters := text(flags)) - set("gcims"):
        raise Unanswerable("the flags are g, c, i, m and s")
    inline = "".join(letter for letter in "ims" if letter in letters)
    return _compiled((f"(?{inline})" if inline else "") + text(pattern), len(value))


def regexp_like(value: Value, pattern: Value, flags: Value = "") -> bool:
    return bool(_regex(pattern, text(value), flags).search(text(value)))


def regexp_extract(value: Value, pattern: Value, group: Value = 0) -> str | None:
    match = _regex(pattern, text(value)).search(text(value))
    return match[whole(group)] if match else None


def regexp_replace(value: Value, pattern: Value, replacement: Value, flags: Value = "") -> str:
    value, replacement = text(value), text(replacement)
    _require_short(replacement)
    size, references = len(value), replacement.count("\\")

    def expand(match: re.Match[str]) -> str:
        nonlocal size
        size += len(replacement) + references * max(end - start for start, end in match.regs)
        require_room(size)
        return match.expand(replacement) if references else replacement

    return _regex(pattern, value, flags).sub(expand, value)
