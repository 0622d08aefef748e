"""Dicts, lists and single values, as a person would read them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def markdown(value: Any) -> str:
    """A paragraph for each field, a table for records that are alike, and a list for the rest."""
    if isinstance(value, dict) and value:
        return "\n\n".join(_field(label, item, _block(item), "\n\n") for label, item in _labelled(value))
    return _block(value)


def _block(value: Any) -> str:
    return _table(value) if _is_table(value) else _outline(value)


def _outline(value: Any) -> str:
    if _is_single(value):
        return _single(value)
    if isinstance(value, dict):
        items = [_field(label, item, _outline(item), "\n") for label, item in _labelled(value)]
    else:
        items = [_outline(item) for item in value]
    if isinstance(value, dict) or all(map(_is_single, value)):
        return "\n".join("- " + item.replace("\n", "\n  ") for item in items)
    # Numbers show where one record ends and the next begins.
    bullets = (f"{number}. " for number in range(1, len(items) + 1))
    return "\n".join(
        bullet + item.replace("\n", "\n" + " " * len(bullet))
        for bullet, item in zip(bullets, items, strict=True)
    )


def _field(label: str, value: object, shown: str, gap: str) -> str:
    return f"**{label}:**{' ' if _is_single(value) and chr(10) not in shown else gap}{shown}"


def _table(rows: list[dict[str, object]]) -> str:
    def line(cells: list[str]) -> str:
        return "| " + " | ".join(" ".join(cell.replace("|", "\\|").splitlines()) for cell in cells) + " |"

    head = [label for label, _ in _labelled(rows[0])]
    body = [[_single(row[key]) for key in rows[0]] for row in rows]
    return "\n".join(map(line, [head, ["---"] * len(head), *body]))


def _is_table(value: Any) -> bool:
    return (
        isinstance(value, list)
        and bool(value and value[0])
        and all(
            isinstance(row, dict) and row.keys() == value[0].keys() and all(map(_is_single, row.values()))
            for row in value
        )
    )


def _labelled(fields: dict[str, object]) -> list[tuple[str, object]]:
    """Keys that are all written like names in code become words. Any others are data, and stay."""
    if all(key.isidentifier() and key.islower() for key in fields):
        return [(key.replace("_", " ").strip().capitalize(), item) for key, item in fields.items()]
    return list(fields.items())


def _is_single(value: object) -> bool:
    return not (isinstance(value, dict | list) and value)


def _single(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or isinstance(value, dict | list):
        return "none"
    return format(value, "f") if hasattr(value, "is_finite") else str(value)  # a Decimal, never as 1E+3
