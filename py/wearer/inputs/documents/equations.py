"""An equation on one line, from Word's markup or from MathML."""

import re
from collections.abc import Mapping, Sequence

from wearer.inputs.documents.characters import grouped, lowered, raised


def scripted(base: str, below: str = "", above: str = "") -> str:
    return base + lowered(below, base) + raised(above)


def fraction(top: str, bottom: str) -> str:
    return f"{grouped(top)}/{grouped(bottom)}"


def root(inside: str, degree: str = "") -> str:
    return f"{raised(degree)}√{grouped(inside)}"


def spaced(equation: str) -> str:
    return re.sub(r" ?([=<>≤≥≠≈]+) ?", r" \1 ", equation)


def from_mathml(name: str, attributes: Mapping[str, str | None], parts: Sequence[str]) -> str:
    """One element, given the text of each of its children."""
    match name, parts:
        case "msup" | "mover", [base, above]:
            return scripted(base, above=above)
        case "msub" | "munder", [base, below]:
            return scripted(base, below)
        case "msubsup" | "munderover", [base, below, above]:
            return scripted(base, below, above)
        case "mfrac", [top, bottom]:
            return fraction(top, bottom)
        case "mroot", [inside, degree]:
            return root(inside, degree)
        case "msqrt", _:
            return root("".join(parts))
        case "mfenced", _:
            return (
                f"{attributes.get('open', '(') or ''}{', '.join(parts)}{attributes.get('close', ')') or ''}"
            )
        case "semantics", [shown, *_]:
            return shown
        case "mtable" | "mtr" | "mspace", _:
            return ("; " if name == "mtable" else " ").join(parts) or " "
    return spaced("".join(parts)) if name == "math" else "".join(parts)
