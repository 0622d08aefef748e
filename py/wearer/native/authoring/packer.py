"""Packing a script that lies on this computer."""

import os
import sys
from collections.abc import Sequence
from functools import cache
from importlib import resources
from pathlib import Path

from wearer.core.cards.card import id_from
from wearer.errors import Code, Refused, quoted
from wearer.native.authoring.project import Project
from wearer.native.authoring.wheels import download_wheels
from wearer.packing.packer import Packed, pack, scan_here
from wearer.packing.problems import ScriptError
from wearer.packing.runtime import FILES, Runtime
from wearer.packing.scanner import GUEST_SYNTAX, Scan
from wearer.packing.script import MAIN, read_script


def pack_script(path: Path) -> Packed:
    """`path` is a script, or a folder with an agent.py."""
    script = script_at(path)
    project = Project(script)
    named_by = script.resolve().parent.name if script.name == MAIN else script.stem
    try:
        wheels = download_wheels(read_script(project[MAIN]))
        return pack(shipped_runtime(), project, wheels, default_id=id_from(named_by), scanner=_scan)
    except ScriptError as error:
        file = script if error.file == MAIN else script.parent / error.file
        raise ScriptError(str(file), error.line, error.reason, error.code) from None


def script_at(path: Path) -> Path:
    script = path / MAIN if os.path.isdir(path) else path  # noqa: PTH112 (never raises)
    if not os.path.isfile(script):  # noqa: PTH113 (never raises)
        raise Refused(Code.BAD_FILE, f"There is no script {quoted(script)}. Check the path.")
    return script


@cache
def shipped_runtime() -> Runtime:
    return Runtime({name: runtime_file(name) for name in FILES})


def runtime_file(name: str) -> bytes:
    return (resources.files("wearer.packing") / "runtime" / name).read_bytes()


def _scan(sources: Sequence[bytes], thorough: bool) -> list[Scan]:
    scans = scan_here(sources, thorough)
    doubted = [n for n, scan in enumerate(scans) if scan.error]
    if doubted and sys.version_info < GUEST_SYNTAX:
        from wearer.native.authoring.guest_scanner import scan_in_guest

        judged = scan_in_guest(shipped_runtime(), [sources[n] for n in doubted], thorough)
        for n, scan in zip(doubted, judged or [], strict=False):
            scans[n] = scan
    return scans
