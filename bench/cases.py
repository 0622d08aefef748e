"""Each case yields one round's figures: (what, ours, the baseline's, the most that their ratio may be)."""

import itertools
import time
from collections.abc import Iterator
from statistics import median

from bench.big_shell import big_shell
from bench.stage import Stage
from bench.tab import Tab
from wearer.core.ports import Json

Figures = Iterator[tuple[str, float, float, float]]
_seeds = itertools.count()


def _visit(stage: Stage) -> float:
    tab = stage.open("index.html?card=hello&task=Hi&visit")
    return float(tab.call("visited"))


def _bare_boot(stage: Stage) -> float:
    tab = stage.open()
    return float(tab.call("bareBoot"))


def _ours(tab: Tab, job: Json) -> float:
    return float(tab.call("ourRun", job))


def _plain(tab: Tab, job: Json) -> float:
    return float(tab.call("plainRun", job))


def _warm(stage: Stage, card: Json, *args: str) -> list[tuple[float, float]]:
    """Three pairs of runs, ours and the plain host's, on a page where each has run a hermit before."""
    tab, job = stage.open(), stage.job(card, *args)
    for run in (_ours, _plain) * 2:
        run(tab, stage.job(card, "infer:warm"))
    return [(_ours(tab, job), _plain(tab, job)) for _ in range(3)]


def _plain_median(stage: Stage, task: str) -> float:
    return median(plain for _, plain in _warm(stage, stage.puppet, task))


def first_visit(stage: Stage) -> Figures:
    stage.empty_the_cache()
    stage.host.megabits = 20
    stage.host.sent.clear()
    ours = _visit(stage)
    sent = dict(stage.host.sent)
    bare = _bare_boot(stage)
    stage.host.megabits = None
    yield "First visit at 20 Mbit/s, against (a), ms", ours, bare, 0.6
    yield "Its download, against 6,500, KB", sum(sent.values()) / 1000, 6500, 1
    later = ("/runtime/", "/hermits/", "/api/", "markdown")
    page_bytes = sum(size for path, size in sent.items() if not any(part in path for part in later))
    yield "Before the page is usable, against 100, KB", page_bytes / 1000, 100, 1


def recorded_answer(stage: Stage) -> Figures:
    """Each from navigation, with the button pressed as soon as it is there."""
    ways = {
        "by the home page's button": "index.html?answer",
        "by a link": "index.html?card=paper-audit&answer#recording",
        "in a widget": "widget.html?answer",
    }
    stage.host.megabits = 20
    stage.empty_the_cache()
    bare = _bare_boot(stage)
    for way, path in ways.items():
        stage.empty_the_cache()
        ours = stage.open(path).call("answered")
        yield f"First visit at 20 Mbit/s to a recorded answer, {way}, against (a), ms", ours, bare, 0.1
    stage.host.megabits = None


def history(stage: Stage) -> Figures:
    stage.empty_the_cache()
    tab = stage.open()
    # Its copies keep this task's length, and no digit of the search may match its id.
    _ours(tab, stage.job(stage.hello | {"id": "hello"}, "Question 0000"))
    tab.call("fillHistory", 2000)
    times = stage.open("index.html#history").call("keystrokes", "question 1234")
    yield "A keystroke in History with 2,000 runs, against 50, ms", median(times), 50, 1
    yield "The slowest of those keystrokes, against 50, ms", max(times), 50, 1
    stage.empty_the_cache()


def repeat_visit(stage: Stage) -> Figures:
    _visit(stage), _bare_boot(stage)
    for _ in range(2):
        yield "Repeat visit, against (a), ms", _visit(stage), _bare_boot(stage), 0.25


def shared_link(stage: Stage) -> Figures:
    def form() -> float:
        return float(stage.open("index.html?card=hello&form").call("formShown"))

    stage.empty_the_cache()
    stage.host.megabits = 20
    ours = form()
    stage.empty_the_cache()
    yield (
        "A shared link to its form, at 20 Mbit/s on a first visit, against (a), ms",
        ours,
        _bare_boot(stage),
        0.1,
    )
    stage.host.megabits = None
    _visit(stage)
    yield "A shared link to its form on a repeat visit, against (a), ms", form(), _bare_boot(stage), 0.1


