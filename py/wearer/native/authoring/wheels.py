"""A script's wheels, from whichever index the user's pip is set to."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from wearer.errors import Code, quoted
from wearer.packing.guest_environment import MARKERS, PYTHON_VERSION
from wearer.packing.script import Script

_PIP = Path(__file__).with_name("guest_pip.py")
_PURE_WHEELS = ("--only-binary=:all:", "--platform=any", "--implementation=py", "--abi=none")
_QUIET = ("--quiet", "--no-input", "--no-color", "--disable-pip-version-check")


def download_wheels(script: Script) -> list[bytes]:
    if not script.dependencies:
        return []
    with tempfile.TemporaryDirectory(prefix="wearer-") as scratch:
        # -P, so that no file of the author's or ours is imported in place of one of pip's.
        command = [sys.executable, "-P", str(_PIP), json.dumps(MARKERS), "download", f"--dest={scratch}"]
        command += [*_PURE_WHEELS, f"--python-version={PYTHON_VERSION}", *_QUIET, "--", *script.dependencies]
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
        )
        if done.returncode == 0:
            return [path.read_bytes() for path in sorted(Path(scratch).glob("*.whl"))]
    said = re.findall(r"^(?:ERROR|error): (.*)", done.stderr, re.M) or done.stderr.splitlines()[-1:] or [""]
    names = (re.split(r"[^\w.-]", each)[0] for each in script.dependencies)
    blamed = next(
        (name for name in names if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", said[0])), ""
    )
    advice = (
        "The package index cannot be reached. Check the network, and `pip config list`."
        if "Retrying" in done.stderr
        else "Check each name and version. A hermit can use only pure-Python wheels, and no C extension."
    )
    raise script.block.error(
        "dependencies", f"pip says {quoted(said[0], 300)}. {advice}", blamed, Code.BAD_DEPENDENCY
    )
