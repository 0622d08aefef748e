"""JSON and JSON Lines."""

import io
import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from wearer.core.nesting import MAX_OUTER_DEPTH, text_is_too_deep
from wearer.core.text import encode
from wearer.errors import quoted
from wearer.inputs.datasets import grid
from wearer.inputs.datasets.choices import for_part
from wearer.inputs.datasets.decoding import encoding_for
from wearer.inputs.datasets.reader import BATCH_CELLS, MIN_BATCH_ROWS, Cell, Reading, Unreadable
from wearer.inputs.datasets.table import Table

_SPACE = re.compile(r"[\s\ufeff\x1e]*")


def read(reading: Reading, lines: bool) -> list[Table]:
    encoding = encoding_for(reading)
    with io.TextIOWrapper(reading.source.open(), encoding) as file:
        scanner = _Scanner(file.read(), reading)
    try:
        if scanner.next_is("[") and not lines:
            parts = {"": scanner.elements()}
        else:
            values = scanner.values()
            first = list(islice(values, 2))
            parts = _unwrap(first[0], reading, lines) if len(first) == 1 else {"": chain(first, values)}
        tables = [_table(part, items, reading, encoding) for part, items in parts.items()]
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"It is not valid JSON at line {error.lineno:,}, column {error.colno:,} ({error.msg}). "
            "Mend that place, or export it again."
        ) from None
    return [table for table in tables if table.columns]


class _Scanner:
    """Decodes a value at a time: as objects, a whole large file would not fit in memory."""

    def __init__(self, text: str, reading: Reading) -> None:
        if text_is_too_deep(text, MAX_OUTER_DEPTH):
            raise Unreadable(
                f"It is nested too deeply, over {MAX_OUTER_DEPTH} levels. Export it as flat records."
            )
        self._text = text
        self._at = 0
        self._reading = reading
        self._repeated = False
        self._decoder = json.JSONDecoder(
            object_pairs_hook=self._object,
            parse_int=lambda digits: int(digits) if len(digits) < 100 else digits,
            parse_constant=lambda name: None if name == "NaN" else name,
            strict=False,
        )

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs) and not self._repeated:
            self._repeated = True
            key = next(key for (key, _), kept in zip(pairs, [*found, None], strict=False) if key != kept)
            self._reading.warn(f"An object has the key {quoted(key)} twice. The last value was kept.")
        return found

    def next_is(self, start: str) -> bool:
        space = _SPACE.match(self._text, self._at)
        assert space
        self._at = space.end()
        return self._text[self._at : self._at + 1] == start

    def _take(self, mark: str) -> bool:
        found = self.next_is(mark)
        self._at += found
        return found

    def _value(self) -> Any:
        value, self._at = self._decoder.raw_decode(self._text, self._at)
        self._reading.reached(self._at / len(self._text))
        return value

    def values(self) -> Iterator[Any]:
        while not self.next_is(""):
            yield self._value()
            self._take(",")

    def elements(self) -> Iterator[Any]:
        self._take("[")
        while not self._take("]"):
            yield self._value()
            if not (self._take(",") or self.next_is("]")):
                raise json.JSONDecodeError("Expecting ',' or ']'", self._text, self._at)
        if not self.next_is(""):
            raise json.JSONDecodeError("Extra data; name a file of JSON Lines .jsonl", self._text, self._at)


def _unwrap(value: Any, reading: Reading, lines: bool) -> dict[str, Iterator[Any]]:
    """The tables in a file that holds a single value."""
    if isinstance(value, list):
        return {"": iter(value)}
    if lines or not isinstance(value, dict):
        return {"": iter([value])}
    names: Any = value.get("columns") or value.get("cols")
    rows: Any = value.get("data") or value.get("rows")
    if _all_are(str, names) and _all_are(list, rows):
        return {"": chain([names], rows)}
    members = list(value.values())
    if len(members) > 1 and _all_are(dict, members) and members[0].keys() & members[1].keys():
        if all(str(at) in members[0] for at in range(len(members[0]))):  # pandas writes column by column
            return {"": ({name: cells.get(at) for name, cells in value.items()} for at in _keys(members))}
        key = "key" if all("key" not in member for member in members) else "_key"
        return {"": ({key: name, **member} for name, member in value.items())}
    left_out: list[str] = []
    if lists := dict(_lists_in(value, "", left_out)):
        if left_out:
            reading.warn(f"Only its lists of records were read, and not {quoted(', '.join(left_out))}.")
        return lists
    if _all_are(list, members) and len(set(map(len, members))) == 1:
        return {"": (dict(zip(value, row, strict=True)) for row in zip(*members, strict=True))}
    return {"": iter([value])}


def _keys(objects: list[dict[str, Any]]) -> dict[str, None]:
    return dict.fromkeys(chain.from_iterable(objects))


def _all_are(kind: type, items: Any) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(item, kind) for item in items)


def _lists_in(wrapper: dict[str, Any], path: str, left_out: list[str]) -> Iterator[tuple[str, Iterator[Any]]]:
    for key, value in wrapper.items():
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            yield path + key, iter(value)
        elif isinstance(value, dict):
            yield from _lists_in(value, f"{path}{key}.", left_out)
        else:
            left_out.append(path + key)


def _table(part: str, items: Iterator[Any], reading: Reading, encoding: str) -> Table:
    choices = for_part(reading.source.reading, part)
    items = (item for item in items if item is not None)
    first = list(islice(items, 1))
    items = chain(first, items)
    if _all_are(list, first):
        table = Table(part, usual_mark=".", choices=choices, encoding=encoding, edition=reading.edition)
        rows = (item if isinstance(item, list) else [item] for item in items)
        cells = (["" if value is None else _cell(value) for value in row] for row in rows)
        grid.fill(table, cells, separated=False)
        return table
    table = Table(
        part, usual_mark=".", keep_empty=True, choices=choices, encoding=encoding, edition=reading.edition
    )
    numbered = table.wanted(enumerate(items, 1))
    keys: dict[str, Any] = {}
    while batch := list(islice(numbered, max(MIN_BATCH_ROWS, BATCH_CELLS // max(20, len(keys))))):
        records = [item if isinstance(item, dict) else {"value": item} for _, item in batch]
        keys |= _keys(records)
        for key in list(keys)[len(table.columns) :]:
            table.add_column(key)
        if keys:
            table.add([[_cell(record.get(key)) for record in records] for key in keys], [n for n, _ in batch])
    return table


def _cell(value: Any) -> Cell:
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    if isinstance(value, str) and not value.isascii():
        return encode(value).decode()
    return value  # type: ignore[no-any-return]
