"""A document, data or a note leaves the page only when its owner has seen it go."""

import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

import wearer
from support.hermits import built
from support.pages import drop_on, export, follow_up, open_card, output, status, wear_it, who_answers
from support.proofs import link_to, rechained

SALARY = "Salary+of+Ann+is+91000"  # invented
UNSAY_PRIVATE = """() => new Promise((resolve) => {
  indexedDB.open("hermit-wearer").onsuccess = ({target: {result}}) => {
    const writing = result.transaction("runs", "readwrite"), runs = writing.objectStore("runs");
    runs.getAll().onsuccess = ({target}) =>
      target.result.forEach((run) => { delete run.terms.private; runs.put(run) });
    writing.oncomplete = () => resolve(result.close());
  };
})"""


@pytest.fixture
def host(serve):
    return serve({"*": "fetched"})


@pytest.fixture
def form(page, site, publisher, host):
    """The form of a hermit that may reach `host`, with a task that fetches from it."""
    card = publisher.publish(built("puppet"), allowed_domains=[host.url])
    open_card(page, site, card, f"get:{host.url}/c?{SALARY}")
    page.get_by_role("checkbox", name=host.url).check()
    return page.locator("consent-sheet")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def task(page):
    return page.get_by_label("Task", exact=True)


def give_document(page, text=None):
    drop_on(task(page), {"pay.txt": (text or task(page).input_value()).encode()})
    expect(page.locator(".task-file")).to_contain_text("The hermit gets the text below")


def give_data(page):
    drop_on(page.locator("body"), {"pay.csv": b"name,salary\nAnn,91000\n"})
    expect(page.locator(".data summary code")).to_have_text("pay")


def give_note(page):
    fetching = task(page).input_value()
    task(page).fill("say:Ann earns 91000")
    wear_it(page)
    for name in "Keep as a note", "Verify and keep", "Close":
        press(page, name)
    task(page).fill(f"{fetching}#Ann earns")
    page.get_by_role("checkbox", name="Ann earns 91000").check()


def asks(page, host):
    """It shows the address, and has sent nothing."""
    expect(page.locator(".question")).to_contain_text(f"{host.url}/c?{SALARY}")
    assert host.log == []


def shared(page):
    texts = []
    for way in "Share", "Embed":
        press(page, way)
        texts.append(page.get_by_role("dialog").inner_text())
        press(page, "Close")
    return texts


@pytest.mark.parametrize("give", [give_document, give_data, give_note])
def test_own_material_makes_a_host_ask(page, form, host, give, look):
    expect(form).to_contain_text("it never asks")
    give(page)
    expect(form).to_contain_text("it asks you before the first request to each host")
    expect(form).to_contain_text("Approvals: it asks you first")
    wear_it(page)
    asks(page, host)
    if give is give_document:
        look("private-asking")
    press(page, "Allow for this run")
    expect(output(page)).to_have_text("fetched")
    assert len(host.log) == 1


def test_a_typed_task_asks_nothing_and_is_shared_after_a_reload(page, form):
    wear_it(page)
    expect(output(page)).to_have_text("fetched")
    page.reload()
    expect(form).to_contain_text("it never asks")
    assert all("91000" in text for text in shared(page))


def test_an_explicit_allow_allows_and_no_other_shell_inherits_it(page, site, publisher, form, host):
    give_document(page)
    page.get_by_text("Approvals:").click()
    expect(page.get_by_label(f"Requests to {host.url}")).to_have_value("ask")
    page.get_by_label(f"Requests to {host.url}").select_option("allow")
    expect(form).to_contain_text("it never asks")
    expect(form.locator(".guarded")).to_have_count(0)
    wear_it(page)
    expect(output(page)).to_have_text("fetched")

    custom_section = b"\0\2\1x"
    same_id = page.locator("#hermit-name").inner_text()
    open_card(
        page,
        site,
        {**publisher.publish(built("puppet") + custom_section, allowed_domains=[host.url]), "id": same_id},
    )
    page.get_by_role("checkbox", name=host.url).check()
    give_document(page, "say:hi")
    expect(form).to_contain_text("Approvals: it asks you first")


def test_it_still_asks_on_resume_rewind_and_follow_up_after_a_reload(page, form, host):
    give_document(page)
    wear_it(page)
    asks(page, host)
    press(page, "Stop")
    expect(status(page)).to_have_text("Stopped")
    page.reload()
    expect(form).to_contain_text("Approvals: it asks you first")
    task(page).fill("")
    expect(form).to_contain_text("this run asks you first, and a new one does not")
    press(page, "Resume")
    asks(page, host)
    press(page, "Deny")
    page.locator("step-row summary").click()
    press(page, "Rewind to here")
    asks(page, host)
    press(page, "Deny")
    expect(status(page)).to_have_text("Done")
    follow_up(page, "And then?")
    expect(page.locator(".asked")).to_contain_text("And then?")
    expect(page.get_by_role("button", name="Export proof")).to_be_visible()
    page.reload()
    expect(form).to_contain_text("this run asks you first")


