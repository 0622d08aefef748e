"""What a module imports, exports and may allocate, read from its own bytes."""

from dataclasses import dataclass, field
from typing import NamedTuple

from wearer.core.shells import wasm
from wearer.core.shells.wasm import Reader, Section, malformed
from wearer.errors import Code, Refused

_VALUE_TYPES = {0x7F: "i", 0x7E: "I", 0x7D: "f", 0x7C: "F", 0x7B: "v"}
_TYPE_NAMES = {"i": "i32", "I": "i64", "f": "f32", "F": "f64", "v": "v128", "r": "ref"}
_KINDS = ("function", "table", "memory", "global", "tag")
_MAX_ITEMS = 100_000


class Import(NamedTuple):
    module: str
    name: str
    kind: str
    signature: str


class Limits(NamedTuple):
    prefix: bytes  # a table's element type
    least: int
    most: int | None


@dataclass
class Layout:
    imports: list[Import] = field(default_factory=list)
    exports: dict[str, str] = field(default_factory=dict)  # name to kind
    indexes: dict[str, int] = field(default_factory=dict)  # of each export, among its kind
    start_signature: str | None = None
    sized: dict[int, tuple[Section, list[Limits]]] = field(default_factory=dict)  # memories and tables


def describe_signature(signature: str) -> str:
    params, results = (", ".join(_TYPE_NAMES[code] for code in side) for side in signature.split(":"))
    return f"({params}) -> {results or '()'}"


def read_layout(module: bytes) -> Layout:
    found: dict[int, Section] = {}
    for section in wasm.sections(module):
        if section.id != wasm.CUSTOM and found.setdefault(section.id, section) is not section:
            raise malformed("it repeats a section")

    def reader(section_id: int) -> Reader:
        section = found.get(section_id)
        return Reader(module, section.body, section.end) if section else Reader(b"\0")

    layout = Layout()
    types = _types(reader(wasm.TYPE))
    layout.imports = _imports(reader(wasm.IMPORT), types)
    exports = reader(wasm.EXPORT)
    for _ in exports.items(_MAX_ITEMS, "exports"):
        name, kind, index = exports.name(), _kind(exports), exports.unsigned()
        layout.exports[name], layout.indexes[name] = kind, index
        if (name, kind) == ("_start", "function"):
            layout.start_signature = _own_signature(reader(wasm.FUNCTION), index - len(layout.imports), types)
    for section_id in found.keys() & {wasm.TABLE, wasm.MEMORY}:
        entries = reader(section_id)
        limits = [_limits(entries, section_id) for _ in entries.items(100, "memories or tables")]
        layout.sized[section_id] = (found[section_id], limits)
    return layout


def _unsupported(feature: str) -> Refused:
    return Refused(
        Code.UNSUPPORTED_SHELL,
        f"This shell uses {feature}, which a wearer cannot keep within a memory budget. "
        "Ask its publisher for a plain wasm32 WASI preview 1 build.",
    )


def _value_type(reader: Reader) -> str:
    code = reader.byte()
    if code in (0x63, 0x64):
        reader.unsigned()
    return _VALUE_TYPES.get(code, "r")


def _types(reader: Reader) -> list[str]:
    def side() -> str:
        return "".join(_value_type(reader) for _ in reader.items(1000, "values in a signature"))

    types = []
    for _ in reader.items(_MAX_ITEMS, "types"):
        if reader.byte() != 0x60:
            raise _unsupported("garbage-collected types")
        types.append(f"{side()}:{side()}")
    return types


def _signature(reader: Reader, types: list[str]) -> str:
    index = reader.unsigned()
    if index >= len(types):
        raise malformed("a function has a type that does not exist")
    return types[index]


def _kind(reader: Reader) -> str:
    kind = reader.byte()
    if kind >= len(_KINDS):
        raise malformed("it imports or exports an unknown kind of thing")
    return _KINDS[kind]


def _imports(reader: Reader, types: list[str]) -> list[Import]:
    imports = []
    for _ in reader.items(1000, "imports"):
        module, name, kind = reader.name(), reader.name(), _kind(reader)
        imports.append(Import(module, name, kind, _signature(reader, types) if kind == "function" else ":"))
        if kind != "function":
            break  # the shell will be refused for this one
    return imports


def _own_signature(reader: Reader, index: int, types: list[str]) -> str | None:
    if index not in reader.items(1_000_000, "functions"):
        return None
    reader.skip_numbers(index)
    return _signature(reader, types)


def _limits(reader: Reader, section_id: int) -> Limits:
    prefix = reader.take(1) if section_id == wasm.TABLE else b""
    if prefix not in (b"", b"\x70", b"\x6f"):
        raise _unsupported("tables of typed references")
    flags = reader.byte()
    if flags > 1:
        raise _unsupported("shared or 64-bit memory")
    return Limits(prefix, reader.unsigned(), reader.unsigned() if flags else None)
