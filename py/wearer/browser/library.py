"""A snapshot holds modules but no files. Importing any other module first has the page fetch them."""

# These are loaded on first use otherwise, so they would miss the snapshot. Signatures need the last two.
import encodings.utf_8_sig
import encodings.utf_16_be  # noqa: F401
import hmac  # noqa: F401
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from wearer.core.ports import Need
from wearer.core.shapes.needs import Ask

_TELLTALE = "/lib/wearer.zip"
_FOR_SIGNATURES = ("ecdsa", "rfc8785", "six")
_TRIED_BY_ECDSA = ("gmpy", "gmpy2")


def require_files() -> None:
    if not Path(_TELLTALE).exists():
        raise Need({"kind": "library"})


def fetched(bundle: str, ask: Ask) -> str:
    path = Path(f"/lib/{bundle}.zip")
    if not path.exists():
        path.write_bytes(ask({"kind": "bundle", "name": bundle})["attachment"].read())
    return str(path)


class _Fetcher:
    def __init__(self, ask: Ask) -> None:
        self._ask = ask

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        # A signature can turn up wherever a card is read. It costs one small bundle, and not all the files.
        if name.partition(".")[0] in _FOR_SIGNATURES:
            return PathFinder.find_spec(name, [fetched("signatures", self._ask)] if path is None else path)
        if name in _TRIED_BY_ECDSA:
            raise ModuleNotFoundError(name=name)
        require_files()
        return None


def fetch_on_first_import(ask: Ask) -> None:
    # After the finders for built-in and frozen modules, which need no file.
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _Fetcher(ask))
