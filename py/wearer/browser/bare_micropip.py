"""For a brain's dependencies: micropip without Pyodide's own repository, reading an index as pip would."""

import json
import sys
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
from typing import Any
from urllib.parse import urljoin

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from wearer.core.ports import Json, Response


async def _load_nothing(*_: object) -> None:
    """Only pure wheels are offered."""


# micropip reaches Pyodide only through this module. Ours has no loader and no packages of Pyodide's.
_host = sys.modules["micropip._compat"] = ModuleType("micropip._compat")
vars(_host).update(dict.fromkeys(("loadPackage", "to_js", "fetch_bytes", "fetch_string_and_headers")))
vars(_host).update(
    REPODATA_INFO={}, REPODATA_PACKAGES={}, HttpStatusError=(), loadedPackages=SimpleNamespace()
)
vars(_host).update(get_dynlibs=lambda *_: [], loadDynlibsFromPackage=_load_nothing)

import micropip  # noqa: E402
from micropip import package_index, wheelinfo  # noqa: E402
from micropip.externals.mousebender.simple import from_project_details_html  # noqa: E402

__all__ = ["DEFAULT_INDEX", "fetch_with", "micropip"]

DEFAULT_INDEX: str = package_index.DEFAULT_INDEX_URLS[0]
_SIMPLE_JSON = "application/vnd.pypi.simple.v1+json"

Get = Callable[[str, dict[str, str]], Response]


def fetch_with(get: Get, python: str, wanted: Callable[[str], SpecifierSet]) -> None:
    """From now on, micropip sees the pure wheels for that `python`. `wanted` gives a project's versions."""

    async def listing(url: str, options: Json) -> tuple[str, dict[str, str]]:
        name = url.split("/")[-2]
        try:
            files = _usable(get(url, options["headers"]), name, wanted(name), python)
        except ValueError as error:  # micropip would take it for a missing wheel
            raise LookupError from error
        return json.dumps({"name": name, "files": files}), {"content-type": _SIMPLE_JSON}

    async def download(url: str, _: Json) -> bytes:
        return get(url, {}).body

    package_index.fetch_string_and_headers, wheelinfo.fetch_bytes = listing, download


def _usable(page: Response, name: str, wanted: SpecifierSet, python: str) -> list[Json]:
    """What pip would consider. micropip reads no `requires-python`, `yanked` or relative link."""
    is_json = "json" in page.headers.get("content-type", "")
    project: Any = json.loads(page.text) if is_json else from_project_details_html(page.text, name)
    pinned = any(each.operator in ("==", "===") and "*" not in each.version for each in wanted)
    return [
        {**file, "url": urljoin(page.url, file["url"])}
        for file in project["files"]
        if file["filename"].endswith("-none-any.whl")
        and (pinned or not file.get("yanked"))
        and _allows(file.get("requires-python") or "", python)
    ]


def _allows(versions: str, python: str) -> bool:
    try:
        return SpecifierSet(versions).contains(python)
    except InvalidSpecifier:
        return True
