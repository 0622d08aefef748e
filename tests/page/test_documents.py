"""A document as the task: in the JavaScript API and in the page. test_widget.py has the widget's part."""

import base64
import io
import json
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from pypdf import PdfWriter

from scripts.workspace import DOCUMENT_LIBRARIES
from support.documents import as_html, as_pdf, as_text, as_word
from support.pages import drop_on, eventually, export, open_card, output, status, wear_it
from support.pdfs import Pdf
from wearer.cli import main
from wearer.errors import WearerError
from wearer.inputs.documents import read_document
from wearer.inputs.documents.reader import MAX_FILE

BLOCKS = [
    ("heading", "Results"),
    *["The difference in efficiency was significant, χ²(1) = 4.20, p = .040, and t(28) = −2.31."] * 40,
    ("table", [["Group", "n"], ["First", "12"]]),
]
PDF = as_pdf(BLOCKS)


def encrypted(password, algorithm):
    """With no password to open it, a PDF only restricts printing or copying, as many journals' do."""
    writer, file = PdfWriter(clone_from=io.BytesIO(PDF)), io.BytesIO()
    writer.encrypt(password, "owner", algorithm=algorithm)
    writer.write(file)
    return file.getvalue()


FILES = {
    "paper.pdf": PDF,
    "paper-restricted.pdf": encrypted("", "AES-128"),
    "locked.pdf": encrypted("secret", "AES-128"),
    "scan.pdf": Pdf().page("612 0 0 792 0 0 cm /Picture Do").finish(),
    "paper.docx": as_word(BLOCKS),
    "paper.html": as_html(BLOCKS),
    "paper.md": as_text(BLOCKS),
    "old.txt": "Die Größe der Stichprobe wurde für alle Gruppen geprüft.".encode("cp1252"),
    "cut.pdf": PDF[: len(PDF) // 2],
    "cut.docx": as_word(BLOCKS)[:200],
    "empty.txt": b"",
}
FILE = "new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name)"
READ = f"([name, data]) => wearer.readDocument({FILE}).catch(wearer.problemOf)"


def given(name, data):
    return [name, base64.b64encode(data).decode()]


def in_a_terminal(name, data):
    try:
        return read_document(data, name)
    except WearerError as error:
        return error.to_json()


def test_each_format_reads_as_in_a_terminal_and_fetches_only_its_own_reader(api, site_folder):
    fetched = []
    api.on("request", lambda request: fetched.extend(re.findall(r"/bundle-(\w+)-", request.url)))
    api.evaluate("wearer.inspect({card: 'hello'})")
    assert fetched == []
    assert api.evaluate("wearer.readDocument(new Blob(['Plain.']))")["text"] == "Plain."
    assert fetched == ["documents"]
    for name, data in FILES.items():
        expected = in_a_terminal(name, data)
        assert api.evaluate(READ, given(name, data)) == expected, name
        assert ("Results" in expected.get("text", "")) == name.startswith("paper"), name
    assert sorted(fetched) == sorted(["documents", *DOCUMENT_LIBRARIES])
    licences = (site_folder / "licences.txt").read_text(encoding="utf-8")
    assert [module for module in DOCUMENT_LIBRARIES if f"==== {module}" not in licences] == []

    huge = f"wearer.readDocument(new Blob([new Uint8Array({MAX_FILE + 1})])).catch(wearer.problemOf)"
    assert api.evaluate(huge)["code"] == "document_too_large"
    hurried = f"([name, data]) => wearer.readDocument({FILE}, {{seconds: 0.001}}).catch(wearer.problemOf)"
    assert api.evaluate(hurried, given("paper.pdf", PDF))["code"] == "slow_document"
    assert api.evaluate("wearer.readDocument('paper.pdf').catch((error) => error.name)") == "TypeError"


def test_a_file_is_the_task_of_wear(api, puppet):
    wear = f"""async ([card, name, data]) => {{
      const notices = [], onEvent = ({{type, message}}) => type === "notice" && notices.push(message);
      return {{...(await wearer.wear({{card, task: {FILE}, brain: async () => "", onEvent}})), notices}};
    }}"""
    data = "say:Die Größe wurde für alle geprüft.".encode("cp1252")
    result, document = api.evaluate(wear, [puppet, *given("a.txt", data)]), read_document(data, "a.txt")
    assert (result["status"], result["proof"]["start"]["args"]) == ("done", [document["text"]])
    assert result["notices"] == document["warnings"] != []
    result = api.evaluate(wear, [puppet, *given("a.txt", b"")])
    assert (result["status"], result["error"]["code"], result["proof"]) == ("refused", "bad_document", None)


@pytest.fixture
def task(page):
    return page.get_by_label("Task", exact=True)


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_a_pdf_on_paper_audit_reaches_no_host_and_its_proof_verifies_in_a_terminal(page, site, model, look):
    wrong = "They also made fewer false recalls, t(58) = 1.62, p = .03."
    filler = ["The officers filed their findings in the first office, and nothing else was measured."] * 25
    right = "The choice of seat differed between the groups, χ²(1, N = 60) = 6.00, p = .014."
    pdf = as_pdf([("heading", "Results"), *filler, right, *filler, wrong], title="An invented paper")
    model.answer = lambda prompt: "One result should be looked at again."
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    open_card(page, site, "paper-audit", task=None)
    drop_on(page.locator("body"), {"paper.pdf": pdf})
    text = read_document(pdf, "paper.pdf")["text"]
    expect(page.get_by_label("Text of paper.pdf")).to_have_value(text)
    wear_it(page)
    expect(status(page)).to_have_text("Done")
    for said in wrong, "0.111", "changes a decision", "2 checks by code", "checks.csv":
        expect(output(page)).to_contain_text(said)
    look("document-audited")

    saved = export(page)
    proof = json.loads(saved.read_bytes())
    assert json.loads(proof["start"]["args"][0])["paper"] == {"name": "paper.pdf", "text": text}
    assert {step["import"] for step in proof["steps"]} == {"infer"}
    assert {urlsplit(url).netloc for url in asked if url.startswith("http")} == {
        urlsplit(url).netloc for url in (site, model.url)
    }
    assert main(["verify", str(saved)]) == 0

    drop_on(page.locator("body"), {"next.txt": b"Another paper."})
    expect(page.locator(".starting .primary")).to_have_text("Wear it")


def test_a_document_is_cancelled_refused_edited_and_removed_and_the_typed_task_stays(page, site, task, look):
    held, about = [], page.locator(".task-file")
    page.route("**/bundle-pypdf-*", lambda route: held.append(route))
    open_card(page, site, "hello", "Summarise this.")
    drop_on(task, {"paper.pdf": PDF})
    eventually(page, lambda: held)
    expect(page.get_by_role("button", name="Wear it")).to_be_disabled()
    look("document-reading")
    press(page, "Cancel")
    expect(task).to_be_focused()
    held[0].continue_()

    drop_on(task, {"empty.txt": b""})
    expect(page.get_by_role("alert")).to_contain_text("It is empty")
    drop_on(task, {"a.txt": b"a", "b.txt": b"b"})
    expect(page.get_by_role("alert")).to_contain_text("one document at a time")
    expect(task).to_have_value("Summarise this.")

    with page.expect_file_chooser() as chooser:
        page.get_by_label("Use a document").press("Space")
    chooser.value.set_files({"name": "paper.pdf", "mimeType": "application/pdf", "buffer": PDF})
    document = read_document(PDF, "paper.pdf")
    expect(task).to_have_value(document["text"])
    expect(about).to_contain_text(re.compile(rf"1 page, {document['characters']:,} characters, roughly \d"))
    look("document-read")
    press(page, "Share")
    expect(page.get_by_role("dialog")).to_contain_text("Your task is left out")
    expect(page.get_by_label("What to copy")).not_to_contain_text("task=")
    press(page, "Close")

    press(page, "Put it above the text")
    expect(task).to_have_value(f"Summarise this.\n\n{document['text']}")
    expect(about).to_contain_text("paper.pdf (edited)")
    press(page, "Remove paper.pdf")
    expect(task).to_have_value("Summarise this.")
    expect(about).to_have_count(0)


def test_each_dropped_file_finds_its_place(page, site, puppet, task):
    anywhere, data = page.locator("body"), page.locator(".data")
    open_card(page, site, puppet)
    drop_on(anywhere, {"page.html": b"<p>From a page</p>", "t.csv": b"a\n1\n"})
    expect(task).to_have_value("From a page")
    drop_on(task, {"u.csv": b"a\n1\n", "note.txt": b"From a note"})
    expect(task).to_have_value("From a note")
    drop_on(anywhere, {"v.txt": b"a\n1\n"})
    expect(data.locator("summary code")).to_have_text(["t", "u", "v"])

    open_card(page, site, "hello")
    drop_on(task, {"plain.json": b'{"a": 1}'})
    expect(task).to_have_value('{"a": 1}')
    drop_on(anywhere, {"astray.json": b'{"b": 2}'})
    expect(task).to_have_value('{"b": 2}')
    picked = {"name": "picked.html", "mimeType": "", "buffer": b"<p>Picked</p>"}
    page.locator("find-box input[type=file]").set_input_files(picked)
    expect(task).to_have_value("Picked")
    drop_on(task, {"card.json": json.dumps(puppet).encode()})
    expect(page.locator("#hermit-name")).to_have_text(puppet["id"])
    page.get_by_role("link", name="Hermit Wearer").click()
    drop_on(anywhere, {"paper.pdf": PDF})
    expect(page.get_by_role("alert")).to_contain_text("open a hermit first")

    held = []
    page.route("**/cite-check-*.wasm", lambda route: held.append(route))
    page.get_by_role("search").get_by_role("textbox").fill("cite-check")
    press(page, "Find")
    eventually(page, lambda: held)
    drop_on(anywhere, {"early.txt": b"Dropped early"})
    held[0].continue_()
    expect(task).to_have_value("Dropped early")


def test_a_very_long_task_is_run_kept_and_edited_whole(page, site, puppet, model, task):
    text = "infer:" + "\n\n".join(f"Paragraph {n} of a very long report." for n in range(6000))
    model.answer = lambda prompt: "It is long."
    open_card(page, site, puppet)
    drop_on(task, {"report.txt": text.encode()})
    expect(page.locator("task-field .raw")).to_contain_text("Paragraph 5999 ")
    wear_it(page)
    expect(output(page)).to_contain_text("It is long.")
    expect(page.locator(".asked")).to_contain_text(f"{len(text):,} characters")
    assert "Paragraph 5999 " in model.prompts[0]
    expect(page).to_have_url(re.compile(r"#run=[^&]{1,80}$"))
    page.locator("step-row summary").first.click()
    expect(page.locator("step-row")).to_contain_text("Paragraph 0 ")

    page.get_by_role("link", name="History").click()
    assert len(page.locator("history-view .task").inner_text()) < 200
    page.go_back()
    page.reload()
    expect(status(page)).to_have_text("Done")
    press(page, "Edit the text")
    assert task.input_value() == text
