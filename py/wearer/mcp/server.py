"""The protocol's side: listing, calling, progress and cancelling, for current and older clients."""

import contextlib
import itertools
import threading
import time
from concurrent.futures import Future
from functools import partial
from importlib.metadata import version
from typing import Any

import anyio
import anyio.to_thread
from anyio.abc import TaskGroup
from mcp import MCPError, types
from mcp.server import NotificationOptions, Server, ServerRequestContext
from mcp.server.session import ServerSession
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

import wearer
from wearer.api.turns import refusal
from wearer.core.ports import Json
from wearer.core.text import encode, map_texts
from wearer.errors import Refused, WearerError, quoted
from wearer.mcp import lookup, reviews, tools
from wearer.mcp.calls import Calls, Request
from wearer.mcp.files import ATTACHED, as_block
from wearer.mcp.results import is_failure, shown, still_running
from wearer.mcp.runner import Settings, Wearing, call_key
from wearer.mcp.sizes import as_json
from wearer.native.store.mount import Mount

_ROSTER_SECONDS = 1
_PROGRESS_SECONDS = 0.2
_HEARTBEAT_SECONDS = 5  # some clients wait for as long as progress comes

Context = ServerRequestContext[Any]


def serve(settings: Settings) -> None:
    """Until stdin closes, or a signal comes."""
    service = _Service(settings)
    ended: Future[None] = Future()

    def run() -> None:
        try:
            ended.set_result(anyio.run(service.run))
        except BaseException as error:
            ended.set_exception(error)

    try:
        # The SDK's read of stdin cannot be cancelled, so a signal must not have to wait for its loop.
        threading.Thread(target=run, daemon=True).start()
        ended.result()
    finally:
        service.calls.stop()


class _Service:
    _tasks: TaskGroup  # outlives each request

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._listeners = InMemorySubscriptionBus()
        self._older_client: ServerSession | None = None
        self.calls = Calls(partial(Wearing, settings))
        self._announced = _listed()

    async def run(self) -> None:
        server: Server[Any] = Server(
            "hermit-wearer",
            version=version("hermit-wearer"),
            instructions=tools.INSTRUCTIONS,
            on_list_tools=self._list,
            on_call_tool=self._call,
            on_subscriptions_listen=ListenHandler(self._listeners),
        )
        options = server.create_initialization_options(NotificationOptions(tools_changed=True))
        async with stdio_server() as (incoming, outgoing), anyio.create_task_group() as tasks:
            self._tasks = tasks
            tasks.start_soon(self._watch_roster)
            await server.run(incoming, outgoing, options)
            tasks.cancel_scope.cancel()

    async def _list(self, context: Context, params: object) -> types.ListToolsResult:
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            self._older_client = context.session
        return types.ListToolsResult(tools=await anyio.to_thread.run_sync(_listed))

    async def _watch_roster(self) -> None:
        while True:
            await anyio.sleep(_ROSTER_SECONDS)
            now = await anyio.to_thread.run_sync(_listed)
            if now != self._announced:
                self._announced = now
                await self._listeners.publish(ToolsListChanged())
                if self._older_client:
                    await self._older_client.send_tool_list_changed()

    async def _call(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        result = map_texts(await self._answer(context.session, params), lambda text: encode(text).decode())
        attached = result.pop(ATTACHED, [])
        return types.CallToolResult(
            content=[types.TextContent(text=as_json(result)), *map(as_block, attached)],
            structured_content=result,
            is_error=is_failure(result),
        )

    async def _answer(self, session: ServerSession, params: types.CallToolRequestParams) -> Json:
        deadline = anyio.current_time() + self._settings.wait
        try:
            request = await anyio.to_thread.run_sync(self._request, params.name, params.arguments or {})
        except WearerError as error:
            return shown(refusal(error))
        call = await self.calls.serving(request, self._tasks)
        progress = _Progress(session, call.wearing)
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(progress.follow)
            has_ended = await call.wait(deadline)
            tasks.cancel_scope.cancel()
        await progress.finish()
        return await self.calls.collect(call) if has_ended else still_running(call.run)

    def _request(self, name: str, given: Json) -> Request:
        if tool := next((tool for tool in tools.OURS if tool.name == name), None):
            arguments = tools.checked(tool, given)
        elif found := tools.mounted_as(name, wearer.mounted()):
            name, arguments = "wear", tools.for_wear(*found, given)
        else:
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {quoted(name)}. List them again.")
        index, key = self._settings.index, (name, arguments)
        match name:
            case "find_hermits":
                return Request(key, lambda _: lookup.find(arguments.get("query", ""), index))
            case "inspect_hermit":
                return Request(key, lambda _: lookup.inspect(arguments["card"], index))
            case "draft_review":
                return Request(key, lambda _: reviews.draft(**arguments))
            case "read_run":
                return Request(key, partial(Wearing.read, **arguments))
            case "reply":
                return Request(key, partial(Wearing.reply, **arguments), arguments["run"])
            case "answer_question":
                return Request(key, partial(Wearing.answer, **arguments), arguments["run"])
            case "resume_run":
                work = partial(Wearing.resume, **arguments)
                return Request(key, work, arguments["run"], only_resumes=not arguments.get("accept"))
            case _:
                call = call_key(index, **arguments)
                return Request(call, partial(Wearing.wear, call=call, **arguments))


def _listed() -> list[types.Tool]:
    """Our own are listed even if the store is unusable, so that a call can say what is wrong."""
    mounts: list[Mount] = []
    with contextlib.suppress(Refused):
        mounts = wearer.mounted()
    return [*tools.OURS, *tools.of_mounts(mounts)]


class _Progress:
    """The SDK sends it only to a client that asked."""

    def __init__(self, session: ServerSession, wearing: Wearing) -> None:
        self._session, self._wearing = session, wearing
        self._count = itertools.count(1)
        self._said = ""

    async def follow(self) -> None:
        due = 0.0
        while True:
            await anyio.sleep(_PROGRESS_SECONDS)
            if self._wearing.progress != self._said or time.monotonic() > due:
                due = time.monotonic() + _HEARTBEAT_SECONDS
                await self._say()

    async def finish(self) -> None:
        """The hermit's last words may have come between two looks."""
        if not self._said.endswith(self._wearing.its_words):
            await self._say()

    async def _say(self) -> None:
        self._said = self._wearing.progress
        await self._session.report_progress(next(self._count), message=self._said)
