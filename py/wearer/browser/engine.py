"""Runs shells on the browser's own WebAssembly engine."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import js
from pyodide.ffi import JsException, create_proxy

from wearer.core.ports import HostFunction, Memory, Need
from wearer.core.shells.wasm import malformed

_SCRATCH_BYTES = 1 << 20


class _Memory:
    """Copies through a buffer that both sides know, so that only numbers cross to JavaScript."""

    def __init__(self, window: Any, scratch: memoryview) -> None:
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


class BrowserEngine:
    def __init__(self, bridge: Any) -> None:
        self._bridge = bridge
        self._scratch = memoryview(bytearray(_SCRATCH_BYTES))
        self._shared_scratch = create_proxy(self._scratch)
        self._proxies: list[Any] | None = None  # set while the worker has a guest to run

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
        self, module: object, imports: Sequence[HostFunction], bind: Callable[[Memory], None]
    ) -> str | None:
        """Links the guest, and leaves the worker to run it: no Python frame can wait for a promise."""
        if self._proxies is not None:
            return self._finish(self._bridge.trap() or None)
        linked, self._proxies = js.Object.new(), []
        for function in imports:
            waiting = function.waiting if self._bridge.waitsInPlace else None
            self._proxies.append(create_proxy(_reporting_needs(waiting) if waiting else function.call))
            self._bridge.link(linked, function.module, function.name, self._proxies[-1], bool(waiting))
        try:
            exports = js.WebAssembly.Instance.new(module, linked).exports
        except JsException as error:
            return self._finish(str(error.message))
        bind(_Memory(self._bridge.window(exports.memory, self._shared_scratch), self._scratch))
        if direct := next((function.direct for function in imports if function.direct), None):
            self._proxies += map(create_proxy, direct)
            self._bridge.writeDirectly(exports.memory, *self._proxies[-len(direct) :])
        self._bridge.holdGuest(exports._start)
        raise Need({"kind": "guest"})

    def _finish(self, trap: str | None) -> str | None:
        for proxy in self._proxies or ():
            proxy.destroy()
        self._proxies = None
        return trap


def _reporting_needs(function: Callable[..., int]) -> Callable[..., int | str]:
    def call(*args: int) -> int | str:
        try:
            return function(*args)
        except Need as need:
            return json.dumps(need.need)

    return call
