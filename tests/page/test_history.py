import re

from playwright.sync_api import expect

from support.hermits import built
from support.pages import open_api, open_card, status, wear_it

COPY_THE_RUN = """async (copies) => {
  const [run] = await wearer.runs();
  const opening = indexedDB.open("hermit-wearer");
  await new Promise((resolve) => { opening.onsuccess = resolve });
  const change = opening.result.transaction("runs", "readwrite");
  for (let n = 1; n <= copies; n++)
    change.objectStore("runs").put({...run, id: `${n}`, start: {...run.start, args: [`Copy #${n}`]}});
  await new Promise((resolve) => { change.oncomplete = resolve });
}"""
# Gives the record as it was.
MAKE_OLDER = """() => new Promise((done) => {
  indexedDB.open("hermit-wearer").onsuccess = ({target}) => {
    const runs = target.result.transaction("runs", "readwrite").objectStore("runs");
    runs.getAll().onsuccess = ({target: {result: [record]}}) => {
      const {spans, warnings, ...older} = record;
      runs.put(older);
      runs.transaction.oncomplete = () => done(JSON.stringify(record));
    };
  };
})"""


def delete(page, task):
    turn = page.locator(".turn").filter(has=page.get_by_text(task, exact=True))
    turn.get_by_role("button", name="Delete").click()
    turn.get_by_role("button", name="Really delete").click()


def test_follow_ups_are_one_thread(page, site, model, look):
    model.script("Lisbon.", "About 550,000.", "The Tagus.", "Blue.")
    tasks = ["Capital of Portugal?", "How many live there?", "And its river?"]
    open_card(page, site, "hello")
    for task, button in zip(
        [*tasks, "Name a colour"], ["Wear it", "Follow up", "Follow up", "Wear it"], strict=True
    ):
        page.get_by_label("Task" if button == "Wear it" else "Ask about this answer", exact=True).fill(task)
        page.get_by_role("button", name=button).click()
        expect(page.locator(".asked")).to_contain_text(task)
        expect(status(page)).to_have_text("Done")
    page.get_by_role("link", name="History").click()
    kept = page.evaluate("import('./wearer.js').then(({runs}) => runs())")[::-1]
    assert [run["format"] for run in kept] == [1, 2, 2, 1]
    assert [run["start"]["given"][0]["fingerprint"] for run in kept[1:3]] == [
        run["fingerprint"] for run in kept[:2]
    ]
    threads = page.locator(".thread")
    expect(threads).to_have_count(2)
    expect(threads.last.locator(".task")).to_have_text(tasks)
    page.get_by_role("button", name="Select runs").click()
    look("threads")
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("searchbox").fill("tagus")
    expect(threads).to_have_count(1)
    expect(threads.locator(".task")).to_have_text(tasks)
    delete(page, tasks[1])
    expect(threads.locator(".task")).to_have_text([tasks[0], tasks[2]])
    expect(threads).to_have_count(1)
    delete(page, tasks[0])
    expect(threads.locator(".task")).to_have_text([tasks[2]])


def test_pressing_delete_twice_deletes_nothing(api, site, puppet):
    api.evaluate("(card) => wearer.wear({card, task: 'say:x', brain: () => ''})", puppet)
    api.goto(f"{site}/#history")
    api.get_by_role("button", name="Delete").dblclick()
    expect(api.get_by_role("button", name="Really delete")).to_be_visible()
    api.keyboard.press("Enter")
    expect(api.get_by_role("button", name="Open", exact=True)).to_be_visible()
    assert len(open_api(api, site).evaluate("wearer.runs()")) == 1


def test_a_live_run_is_shown_in_every_tab_and_stopped_before_it_is_deleted(
    page, context, site, publisher, look
):
    other = context.new_page()
    other.goto(f"{site}/#history")
    expect(other.get_by_text("No runs yet")).to_be_visible()
    open_card(page, site, publisher.publish(built("puppet")), "sleep:600000")
    wear_it(page)
    expect(page).to_have_url(re.compile("#run="))
    expect(other.locator(".turn .badge")).to_have_text("Running in another tab")
    expect(other.get_by_role("button", name="Delete")).to_have_count(0)
    page.get_by_role("link", name="History").click()
    expect(page.locator(".turn .badge")).to_have_text("Running")
    page.get_by_role("button", name="Delete").click()
    look("deleting")
    page.get_by_role("button", name="Stop and delete").click()
    for tab in page, other:
        expect(tab.get_by_text("No runs yet")).to_be_visible()
    expect(page.get_by_role("button", name="Show it")).to_have_count(0)
    assert (
        page.evaluate(
            "navigator.locks.query().then(({held}) => held.filter(({name}) => name.includes(':run:')))"
        )
        == []
    )