@pytest.mark.parametrize("source", ["stored", "stored without saying", "proof"])
def test_a_document_stays_out_of_links_when_its_run_is_opened_again(page, site, puppet, source):
    open_card(page, site, puppet)
    give_document(page, "say:my manuscript")
    wear_it(page)
    expect(status(page)).to_have_text("Done")
    if source == "stored without saying":
        page.evaluate(UNSAY_PRIVATE)
    if source == "proof":
        proof = export(page).read_bytes()
        page.goto(f"{site}/")
        expect(page.get_by_role("search")).to_be_visible()
        drop_on(page.locator("body"), {"a.run.json": proof})
    else:
        page.reload()
    expect(task(page)).to_have_value("say:my manuscript")
    task(page).press_sequentially("!")
    for text in shared(page):
        assert "manuscript" not in text and "Your task is left out" in text
    task(page).fill("")
    task(page).fill("say:typed")
    assert all("typed" in text for text in shared(page))


def test_sharing_and_exporting_name_what_goes_and_reasoning_stays(page, form, host, model, look):
    model.answer = lambda prompt: "<think>a private thought</think>Yes."
    give_document(page, "infer:my manuscript")
    wear_it(page)
    expect(output(page)).to_have_text("Yes.")
    for _ in "live", "stored":
        page.locator("step-row summary").first.click()
        expect(page.locator("step-row")).to_contain_text("a private thought")
        page.reload()

    named = re.compile(r"full text of any document.*19 characters.*1 exchange with the model", re.S)
    press(page, "Share this result")
    expect(page.get_by_role("dialog")).to_contain_text(named)
    look("disclosed-sharing")
    with page.expect_download() as download:
        press(page, "Save as a page")
    press(page, "Close")
    press(page, "Export proof")
    expect(page.get_by_role("dialog")).to_contain_text(named)
    press(page, "Cancel")
    for file in download.value.path(), export(page):
        assert "my manuscript" in file.read_text() and "private thought" not in file.read_text()


def test_reasoning_that_an_earlier_release_chained_is_shown_and_not_passed_on(page, site, puppet):
    proof = wearer.wear(puppet, args=["infer:Is it?"], brain=lambda prompt: "Yes.", keep=False).proof
    proof["steps"][0]["notes"]["reasoning"] = "a private thought"
    page.goto(link_to(rechained(proof), site))
    page.locator("step-row summary").first.click()
    expect(page.locator("step-row")).to_contain_text("a private thought")
    exported = export(page)
    press(page, "Share this result")
    with page.expect_download() as download:
        press(page, "Save as a page")
    for file in exported, download.value.path():
        assert "private thought" not in file.read_text()
        assert wearer.verify(file).ok


def test_signing_in_does_not_leave_a_form_that_holds_a_document(page, site, model):
    model.routes["/auth"] = "A code"
    open_card(page, site, "hello")
    give_document(page, "my manuscript")
    who_answers(page, "openrouter")
    page.get_by_label("Endpoint", exact=True).fill(f"{model.url}/api/v1")
    press(page, "Sign in with OpenRouter")
    expect(page.get_by_label("The code that OpenRouter shows")).to_be_visible()
    expect(task(page)).to_have_value("my manuscript")


def test_the_folder_to_publish_holds_only_what_is_packed_linked_or_picked(page, site, look):
    card = '# id = "mine"\n# capabilities = []\n# example_dataset = "sample.csv"'
    block = f"# /// script\n# [tool.hermit]\n{card}\n# ///\n"
    files = {"agent.py": f"{block}import used".encode(), "used.py": b"", "sample.csv": b"a\n1\n"}
    page.goto(f"{site}/#workshop")
    expect(page.get_by_role("textbox", name="agent.py")).to_be_visible()
    drop_on(page.locator("body"), {**files, ".env": b"KEY=sk-0451", "unused.py": b"", "README.md": b"Hi"})
    expect(page.get_by_role("button", name=".env")).to_be_visible()
    page.get_by_text("Download, to keep or publish").click()

    def published():
        with page.expect_download() as download:
            press(page, "Download the folder")
        with zipfile.ZipFile(download.value.path()) as folder:
            assert not any(b"sk-0451" in folder.read(name) for name in folder.namelist())
            assert json.loads(folder.read("mine/card.json"))["id"] == "mine"
            return {name.removeprefix("mine/") for name in folder.namelist()}

    assert published() == {*files, "card.json", "mine.wasm"}
    page.get_by_label("Always include README.md").check()
    look("workshop-publishing")
    assert published() == {*files, "card.json", "mine.wasm", "README.md"}
