import json
import os
import queue
import re
import threading

import pytest
from playwright.sync_api import expect

from support.hermits import built
from support.loopback import Reply
from support.pages import eventually, export, open_api, open_card, output, status, use_model, wear_it
from wearer.cli import main


def drop(page, *files):
    page.locator("find-box input[type=file]").set_input_files(
        [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files]
    )


def test_reloading_at_each_of_ten_steps_loses_no_answered_call(page, site, puppet, model):
    stalled, answered = queue.Queue(), []

    def answer(prompt):
        if model.prompts.count(prompt) == 1:
            stalled.put(prompt)
            return model.stall()
        answered.append(prompt)
        return f"r{len(answered)}"

    model.answer = answer
    open_card(page, site, puppet, "chain:10")
    wear_it(page)
    expect(page).to_have_url(re.compile("#run="))
    for kept in range(10):
        stalled.get(timeout=60)
        page.reload()
        expect(status(page)).to_have_text("Unfinished")
        expect(page.locator("step-row")).to_have_count(kept)
        expect(page.locator("run-view")).to_contain_text("A call that had no reply yet is made again")
        page.get_by_role("button", name="Resume").click()
    expect(status(page)).to_have_text("Done")
    assert len(answered) == len(set(answered)) == 10
    page.get_by_role("link", name="History").click()
    expect(page.locator(".entries > li")).to_have_count(1)


HOLD_STORAGE = """() => new Promise((held) => {
  indexedDB.open("hermit-wearer").onsuccess = ({target}) => {
    const store = target.result.transaction("runs", "readwrite").objectStore("runs");
    const hold = () => { held(); if (!window.released) store.count().onsuccess = hold };
    store.count().onsuccess = hold;
  };
})"""
SPIN = """void setTimeout(() => {
  console.log("busy");
  for (const end = Date.now() + 2000; Date.now() < end; );
}, 100)"""


@pytest.mark.first_visit
def test_a_reload_loses_no_call_that_storage_was_too_busy_to_take(page, context, site, puppet, model):
    asked, replies = queue.Queue(), queue.Queue()

    def answer(prompt):
        asked.put(prompt)
        return replies.get(timeout=60) or model.stall()

    def reply(*texts):
        for text in texts:
            asked.get(timeout=60)
            replies.put(text)

    model.answer = answer
    other = open_api(context.new_page(), site)
    open_card(page, site, puppet, "chain:4")
    wear_it(page)
    reply("r1", Reply("no", 400))
    expect(status(page)).to_have_text("Paused")
    page.get_by_role("button", name="Resume").click()
    reply("r2")
    eventually(other, lambda: [run["steps"] for run in other.evaluate("wearer.runs()")] == [2])
    other.evaluate(HOLD_STORAGE)
    reply("r3", None)
    page.reload()
    other.evaluate("window.released = true")
    expect(status(page)).to_have_text("Unfinished")
    expect(page.locator("step-row")).to_have_count(3)
    page.get_by_role("button", name="Resume").click()
    reply("r4")
    expect(status(page)).to_have_text("Done")
    assert main(["verify", str(export(page))]) == 0
    eventually(other, lambda: other.evaluate("wearer.runs().then((runs) => runs.length)") == 1)


def test_a_reload_loses_no_call_that_the_page_was_too_busy_to_hear_of(page, site, puppet, model):
    asked, page_is_busy = queue.Queue(), threading.Event()

    def answer(prompt):
        asked.put(prompt)
        page_is_busy.wait(60)
        return "r1" if len(model.prompts) == 1 else model.stall()

    model.answer = answer
    open_card(page, site, puppet, "chain:2")
    wear_it(page)
    expect(page).to_have_url(re.compile("#run="))
    asked.get(timeout=60)
    with page.expect_console_message(lambda message: message.text == "busy"):
        page.evaluate(SPIN)
    page_is_busy.set()
    asked.get(timeout=60)
    page.reload()
    expect(status(page)).to_have_text("Unfinished")
    expect(page.locator("step-row")).to_have_count(1)