def test_a_long_history_is_listed_whole_and_typing_reads_none_of_it_again(api, site, puppet):
    api.evaluate("(card) => wearer.wear({card, task: 'say:x', brain: () => ''})", puppet)
    api.evaluate(COPY_THE_RUN, 299)
    assert api.evaluate("wearer.runs().then((all) => new Set(all.map(({id}) => id)).size)") == 300
    api.goto(f"{site}/#history")
    expect(api.locator(".thread")).to_have_count(50)
    api.evaluate("IDBObjectStore.prototype.getAll = () => new Promise(() => {}); 0")
    api.get_by_role("searchbox").fill("#299 COPY")
    expect(api.locator(".task")).to_have_text(["Copy #299"])

    api.reload()
    api.get_by_role("button", name="Select runs").click()
    api.get_by_role("checkbox", name="Copy #").first.check()
    api.get_by_role("searchbox").fill("#2")
    api.get_by_role("checkbox", name="All 111 runs found").check()
    api.get_by_role("checkbox", name="Copy #2", exact=True).uncheck()
    api.get_by_role("button", name="Delete 110 runs").dblclick()
    api.get_by_role("button", name="Really delete 110 runs").click()
    expect(api.locator(".task")).to_have_text(["Copy #2"])
    assert len(open_api(api, site).evaluate("wearer.runs()")) == 190


def test_a_record_holds_its_task_once_and_an_older_one_is_read_once(api, site):
    carried = "Earlier question:\nWhy 🦀?\n\nEarlier answer:\nSo."
    parts = {"carried": carried, "question": "And then?", "notes": ""}
    asked = {"card": "hello", "task": f"{carried}\n\nFollow-up question:\nAnd then?", "warnings": ["Cut."]}
    proof = api.evaluate("(asked) => wearer.wear({...asked, brain: () => 'Yes.'})", asked)["proof"]
    [run] = api.evaluate("wearer.runs()")
    assert (run["parts"], run["warnings"]) == (parts, ["Cut."])
    assert api.evaluate("(proof) => wearer.readProof(proof)", proof)["parts"] == parts
    assert api.evaluate(MAKE_OLDER).count("And then?") == 1
    assert api.evaluate("wearer.runs()")[0]["parts"]["question"] == asked["task"]
    api.goto(f"{site}/#history")
    expect(api.locator(".task")).to_have_text("And then?")
    expect(api.locator(".turn")).to_contain_text("Cut.")
    open_api(api, site).evaluate("window.Worker = undefined")
    assert api.evaluate("(id) => wearer.openRun(id)", run["id"])["parts"] == parts


def test_history_and_notes_follow_what_another_tab_does(api, context, site):
    history, notes = context.new_page(), context.new_page()
    history.goto(f"{site}/#history")
    notes.goto(f"{site}/#notes")
    expect(history.get_by_text("No runs yet")).to_be_visible()
    expect(notes.get_by_text("No notes yet")).to_be_visible()
    api.evaluate(
        """() => {
      const reply = new Promise((resolve) => { window.answer = resolve });
      window.worn = wearer.wear({card: "hello", task: "When?", brain: () => reply});
    }"""
    )
    expect(history.locator(".turn .badge")).to_have_text("Unfinished")
    [run] = api.evaluate("answer('At six.'), worn.then(() => wearer.runs())")
    expect(history.locator(".turn .badge")).to_have_text("Done")
    note = api.evaluate("(id) => wearer.keepNote(id)", run["id"])
    expect(notes.get_by_role("link", name="Open its run")).to_be_visible()
    api.evaluate("(id) => wearer.deleteRun(id)", run["id"])
    expect(history.get_by_text("No runs yet")).to_be_visible()
    expect(notes.locator("notes-view")).to_contain_text("was deleted")
    expect(notes.get_by_role("link", name="Open its run")).to_have_count(0)
    api.evaluate("(note) => wearer.deleteNote(note)", note)
    expect(notes.get_by_text("No notes yet")).to_be_visible()
