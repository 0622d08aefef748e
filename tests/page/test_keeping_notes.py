"""Notes in the page and the JavaScript API."""

import json
import os
import re
import subprocess
import sys

from playwright.sync_api import expect

from support.hermits import ROOT
from support.pages import drop_on, export, open_card, status, wear_it

ORDERS = (ROOT / "hermits/data-profiler/sample.csv").read_bytes()
PASSAGE = "120 rows, 8 columns."
WORN = """const wear = async (options) => {
    let id;
    const onEvent = (event) => event.type === "kept" && (id = event.id);
    const brain = async () => "High tide is at six.";
    return {...await wearer.wear({card: "hello", brain, onEvent, ...options}), id};
  };
  const code = (promise) => promise.then(() => "none", (error) => error.code ?? error.name);
  const kinds = async () => Object.fromEntries(
    (await wearer.listNotes()).map(({text, flags}) => [text, flags.map(({kind}) => kind)]));"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def attach(page, data):
    page.get_by_label("Attach files").set_input_files({"name": "orders.csv", "mimeType": "", "buffer": data})


def find(page, card, task):
    page.get_by_role("search").get_by_role("textbox").fill(card)
    page.get_by_role("search").get_by_role("textbox").press("Enter")
    expect(page.locator("run-view")).to_have_count(0)
    expect(page.locator("#hermit-name")).to_have_text(card)
    page.get_by_label("Task", exact=True).fill(task)


def verified_elsewhere(bundle, folder):
    (folder / "sent.run.json").write_text(json.dumps(bundle))
    command = [sys.executable, "-m", "wearer", "verify", "sent.run.json"]
    fresh = {**os.environ, "WEARER_HOME": str(folder / "empty")}
    return subprocess.run(command, cwd=folder, env=fresh, capture_output=True, text=True)


def test_a_note_informs_a_second_run_whose_bundle_verifies_until_the_file_changes(
    page, site, model, look, tmp_path
):
    model.answer = lambda prompt: "It is small."
    open_card(page, site, "data-profiler", "Describe the orders")
    attach(page, ORDERS)
    expect(page.locator("consent-sheet")).to_contain_text("120 rows")
    wear_it(page)
    expect(status(page)).to_have_text("Done")
    assert not page.evaluate("customElements.get('note-picker')")
    press(page, "Keep as a note")
    page.get_by_label("Passage").fill("121 rows")
    press(page, "Verify and keep")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("is not in the run's answer")
    page.get_by_label("Passage").fill(PASSAGE)
    page.get_by_label("Holds until").fill("2999-01-01")
    look("note-keeping")
    press(page, "Verify and keep")
    expect(page.get_by_role("dialog")).to_contain_text("holds until 2999-01-01")
    press(page, "Close")

    task = "Is that a large file of orders?"
    find(page, "hello", task)
    offer = page.get_by_role("checkbox", name=PASSAGE)
    expect(offer).not_to_be_checked()
    offer.check()
    shown = page.get_by_role("region", name="What goes after the task").text_content()
    look("note-picked")
    wear_it(page)
    expect(status(page)).to_have_text("Done")
    assert PASSAGE in model.prompts[-1]
    expect(page.get_by_role("region", name="Its notes")).to_have_text(shown)
    expect(offer).not_to_be_checked()
    alone = json.loads(export(page).read_text())
    assert (alone["format"], alone["start"]["args"]) == (2, [f"{task}\n\n{shown}"])
    assert "evidence" not in alone
    press(page, "Export proof")
    page.get_by_label("Include the evidence").check()
    expect(page.get_by_role("dialog")).to_contain_text("data-profiler: Describe the orders")
    look("note-export")
    with page.expect_download() as download:
        press(page, "Save the file")
    whole = download.value.path().read_bytes()
    bundle = json.loads(whole)
    assert [earlier["format"] for earlier in bundle["evidence"]] == [1]
    said = verified_elsewhere(bundle, tmp_path)
    assert (said.returncode, "verified too" in said.stdout) == (0, True), said
    bundle["evidence"][0]["steps"][0]["reply"] += " "
    said = verified_elsewhere(bundle, tmp_path)
    assert (said.returncode, said.stdout.startswith("Not verified")) == (1, True), said

    page.reload()
    expect(page.get_by_label("Task", exact=True)).to_have_value(task)
    for sent, verdict in [
        (whole, "verified too"),
        (json.dumps(alone).encode(), "Not checked: what it claims"),
        (json.dumps(bundle).encode(), "Not verified"),
    ]:
        drop_on(page.locator("main"), {"sent.run.json": sent})
        expect(page.locator(".verdict")).to_contain_text(verdict)
        if sent is whole:
            assert json.loads(export(page).read_text()) == json.loads(whole)

    find(page, "data-profiler", "How many rows?")
    expect(offer).to_be_visible()
    attach(page, ORDERS + ORDERS.splitlines(keepends=True)[1])
    expect(page.locator("note-picker")).to_contain_text("Not offered: 1 flagged note")
    expect(offer).to_have_count(0)
    refusals = page.evaluate(
        """async (texts) => {
      const {listNotes, wear} = await import("./wearer.js"), notes = await listNotes(), codes = [];
      for (const text of texts) {
        const grants = {query: [new File([text], "orders.csv")]};
        const asked = {card: "hello", notes, grants, brain: async () => "Yes.", keep: false};
        codes.push((await wear(asked)).error?.code ?? null);
      }
      return codes;
    }""",
        [ORDERS.decode(), "a\n1"],
    )
    assert refusals == [None, "flagged_note"]
    page.get_by_role("link", name="Notes").click()
    expect(page.locator("notes-view .warn").last).to_contain_text("orders.csv")
    look("notes")
    page.get_by_role("link", name="Open its run").click()
    expect(page.locator(".asked")).to_contain_text("Describe the orders")

    page.get_by_role("link", name="History").click()
    expect(page.locator(".turn").last).to_contain_text("With orders.csv")
    page.locator(".turn").last.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("alert")).to_contain_text(PASSAGE)
    look("note-resting")
    press(page, "Really delete")
    expect(page.locator(".turn")).to_have_count(1)
    page.get_by_role("link", name="Notes").click()
    expect(page.locator("notes-view")).to_contain_text("was deleted")
    press(page, "Delete")
    press(page, "Really delete")
    expect(page.locator("notes-view")).to_contain_text("No notes yet")


def test_the_api_keeps_flags_and_refuses_notes_and_a_frame_gets_none(api, site):
    found = api.evaluate(
        "async () => {"
        + WORN
        + """
      const first = await wear({task: "When is high tide?"});
      const old = await wearer.keepNote(first.id, {passage: "at six"});
      const second = await wear({task: "Sure?", notes: [old.id]});
      const expected = `Sure?\\n\\n${await wearer.notesText([old])}`;
      await wearer.keepNote(second.id, {passage: "High"});
      const resting = (await wearer.notesRestingOn(first.id)).map(({text}) => text).sort();
      const edit = await wear({resume: first.proof, rewind: {step: 1, reply: "Tide at seven."}});
      const newer = await wearer.keepNote(edit.id, {step: 1, replaces: old});
      return {
        tasks: [second.proof.start.args[0], expected], resting, edited: [old.edited, newer.edited],
        flags: await kinds(), offered: (await wearer.searchNotes("tide")).map(({text}) => text),
        refused: [(await wear({task: "x", notes: [old]})).error.code,
          (await wear({notes: ["gone"]})).error.code],
        codes: [await code(wearer.keepNote("gone")), await code(wear({notes: 7})),
          await code(wearer.deleteNote({}))],
        run: edit.id,
      };
    }"""
    )
    assert found["tasks"][0] == found["tasks"][1]
    assert (found["resting"], found["edited"]) == (["High", "at six"], [False, True])
    assert found["flags"] == {"at six": ["replaced"], "High": ["replaced"], "Tide at seven.": []}
    assert found["offered"] == ["Tide at seven."]
    assert found["refused"] == ["flagged_note", "no_note"]
    assert found["codes"] == ["no_run", "TypeError", "TypeError"]

    api.evaluate(
        """() => {
      document.body.innerHTML = '<hermit-wear card="hello" task="When is the tide?"></hermit-wear>';
      document.body.append(Object.assign(document.createElement("script"), {src: "embed.js"}));
    }"""
    )
    api.get_by_role("button", name="Try it").click()
    widget = api.frame_locator("hermit-wear iframe")
    widget.get_by_role("button", name="Wear it").press("Enter")
    expect(widget.get_by_role("button", name="Export proof")).to_be_visible()
    expect(widget.locator("note-picker")).to_have_count(0)
    expect(widget.get_by_role("button", name="Keep as a note")).to_have_count(0)

    api.evaluate(
        """(id) => new Promise((resolve) => {
      indexedDB.open("hermit-wearer").onsuccess = ({target: {result}}) => {
        const steps = result.transaction("steps", "readwrite").objectStore("steps");
        steps.get([id, 1]).onsuccess = ({target}) =>
          steps.put({...target.result, reply: "At eight."}, [id, 1]);
        steps.transaction.oncomplete = () => resolve();
      };
    })""",
        found["run"],
    )
    api.goto(f"{site}/#history")
    expect(api.locator(".turn", has_text="Rests on a person's edit")).to_have_count(1)
    api.goto(f"{site}/#notes")
    newest = api.locator("notes-view li").first
    expect(newest).to_contain_text("no longer verifies")
    expect(newest).to_contain_text("Rests on a person's edit")

    api.locator("notes-view li").last.get_by_role("link", name="Open its run").click()
    api.locator("step-row summary").first.click()
    api.locator("output-view .prose p").select_text()
    press(api, "Keep from this step")
    expect(api.get_by_label("Passage")).to_have_value(re.compile(r"^High tide is at six\.\s*$"))
    api.get_by_label("Replaces").select_option(label="High")
    press(api, "Verify and keep")
    expect(api.get_by_role("dialog")).to_contain_text("From step 1 of hello")
    kept = api.evaluate("import('./wearer.js').then(({listNotes}) => listNotes())")
    assert kept[0]["replaces"] == [note["id"] for note in kept if note["text"] == "High"]


def test_a_selection_of_drawn_markdown_is_kept_and_lists_show_no_markup(page, site, model, look):
    answer = (
        "## Tides\n\n**High** tide is at [six](https://tides.test/).\n\nLow tide is ~~not~~ at *noon*.\n\n"
        "1. Go early\n2. Take `boots`\n\n| Day | Height |\n|---|---|\n| Monday | 4.2 m"
    )
    model.script(f"{answer} |")
    open_card(page, site, "hello", "When is the tide?")
    wear_it(page)
    expect(status(page)).to_have_text("Done")
    expect(page.locator("output-view table")).to_be_visible()
    page.locator("output-view").select_text()
    press(page, "Keep as a note")
    press(page, "Verify and keep")
    words = "Tides · High tide is at six. Low tide is ~~not~~ at noon. 1. Go early 2. Take boots Day · Height"
    expect(page.get_by_role("dialog")).to_contain_text(f"The note is kept {words}")
    [note] = page.evaluate("import('./wearer.js').then(({listNotes}) => listNotes())")
    assert note["text"] == answer
    press(page, "Close")
    page.get_by_role("link", name="History").click()
    expect(page.locator(".turn .gist")).to_contain_text(words)
    page.get_by_role("link", name="Notes").click()
    expect(page.locator("notes-view strong")).to_have_text("High")
    look("notes-markdown")


def test_correcting_how_a_file_is_read_flags_its_note_even_after_a_reload(page, site, model):
    open_card(page, site, "data-profiler", "What is the price?")
    attach(page, b"item;price\na;11.575\n")
    wear_it(page)
    expect(status(page)).to_have_text("Done")
    page.evaluate("import('./wearer.js').then(async ({keepNote, runs}) => keepNote((await runs())[0].id))")
    offers = page.locator("note-picker").get_by_role("checkbox")
    page.get_by_label("Task", exact=True).fill("The price again")
    expect(offers).to_have_count(1)
    mark = page.get_by_label("Decimal mark")
    mark.evaluate("(control) => { control.closest('details').open = true }")
    mark.select_option(",")
    expect(page.locator("note-picker")).to_contain_text("Not offered: 1 flagged note")
    expect(offers).to_have_count(0)
    page.get_by_role("link", name="Notes").click()
    page.reload()
    expect(page.locator("notes-view")).to_contain_text("has since been read in another way")
