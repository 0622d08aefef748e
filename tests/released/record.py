"""Records the fixtures in recorded/ by driving a release in Chromium and in a terminal.

Copy this folder into a checkout of the release, run `tests/run tests/core/test_card.py` there once to set it
up, and then, from its root:

    PYTHONPATH=tests .venv/bin/python -m released.record OUT

Put a later release's fixtures beside the present ones. Never replace those with a newer version's output.
"""

import json
import sys
import tempfile
import threading
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from released.materials import PUPPET, RIDDLER, TIDES
from released.profiles import dump
from scripts import toolchains
from support import pages
from support.hermits import Publisher
from support.loopback import Loopback, Reply, StaticHost
from support.model import MockModel
from wearer.cli import main
from wearer.site.build import build_site

# The recording browser maps these to its mocks, so nothing stored names a port that another program may get.
INDEX, HOST, MODEL = "http://index.invalid", "http://tides.invalid", "http://model.invalid"
BRAIN = {"kind": "openai", "url": f"{MODEL}/v1", "model": "remembered-model"}
KEY = "not-a-real-key"

BEGIN = """([options, hangAt]) => new Promise((kept) => void wearer.wear({...options, onEvent(event) {
  if (event.type === "kept") kept(event.id);
  while (hangAt && event.step?.n === hangAt);
}}))"""
HOLD_STORAGE = """() => new Promise((held) => {
  indexedDB.open("hermit-wearer").onsuccess = ({target}) => {
    const store = target.result.transaction("runs", "readwrite").objectStore("runs");
    const hold = () => { held(); if (!window.released) store.count().onsuccess = hold };
    store.count().onsuccess = hold;
  };
})"""
LOGS = '(await (await navigator.storage.getDirectory()).getDirectoryHandle("hermit-wearer-steps"))'
DUMP_LOGS = f"""async () => Object.fromEntries(await Array.fromAsync(
  {LOGS}.values(), async (file) => [file.name, await (await file.getFile()).text()]))"""


def save(path, value):
    path.write_text(json.dumps(value, separators=(",", ":")) + "\n")


def record_proofs(api, puppet, model, out):
    everything = """async ([options, csv]) => {
      options.grants.query = [new File([csv], "tides.csv")];
      return (await wearer.wear(options)).proof;
    }"""
    options = {"card": puppet, "brain": BRAIN, "grants": {"http_get": [HOST]}, "keep": False}
    query = "query:SELECT port FROM tides WHERE height > 3"
    args = ["infer:Grüße 🦀", f"get:{HOST}/today", query, "infer:last", "warn:bye"]
    finished = api.evaluate(everything, [{**options, "args": args}, TIDES.read_text()])
    rewind = {"resume": finished, "rewind": {"step": 2, "reply": "low water"}}
    rewound = api.evaluate(everything, [{**options, **rewind}, TIDES.read_text()])
    for name, proof in (("finished", finished), ("rewound", rewound)):
        text = api.evaluate("(proof) => wearer.proofFile(proof).text()", proof)
        (out / f"{name}.run.json").write_text(text, encoding="utf-8")
    model.script("r1", Reply("no", 400))
    flags = ["--url", model.brain["url"], "--model", "mock", "--data", str(TIDES)]
    assert main(["run", str(PUPPET), query, "chain:3", *flags, "--record", str(out / "paused.run.json")]) == 1