def test_history_searches_reopens_exports_and_deletes(page, site, puppet):
    open_card(page, site, puppet)
    for task in ("infer:whelk", "infer:limpet"):
        page.get_by_label("Task", exact=True).fill(task)
        wear_it(page)
        expect(output(page)).to_have_text(f"echo {task[6:]}")
        expect(status(page)).to_have_text("Done")
    page.goto(f"{site}/index.html#history")
    expect(page.locator(".entries > li")).to_have_count(2)
    page.get_by_label("Search the history").fill("WHELK")
    expect(page.locator(".entries > li")).to_have_count(1)
    assert main(["verify", str(export(page))]) == 0
    page.get_by_role("button", name="Open").click()
    expect(output(page)).to_have_text("echo whelk")
    page.get_by_role("link", name="History").click()
    page.get_by_role("button", name="Delete").first.click()
    page.get_by_role("button", name="Really delete").click()
    expect(page.locator(".entries > li")).to_have_text([re.compile("whelk")])


def test_the_address_of_a_run_that_is_gone_points_to_the_history(page, site):
    page.goto(f"{site}/index.html#run=gone")
    expect(page.get_by_text("That run was deleted")).to_be_visible()


def test_on_a_phone_a_run_is_mended_and_continued_from_its_form(page, site, puppet, model, look):
    open_card(page, site, puppet, "chain:3")
    page.get_by_text("Budgets:").click()
    page.get_by_label("Model calls").fill("1")
    page.get_by_label("Model calls").press("Enter")
    expect(page.get_by_text("Budgets:")).to_contain_text("1 model calls")
    expect(page.locator("run-view")).to_have_count(0)
    wear_it(page)
    page.get_by_role("button", name="Change its model").click()
    expect(page.get_by_role("button", name="Continue this run, with twice")).to_be_in_viewport()
    look("run-to-mend")
    page.get_by_text("Budgets:").click()
    page.get_by_label("Model calls").fill("3")
    page.get_by_label("Model calls").press("Enter")
    page.get_by_role("button", name="Continue this run", exact=True).click()
    expect(status(page)).to_have_text("Done")
    expect(status(page)).to_be_in_viewport()
    assert len(model.prompts) == 3


def test_a_spent_budget_and_a_rewind_go_on_from_the_page(page, site, puppet, model):
    open_card(page, site, puppet, "chain:2")
    page.get_by_text("Budgets:").click()
    page.get_by_label("Model calls").fill("1")
    wear_it(page)
    page.get_by_role("button", name="Double that budget and resume").click()
    expect(status(page)).to_have_text("Done")
    assert len(model.prompts) == 2
    page.locator("step-row summary").first.click()
    page.get_by_role("button", name="Rewind with an edited reply").click()
    page.get_by_label("Reply to step 1").fill("my own")
    page.get_by_role("button", name="Run on with this reply").click()
    expect(page.locator("run-view footer")).to_contain_text("Rewound from")
    expect(output(page)).to_contain_text("after: my own")


def test_a_dropped_proof_is_verified_and_a_missing_shell_is_asked_for(page, site, model):
    page.goto(f"{site}/")
    drop(page, ("mine.wasm", built("puppet")))
    page.get_by_label("Task", exact=True).fill("infer:x")
    wear_it(page)
    proof = export(page).read_bytes()
    open_api(page, site).evaluate("wearer.runs().then(([run]) => wearer.deleteRun(run.id))")
    page.goto(f"{site}/")
    drop(page, ("a.run.json", proof))
    expect(page.get_by_role("alert")).to_contain_text("Supply its .wasm")
    drop(page, ("mine.wasm", built("puppet")))
    expect(page.get_by_text("This output follows from this shell and these replies")).to_be_visible()
    drop(page, ("a.run.json", proof.replace(b"echo x", b"echo y")), ("mine.wasm", built("puppet")))
    expect(page.get_by_role("alert")).to_contain_text("Step 1 of this proof does not match its hash")
    assert len(model.prompts) == 1


def test_with_storage_blocked_everything_else_works(page, site, model):
    page.add_init_script("""for (const name of ["indexedDB", "localStorage", "sessionStorage"])
      Object.defineProperty(window, name, { get() { throw new DOMException("No", "SecurityError") } })""")
    model.script(Reply("no", 400), "Hi")
    open_card(page, site, "hello", "Hi")
    use_model(page, model.brain)
    wear_it(page)
    page.get_by_role("button", name="Resume").click()
    expect(status(page)).to_have_text("Done")
    expect(page.get_by_text("storage is blocked, so this run is not being kept")).to_be_visible()
    assert json.loads(export(page).read_text())["end"]["stdout"] == "Hi\n"
    page.get_by_role("button", name="Mount").click()
    expect(page.get_by_role("alert")).to_contain_text("nothing can be mounted")


