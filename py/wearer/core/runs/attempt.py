"""One execution of a shell, from `_start` until it ends or is unwound."""

from collections.abc import Callable, Generator
from functools import partial
from typing import cast

from wearer.core import wasi
from wearer.core.cards.card import MAX_BUFFER
from wearer.core.ports import HALT, DirectOutput, Engine, Guest, HostFunction, Need
from wearer.core.runs.launch import Launch
from wearer.core.runs.output import Output
from wearer.core.runs.stdin import Stdin
from wearer.core.shapes.events import Stream
from wearer.core.shapes.hermits import Capability, StepKind
from wearer.core.shapes.records import Start, Step
from wearer.core.shells.shell import Shell
from wearer.core.text import encode, megabytes
from wearer.core.wasi.process import STDOUT, U32, Clock, Entropy, Process
from wearer.errors import Code, Failed

PROGRAM_NAME = "hermit"


class Attempt:
    def __init__(
        self,
        start: Start,
        exchange: Callable[[StepKind, str], Step],
        wait: Callable[[int], None],
        output: Output,
        launch: Launch,
    ) -> None:
        """`exchange` turns a capability's name and a request into a journal step."""
        self._stdin = Stdin(partial(self._reply, "ask")) if start["card"].get("asks") else None
        self.process = Process(
            argv=[encode(arg) for arg in (PROGRAM_NAME, *start["args"])],
            clock=Clock(start["started_ms"]),
            entropy=Entropy(bytes.fromhex(start["seed"])),
            write=cast(Callable[[str, bytes], None], self._write if self._stdin else output.write),
            wait=wait,
            read=self._read if self._stdin else None,
        )
        self.under_way = False
        self._memory_mb = start["memory_mb"]
        self._exchange = exchange
        self._output = output
        self._launch = launch
        self._halted: BaseException | None = None

    def execute(self, shell: Shell, engine: Engine) -> str | None:
        """Returns the trap, if any. Whatever a host function raised is raised again here."""
        imports = [
            self._import(module, name, signature)
            for module, name, _, signature in dict.fromkeys(shell.layout.imports)
        ]
        image = None if self.under_way else self._launch.begin()
        self.under_way = True
        trap = engine.run(shell.compiled(engine, self._memory_mb), imports, self._calls, image)
        self.under_way = False
        if self._halted:
            raise self._halted
        return trap

    def _calls(self, guest: Guest) -> Generator[str, int | None, None]:
        self.process.memory.bind(guest)
        return self._launch.calls(guest)

    def _import(self, module: str, name: str, signature: str) -> HostFunction:
        if module == wasi.MODULE:
            direct = self._direct(self._output) if name == "fd_write" else None
            answer = wasi.bound(name, self.process)
            waiting = self._guarded(answer, Need) if name == "fd_read" and self._stdin else None
            return HostFunction(module, name, signature, self._guarded(answer), waiting, direct)
        call = partial(self._call, cast(Capability, name))
        return HostFunction(module, name, signature, self._guarded(call), self._guarded(call, Need))

    def _direct(self, output: Output) -> DirectOutput:
        def room(fd: int) -> int:
            is_open = self._halted is None and self.process.streams.get(fd) == STDOUT
            return output.room_for_text() if is_open else 0

        return DirectOutput(room, output.add_shown)

    def _guarded(self, function: Callable[..., int], *let_through: type[BaseException]) -> Callable[..., int]:
        def call(*args: int) -> int:
            # A guest can catch the unwinding with wasm exceptions. It gets nothing more done.
            if self._halted is None:
                try:
                    self._launch.wake()
                    return function(*args)
                except let_through:
                    raise
                except BaseException as reason:
                    self._halted = reason
            return HALT

        return call

    def _call(self, capability: Capability, at: int, length: int) -> int:
        memory, length = self.process.memory, length & U32
        memory.holding(at, length)
        if length > MAX_BUFFER:
            raise Failed(
                Code.REQUEST_TOO_LARGE,
                f"The hermit's {capability} request is over {megabytes(MAX_BUFFER)}. Give it a smaller task.",
            )
        reply = encode(self._reply(capability, memory.read(at, length).decode(errors="replace")))
        memory.write(at, reply)
        return len(reply)

    def _reply(self, kind: StepKind, request: str) -> str:
        step = self._exchange(kind, request)
        self.process.clock.elapsed_ns += step["ms"] * 1_000_000
        return step["reply"]

    def _write(self, stream: Stream, data: bytes) -> None:
        self._output.write(stream, data)
        if self._stdin and stream == "stderr":
            self._stdin.hear(data)

    def _read(self, most: int) -> bytes:
        return self._stdin.read(most, self._output.printed) if self._stdin else b""
