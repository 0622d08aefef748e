"""An event loop for timers and tasks alone. The usual one needs a pair of sockets."""

import asyncio
import time

from _limits import SOCKETS, refusing


class Sleeper:
    def select(self, timeout):
        if timeout is None:
            raise RuntimeError("Every task is waiting, and nothing is left that could wake one.")
        if timeout:
            time.sleep(timeout)
        return []


class EventLoop(asyncio.BaseEventLoop):
    _selector = Sleeper()
    getaddrinfo = create_connection = create_server = refusing(OSError, SOCKETS)

    async def shutdown_default_executor(self, timeout=None):
        """The usual one waits for the pool's threads on one more."""
        self._executor_shutdown_called = True

    def _process_events(self, events):
        pass

    def _write_to_self(self):
        pass


asyncio.EventLoop = asyncio.DefaultEventLoopPolicy._loop_factory = EventLoop
