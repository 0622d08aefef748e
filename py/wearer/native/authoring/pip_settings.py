"""Where the user's pip would look for packages, and how it would connect."""

import ast
import re
import subprocess
import sys
from dataclasses import dataclass

from wearer.errors import Code, Refused, quoted

_SECTIONS = ("global", "download", ":env:")  # a later one overrides


@dataclass(frozen=True, repr=False)  # an address may hold a password
class PipSettings:
    indexes: list[str]
    links: list[str]  # folders and pages of wheels
    trusted_hosts: list[str]
    certificates: str
    client_certificate: str
    proxy: str
    timeout: float
    uses_keyring: bool


def pip_settings() -> PipSettings:
    given = _configured()
    indexes = [given.get("index-url") or _default_index(), *given.get("extra-index-url", "").split()]
    timeout = given.get("timeout") or given.get("default-timeout", "")
    return PipSettings(
        [] if given.get("no-index", "").lower() in ("1", "y", "yes", "t", "true", "on") else indexes,
        given.get("find-links", "").split(),
        given.get("trusted-host", "").split(),
        given.get("cert", ""),
        given.get("client-cert", ""),
        given.get("proxy", ""),
        float(timeout) if re.fullmatch(r"\d+(\.\d+)?", timeout) else 15,
        given.get("keyring-provider") in ("import", "subprocess"),
    )


def _configured() -> dict[str, str]:
    # -P, so that no file of the author's is imported in place of one of pip's.
    command = [sys.executable, "-P", "-X", "utf8", "-m", "pip", "config", "list"]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        said = quoted((done.stderr or done.stdout).strip().partition("\n")[0], 300)
        raise Refused(Code.BAD_DEPENDENCY, f"pip cannot read its settings: {said}. Check `pip config list`.")
    lines = re.findall(r"""^([^.\n]+)\.([\w-]+)=(['"].*)$""", done.stdout, re.M)
    return {
        key: ast.literal_eval(value) for wanted in _SECTIONS for part, key, value in lines if part == wanted
    }


def _default_index() -> str:
    """The workshop's too."""
    from micropip.package_index import DEFAULT_INDEX_URLS

    return str(DEFAULT_INDEX_URLS[0])
