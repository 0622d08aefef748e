"""The wearer's own Python, in a worker where no hermit ever runs. worker/brain.ts calls it."""

import json
import os
import platform
import sys
from collections.abc import Callable
from urllib.error import HTTPError, URLError
from urllib.request import Request

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from wearer.browser import brain_requests
from wearer.browser.bare_micropip import DEFAULT_INDEX, fetch_with, micropip
from wearer.core.ports import Response
from wearer.errors import quoted
from wearer.models.own_python import OwnPython
from wearer.packing.problems import ScriptError

_FILE = "brain.py"


class Brain:
    def __init__(self, source: str, is_wanted: Callable[[], bool]) -> None:
        self._own = OwnPython(source, _FILE, _advice)
        self._is_wanted = is_wanted

    async def load(self, index: str) -> str:
        # The file gets the libraries that it names, and not those that we happen to carry.
        sys.path.remove(os.environ.pop("PYTHONPATH"))
        try:
            brain_requests.patch_urllib(self._is_wanted)
            await _install(self._own.dependencies(), index.strip().rstrip("/") or DEFAULT_INDEX)
            for name in [name for name in sys.modules if name.partition(".")[0] == "packaging"]:
                del sys.modules[name]
            brain_requests.patch_requests(self._is_wanted)
            self._own.load()
        except BaseException as error:
            return json.dumps(self._own.fault(error))
        return "{}"

    def answer(self, prompt: str) -> str:
        try:
            return json.dumps({"text": self._own.answer(prompt)})
        except BaseException as error:
            return json.dumps(self._own.fault(error))


async def _install(dependencies: tuple[str, ...], index: str) -> None:
    named = {str(canonicalize_name(each.name)): each.specifier for each in map(Requirement, dependencies)}
    fetch_with(_get, platform.python_version(), lambda name: named.get(name, SpecifierSet()))
    try:
        await micropip.install(list(dependencies), index_urls=[index])
    except ScriptError:
        raise
    except Exception as error:  # micropip fails in many ways, and its first line says which
        said = quoted(str(error).partition("\n")[0] or "The package index sent something unreadable", 200)
        raise ScriptError(
            _FILE,
            0,
            f"Its dependencies could not be installed: {said} A page takes only pure-Python wheels. "
            "Change the dependency, or use `wearer run --brain-file`.",
        ) from None


def _get(url: str, headers: dict[str, str]) -> Response:
    try:
        with brain_requests.urlopen(Request(url, headers=headers), timeout=120) as reply:
            kind = {"content-type": reply.headers.get("content-type", "")}
            return Response(status=reply.status, headers=kind, body=reply.read(), url=url)
    except HTTPError as error:
        step = "Check the dependency's spelling" if error.code == 404 else "Try again later"
        reason = f"answered HTTP {error.code}. {step}, or use another package index."
    except URLError:
        reason = "could not be fetched. Check your connection, and that the package index allows CORS."
    raise ScriptError(_FILE, 0, f"{quoted(url)} {reason}")


def _advice(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return "Name its package under `dependencies`, in the file's `# /// script` block."
    return ""
