"""The doctrine of a Python hermit is its source: every byte that is not our runtime's."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from wearer.core.shapes.sources import PackedDependency, SourceFile, SourceJson
from wearer.core.shells.python import without_source
from wearer.core.text import megabytes
from wearer.packing.contents import is_library
from wearer.packing.data_files import COMPILED, SITE
from wearer.packing.legible import MOST_PIECES, NoRoom, Room, label, legible
from wearer.packing.linking import recognise
from wearer.packing.modules import Library
from wearer.packing.records import owners
from wearer.packing.runtime import Index, Runtime, sha256
from wearer.packing.script import MAIN
from wearer.packing.source import source_text

MAX_SHOWN = 24 << 20
# Each file of our `hermit` module in each earlier release, and its SHA-256.
EARLIER_LIBRARIES = {("hermit.py", "08fd31295d1b10fc567b62bef63153404ed6d16a70725df75c0676eb5d603942")}

RECOGNISED = (
    "This hermit is the Python runtime that we know, unchanged, and the files below. "
    "They were checked against every byte of it, so it holds no other code."
)
PACKERS_WORD = (
    "A dependency's name and version are only the word of whoever packed this hermit. Nothing here has "
    "compared its files with a published package, and they can do all that the author's can."
)
_NOT_OURS = "This is not our hermit module as any release has it. Read it as the author's own."
_COMPILED = (
    "It is named like compiled code, which packing never includes. Do not take a source file for its content."
)
_ODD_PATH = "Its path is written oddly, and may be meant to pass for another file's."
_UNOWNED = "It lies among the dependencies, but none lists it with this content. Read it as the author's own."
_TOO_MUCH = (
    f"It is NOT SHOWN, as this hermit's files pass {megabytes(MAX_SHOWN)}, or {MOST_PIECES:,} lines and "
    "characters to spell out. It could hold anything."
)


def packed_files(runtime: Runtime, shell: bytes) -> Mapping[str, bytes] | None:
    found = recognise(runtime, shell)
    return found[1] if found else None


def read_source(runtime: Runtime, library: Library, shell: bytes) -> SourceJson:
    """Of a shell that looks like a Python hermit. `library` is the source of our `hermit` module."""
    if not (found := recognise(runtime, shell)):
        return without_source(True)
    its_runtime, files = found
    owner_of = owners(files)
    doubts: dict[str, list[str]] = defaultdict(list)
    for path, doubt in _doubts(its_runtime, library, files):
        doubts[path].append(doubt)
    own: list[SourceFile] = []
    ours: list[SourceFile] = []
    listed: dict[tuple[str, str], list[SourceFile]] = {owner: [] for owner in sorted(owner_of.values())}
    left, room = MAX_SHOWN, Room()
    for path in sorted(files, key=_reading_order):
        if path.startswith(SITE) and path not in owner_of:
            doubts[path].append(_UNOWNED)
        readings: list[SourceFile] = []
        if len(files[path]) <= left:
            left -= len(files[path])
            with suppress(NoRoom):
                readings = legible(path, files[path], room)
        if not readings:
            doubts[path].append(_TOO_MUCH)
            readings = [{"path": label(path), "size": len(files[path]), "cautions": [], "lines": []}]
        readings[0]["cautions"][:0] = doubts[path]
        if is_library(path) and not doubts[path]:
            ours.append(readings[0])
        elif path in owner_of and not doubts[path]:
            listed[owner_of[path]] += readings
        else:
            own += readings
    if any(doubts[path] for path in files if is_library(path)):
        own, ours = own + ours, []
    dependencies: list[PackedDependency] = [
        {"name": label(name), "version": label(version), "files": held}
        for (name, version), held in listed.items()
    ]
    return {
        "runtime": "recognised",
        "summary": RECOGNISED,
        "files": own,
        "hermit_module": _as_one(ours) if ours else None,
        "dependencies": dependencies,
        "about_dependencies": PACKERS_WORD if dependencies else "It has none.",
    }


def _as_one(files: list[SourceFile]) -> SourceFile:
    if len(files) == 1:
        return files[0]
    lines = [line for file in files for line in [(0, f"# {file['path']}"), *file["lines"]]]
    return {"path": "hermit", "size": sum(file["size"] for file in files), "cautions": [], "lines": lines}


def _reading_order(path: str) -> tuple[bool, bool, bool, str]:
    return path != MAIN, not path.endswith(".py"), path.startswith(SITE), path


def _doubts(runtime: Index, library: Library, files: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    """Why a file may not be what its place suggests. Any such file is shown with the author's."""
    built_in = {*runtime.modules, "__main__", "sitecustomize", "usercustomize"}
    givers: dict[str, list[str]] = defaultdict(list)
    for path in files:
        if path.lower().endswith((*COMPILED, ".pth")):
            yield path, _COMPILED
        if "\\" in path or not path.isprintable():
            yield path, _ODD_PATH
        if module := _module(path):
            givers[module].append(path)
            top = module.partition(".")[0]
            taken = next((name for name in (top, module) if name in built_in), None)
            if taken or (top == "hermit" and not is_library(path)):
                yield (
                    path,
                    f"It takes the name of the module `{taken or top}`, and may be imported in its place.",
                )
    for module, paths in givers.items():
        for path in paths if len(paths) > 1 else ():
            yield (
                path,
                f"Another file here is also the module `{label(module)}`. Only one of them is imported.",
            )
    for path in filter(is_library, files):
        if not _is_ours(path, files[path], library):
            yield path, _NOT_OURS


def _is_ours(path: str, packed: bytes, library: Library) -> bool:
    is_current = path in library and packed == source_text(library[path], path).encode()
    return is_current or (path, sha256(packed)) in EARLIER_LIBRARIES


def _module(path: str) -> str | None:
    found = re.fullmatch(r"(.+?)(?:/__init__)?\.pyc?", path.removeprefix(SITE), re.S)
    return found[1].replace("/", ".") if found else None
