"""`wearer mcp` as an agent uses it."""

import contextlib
import json
import re
import signal
import subprocess
import sys
import threading
import time
import tomllib

import psutil
import pytest
from mcp import MCPError

import wearer
from support.hermits import ROOT, built
from support.loopback import Reply
from support.mcp_client import MODES, SERVER, connected
from wearer.cli import main

OURS = ["find_hermits", "inspect_hermit", "wear", "reply", "answer_question", "resume_run", "read_run"]
OURS += ["draft_review"]
pytestmark = pytest.mark.usefixtures("guest_in_index")


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def flags_for(model):
    return "--url", model.brain["url"], "--model", "mock"


def slow_on_call(model, number, reply="r{}".format):
    """That call is answered when the event is set."""
    may_answer = threading.Event()

    def answer(prompt):
        if (now := len(model.prompts)) == number:
            may_answer.wait(120)
        return reply(now)

    model.answer = answer
    return may_answer


def outcome(agent, tool, **arguments):
    """As an agent is told to: it repeats the call for as long as that is still running."""
    while (result := agent.call(tool, **arguments))["status"] == "unfinished":
        pass
    return result


def server_process():
    (server,) = [each for each in psutil.Process().children() if each.cmdline()[:4] == SERVER]
    return server


@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_caller_is_the_model_of_a_mounted_paper_audit(mode, revision):
    folder = ROOT / "hermits/paper-audit"
    example = tomllib.loads((folder / "example.toml").read_text())
    wearer.mount("paper-audit")
    with connected(mode=mode) as agent:
        assert agent.client.protocol_version == revision
        assert list(agent.tools()) == [*OURS, "paper-audit"]
        result = agent.call("paper-audit", task=(folder / example["task_file"]).read_text())
        for text in example["replies"]:
            assert (result["status"], result["is_error"]) == ("paused", False)
            assert "stranger's text" in result["prompt"]
            result = agent.call("reply", run=result["run"], text=text)
    assert (result["status"], result["is_error"]) == ("done", False)
    assert not result.keys() & {"prompt", "cut", "grant"}
    assert [text for text in example["expect"] if text not in result["stdout"]] == []
    assert wearer.verify(result["run"]).ok
    stored = wearer.open_run(result["run"])
    assert {**stored.to_json(), "files": result["files"]}.items() <= result.items()
    assert list(result["files"]) == ["checks.csv"]
    assert {step["by"] for step in stored.proof["steps"]} == {"the caller, turn by turn"}


def test_a_waiting_run_outlasts_its_server_and_takes_no_stale_reply():
    with connected() as agent:
        run = agent.call("wear", card="guest", task="chain:2")["run"]
        assert agent.call("reply", run=run, text="one", step=1)["step"] == 2
        server_process().kill()
    with connected(mode="legacy") as agent:
        assert agent.refused("reply", run=run, text="one", step=1) == "stale_reply"
        again = agent.call("resume_run", run=run)
        assert (again["step"], again["whole"]) == (2, True)
        assert agent.call("reply", run=run, text="two", step=None)["stdout"] == "one\ntwo\n"
        assert agent.call("resume_run", run=run)["status"] == "done"
        assert agent.call("wear", card="guest", task="chain:2")["run"] != run
    assert wearer.verify(run).ok