def further_run(stage: Stage) -> Figures:
    for ours, plain in _warm(stage, stage.hello, "Hi"):
        yield "A further one-call run, against (b), ms", ours, plain, 1


def click(stage: Stage) -> Figures:
    def first_request(tab: Tab) -> float:
        time.sleep(3)
        stage.asked_at.clear()
        clicked = tab.call("clickTime")
        return float(stage.asked_at[0] - clicked)

    whole_run = _plain_median(stage, "infer:Hi")
    tab = stage.sheet(stage.puppet | {"allowed_domains": ["api.example.test"]}, "infer:Hi")
    yield "Click to first request with http_get, against (b)'s run, ms", first_request(tab), whole_run, 1.2
    tab.call("stopALoop")
    tab.call("type", "infer:Hi")
    yield "Click to first request after Stop, against (b)'s run, ms", first_request(tab), whole_run, 1.2


def calls(stage: Stage) -> Figures:
    for ours, plain in _warm(stage, stage.puppet, "calls:200:4096"):
        yield "200 infer calls of 4 KB, against (b), ms", ours, plain, 1.4
    yield (
        "2,000 calls, against 200, ms",
        _ours(stage.tab, stage.job(stage.puppet, "calls:2000:4096")),
        ours,
        11,
    )


def function_brain(stage: Stage) -> Figures:
    tab = stage.open()

    def pair(*args: str) -> tuple[float, float]:
        job = stage.job(stage.puppet, *args)
        return _ours(tab, job | {"brain": "function"}), _ours(tab, job)

    pair("infer:warm")
    for _ in range(2):
        ours, endpoint = pair(*["compute:10", "infer:x"] * 8)
        yield "8 calls to a function with computing between, against an endpoint, ms", ours, endpoint, 1.15
    few, many = (pair(*["compute:1", "infer:x"] * count)[0] for count in (20, 200))
    yield "200 such calls, against 20, ms", many, few, 11


def compute(stage: Stage) -> Figures:
    for ours, plain in _warm(stage, stage.puppet, "compute:100"):
        yield "A compute-heavy Go guest, against (b), ms", ours, plain, 1.1


def lines(stage: Stage) -> Figures:
    plain = _plain_median(stage, "lines:20000")
    tab = stage.sheet(stage.puppet, "lines:20000")
    ours, longest = tab.call("longestTask")
    yield "20,000 lines on the page, against (b), ms", ours, plain, 2
    yield "Their longest main-thread task (0: none over 50), against 100, ms", longest, 100, 1


def big(stage: Stage) -> Figures:
    def first_request(tab: Tab, is_ours: bool) -> float:
        job = stage.job(stage.publish(big_shell(next(_seeds))))
        stage.asked_at.clear()
        began = tab.call("startTime", "ourRun" if is_ours else "plainRun", job, True)
        return float(stage.asked_at[0] - began)

    tab = stage.open()
    for run in _ours, _plain:
        run(tab, stage.job(stage.hello, "Hi"))
    for _ in range(2):
        yield (
            "A 50 MB shell to its first request, against (b), ms",
            first_request(tab, True),
            first_request(tab, False),
            2,
        )


def memory(stage: Stage) -> Figures:
    tab = stage.open()
    held = []
    for _ in range(2):
        for _ in range(50):
            _ours(tab, stage.job(stage.hello, "Hi"))
        held.append(tab.megabytes())
    yield "Memory of page and worker after 100 runs, against after 50, MB", held[1], held[0], 1.1


CASES = [
    recorded_answer,
    first_visit,
    repeat_visit,
    shared_link,
    history,
    further_run,
    click,
    calls,
    function_brain,
    compute,
    lines,
    big,
    memory,
]
