import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import wearer
from support.talker import ask, infer, talker


def finish(coroutine):
    """In a thread, as Playwright may have a loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


@pytest.fixture
def card(publisher):
    return publisher.publish(talker(ask("Name?"), infer("One"), infer("Two")), asks=True)


def test_async_functions_answer_in_the_callers_loop(card):
    threads = set()

    async def brain(prompt):
        threads.add(threading.get_ident())
        return "."

    async def main():
        threads.add(threading.get_ident())
        heard = lambda event: threads.add(threading.get_ident())  # noqa: E731
        return await wearer.wear_async(card, brain=brain, ask=lambda question: 7, on_event=heard)

    brain.label = "mine"
    result = finish(main())
    assert (result.stdout, result.proof["steps"][1]["by"], len(threads)) == ("7\n..", "mine", 1)


def test_cancelling_stops_the_run_and_its_brain_and_keeps_it(card):
    calls = []

    async def main():
        thinking, cancelled = asyncio.Event(), asyncio.Event()

        async def brain(prompt):
            calls.append(prompt)
            thinking.set()
            try:
                await asyncio.Event().wait()
            finally:
                cancelled.set()

        task = asyncio.create_task(wearer.wear_async(card, brain=brain, ask=lambda question: "Ada"))
        await thinking.wait()
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        await cancelled.wait()

    finish(main())
    (stopped,) = wearer.history()
    assert (stopped.status, len(calls)) == ("stopped", 1)
    assert wearer.wear(resume=stopped.id, brain=lambda prompt: "!").stdout == "Ada\n!!"


def test_cancelling_ends_the_calls_to_an_endpoint(card, model):
    async def main():
        async def heard(event):
            if event["type"] == "step" and event["step"]["n"] == 2:
                task.cancel()
                await asyncio.sleep(0)

        task = asyncio.create_task(wearer.wear_async(card, brain=model.brain, ask=str, on_event=heard))
        await asyncio.wait([task])

    finish(main())
    assert (wearer.history()[0].status, len(model.requests)) == ("stopped", 1)


def test_a_wrong_call_is_raised(card):
    with pytest.raises(TypeError, match="tusk"):
        finish(wearer.wear_async(card, tusk="x"))
