"""What an author's code can be seen to do that a hermit cannot, or that its card does not declare."""

import json
import posixpath
from collections.abc import Container, Iterable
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
    "requests.get": "http_get",
    "httpx.get": "http_get",
    "hermit.query": "query",
}
# These fail for the same reason as something that the runtime lists, and get its sentence.
_FAILS_LIKE = {
    "_thread.start_new_thread": "threading.Thread",
    "asyncio.to_thread": "threading.Thread",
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

    def apply(self, file: str, mentions: Iterable[Mention]) -> None:
        faults = {"use": self._use, "read": self._read, "write": self._write}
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
        # A whole module is judged where it is imported.
        advice = self.runtime.unavailable.get(_FAILS_LIKE.get(name, name)) if "." in name else None
        return advice and f"`{name}` cannot work. {advice}"

    def _read(self, name: str) -> str | None:
        path = posixpath.normpath(name)
        if path in self.packed:
            return None
        if path in self.project:
            return f'{quoted(name)} is not packed. Add data = ["{path}"] under [tool.hermit].'
        return f"A hermit cannot read {quoted(name)}. Put the file beside the script, and name it in `data`."

    def _write(self, name: str) -> str:
        return f"A hermit cannot write the file {quoted(name)}. Print the result, or use io.StringIO."
