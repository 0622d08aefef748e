"""A program written from the release's user docs. The test that runs it says what is in its folder."""

import json
import os
import threading
from pathlib import Path

import wearer
from hermit.testing import call, scripted
from wearer.api import turns

INDEX, HOST = os.environ["INDEX"], os.environ["HOST"]
BRAIN = {"kind": "openai", "url": os.environ["MODEL"], "model": "mock", "key": "model-key"}
SUM = "SELECT sum(price) FROM prices"
DATA = {"grants": {"query": ["prices.csv"]}, "reading": {"decimal_mark": ","}}
AGENT = '''# /// script
# dependencies = []
# [tool.hermit]
# id = "chandler"
# capabilities = ["infer", "query"]
# ///
import sys

import hermit


def price(item: str) -> float:
    """Gives an item's price."""
    return dict(hermit.query("SELECT item, price FROM prices")["rows"])[item]


if __name__ == "__main__":
    print(hermit.run("Look up every figure.", sys.argv[1], tools=[price], max_turns=3))
'''


def raised(kind, function, *args, **options):
    try:
        function(*args, **options)
    except kind as error:
        return error
    raise AssertionError(f"{function} did not raise {kind}")


def relay(*args, **options):
    return wearer.wear("relay/card.json", args=list(args), **{"brain": BRAIN, **options})


def running():
    events = []
    result = relay(
        "one",
        f"{HOST}/header",
        SUM,
        grants={"http_get": [HOST], "query": ["prices.csv"]},
        reading=[{"decimal_mark": ","}],
        secrets=[{"host": HOST, "header": "X-Key", "value": "hush-hush"}],
        budget={"seconds": 90, "infer_calls": 1},
        on_event=events.append,
    )
    assert (result.status, result.exit_code, result.stderr, result.error) == ("done", 0, "", None)
    assert result.stdout.startswith("echo one\nhigh water\n") and "11575" in result.stdout
    assert result.to_json().keys() >= {"status", "exit_code", "stdout", "stderr", "error", "run"}
    assert {event["type"] for event in events} >= {"start", "output", "call", "step", "kept"}
    assert [event["step"] for event in events if event["type"] == "step"] == result.proof["steps"]
    assert [event["id"] for event in events if event["type"] == "kept"] == [result.run]

    Path("all.run.json").write_text(json.dumps(result.proof))
    for proof in result.proof, json.dumps(result.proof), Path("all.run.json"), "all.run.json", result.run:
        verdict = wearer.verify(proof, shell="relay/relay.wasm", budget={"seconds": 90})
        assert (verdict.ok, verdict.headline) == (True, "Verified")
        assert verdict.fingerprint == result.proof["fingerprint"] and not verdict.edited + verdict.by_hand
    forged = wearer.verify(json.dumps(result.proof).replace("high water", "low water"))
    assert (forged.ok, forged.headline, forged.code, forged.step) == (
        False,
        "Not verified",
        "broken_proof",
        2,
    )

    [summary] = wearer.history("relay one")
    assert (summary.id, summary.card, summary.status, summary.steps) == (result.run, "relay", "done", 3)
    assert summary.started_ms <= summary.updated_ms and summary.task.startswith("one")
    assert wearer.open_run(result.run).stdout == result.stdout
    assert wearer.export_run(result.run) == result.proof
    assert wearer.delete_run(result.run) == []
    assert relay("x", keep=False).run is None and wearer.history() == []
    assert raised(wearer.WearerError, wearer.open_run, result.run).code


