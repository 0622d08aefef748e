"""What is ticked, typed or chosen in a form. A placeholder is not a value."""

from typing import Any

from wearer.inputs.documents.html.spacing import verbatim

FIELDS = ("input", "select", "textarea")
_NOT_WRITTEN_OUT = ("hidden", "password", "file", "image", "color")


def is_ticked(attributes: dict[str, Any]) -> bool:
    return _is_box(attributes) and "checked" in attributes


def field_text(node: Any) -> str:
    attributes = node.attrs
    if node.name == "select":
        text = ", ".join(filter(None, map(_label, _chosen(node))))
    elif node.name == "textarea":
        text = verbatim(node.to_text(separator="", strip=False).strip())
    elif _is_box(attributes):
        text = "☒" if is_ticked(attributes) else "☐"
    else:
        text = "" if _kind(attributes) in _NOT_WRITTEN_OUT else attributes.get("value") or ""
    return f" {text} "


def _kind(attributes: dict[str, Any]) -> str:
    return (attributes.get("type") or "").lower()


def _is_box(attributes: dict[str, Any]) -> bool:
    return _kind(attributes) in ("checkbox", "radio")


def _chosen(select: Any) -> list[Any]:
    options = select.query("option")
    chosen = [option for option in options if "selected" in option.attrs]
    if "multiple" in select.attrs:
        return chosen
    drops_down = select.attrs.get("size") in (None, "", "0", "1")  # and so shows its first
    return chosen[-1:] or [option for option in options if drops_down and "disabled" not in option.attrs][:1]


def _label(option: Any) -> str:
    is_prompt = "disabled" in option.attrs or ("value" in option.attrs and not option.attrs["value"])
    return "" if is_prompt else option.attrs.get("label") or option.to_text(separator="", strip=False).strip()
