"""Looking things up in Word's XML, whose namespaces differ between its strict and its usual form."""

import re
from xml.etree.ElementTree import Element


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def find(element: Element | None, path: str) -> Element | None:
    for step in filter(None, path.split("/")):
        if element is None:
            break
        element = next((child for child in element if name_of(child) == step), None)
    return element


def setting(element: Element | None, path: str, default: str = "", key: str = "val") -> str:
    found = find(element, path)
    values = [] if found is None else [value for name, value in found.items() if name.endswith(f"}}{key}")]
    return values[0] if values else default


def number(element: Element | None, path: str, default: int = 0, key: str = "val") -> int:
    given = setting(element, path, key=key)
    return int(given) if re.fullmatch(r"-?[0-9]{1,9}", given) else default


def is_on(element: Element | None, path: str = "") -> bool:
    found = find(element, path)
    return found is not None and setting(found, "") not in ("0", "false", "off")


def by_id(root: Element | None, name: str, key: str) -> dict[str, Element]:
    children = () if root is None else root
    return {setting(child, "", key=key): child for child in children if name_of(child) == name}
