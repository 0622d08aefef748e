"""Starting once: what a shell does before it first calls an import need not be done again.

Until that call it has learnt nothing of its run, so its memory follows from its bytes and its memory budget.
That memory may be kept, and the shell's next run begins with it. Nothing can tell the two runs apart.
"""

import hashlib
from collections.abc import Callable, Generator

from wearer.core.policy.budget import Budget
from wearer.core.ports import Engine, Guest, Image
from wearer.core.shapes.events import WearEvent
from wearer.core.shells.shell import Shell
from wearer.core.shells.stepping import STEP, hides_no_state

MAX_KEPT = 256 << 20


class Launch:
    """Serves one attempt. The hermit's time begins when this says that it is `running`."""

    def __init__(
        self, shell: Shell, memory_mb: int, budget: Budget, engine: Engine, emit: Callable[[WearEvent], None]
    ) -> None:
        self._shell = shell
        self._budget = budget
        self._engine = engine
        self._emit = emit
        self._key = hashlib.sha256(f"started/1 {shell.digest} {memory_mb}".encode()).hexdigest()
        self._image: Image | None = None
        self._running = False

    def begin(self) -> Image | None:
        """The memory to start from, if any was kept. It may raise a Need."""
        if not self._shell.takes_steps:
            self.wake()
            return None
        kept = self._engine.recall(self._key)
        seconds, overrun = self._budget.seconds_to_start, self._budget.slow_to_start().to_json()
        self._emit({"type": "starting", "first": kept is None, "seconds": seconds, "overrun": overrun})
        return kept

    def calls(self, guest: Guest) -> Generator[str, int | None, None]:
        """Yields each export to call, and is sent its result."""
        if not self._shell.takes_steps:
            yield "_start"
            return
        stack_at_rest = guest.stack_pointer()
        while (yield STEP):
            if not self._running and guest.stack_pointer() == stack_at_rest and guest.size() <= MAX_KEPT:
                self._image = None  # so that there are never two
                self._image = guest.image()
        self.wake()

    def wake(self) -> None:
        """To be called before any import is answered."""
        if self._running:
            return
        self._running = True
        image, self._image = self._image, None
        if image is not None and hides_no_state(self._shell.data):
            self._engine.keep(self._key, image)
        overrun = self._budget.out_of_time().to_json()
        self._emit({"type": "running", "seconds": self._budget.seconds, "overrun": overrun})