@pytest.mark.parametrize("mode", MODES)
def test_a_cancelled_call_stores_the_reply_in_flight_and_then_stops(mode, model):
    may_answer = slow_on_call(model, 2)
    arguments, progress = {"card": "guest", "task": "chain:3"}, []
    with connected(*flags_for(model), mode=mode) as agent:
        call = agent.start("wear", arguments, progress)
        until(lambda: len(model.prompts) == 2 and progress and "step 2" in progress[-1][1])
        (live,) = wearer.history()
        assert progress[-1][1] == f"Run {live.id}: step 2 waits for the model."
        assert [count for count, _ in progress] == list(range(1, len(progress) + 1))
        call.cancel()
        until(call.done)
        agent.call("find_hermits", query="guest")  # so the server has had the cancel
        may_answer.set()
        until(lambda: wearer.history()[0].status == "stopped")
        assert wearer.history()[0].steps == len(model.prompts) == 2
        result = agent.call("wear", **arguments)
        assert (result["run"], result["stdout"]) == (live.id, "r1\nr2\nr3\n")

        spinning = agent.start("wear", {"card": "guest", "task": "spin"})
        until(lambda: len(wearer.history()) == 2)
        spinning.cancel()
        until(lambda: wearer.history()[0].status == "stopped")


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("by", ["the same call", "resume_run"])
def test_a_slow_run_is_still_running_and_then_finishes_unattended_and_is_paid_for_once(mode, by, model):
    may_answer = slow_on_call(model, 1)
    wearer.mount("guest")
    with connected(*flags_for(model), "--wait", "0.2", mode=mode) as agent:
        agent.call("guest", task="chain:2")
        until(lambda: model.prompts)
        (live,) = wearer.history()
        tool, arguments = (
            ("resume_run", {"run": live.id}) if by == "resume_run" else ("guest", {"task": "chain:2"})
        )
        for _ in range(10):  # more than the server has threads
            result = agent.call(tool, **arguments)
            assert (result["status"], result["run"], result["is_error"]) == ("unfinished", live.id, False)
            assert "still running" in result["notes"][0] and result["stdout"] == ""
        may_answer.set()
        until(lambda: wearer.history()[0].status == "done")
        result = outcome(agent, tool, **arguments)
        assert (result["run"], result["stdout"], len(model.prompts)) == (live.id, "r1\nr2\n", 2)
        assert outcome(agent, "guest", task="chain:2")["stdout"] == "r3\nr4\n"


def test_a_result_that_nobody_has_had_outlasts_its_server(model):
    may_answer = slow_on_call(model, 1)
    with connected(*flags_for(model), "--wait", "0.2") as agent:
        assert agent.call("wear", card="guest", task="chain:1")["status"] == "unfinished"
        may_answer.set()
        until(lambda: [run.status for run in wearer.history()] == ["done"])
    with connected(*flags_for(model)) as agent:
        assert agent.call("wear", card="guest", task="chain:1")["stdout"] == "r1\n"
    assert len(model.prompts) == 1


@pytest.mark.parametrize("mode", MODES)
def test_a_client_that_times_out_sooner_than_the_server_answers_pays_once(mode, model):
    may_answer, arguments = slow_on_call(model, 1), {"card": "guest", "task": "chain:2"}
    with connected(*flags_for(model), mode=mode) as agent:
        call = agent.start("wear", arguments)
        until(lambda: model.prompts)
        call.cancel()
        for _ in range(3):
            assert isinstance(agent.start("wear", arguments, timeout=0.2).exception(), MCPError)
        may_answer.set()
        assert agent.call("wear", **arguments)["stdout"] == "r1\nr2\n"
    assert len(model.prompts) == 2 and len(wearer.history()) == 1


def cut_off(text):
    return Reply({"choices": [{"message": {"content": text}, "finish_reason": "length"}]})


def test_a_cut_reply_is_no_answer_until_it_is_asked_again_or_accepted(model):
    model.script(cut_off("The safe dose is 1"), "It is 10 mg.", cut_off("The safe dose is 1"))
    with connected(*flags_for(model)) as agent:

        def paused():
            result = agent.call("wear", card="guest", task="chain:1")
            assert (result["error"]["code"], result["is_error"], result["stdout"]) == ("reply_cut", True, "")
            assert result["held"]["reply"] == "The safe dose is 1" and "unfinished" in result["notes"][0]
            return result["run"]

        again = agent.call("resume_run", run=paused())
        assert (again["stdout"], again["warnings"]) == ("It is 10 mg.\n", [])
        accepted = agent.call("resume_run", run=paused(), accept=True)
        assert (accepted["stdout"], len(model.prompts)) == ("The safe dose is 1\n", 3)
        assert accepted["warnings"] == wearer.open_run(accepted["run"]).warnings != []
        assert "`warnings`" in accepted["notes"][0]


