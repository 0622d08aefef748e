"""Claude Code as the model has no tools, unless the wearer names some."""

import json
import sys

import pytest

from wearer.companion.command import BrainCommand

SEALED = ["--tools", "", "--strict-mcp-config", "--safe-mode", "--disable-slash-commands"]


@pytest.mark.parametrize(
    ("name", "given", "added"),
    [("claude", "-p", SEALED), ("claude", "-p --tools=Read", []), ("llm", "-m x", [])],
)
def test_its_tools_are_switched_off(tmp_path, name, given, added):
    program = tmp_path / name
    program.write_text(f"#!{sys.executable}\nimport json, sys\nprint(json.dumps(sys.argv[1:]))\n")
    program.chmod(0o755)
    assert json.loads(BrainCommand(f"{program} {given}").answer("Hi")) == [*given.split(), *added]
