"""A program: pip, choosing for the guest, and unable to build. Its first argument holds the markers.

We want pip's resolver and the user's index settings, but it has no option for either restriction.
"""

import json
import runpy
import sys
from pathlib import Path
from typing import Any


def refuse_programs(event: str, details: tuple[Any, ...]) -> None:
    """Despite --only-binary, pip builds a source that some wheel requires by its address."""
    if event == "subprocess.Popen" and Path(details[0] or "").stem != "keyring":
        raise PermissionError("packing builds nothing, so every dependency must be a wheel")


if __name__ == "__main__":
    from pip._vendor.packaging import markers

    environment = json.loads(sys.argv.pop(1))
    # pip's options choose a wheel's tags, but it has none for the markers of what that wheel requires.
    markers.default_environment = environment.copy
    sys.addaudithook(refuse_programs)
    runpy.run_module("pip", run_name="__main__", alter_sys=True)