@pytest.mark.parametrize("restart", [False, True])
def test_a_reply_that_was_cut_while_nobody_waited_is_shown_and_not_bought_again(restart, model):
    text = "語 and so on " * 2500 + "END"
    may_answer, arguments = (
        slow_on_call(model, 1, lambda n: cut_off(text)),
        {"card": "guest", "task": "chain:1"},
    )
    with contextlib.ExitStack() as servers:
        agent = servers.enter_context(connected(*flags_for(model), "--wait", "0.2"))
        assert agent.call("wear", **arguments)["status"] == "unfinished"
        may_answer.set()
        until(lambda: [run.status for run in wearer.history()] == ["paused"])
        if restart:
            servers.close()
            agent = servers.enter_context(connected(*flags_for(model)))
            result = agent.call("wear", **arguments)
        else:
            result = outcome(agent, "resume_run", run=wearer.history()[0].id)
        offset = result["cut"]["held"]["next_offset"]
        while "text" not in (rest := agent.call("read_run", run=result["run"], part="held", offset=offset)):
            pass
    assert (result["held"]["reply"] + rest["text"], len(model.prompts)) == (text, 1)


def test_a_page_that_was_cut_to_the_buffer_is_a_warning_beside_the_answer(serve):
    api = serve({"/a": "word " * 100_000})
    wearer.mount("guest", grants={"http_get": [api.url]})
    with connected() as agent:
        result = agent.call("guest", task=f"get:{api.url}/a")
    assert result["status"] == "done" and "cut" in result["warnings"][0]
    assert result["warnings"] == wearer.open_run(result["run"]).warnings


def test_names_are_plain_and_short_and_never_pass_to_another_hermit(publisher):
    ids = ["paper-audit", "acme.search", "acme_search", "x" * 99 + "a", "x" * 99 + "b", "3d"]
    for card_id in ids:
        wearer.mount(publisher.publish(built("puppet"), card_id))

    def ran(name):
        return wearer.open_run(agent.call(name, task="say:hi")["run"]).proof["start"]["card"]["id"]

    with connected() as agent:
        names = list(agent.tools())[len(OURS) :]
        assert all(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]{0,43}", name) for name in names)
        assert (names[0], names[2]) == ("paper-audit", "acme_search")
        assert list(map(ran, names)) == list(map(ran, ids)) == ids
        wearer.unmount(ids[1])
        wearer.unmount(ids[3])
        assert list(agent.tools())[len(OURS) :] == [names[n] for n in (0, 2, 4, 5)]


def test_a_packed_scripts_task_is_not_described_by_its_protocol(tmp_path):
    script = tmp_path / "poet.py"
    script.write_text("import hermit\nprint(hermit.infer(hermit.task()))\n")
    assert "function_call" in wearer.mount(script).card["interface"]
    with connected() as agent:
        assert agent.tools()["poet"].input_schema["properties"]["task"]["description"] == "The task."


def test_after_a_kill_the_same_call_repeats_only_what_was_in_flight(model):
    stalled = model.stall_on_call(2)
    wearer.mount("guest")
    with connected(*flags_for(model)) as agent:
        call = agent.start("guest", {"task": "chain:3"})
        assert stalled.wait(90)
        with connected(*flags_for(model)) as other:  # does not take over a live run
            assert other.call("guest", task="chain:3")["stdout"] == "r3\nr4\nr5\n"
        server_process().kill()
        assert isinstance(call.exception(90), MCPError)
    with connected(*flags_for(model), env={"WEARER_KEY": "sk-of-the-person"}) as agent:
        result = agent.call("guest", task="chain:3")
        assert result["stdout"] == "r1\nr6\nr7\n"
        assert model.requests[-1].headers["authorization"] == "Bearer sk-of-the-person"

        model.script(Reply({"error": {"message": "No such key: sk-of-the-person"}}, 401), "mended")
        paused = agent.call("guest", task="chain:1")
        assert (paused["error"]["code"], paused["is_error"]) == ("wrong_key", True)
        assert "sk-of-the-person" not in json.dumps(paused)
        assert agent.refused("reply", run=paused["run"], text="mine") == "no_run"
        assert agent.call("resume_run", run=paused["run"])["stdout"] == "mended\n"
    assert wearer.verify(result["run"]).ok


