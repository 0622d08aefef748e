import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.hermits import built
from wearer.core.imports import Answer
from wearer.core.policy.budget import Budget
from wearer.core.ports import Need, Ports
from wearer.core.runs import run as run_module
from wearer.core.runs.journal import Journal
from wearer.core.runs.proof import read_proof
from wearer.core.runs.run import Run
from wearer.core.shells.shell import Shell
from wearer.errors import Paused
from wearer.native.engine.runner import WasmtimeEngine

STEPS = 8


@pytest.fixture(scope="module")
def puppet():
    shell = Shell(built("puppet"))
    args = ["chain:3", "sleep:5", "chaos", "warn:é", "chain:3"]
    return shell, WasmtimeEngine(), Journal.fresh(shell.own_card("puppet"), args, 512, [], [])


def play(puppet, pauses):
    """Pauses before each step in `pauses`: in place (Need), or by way of a saved proof (Paused)."""
    shell, engine, fresh = puppet
    asked, written, pending = [], [], dict(pauses)

    def answer(capability, request):
        if pause := pending.pop(len(asked) + 1, None):
            raise Need({"kind": "test"}) if pause is Need else Paused("test", "")
        asked.append(request)
        return Answer(f"reply {len(asked)}", "test")

    ports = Ports(
        engine, None, lambda event: None, lambda *output: written.append(output), lambda s: None, None
    )
    run = Run(shell, copy.deepcopy(fresh), Budget(), ports, answer)
    while True:
        try:
            if run.advance().status == "done":
                return written, asked
        except Need:
            continue
        written.clear()
        run = Run(shell, read_proof(json.loads(json.dumps(run.journal.proof())))[1], Budget(), ports, answer)


@settings(max_examples=20)
@given(st.dictionaries(st.integers(1, STEPS), st.sampled_from([Need, Paused])))
def test_pausing_anywhere_changes_nothing_and_repeats_no_call(puppet, pauses):
    # How long a reply took is an input of the run, so it is held still.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run_module, "monotonic", lambda: 0)
        written, asked = play(puppet, pauses)
        assert len(asked) == STEPS
        assert (written, asked) == play(puppet, {})
