"""Chromium lets an ended worker run on for up to two seconds. It must get nothing done in them."""

import pytest

from support.hermits import built
from support.pages import eventually, worker_ids

START = """(job) => {
  window.stopper = new AbortController();
  wearer.wear({...job, signal: stopper.signal});
}"""


@pytest.mark.parametrize("ending", ["stop", "reload"])
@pytest.mark.parametrize("waiting_on", ["infer", "get", "sleep"])
def test_nothing_is_sent_after_the_end(api, model, publisher, serve, ending, waiting_on):
    host = serve({"/stall": model.stall, "*": ""})
    model.answer = lambda prompt: model.stall() if prompt == "stall" else "Yes."
    wait = {
        "infer": ["infer:stall"],
        "get": [f"get:{host.url}/stall"],
        "sleep": ["infer:next", "sleep:1500"],
    }
    # Only a further request to the model is sent by the worker itself, without waiting for anything.
    args = ["infer:first", *wait[waiting_on], "infer:late", f"get:{host.url}/late"]
    card = publisher.publish(built("puppet"))
    api.evaluate(
        START, {"card": card, "args": args, "brain": model.brain, "grants": {"http_get": [host.url]}}
    )
    eventually(api, lambda: len(model.requests + host.requests) > 1)
    running = worker_ids(api)
    api.evaluate("stopper.abort()") if ending == "stop" else api.reload()
    eventually(api, lambda: not running & worker_ids(api))
    api.evaluate("(url) => fetch(url).then(() => {})", f"{host.url}/last")  # behind any that it had sent
    assert running and [seen.path for seen in model.requests + host.requests][2:] == ["/last"]
