"""From a script, the files beside it and a package index, to a shell and its card."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import cast

from hermit import INTERFACE
from wearer.core.shapes.hermits import CardJson
from wearer.core.shells.shell import Shell
from wearer.packing.contents import Gathering, is_library
from wearer.packing.linking import link
from wearer.packing.modules import Library, Modules, Scanner
from wearer.packing.obstacles import Obstacles
from wearer.packing.problems import ScriptError
from wearer.packing.releases import Releases
from wearer.packing.resolver import resolve
from wearer.packing.runtime import Runtime
from wearer.packing.scanner import Scan, scan
from wearer.packing.script import MAIN, read_script


@dataclass(frozen=True, repr=False)
class Packed:
    card: CardJson
    shell: bytes
    files: tuple[str, ...]  # paths in the guest
    dependencies: tuple[str, ...]  # as `name==version`

    def __repr__(self) -> str:
        return f"<Packed {self.card['id']} {self.card['content_hash']}>"


def scan_here(sources: Sequence[bytes], thorough: bool) -> list[Scan]:
    """Right on any Python that is as new as the guest's."""
    return [scan(source, thorough) for source in sources]


def shipped_library() -> Library:
    """All of the package but `testing`, which runs outside the seal."""
    files = (
        file for file in resources.files("hermit").iterdir() if file.name.startswith("_") and file.is_file()
    )
    return {f"hermit/{file.name}": file.read_bytes() for file in files}


def pack(
    runtime: Runtime,
    project: Mapping[str, bytes],
    releases: Releases | None = None,
    *,
    default_id: str = "agent",
    library: Library | None = None,
    scanner: Scanner = scan_here,
) -> Packed:
    """Raises ScriptError. `library` is the source of `hermit`, for a host that holds only its bytecode."""
    if MAIN not in project:
        raise ScriptError(MAIN, 0, "There is no such file. A hermit's script must have this name.")
    script = read_script(project[MAIN], MAIN, default_id)
    library = library or shipped_library()
    dependencies = resolve(script, releases) if releases else []
    wheels = [each.release.wheel for each in dependencies if each.release.wheel]
    modules = Modules(runtime, project, wheels, library, scanner)
    obstacles = Obstacles(runtime, modules, dependencies)
    contents = Gathering(runtime, modules, obstacles).run(script, project, wheels)
    shell = Shell(link(runtime, contents.stdlib, contents.files, script.card["required_capabilities"]))
    card = {**contents.card, "url": f"{script.card['id']}.wasm", "content_hash": shell.digest}
    speaks_json = "_bridge" in contents.stdlib or any(map(is_library, contents.files))
    if speaks_json and "infer" in card["required_capabilities"]:
        card.setdefault("interface", INTERFACE)
    versions = tuple(f"{wheel.name}=={wheel.version}" for wheel in contents.wheels)
    return Packed(cast(CardJson, card), shell.data, tuple(contents.files), versions)
