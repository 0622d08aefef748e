"""How a script with dependencies was last packed, so that to run it again takes no packing."""

import json
import os
import time
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import Any

from wearer.native.authoring.cache import Cache
from wearer.native.authoring.project import Project
from wearer.packing.index import Listed
from wearer.packing.packer import Packed

LIFETIME = 24 * 3600  # from when the index was asked. Then a dependency that is not pinned may move on.


class LastPacking:
    def __init__(self, script: Path, dependencies: Sequence[str], cache: Cache) -> None:
        settings = sorted(item for item in os.environ.items() if item[0].startswith("PIP_"))
        self._key = json.dumps(
            [str(script.parent.resolve() / script.name), dependencies, settings, _edition()]
        )
        self._cache = cache
        self._asked_at = time.time()

    def packed(self, project: Project) -> Packed | None:
        """If nothing that was looked at has changed."""
        about, shell = self._get("shell")
        if about and project.is_as(about["seen"]):
            return Packed(about["card"], shell, tuple(about["files"]), tuple(about["dependencies"]))
        return None

    def listings(self) -> dict[str, list[Listed]]:
        about, listings = self._get("listings")
        if not about:
            return {}
        self._asked_at = about["asked_at"]
        return {name: [Listed(*file) for file in files] for name, files in json.loads(listings).items()}

    def keep(self, packed: Packed, project: Project, listings: dict[str, list[Listed]]) -> None:
        about = {"card": packed.card, "files": packed.files, "dependencies": packed.dependencies}
        self._put("shell", {**about, "seen": project.seen()}, packed.shell)
        self._put("listings", {}, json.dumps(listings).encode())

    def _get(self, kind: str) -> tuple[dict[str, Any], bytes]:
        head, _, body = (self._cache.get(kind, self._key) or b"{}").partition(b"\n")
        about = json.loads(head)
        return (about, body) if 0 <= time.time() - about.get("asked_at", 0) < LIFETIME else ({}, b"")

    def _put(self, kind: str, about: dict[str, Any], body: bytes) -> None:
        head = json.dumps({**about, "asked_at": self._asked_at})
        self._cache.put(kind, self._key, head.encode() + b"\n" + body)


def _edition() -> list[tuple[str, int, int]]:
    """Of the packer, the runtime and `hermit`."""
    folders = (Path(str(resources.files(package))) for package in ("wearer.packing", "hermit"))
    paths = sorted(
        path for folder in folders for pattern in ("*.py", "runtime/*") for path in folder.glob(pattern)
    )
    return [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
