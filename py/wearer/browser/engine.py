"""Runs shells on the browser's own WebAssembly engine."""

import json
from collections.abc import Callable, Generator, Sequence
from typing import Any, cast

import js
from pyodide.ffi import JsException, create_proxy

from wearer.core.ports import Calls, HostFunction, Image, Need
from wearer.core.shapes.needs import Ask
from wearer.core.shells.stepping import STACK_POINTER
from wearer.core.shells.wasm import malformed

_SCRATCH_BYTES = 1 << 20


class _Guest:
    """Copies memory through a buffer that both sides know, so that only numbers cross to JavaScript."""

    def __init__(self, bridge: Any, exports: Any, window: Any, scratch: memoryview) -> None:
        self._bridge = bridge
        self._exports = exports
        self.size = window.size
        self._pull = window.pull
        self._push = window.push
        self._scratch = scratch

    def read(self, at: int, length: int) -> bytes:
        if length > _SCRATCH_BYTES:
            offsets = range(0, length, _SCRATCH_BYTES)
            return b"".join(
                self.read(at + offset, min(_SCRATCH_BYTES, length - offset)) for offset in offsets
            )
        self._pull(at, length)
        return self._scratch[:length].tobytes()

    def write(self, at: int, data: bytes) -> None:
        for offset in range(0, len(data), _SCRATCH_BYTES):
            piece = data[offset : offset + _SCRATCH_BYTES]
            self._scratch[: len(piece)] = piece
            self._push(at + offset, len(piece))

    def stack_pointer(self) -> int:
        return cast(int, getattr(self._exports, STACK_POINTER).value)

    def image(self) -> Image:
        return Image(self._bridge.imageOf(self._exports.memory))


class BrowserEngine:
    def __init__(self, bridge: Any, ask: Ask) -> None:
        self._bridge = bridge
        self._ask = ask
        self._scratch = memoryview(bytearray(_SCRATCH_BYTES))
        self._shared_scratch = create_proxy(self._scratch)
        # While the worker has a guest to run: what it can call, its exports, and the calls that are left.
        self._proxies: list[Any] = []
        self._direct: list[Any] = []
        self._under_way: tuple[Any, Generator[str, int | None, None]] | None = None
        self._latest: tuple[str, Image | None] = ("", None)

    def compile(self, parts: Sequence[bytes | memoryview]) -> object:
        binary, at = js.Uint8Array.new(sum(map(len, parts))), 0
        for part in parts:
            binary.subarray(at, at + len(part)).assign(part)
            at += len(part)
        try:
            return js.WebAssembly.Module.new(binary)
        except JsException as error:
            raise malformed(error.message) from None

    def run(
        self, module: object, imports: Sequence[HostFunction], calls: Calls, image: Image | None
    ) -> str | None:
        """Links the guest, and leaves each call to the worker: no Python frame can wait for a promise."""
        if self._under_way:
            trap = self._bridge.trap()
            return self._finish(trap) if trap else self._call_next(self._bridge.returned())
        try:
            exports = js.WebAssembly.Instance.new(module, self._linked(imports)).exports
            if image is not None:
                self._bridge.restore(exports.memory, image)
        except JsException as error:
            return self._finish(str(error.message))
        window = self._bridge.window(exports.memory, self._shared_scratch)
        self._under_way = exports, calls(_Guest(self._bridge, exports, window, self._scratch))
        return self._call_next(None)

    def keep(self, key: str, image: Image) -> None:
        self._latest = key, image
        self._bridge.keep(key, image)

    def recall(self, key: str) -> Image | None:
        if self._latest[0] != key:
            kept = self._ask({"kind": "started", "key": key})
            self._latest = key, None if "failure" in kept else self._bridge.read(kept["attachment"].blob)
        return self._latest[1]

    def _linked(self, imports: Sequence[HostFunction]) -> Any:
        linked = js.Object.new()
        for function in imports:
            waiting = function.waiting if self._bridge.waitsInPlace else None
            self._proxies.append(create_proxy(_reporting_needs(waiting) if waiting else function.call))
            self._bridge.link(linked, function.module, function.name, self._proxies[-1], bool(waiting))
            self._direct += map(create_proxy, function.direct or ())
        return linked

    def _call_next(self, result: int | None) -> str | None:
        assert self._under_way
        exports, names = self._under_way
        try:
            name = names.send(result)
        except StopIteration:
            return self._finish(None)
        if self._direct:
            self._bridge.writeDirectly(exports.memory, *self._direct)
        self._bridge.holdGuest(getattr(exports, name))
        raise Need({"kind": "guest"})

    def _finish(self, trap: str | None) -> str | None:
        for proxy in self._proxies + self._direct:
            proxy.destroy()
        self._proxies, self._direct, self._under_way = [], [], None
        return trap


def _reporting_needs(function: Callable[..., int]) -> Callable[..., int | str]:
    def call(*args: int) -> int | str:
        try:
            return function(*args)
        except Need as need:
            return json.dumps(need.need)

    return call
