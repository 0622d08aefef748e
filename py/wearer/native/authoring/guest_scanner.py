"""Scans source in the sealed runtime, for a packer whose own Python is too old to parse it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wearer.core.imports import Answer
from wearer.core.policy.budget import Budget
from wearer.core.ports import Ports
from wearer.core.runs.journal import Journal
from wearer.core.runs.run import Run
from wearer.core.shells.shell import Shell
from wearer.native.engine.runner import WasmtimeEngine
from wearer.native.net.transport import HttpxTransport
from wearer.packing import scanner, signature
from wearer.packing.packer import pack
from wearer.packing.runtime import Runtime
from wearer.packing.scanner import Scan, scan_from_json

_PROGRAM = b"""
import json, sys
from wearer.packing import scanner
print(json.dumps([scanner.scan(bytes.fromhex(source), sys.argv[1] == 'True') for source in sys.argv[2:]]))
"""


def scan_in_guest(runtime: Runtime, sources: Sequence[bytes], thorough: bool) -> list[Scan] | None:
    """None if the runtime could not finish, as on source that is nested too deeply for it."""
    project = {"agent.py": _PROGRAM, "wearer/__init__.py": b"", "wearer/packing/__init__.py": b""}
    for module in (scanner, signature):
        project[f"{module.__name__.replace('.', '/')}.py"] = Path(str(module.__file__)).read_bytes()
    shell, budget = Shell(pack(runtime, project).shell), Budget(output_mb=128)
    args = [str(thorough), *(source.hex() for source in sources)]
    journal = Journal.fresh(shell.own_card("scanning"), args, budget.memory_mb, [], [])
    ports = Ports(WasmtimeEngine(), HttpxTransport(), _ignore, _ignore, _ignore, _ignore)
    run = Run(shell, journal, budget, ports, lambda capability, request: Answer("", "nobody"))
    if run.advance().status != "done":
        return None
    return [scan_from_json(each) for each in json.loads(run.output.text("stdout"))]


def _ignore(*_: object, **__: object) -> Any:
    pass
