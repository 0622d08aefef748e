"""Where things are on this computer."""

import os
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from wearer.native.command_lines import command_line

# The page, the runtime and the example hermits, put here when the package is built.
STATIC = Path(__file__).parent.parent / "site/static"
# The variables that hold the wallets.
WALLET_VARIABLE = "WEARER_WALLET_KEY"
LIGHTNING_VARIABLE = "WEARER_LIGHTNING_COMMAND"


def home() -> Path:
    """The folder of the terminal's stored runs."""
    # Imported here, as building the package reads STATIC before its dependencies are installed.
    import platformdirs

    named = os.environ.get("WEARER_HOME") or platformdirs.user_data_dir("hermit-wearer", appauthor=False)
    return Path(os.path.expanduser(named)).absolute()  # noqa: PTH111 (never raises)


def path_of(file_url: str) -> Path:
    url = urlsplit(file_url)
    server = "" if url.netloc.lower() in ("", "localhost") else f"//{unquote(url.netloc)}"  # of a UNC path
    return Path(server + url2pathname(url.path))


def compiled_folder() -> Path:
    """Where compiled shells are kept. It can be emptied at any time."""
    named = os.environ.get("WEARER_CACHE")
    return Path(os.path.expanduser(named)).absolute() if named else home() / "compiled"  # noqa: PTH111


def pip_command(*packages: str) -> str:
    """For a message. Another Python's pip would miss this one, and look our name up in a registry."""
    return command_line([sys.executable, "-m", "pip", "install", *packages])