def naming():
    shell = Path("relay/relay.wasm")
    for card in "relay/card.json", Path("relay"), shell:
        assert wearer.wear(card, "x", brain=BRAIN).stdout == "echo x\n"
    assert wearer.wear(shell=shell.read_bytes(), task="x", brain=BRAIN).stdout == "echo x\n"
    assert wearer.wear("hello", task="Greet me.", brain=lambda prompt: "Hello.").stdout == "Hello.\n"
    found = wearer.find("listed", index=INDEX)
    assert (found["exact"], found["problems"]) == (True, []) and found["cards"][0]["source"]
    digest = found["cards"][0]["card"]["content_hash"]
    assert "query" in wearer.inspect("listed", index=INDEX, hash=digest)["capabilities"]
    assert wearer.wear(wearer.Untrusted("listed"), "x", index=INDEX, brain=BRAIN).status == "done"
    assert wearer.wear(wearer.Untrusted("relay/card.json"), "x", brain=BRAIN).status == "refused"
    refused = relay("x", hash="0" * 64)
    assert (refused.status, refused.proof, refused.error["code"]) == ("refused", None, refused.error.code)
    raised(TypeError, relay, "x", task="y")


def going_on():
    def offline(prompt):
        raise ConnectionError("no network")

    def mine(prompt):
        return "mine"

    mine.label = "my function"
    paused = relay("one", SUM, brain=offline, **DATA)
    assert (paused.status, paused.error.code, paused.proof["end"]) == ("paused", "model_error", None)
    resumed = wearer.wear(resume=paused.run, brain=mine)
    assert (resumed.run, resumed.proof["steps"][0]["by"]) == (paused.run, "my function")
    assert resumed.stdout.startswith("mine\n") and "11575" in resumed.stdout
    rewound = wearer.wear(resume=resumed.run, rewind={"step": 1, "reply": "edit"}, brain=BRAIN)
    assert rewound.stdout.startswith("edit\n") and "11575" in rewound.stdout
    assert wearer.verify(rewound.run).edited == [1]

    spent = relay("a", "b", budget={"infer_calls": 1})
    assert (spent.status, spent.error.code) == ("failed", "budget_infer_calls")
    assert wearer.wear(resume=spent.run, brain=BRAIN, budget={"infer_calls": 2}).stdout == "echo a\necho b\n"

    asked, asking = [], {"approvals": {"infer": "ask"}}
    assert relay("a", **asking).error.code == "approval_needed"
    assert relay("a", "b", **asking, approve=lambda it: asked.append(it) or "remember").status == "done"
    assert [(it["import"], it["request"], it["card"]) for it in asked] == [("infer", "a", "relay")]
    signal = threading.Event()
    assert relay("a", "b", brain=lambda prompt: signal.set() or "late", signal=signal).status == "stopped"

    turn = turns.start("relay/card.json", args=["one", "two", SUM], **DATA)
    assert (turn.status, turn.error.code, turn.step, turn.whole) == ("paused", "reply_needed", 1, True)
    turn = turns.reply(turn.run, "first", step=turn.step)
    assert turns.reply(turn.run, "late", step=1).status == "refused"
    assert "| two" in turns.resume(turn.run).prompt
    assert "11575" in turns.reply(turn.run, "second").stdout


def reading():
    Path("note.txt").write_text("Greet me.")
    document = wearer.read_document("note.txt")
    assert (document["text"], document["pages"], document["characters"]) == ("Greet me.", None, 9)
    assert wearer.read_document(b"<p>Tides</p>", name="a.html")["text"].strip() == "Tides"
    with Path("note.txt").open("rb") as file:
        for given in "note.txt", b"Greet me.", file:
            assert wearer.wear("relay", task_file=given, brain=BRAIN).stdout == "echo Greet me.\n"
    attached = wearer.attach(["prices.csv"], reading=DATA["reading"])
    assert [(table["name"], table["rows"]) for table in attached["tables"]] == [("prices", 2)]
    assert (attached["files"][0]["name"], attached["warnings"]) == ("prices.csv", [])
    Path("stray.csv").write_text("pay\n" + "100\n" * 30 + "about 200\n")
    warnings = wearer.attach(["stray.csv"])["warnings"]
    assert warnings and "about 200" in "\n".join(warnings)