@pytest.mark.first_visit
def test_with_storage_full_the_run_goes_on(page, site, puppet, model):
    model.answer = lambda prompt: os.urandom(100_000).hex()
    quota = {"origin": site.removesuffix("/some/path"), "quotaSize": 300_000}
    page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    open_card(page, site, puppet, "calls:12:100")
    wear_it(page)
    expect(status(page)).to_have_text("Done")
    expect(page.get_by_text("storage is full, so this run is not being kept")).to_be_visible()


@pytest.mark.first_visit
def test_two_tabs_that_resume_one_run_each_keep_a_sound_record(api, context, site, puppet, model):
    options = {"card": puppet, "args": ["chain:6"], "brain": model.brain}
    proof = api.evaluate("(options) => wearer.wear(options)", {**options, "budget": {"infer_calls": 2}})[
        "proof"
    ]
    tabs = [api, open_api(context.new_page(), site)]
    both = threading.Barrier(2)
    model.answer = lambda prompt: f"tab {both.wait(60)}"
    for tab in tabs:
        tab.evaluate("(options) => { window.going = wearer.wear(options) }", {**options, "resume": proof})
    finished = {tab.evaluate("going")["proof"]["fingerprint"] for tab in tabs}
    kept = api.evaluate("""async () => Promise.all((await wearer.runs()).map(async ({id}) =>
      wearer.verify((await wearer.openRun(id)).proof)))""")
    assert len(finished) == 2 and {verdict["fingerprint"] for verdict in kept} == finished


STORED_STEPS = """() => new Promise((counted) => {
  indexedDB.open("hermit-wearer").onsuccess = ({target}) => {
    const steps = target.result.transaction("steps").objectStore("steps");
    steps.count().onsuccess = (count) => counted(count.target.result);
  };
})"""


@pytest.mark.parametrize("then", ["goes on", "hangs and is closed"])
@pytest.mark.first_visit
def test_a_live_run_that_another_tab_deletes_is_whole_or_gone(api, context, site, puppet, model, then):
    deleted = threading.Event()
    model.answer = lambda prompt: "r" if len(model.prompts) < 3 or deleted.wait(60) else None
    tab = open_api(context.new_page(), site)
    tab.evaluate(
        """([options, hangs]) => { window.going = wearer.wear({...options, onEvent({step}) {
          while (hangs && step?.n === 3);
        }}) }""",
        [{"card": puppet, "args": ["chain:3"], "brain": model.brain}, then != "goes on"],
    )
    eventually(api, lambda: [run["steps"] for run in api.evaluate("wearer.runs()")] == [2])
    api.evaluate("wearer.runs().then(([run]) => wearer.deleteRun(run.id))")
    deleted.set()
    if then == "goes on":
        proof = tab.evaluate("going")["proof"]
        opened = "wearer.runs().then(async ([run]) => run && (await wearer.openRun(run.id))?.proof)"
        eventually(api, lambda: api.evaluate(opened) == proof)
    else:
        eventually(api, lambda: len(model.prompts) == 3)
        tab.close()
        assert api.evaluate("wearer.runs()") == []
        assert api.evaluate(STORED_STEPS) == 0


@pytest.mark.first_visit
@pytest.mark.soak
def test_500_calls_of_256_kb_leave_the_page_usable_and_the_export_sound(page, site, puppet, model):
    model.answer = lambda prompt: "r" * 262_144
    open_card(page, site, puppet, "calls:500:262144")
    page.get_by_text("Budgets:").click()
    page.get_by_label("Model calls").fill("500")
    wear_it(page)
    page.locator("step-row").first.wait_for()
    page.get_by_label("Task", exact=True).fill("typed while it runs")
    expect(status(page)).to_have_text("Done", timeout=300_000)
    page.locator("step-row summary").last.click()
    page.get_by_role("button", name="Raw text").click()
    expect(page.get_by_role("region", name="Reply 500")).to_be_visible()
    path = export(page)
    assert path.stat().st_size > 500 * 2 * 262_144
    assert main(["verify", str(path)]) == 0
    page.locator("find-box input[type=file]").set_input_files(path.rename(path.with_name("big.run.json")))
    expect(page.get_by_text("Verified.", exact=True)).to_be_visible(timeout=300_000)