def test_long_output_and_a_long_prompt_are_cut_with_the_way_to_the_rest():
    def whole(result, part):
        text, offset = result[part], result["cut"][part]["next_offset"]
        asked = json.dumps({"run": result["run"], "part": part, "offset": offset})
        assert any(f"read_run with {asked}" in note for note in result["notes"])
        while offset is not None:
            page = agent.call("read_run", run=result["run"], part=part, offset=offset)
            text, offset = text + page["text"], page["next_offset"]
        return text

    long = "".join(f'{n} 語"\x01😀' for n in range(4000))
    with connected() as agent:
        waiting = agent.call("wear", card="guest", args=[f"warn:{long}", f"infer:{'ask ' * 20_000}END"])
        assert f"| {'ask ' * 20_000}END" in whole(waiting, "prompt")
        done = agent.call("reply", run=waiting["run"], text=long)
        assert whole(done, "stdout") == whole(done, "stderr") == long + "\n"


@pytest.mark.parametrize("mode", MODES)
def test_the_tools_follow_the_roster_while_the_server_runs(mode):
    with connected(mode=mode) as agent:
        assert list(agent.tools()) == OURS
        if mode == "legacy":
            assert agent.client.server_capabilities.tools.list_changed
            wearer.mount("guest")
            until(lambda: "notifications/tools/list_changed" in agent.notices)
        else:
            listening = agent.client.listen(tools_list_changed=True)
            with agent.portal.wrap_async_context_manager(listening) as changes:
                wearer.mount("guest")
                agent.portal.start_task_soon(changes.__anext__).result(90)
        assert list(agent.tools()) == [*OURS, "guest"]
        assert agent.call("guest", task="say:hi")["stdout"] == "hi\n"
        wearer.unmount("guest")
        with pytest.raises(MCPError, match="no tool"):
            agent.call("guest", task="say:hi")


def test_a_brain_file_answers_without_a_secret_that_was_mounted_since_the_start(tmp_path, monkeypatch):
    brain = tmp_path / "brain.py"
    brain.write_text(
        "import os\ndef brain(prompt):\n    print('noise')\n    return os.getenv('TOKEN', 'unseen')\n"
    )
    monkeypatch.setenv("TOKEN", "a-long-secret")
    with connected("--brain-file", str(brain), env={"TOKEN": "a-long-secret"}) as agent:
        wearer.mount("guest", secrets=[{"host": "example.org", "header": "x-key", "variable": "TOKEN"}])
        assert agent.call("guest", task="chain:1")["stdout"] == "unseen\n"


def test_a_brain_command_in_a_terminal_gets_no_mounted_secret_either(monkeypatch, capfd):
    monkeypatch.setenv("TOKEN", "a-long-secret")
    wearer.mount("guest", secrets=[{"host": "example.org", "header": "x-key", "variable": "TOKEN"}])
    assert main(["run", "guest", "chain:1", "--brain-command", "sh -c 'echo ${TOKEN-unseen}'"]) == 0
    assert capfd.readouterr().out == "unseen\n"


@pytest.mark.parametrize("ending", ["stdin closes", "SIGTERM"])
def test_a_server_that_is_ended_in_mid_run_keeps_the_run_and_exits(ending):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    wear = {"name": "wear", "arguments": {"card": "guest", "task": "spin"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": wear},
    ]
    with subprocess.Popen(SERVER, stdin=-1, stdout=-1, stderr=-1, text=True) as server:
        try:
            print(*(json.dumps({"jsonrpc": "2.0", **each}) for each in messages), sep="\n", file=server.stdin)
            server.stdin.flush()
            until(wearer.history)
            server.send_signal(signal.SIGTERM) if ending == "SIGTERM" else server.stdin.close()
            assert server.wait(30) == (130 if ending == "SIGTERM" else 0)
        finally:
            server.kill()
        assert server.stderr.read() == ""
        assert json.loads(server.stdout.readline())["result"]["protocolVersion"] == "2025-06-18"
    assert wearer.history()[0].status == "stopped"


def test_a_server_that_cannot_work_says_why_before_it_serves(capsys, monkeypatch):
    assert main(["mcp", "--model", "mock"]) == main(["mcp", "--seconds", "0"]) == 1
    assert main(["mcp", "--wait", "0"]) == 1
    printed = capsys.readouterr()
    assert printed.out == "" and "--url" in printed.err and "`seconds` must be" in printed.err
    monkeypatch.delitem(sys.modules, "wearer.mcp.server")
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert main(["mcp"]) == 1
    assert "pip install 'hermit-wearer[mcp]'" in capsys.readouterr().err
