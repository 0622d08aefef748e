"""How much a run may spend. A card can suggest figures; only the wearer sets them."""

from dataclasses import asdict, dataclass
from typing import cast

from wearer.core.shapes.hermits import BudgetName
from wearer.errors import Code, Failed, Refused, WrongCall, quoted

CALL_BUDGETS = {"infer": "infer_calls", "http_get": "http_calls", "query": "query_calls"}
RANGES: dict[BudgetName, tuple[float, float]] = {
    "seconds": (0.001, 86_400),
    "memory_mb": (1, 4096),
    "infer_calls": (0, 1_000_000),
    "http_calls": (0, 1_000_000),
    "query_calls": (0, 1_000_000),
    "output_mb": (0.001, 128),
}
# A run that ends with one of these can be resumed under a higher figure.
SPENT_CODES = {
    "seconds": Code.BUDGET_SECONDS,
    "output_mb": Code.BUDGET_OUTPUT,
    "infer_calls": Code.BUDGET_INFER_CALLS,
    "http_calls": Code.BUDGET_HTTP_CALLS,
    "query_calls": Code.BUDGET_QUERY_CALLS,
}
# A slow device may need this long to import a framework, which is not the hermit's time.
START_SECONDS = 120
_FRACTIONAL = ("seconds", "output_mb")


@dataclass(frozen=True)
class Budget:
    seconds: float = 60
    memory_mb: int = 512
    infer_calls: int = 100
    http_calls: int = 100
    query_calls: int = 1000
    output_mb: float = 16

    def to_json(self) -> dict[BudgetName, float]:
        return cast(dict[BudgetName, float], asdict(self))

    @property
    def seconds_to_start(self) -> float:
        return START_SECONDS + self.seconds

    def calls(self, capability: str) -> int:
        limit: int = getattr(self, CALL_BUDGETS[capability])
        return limit

    def require_memory(self, memory_mb: int) -> None:
        """A replay must have the memory that its run had, and a stranger's proof does not get to set that."""
        if memory_mb > self.memory_mb:
            raise Refused(
                Code.MEMORY_NEEDED,
                f"This run had {memory_mb} MB of memory, and your budget is {self.memory_mb} MB. If you "
                f"trust it, raise `memory_mb` to {memory_mb} (in a terminal, --memory-mb {memory_mb}).",
            )

    def out_of_time(self) -> Failed:
        return _over("seconds", f"time budget of {self.seconds:g} s")

    def slow_to_start(self) -> Failed:
        return _over(
            "seconds",
            f"time to start, which is {START_SECONDS:g} s more than its time budget of {self.seconds:g} s",
        )

    def out_of_output(self) -> Failed:
        return _over("output_mb", f"output budget of {self.output_mb:g} MB")

    def out_of_calls(self, capability: str) -> Failed:
        name = CALL_BUDGETS[capability]
        return _over(name, f"budget of {self.calls(capability)} {capability} calls ({name})")


def out_of_memory(memory_mb: int) -> Failed:
    return Failed(
        Code.BUDGET_MEMORY,
        f"The hermit ran out of its memory budget of {memory_mb} MB. Raise the budget and run it again.",
    )


def _over(name: str, what: str) -> Failed:
    return Failed(SPENT_CODES[name], f"The hermit ran over its {what}. Raise the budget and resume to go on.")


def _in_range(name: str, value: object) -> bool:
    if name not in RANGES or isinstance(value, bool) or not isinstance(value, int | float):
        return False
    least, most = RANGES[name]
    return least <= value <= most and (name in _FRACTIONAL or isinstance(value, int))


def read_budget(given: object) -> Budget:
    if not isinstance(given, dict | None):
        raise WrongCall("`budget` must be an object, such as {seconds: 60}.")
    for name, value in (given or {}).items():
        if name not in RANGES:
            raise WrongCall(f"There is no budget {quoted(name)}. Use {', '.join(RANGES)}.")
        if not _in_range(name, value):
            kind = "number" if name in _FRACTIONAL else "whole number"
            raise WrongCall(
                f"The budget `{name}` must be a {kind} from {RANGES[name][0]} to {RANGES[name][1]}."
            )
    return Budget(**(given or {}))


def suggestions(card_budget: object) -> dict[str, float]:
    """The figures on a card that we can read."""
    figures = card_budget if isinstance(card_budget, dict) else {}
    named = {name.lower().removeprefix("max_"): value for name, value in figures.items()}
    return {name: value for name, value in named.items() if _in_range(name, value)}
