"""Runs shells on wasmtime."""

import ctypes
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any, cast

import wasmtime

from wearer.core.ports import HALT, Calls, HostFunction, Image
from wearer.core.shells.separation import separate
from wearer.core.shells.stepping import STACK_POINTER
from wearer.core.shells.wasm import malformed
from wearer.errors import WearerError
from wearer.native.engine import started
from wearer.native.engine.compiled import compile_once

_FIRST_PROCESS = os.getpid()
_PAGE = 1 << 16


class _Unwind(Exception):
    pass


class _Loaded:
    """A module in an engine of its own."""

    def __init__(self, load: Callable[[wasmtime.Engine], wasmtime.Module]) -> None:
        config = wasmtime.Config()
        config.epoch_interruption = True
        config.wasm_exceptions = True
        # wasmtime's threads do not survive a fork, and a child would wait for them for ever.
        config.parallel_compilation = os.getpid() == _FIRST_PROCESS
        self.engine = wasmtime.Engine(config)
        self.code = load(self.engine)
        self.type_of = cache(_type_of)  # a type belongs to the first engine that uses it


class _Compiled:
    """Serves any number of runs. An interrupt reaches all of an engine, so those at once each get a copy."""

    def __init__(self, module: bytes) -> None:
        code, self.pages, self.segments, self.imports = separate(module)
        first = _Loaded(lambda engine: compile_once(engine, code))
        self._serialized = cache(first.code.serialize)
        self._idle = SimpleQueue[_Loaded]()
        self._idle.put(first)

    def as_imported(self, functions: Sequence[HostFunction]) -> dict[tuple[str, str], HostFunction]:
        named = {(each.module, each.name): each for each in functions}
        return {("", str(n)): named[name] for n, name in enumerate(self.imports) if name in named} or named

    @contextmanager
    def borrowed(self) -> Iterator[_Loaded]:
        try:
            loaded = self._idle.get_nowait()
        except Empty:
            loaded = _Loaded(lambda engine: wasmtime.Module.deserialize(engine, self._serialized()))
        try:
            yield loaded
        finally:
            self._idle.put(loaded)


class _Guest:
    def __init__(self, store: wasmtime.Store, instance: wasmtime.Instance) -> None:
        self._store = store
        self._exports = cast(Any, instance.exports(store))
        self._memory: wasmtime.Memory = self._exports["memory"]
        self._final_size: int | None = None

    def size(self) -> int:
        return self._memory.data_len(self._store) if self._final_size is None else self._final_size

    def read(self, at: int, length: int) -> bytes:
        return bytes(self._memory.read(self._store, at, at + length)) if length else b""

    def write(self, at: int, data: bytes) -> None:
        if data:
            self._memory.write(self._store, data, at)

    def stack_pointer(self) -> int:
        return cast(int, self._exports[STACK_POINTER].value(self._store))

    def image(self) -> Image:
        return Image(ctypes.string_at(self._memory.data_ptr(self._store), self.size()))

    def fill(self, module: _Compiled, image: Image | None) -> None:
        if isinstance(image, bytes):
            self._memory.grow(self._store, (len(image) - self.size()) // _PAGE)
            ctypes.memmove(self._memory.data_ptr(self._store), image, len(image))
            return
        self._memory.grow(self._store, module.pages)
        for address, content in module.segments:
            self.write(address, content)

    def make(self, calls: Calls) -> None:
        names, result = calls(self), None
        with suppress(StopIteration):
            while True:
                result = self._exports[names.send(result)](self._store)

    def close(self) -> None:
        """Its size can still be asked, to explain a crash."""
        self._final_size = self.size()


class WasmtimeEngine:
    """Serves one run, which another thread may interrupt."""

    def __init__(self) -> None:
        self._in_use: wasmtime.Engine | None = None
        self._lock = threading.Lock()  # a late interrupt must not reach the engine's next run
        self._interrupted = threading.Event()
        self._reason: WearerError | None = None

    def compile(self, parts: Sequence[bytes | memoryview]) -> object:
        try:
            return _Compiled(b"".join(parts))
        except wasmtime.WasmtimeError as error:
            raise malformed(_last_line(error)) from None

    def run(
        self, module: object, imports: Sequence[HostFunction], calls: Calls, image: Image | None
    ) -> str | None:
        assert isinstance(module, _Compiled)
        with ExitStack() as stack:
            loaded = stack.enter_context(module.borrowed())
            # wasmtime holds our functions, which hold the store, so no collector would ever free these.
            store = stack.enter_context(wasmtime.Store(loaded.engine))
            linker = stack.enter_context(wasmtime.Linker(loaded.engine))
            store.set_epoch_deadline(1)
            self._use(loaded.engine)
            stack.callback(self._use, None)
            unwound = threading.Event()
            for name, function in module.as_imported(imports).items():
                call = _unwinding(function, unwound)
                linker.define_func(*name, loaded.type_of(function.signature), call)
            try:
                self.check()
                guest = stack.enter_context(closing(_Guest(store, linker.instantiate(store, loaded.code))))
                guest.fill(module, image)
                guest.make(calls)
            except (_Unwind, wasmtime.Trap, wasmtime.WasmtimeError) as trap:
                # wasmtime hands exceptions on through one global, so this one may be another thread's.
                if not unwound.is_set():
                    self.check()
                    return _last_line(trap) or "it trapped"
        return None

    def keep(self, key: str, image: Image) -> None:
        started.keep(key, cast(bytes, image))

    def recall(self, key: str) -> Image | None:
        return cast(Image | None, started.recall(key))

    def sleep(self, seconds: float) -> None:
        self._interrupted.wait(min(seconds, threading.TIMEOUT_MAX))
        self.check()

    def interrupt(self, reason: WearerError) -> None:
        self._reason = reason
        self._interrupted.set()
        with self._lock:
            if self._in_use:
                self._in_use.increment_epoch()

    def check(self) -> None:
        if self._reason:
            raise self._reason

    def _use(self, engine: wasmtime.Engine | None) -> None:
        with self._lock:
            self._in_use = engine


def _type_of(signature: str) -> wasmtime.FuncType:
    kinds = {"i": wasmtime.ValType.i32, "I": wasmtime.ValType.i64}
    params, results = ([kinds[code]() for code in side] for side in signature.split(":"))
    return wasmtime.FuncType(params, results)


def _unwinding(function: HostFunction, unwound: threading.Event) -> Callable[..., int]:
    def call(*args: int) -> int:
        result = function.call(*args)
        if result == HALT:
            unwound.set()
            raise _Unwind
        return result

    return call


def _last_line(error: Exception) -> str:
    return str(error).strip().rpartition("\n")[2].strip()
