"""The official MCP client, on a real `wearer mcp` process."""

import contextlib
import json
import os
import sys
from pathlib import Path

import anyio.from_thread
from mcp import Client, StdioServerParameters

import wearer

MODES = ["auto", "legacy"]
SERVER = [sys.executable, "-m", "wearer", "mcp"]


class Agent:
    def __init__(self, portal, client, notices):
        self.portal, self.client, self.notices = portal, client, notices

    def start(self, tool, arguments, progress=None, timeout=120):
        """A future. `progress` is a list that gets each notification."""

        async def heard(count, total, message):
            progress.append((count, message))

        callback = None if progress is None else heard
        return self.portal.start_task_soon(self.client.call_tool, tool, arguments, timeout, callback)

    def call(self, tool, **arguments):
        result = self.start(tool, arguments).result()
        block, *self.attached = result.content
        assert len(block.text.encode()) < 30_000
        assert json.loads(block.text) == result.structured_content
        return {**result.structured_content, "is_error": result.is_error}

    def refused(self, tool, **arguments):
        """The error's code."""
        result = self.call(tool, **arguments)
        assert result["is_error"], result
        return result["error"]["code"]

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}


@contextlib.contextmanager
def connected(*flags, mode="auto", env=None):
    """The server gets no key, unless `env` has one."""
    passed = {name: os.environ[name] for name in ("WEARER_HOME", "WEARER_CACHE", "WEARER_INDEX")}
    passed["PYTHONPATH"] = str(Path(wearer.__file__).parents[1])  # the package under test
    server = StdioServerParameters(command=SERVER[0], args=[*SERVER[1:], *flags], env=passed | (env or {}))
    notices = []

    async def heard(message):
        notices.append(getattr(message, "method", message))

    with (
        anyio.from_thread.start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, mode=mode, message_handler=heard)) as client,
    ):
        yield Agent(portal, client, notices)