def noting():
    first = relay("the tide is at six")
    old = wearer.keep_note(first.run, "at six", until="2999-01-01")
    note = wearer.keep_note(first.run, step=1, replaces=old)
    assert [[flag["kind"] for flag in each["flags"]] for each in wearer.list_notes()] == [[], ["replaced"]]
    assert [each["id"] for each in wearer.search_notes("When is the tide?")] == [note["id"]]
    assert relay("x", notes=[old]).status == "refused"
    second = relay("When?", notes=[note["id"]], follow=first.run)
    assert second.proof["start"]["args"][0].endswith(f"question:\nWhen?\n\n{wearer.notes_text([note])}")
    whole = wearer.verify(wearer.export_run(second.run, evidence=True), shell="relay/relay.wasm")
    assert whole.ok and whole.checked_runs and not whole.unchecked_runs
    assert wearer.verify(second.proof, shell="relay/relay.wasm").unchecked_runs
    wearer.delete_note(old)
    assert [each["id"] for each in wearer.delete_run(first.run)] == [note["id"]]


def mounting():
    mount = wearer.mount("listed", index=INDEX, budget={"infer_calls": 1}, **DATA)
    assert [(each.id, each.hash) for each in wearer.mounted()] == [("listed", mount.card["content_hash"])]
    assert "task" in mount.parameters["properties"] and mount.description and mount.source
    assert "11575" in wearer.wear(**mount.options(), task=SUM, brain=BRAIN).stdout
    assert wearer.wear("listed", args=["a", "b"], brain=BRAIN).error.code == "budget_infer_calls"
    assert wearer.recheck("listed")["result"] == "unchanged"
    [tool] = wearer.tools(brain=BRAIN)
    assert (tool.name, tool("x").strip()) == ("listed", "echo x") and tool.__doc__ and tool.parameters
    assert raised(wearer.WearerError, tool, "fail").result.status == "paused"
    wearer.unmount("listed")
    assert wearer.mounted() == []


def batching():
    tasks = ["a", {"id": 8, "task": "b"}]
    result = wearer.batch("relay/card.json", tasks, "out.jsonl", brain=BRAIN, args=["c"], concurrency=2)
    assert (result.status, result.total, result.counts["done"]) == ("done", 2, 2)
    assert [(line["stdout"], line["batch"]["row"]) for line in result] == [
        ("echo a\necho c\n", 1),
        ("echo b\necho c\n", 2),
    ]
    assert all(line["batch"]["id"] == result.id and wearer.verify(line["run"]).ok for line in result)
    assert raised(wearer.WearerError, wearer.batch, "hello", tasks, result.out, brain=BRAIN).code


def paying():
    seller = os.environ["SELLER"]
    terms = {"grants": {"http_get": [seller]}, "pay": {"dollars": "0.015", "account": "ours"}}
    paid = relay(f"{seller}/page/a", **terms)
    receipt = paid.proof["steps"][0]["notes"]
    assert (paid.stdout, receipt["payment"], receipt["amount"]) == ("The page a.\n", "paid", 10_000)
    assert relay(f"{seller}/page/b", **terms).stdout.startswith("ERROR: HTTP 402")


def authoring():
    Path("agent.py").write_text(AGENT)
    rows = {"prices": [{"item": "rope", "price": 1250}]}
    with scripted([call("price", item="rope"), "It costs 1250."], rows=rows) as stand_in:
        assert stand_in.run("agent.py", "Rope?") == "It costs 1250.\n"
    assert (stand_in.results, len(stand_in.prompts), len(stand_in.queries)) == (["1250"], 2, 1)
    packed = wearer.pack("agent.py", out="packed")
    assert packed.card["id"] == "chandler" and "agent.py" in packed.files and not packed.dependencies
    replies = iter([json.dumps({"function_call": {"name": "price", "args": {"item": "sail"}}}), "Dear."])
    result = wearer.wear("packed", "Sail?", brain=lambda prompt: next(replies), **DATA)
    assert result.stdout == "Dear.\n" and "10325" in result.proof["steps"][-1]["request"]


for part in running, naming, going_on, reading, noting, mounting, batching, paying, authoring:
    part()
print("all checked")
