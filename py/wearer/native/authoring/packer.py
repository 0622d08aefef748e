"""Packing a script that lies on this computer."""

import os
from contextlib import closing
from functools import cache
from importlib import resources
from pathlib import Path

from wearer.core.cards.card import id_from
from wearer.errors import Code, Refused, quoted
from wearer.native.authoring.cache import Cache
from wearer.native.authoring.last_packing import LastPacking
from wearer.native.authoring.package_index import PipIndex
from wearer.native.authoring.project import Project
from wearer.native.authoring.scans import Scans
from wearer.packing.packer import Packed, pack
from wearer.packing.problems import ScriptError
from wearer.packing.releases import Releases
from wearer.packing.runtime import FILES, Runtime
from wearer.packing.script import MAIN, read_script


def pack_script(path: Path, *, reuse: bool = False) -> Packed:
    """`path` is a script, or a folder with an agent.py. `reuse` keeps the versions that were last chosen."""
    script = script_at(path)
    try:
        return _pack(script, reuse)
    except ScriptError as error:
        file = script if error.file == MAIN else script.parent / error.file
        raise ScriptError(str(file), error.line, error.reason, error.code) from None


def _pack(script: Path, reuse: bool) -> Packed:
    project, kept = Project(script), Cache()
    dependencies = read_script(project[MAIN]).dependencies
    last = LastPacking(script, dependencies, kept)
    if reuse and dependencies and (packed := last.packed(project)):
        return packed
    runtime = shipped_runtime()
    name = id_from(script.resolve().parent.name if script.name == MAIN else script.stem)
    with closing(kept), closing(PipIndex(kept, last.listings() if reuse else {})) as index:
        packed = pack(
            runtime,
            project,
            Releases(index, runtime.distributions),
            default_id=name,
            scanner=Scans(runtime, kept),
        )
        if dependencies and not index.gave_local_wheel:  # which may be built again under the same name
            last.keep(packed, project, index.listings)
    return packed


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
