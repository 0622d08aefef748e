"""Packing Python hermits, and taking them apart, in a worker. It is imported on first use."""

import io
import json
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from posixpath import normpath
from typing import cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from wearer.browser.package_index import PageIndex
from wearer.core.cards.card import LINKS
from wearer.core.ports import Json, Transport
from wearer.core.shapes.needs import Ask
from wearer.core.shapes.operations import Packing, PackInput
from wearer.core.shapes.sources import Download, PackedJson, ProjectFile, SourceJson
from wearer.core.text import encode
from wearer.errors import Code, Refused, WrongCall, quoted
from wearer.packing.contents import is_library
from wearer.packing.data_files import SITE
from wearer.packing.doctrine import packed_files, read_source
from wearer.packing.packer import Packed, pack
from wearer.packing.problems import ScriptError
from wearer.packing.releases import Releases
from wearer.packing.runtime import Runtime
from wearer.packing.scanner import Scan, scan
from wearer.packing.script import MAIN

_CARD = "card.json"


class _Kit(dict[str, bytes]):
    """The runtime's files and `hermit`. The larger interpreter is fetched only when it is wanted."""

    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        super().__init__(_unzipped(ask({"kind": "kit"})["attachment"].read()))

    def __missing__(self, name: str) -> bytes:
        return _unzipped(self._ask({"kind": "bundle", "name": "large"})["attachment"].read())[name]


def _unzipped(content: bytes) -> dict[str, bytes]:
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class Workshop:
    def __init__(self, ask: Ask, transport: Transport) -> None:
        kit = _Kit(ask)
        self._runtime = Runtime(kit)
        self._library = {name: content for name, content in kit.items() if is_library(name)}
        self._transport = transport
        # Kept, since each request begins the packing again, and so that a further run is quick.
        self._releases: dict[str, Releases] = {}
        self._scans: dict[bytes, Scan] = {}

    def source(self, shell: bytes) -> SourceJson:
        return read_source(self._runtime, self._library, shell)

    def project(self, shell: bytes) -> list[ProjectFile]:
        files = packed_files(self._runtime, shell)
        if files is None or MAIN not in files:
            raise Refused(
                Code.UNSUPPORTED_SHELL,
                "Its runtime is unrecognised, so it cannot be opened. Ask its author for its files.",
            )
        own = sorted(filter(_is_authors, files), key=lambda path: path != MAIN)
        return [_project_file(path, files[path]) for path in own]

    def pack(self, given: PackInput) -> Packing:
        try:
            return {"packed": self._packed(given), "problem": None}
        except Refused as error:
            if error.code == Code.BAD_DEPENDENCY:
                self._releases.clear()  # the index may have been mended by the next try
            file, line = (error.file, error.line) if isinstance(error, ScriptError) else ("", 0)
            return {"packed": None, "problem": {**error.to_json(), "file": file, "line": line}}

    def _packed(self, given: PackInput) -> PackedJson:
        project = _read_project(given["files"])
        index = given["package_index"]
        if index not in self._releases:
            self._releases = {index: Releases(PageIndex(index, self._transport), self._runtime.distributions)}
        packed = pack(
            self._runtime, project, self._releases[index], library=self._library, scanner=self._scan
        )
        if (original := given.get("original")) and original["content_hash"] != packed.card["content_hash"]:
            _disown(cast(Json, packed.card), original["publisher"])
        card_text = json.dumps(packed.card, indent=2, ensure_ascii=False) + "\n"
        made = {_CARD: encode(card_text), packed.card["url"]: packed.shell}
        sources = {path: project[path] for path in _published(packed, given["files"])}
        return {
            "card": packed.card,
            "card_text": card_text,
            "shell": _download(packed.card["url"], packed.shell),
            "folder": _folder(packed.card["id"], sources, made) if given["folder"] else None,
        }

    def _scan(self, sources: Sequence[bytes], thorough: bool) -> list[Scan]:
        if thorough:  # the author's own files, which change
            return [scan(source) for source in sources]
        keys = [sha256(source).digest() for source in sources]
        for key, source in zip(keys, sources, strict=True):
            if key not in self._scans:
                self._scans[key] = scan(source, thorough)
        return [self._scans[key] for key in keys]


def _disown(card: Json, publisher: str) -> None:
    """A changed copy is not its original's publisher's. One that names another keeps that."""
    if card.get("publisher") == publisher:
        del card["publisher"]


def _read_project(files: list[ProjectFile]) -> dict[str, bytes]:
    project: dict[str, bytes] = {}
    for file in files:
        path = file["path"]
        if {"", ".", ".."} & set(path.split("/")) or {"\\", ":"} & set(path) or not path.isprintable():
            raise Refused(
                Code.BAD_FILE, f"{quoted(path)} cannot name a file. Rename it, as in data/words.txt."
            )
        if path in project:
            raise Refused(Code.BAD_FILE, f"Two files are named {quoted(path)}. Rename one.")
        try:
            project[path] = (
                b64decode(file["content"], validate=True) if file.get("base64") else encode(file["content"])
            )
        except ValueError:
            raise WrongCall(f"The content of {quoted(path)} is not base64.") from None
    return project


def _project_file(path: str, content: bytes) -> ProjectFile:
    try:
        return {"path": path, "content": content.decode()}
    except UnicodeDecodeError:
        return {"path": path, "content": b64encode(content).decode(), "base64": True}


def _is_authors(path: str) -> bool:
    return not is_library(path) and not path.startswith(SITE)


def _published(packed: Packed, files: list[ProjectFile]) -> list[str]:
    """What is packed, what the card links to, and what the author picked. Any other file may hold a key."""
    linked = (normpath(str(name)) for key, name in packed.card.items() if key in LINKS)
    wanted = {*filter(_is_authors, packed.files), *linked}
    return [file["path"] for file in files if file["path"] in wanted or file.get("publish") is True]


def _folder(name: str, project: Mapping[str, bytes], made: Mapping[str, bytes]) -> Download:
    for path in project.keys() & made.keys():
        raise ScriptError(path, 0, "Packing writes a file of this name. Rename or remove yours.")
    zipped = io.BytesIO()
    with ZipFile(zipped, "w") as archive:
        for path, content in {**project, **made}.items():
            entry = ZipInfo(f"{name}/{path}")
            entry.external_attr = 0o100644 << 16  # a web server must be able to read it
            archive.writestr(entry, content, ZIP_DEFLATED, compresslevel=1)
    return _download(f"{name}.zip", zipped.getvalue())


def _download(name: str, content: bytes) -> Download:
    return {"name": name, "base64": b64encode(content).decode()}
