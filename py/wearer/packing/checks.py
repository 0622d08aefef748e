"""What an author's code can be seen to do that a hermit cannot, or that its card does not declare."""

import json
import posixpath
from collections.abc import Container, Sequence
from dataclasses import dataclass

from wearer.errors import quoted
from wearer.packing.problems import ScriptError
from wearer.packing.runtime import Runtime
from wearer.packing.scanner import Mention
from wearer.packing.script import Script

_CAPABILITY_OF = {
    "hermit.run": "infer",
    "hermit.infer": "infer",
    "hermit.http_get": "http_get",
    "hermit.query": "query",
    "requests.get": "http_get",
    "httpx.get": "http_get",
    "httpx2.get": "http_get",
    "urllib.request.urlopen": "http_get",
    "urllib.request.urlretrieve": "http_get",
}
# These fail for the same reason as something that the runtime lists, and get its sentence.
_FAILS_LIKE = {
    "_thread.start_new_thread": "threading.Thread",
    "os.system": "subprocess",
    "os.popen": "subprocess",
    "os.fork": "subprocess",
    "asyncio.create_subprocess_exec": "subprocess",
    "asyncio.create_subprocess_shell": "subprocess",
    "asyncio.open_connection": "socket",
    "asyncio.start_server": "socket",
}


@dataclass(frozen=True)
class Checks:
    runtime: Runtime
    script: Script
    project: Container[str]
    packed: Container[str]

    def apply(self, file: str, mentions: Sequence[Mention]) -> None:
        faults = {"use": self._use, "call": self._call, "read": self._read, "write": self._write}
        if any(each.kind == "use" and each.name.endswith(".chdir") for each in mentions):
            del faults["read"], faults["write"]  # where a path leads cannot be seen
        if any(each.kind == "send" for each in mentions):  # which is a call of a model, and no GET
            mentions = [each for each in mentions if each.name != "urllib.request.urlopen"]
        for mention in mentions:
            if (
                mention.kind in faults
                and not mention.guarded
                and (reason := faults[mention.kind](mention.name))
            ):
                raise ScriptError(file, mention.line, reason)

    def _use(self, name: str) -> str | None:
        capability, declared = _CAPABILITY_OF.get(name), self.script.card["required_capabilities"]
        if capability and capability not in declared:
            wanted = json.dumps([*declared, capability])
            return f"{name} is not declared. Write capabilities = {wanted} under [tool.hermit]."
        advice = self.runtime.unavailable.get(_FAILS_LIKE.get(name, name)) if "." in name else None
        return advice and f"`{name}` cannot work. {advice}"

    def _call(self, name: str) -> str | None:
        """A module that cannot work may still be imported, as for `except socket.timeout`."""
        advice = self.runtime.unavailable.get(name.partition(".")[0])
        return advice and f"`{name}` cannot work. {advice}"

    def _read(self, name: str) -> str | None:
        path = posixpath.normpath(name)
        if path in self.packed or _is_temporary(path):
            return None
        if path in self.project:
            return f'{quoted(name)} is not packed. Add data = ["{path}"] under [tool.hermit].'
        return f"A hermit cannot read {quoted(name)}. Put the file beside the script, and name it in `data`."

    def _write(self, name: str) -> str | None:
        if _is_temporary(posixpath.normpath(name)):
            return None
        return f"A hermit cannot write the file {quoted(name)}. Use hermit.save, or write under /tmp."


def _is_temporary(path: str) -> bool:
    return path.startswith("/tmp/")
