"""Word's markup for an equation, as one line."""

from xml.etree.ElementTree import Element

from wearer.inputs.documents import equations
from wearer.inputs.documents.characters import grouped
from wearer.inputs.documents.word.markup import name_of, setting


def equation(element: Element) -> str:
    name = name_of(element)
    if name == "t":
        return element.text or ""
    if name in ("del", "moveFrom") or name.endswith("Pr"):
        return ""
    parts = [(name_of(child), equation(child)) for child in element]
    named, listed = dict(parts), [text for part, text in parts if part in ("e", "mr")]
    base, below, above = (named.get(part, "") for part in ("e", "sub", "sup"))
    match name:
        case "sSup" | "sSub" | "sSubSup":
            return equations.scripted(base, below, above)
        case "f":
            return equations.fraction(named.get("num", ""), named.get("den", ""))
        case "rad":
            return equations.root(base, named.get("deg", ""))
        case "d":
            inside = setting(element, "dPr/sepChr", "|").join(listed)
            return setting(element, "dPr/begChr", "(") + inside + setting(element, "dPr/endChr", ")")
        case "nary":
            sign = setting(element, "naryPr/chr", "∫")
            return f"{equations.scripted(sign, below and f'_{grouped(below)}', above)} {base}"
        case "acc":
            return base + setting(element, "accPr/chr", "\u0302")
        case "bar":
            return f"{base}\u0305"
        case "func":
            return f"{named.get('fName', '')}{' ' * (not base.startswith('('))}{base}"
        case "m" | "eqArr" | "mr":
            return (" " if name == "mr" else "; ").join(listed)
    return "".join(text for _, text in parts)
