"""A snapshot holds modules but no files. Importing any other module first has the page fetch them."""

import encodings.utf_8_sig  # noqa: F401 (loaded on first use otherwise, so it would miss the snapshot)
import sys
from importlib.machinery import PathFinder
from pathlib import Path

from wearer.core.ports import Need

_TELLTALE = "/lib/wearer.zip"


def require_files() -> None:
    if not Path(_TELLTALE).exists():
        raise Need({"kind": "library"})


class _Fetcher:
    def find_spec(self, *_: object) -> None:
        require_files()


def fetch_on_first_import() -> None:
    # After the finders for built-in and frozen modules, which need no file.
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _Fetcher())