def record_profile(context, site, puppet, model):
    def tab():
        return pages.open_api(context.new_page(), site)

    def stored_steps(run):
        return [n for (owner, n), _ in dump(reader)["stores"]["steps"]["rows"] if owner == run]

    def begin_chain(page, hang_at=0):
        """Stores step 1. Step 2 is answered once the first event is set, and the second is set by call 3."""
        go_on, stalled = threading.Event(), threading.Event()

        def answer(prompt):
            if prompt.startswith("step 0"):
                return "r1"
            if prompt.startswith("step 1"):
                go_on.wait(120)
                return "r2"
            stalled.set()
            return model.stall()

        model.answer = answer
        run = page.evaluate(BEGIN, [chain, hang_at])
        pages.eventually(reader, lambda: stored_steps(run) == [1])
        return run, go_on, stalled

    page = context.new_page()
    pages.open_card(page, site)
    page.get_by_label("Who answers").select_option("custom")
    page.get_by_role("textbox", name="Endpoint", exact=True).fill(BRAIN["url"])
    page.get_by_label("Model", exact=True).fill(BRAIN["model"])
    page.get_by_label("API key").fill(KEY)
    page.get_by_label("Remember this key").check()
    page.get_by_label("Switch between light and dark").click()
    page.close()

    reader, ids = tab(), {}
    chain = {"card": puppet, "task": "chain:3", "brain": BRAIN}
    reader.evaluate("(index) => wearer.mount({card: 'riddler', index})", INDEX)
    model.script("r1", "r2", "r3", "r1", Reply("no", 400))
    for name, approvals in (("finished", {"infer": "ask"}), ("paused", {})):
        ids[name] = reader.evaluate(
            """async (options) => {
              let id;
              await wearer.wear({...options, approve: () => "remember", onEvent(event) { id ??= event.id }});
              return id;
            }""",
            {**chain, "approvals": approvals},
        )

    page = tab()
    ids["logged"], go_on, stalled = begin_chain(page)
    page.evaluate(pages.DEAFEN)
    go_on.set()
    pages.eventually(reader, stalled.is_set)
    page.close()

    page = tab()
    ids["unsaved"], go_on, stalled = begin_chain(page)
    reader.evaluate(HOLD_STORAGE)
    go_on.set()
    pages.eventually(reader, stalled.is_set)
    page.wait_for_timeout(1000)  # for the page to hear of step 2, which is checked below
    page.reload()
    reader.evaluate("window.released = true")
    page.close()
    # The log has that step too. Without it, this is what a browser with no file storage leaves.
    remove_log = f"async (id) => {LOGS}.removeEntry(id).then(() => true, () => false)"
    pages.eventually(reader, lambda: reader.evaluate(remove_log, ids["unsaved"]))

    page = tab()
    remnant, go_on, _ = begin_chain(page, hang_at=2)
    reader.evaluate("(id) => wearer.deleteRun(id)", remnant)
    go_on.set()
    pages.eventually(reader, lambda: stored_steps(remnant) == [2])
    page.close()

    profile = {
        "recorded_ms": int(time.time() * 1000),
        "database": dump(reader),
        "logs": reader.evaluate(DUMP_LOGS),
        "local_storage": reader.evaluate("({...localStorage})"),
    }
    del profile["local_storage"]["hermit-wearer:remote-index"]  # the tests point it at their own mock
    assert stored_steps(ids["logged"]) == stored_steps(ids["unsaved"]) == [1]
    assert ids["logged"] in profile["logs"] and ids["unsaved"] not in profile["logs"]
    assert [key for key in profile["local_storage"] if ":unsaved:" in key] == [
        f"hermit-wearer:unsaved:{ids['unsaved']}"
    ]

    # What the release itself makes of the profile.
    runs = {}
    for name, run in ids.items():
        opened = reader.evaluate("(id) => wearer.openRun(id)", run)
        proof = opened["proof"]
        facts = {key: opened[key] for key in ("status", "exit_code", "stdout")}
        runs[name] = {"id": run, **facts, "steps": len(proof["steps"]), "fingerprint": proof["fingerprint"]}
    assert [run["steps"] for run in runs.values()] == [3, 1, 2, 2]
    order = [run["id"] for run in reader.evaluate("wearer.runs()")]
    assert sorted(order) == sorted(ids.values())
    settings = {"url": BRAIN["url"], "model": BRAIN["model"], "key": KEY}
    return {**profile, "expected": {"runs": runs, "order": order, "remnant": remnant, "settings": settings}}


def record(out):
    with (
        tempfile.TemporaryDirectory() as folder,
        StaticHost(folder) as site,
        Publisher() as publisher,
        Loopback({"/today": "high water"}) as host,
        MockModel() as model,
        sync_playwright() as playwright,
    ):
        build_site(Path(folder))
        Path(folder, "blank.html").write_text("<!doctype html><title>Blank</title>")
        mocks = {INDEX: publisher, HOST: host, MODEL: model}
        rules = "".join(f"MAP {url[7:]} 127.0.0.1:{mock.port}, " for url, mock in mocks.items())
        args = [arg.replace("-rules=", f"-rules={rules}") for arg in pages.BROWSER_ARGS]
        context = playwright.chromium.launch(executable_path=toolchains.chromium(), args=args).new_context()
        pages.preset(context, remote_index=INDEX)
        publisher.url = INDEX
        puppet = publisher.publish(PUPPET.read_bytes(), "puppet")
        publisher.publish(RIDDLER, "riddler", required_capabilities=["infer"], version="3")
        record_proofs(pages.open_api(context.new_page(), site.url), puppet, model, out)
        save(out / "profile.json", record_profile(context, site.url, puppet, model))


if __name__ == "__main__":
    record(Path(sys.argv[1]))
