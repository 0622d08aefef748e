import random
from collections import Counter

import pytest

from support.hermits import built
from support.loopback import HANG_UP, Reply
from support.pages import count_workers, eventually, renderer_megabytes

pytestmark = [pytest.mark.soak, pytest.mark.first_visit]
CYCLES = 200
RUBBISH = [Reply("<html>"), Reply({"choices": 7}), Reply(b"\xff\xfe", 502), Reply('{"choices": [', 200), ""]

# Stops once at a chosen call, and again whenever the model keeps it waiting. Resumes from what was stored.
CYCLE = """async ({card, brain, args, stopAt, grants}) => {
  const seen = [], statuses = [];
  for (let resume; ; stopAt = 0) {
    const stop = new AbortController();
    let id, timer;
    const onEvent = (event) => {
      if (event.type === "kept") id = event.id;
      if (event.type === "step") { seen.push(event.step.hash); clearTimeout(timer) }
      if (event.type === "call") timer = setTimeout(() => stop.abort(), 400);
      if (event.type === "call" && event.n === stopAt) stop.abort();
    };
    const result = await wearer.wear({card, brain, args, grants, resume, onEvent, signal: stop.signal});
    clearTimeout(timer);
    statuses.push(result.status);
    const [latest] = await wearer.runs();
    resume = (await wearer.openRun(latest.id)).proof;
    if (!["stopped", "paused"].includes(result.status))
      return {seen, statuses, kept: resume.steps.map((step) => step.hash), stdout: result.stdout};
  }
}"""


def test_runs_survive_stops_and_a_model_that_misbehaves(api, publisher, model):
    pick, faults, statuses, memory = random.Random(8), Counter(), Counter(), []

    def answer(prompt):
        fault = pick.choices(["none", "drop", "stall", "rubbish"], [16, 1, 1, 2])[0]
        faults[fault] += 1
        if fault == "stall":
            model.closed.wait(2)
        return f"re {prompt}" if fault == "none" else pick.choice(RUBBISH) if fault == "rubbish" else HANG_UP

    model.answer = answer
    card = publisher.publish(built("puppet"))
    for cycle in range(CYCLES):
        prompts = [f"{cycle}{letter}" for letter in "abc"]
        grants = {"http_get": ["api.example.test"] * (cycle % 2)}  # every other run is behind a wall
        job = {"card": card, "brain": model.brain, "args": [f"infer:{each}" for each in prompts]}
        ended = api.evaluate(CYCLE, {**job, "stopAt": cycle % 3 + 1, "grants": grants})
        assert ended["stdout"] == "".join(f"re {each}\n" for each in prompts)
        # A step that was answered just as the run was stopped is kept from the log, unseen.
        assert [step for step in ended["kept"] if step in ended["seen"]] == ended["seen"]
        assert len(ended["kept"]) == len(prompts)
        statuses.update(ended["statuses"])
        if cycle % 20 == 19:
            eventually(api, lambda: count_workers(api) <= 2)  # a blocked one gets two seconds to end
            memory.append(renderer_megabytes(api))
    print(dict(statuses), dict(faults), memory)
    assert (statuses["done"], len(api.evaluate("wearer.runs()")), len(api.frames) <= 2) == (
        CYCLES,
        CYCLES,
        True,
    )
    assert min(memory[-3:]) < 1.25 * max(memory[:3])
