"""A card's named inputs, as a form in the page and the widget."""

import json
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from support import cv_check
from support.loopback import StaticHost
from support.pages import drop_on, open_card, output, status, try_it, wear_it
from support.talker import ARGUMENT, talker
from wearer.inputs.documents import read_document

MARKUP = "<img src=x> **Pay**"
DOCUMENT = {"type": "object", "format": "document"}
KINDS = {
    "pay": {"type": "number", "minimum": 0, "description": MARKUP},
    "cv": DOCUMENT | {"title": "CV"},
    "tone": {"enum": ["kind", "blunt"], "default": "kind"},
    "brief": {"type": "boolean", "default": True},
    "note": {"type": "string"},
    "born": {"type": "string", "format": "date"},
    "children": {"type": "integer", "default": 0},
    "married": {"type": "boolean"},
    "letters": {"type": "array", "items": DOCUMENT},
}
EXAMPLE = {"pay": 30000, "cv": {"name": "sample.txt", "text": "An invented CV"}, "children": 2}
DEFAULTS = {"tone": "kind", "brief": True, "children": 0}


@pytest.fixture
def echo(publisher):
    """Prints its argument."""
    schema = {"type": "object", "properties": KINDS, "required": ["pay", "cv"]}
    return publisher.publish(talker(ARGUMENT), inputs=schema, example_inputs=EXAMPLE, asks=True)


@pytest.fixture
def embed(page, site, tmp_path):
    """Opens a widget on another site, at a phone's size."""
    page.set_viewport_size({"width": 390, "height": 720})
    with StaticHost(tmp_path) as host:

        def show(markup):
            head = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Docs</title>'
            (tmp_path / "index.html").write_text(head + markup, encoding="utf-8")
            page.goto(f"http://localhost:{host.port}/")
            return try_it(page)

        yield show


def field(page, title):
    return page.locator("inputs-form").get_by_label(title, exact=True)


def click(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def text_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def argument(page):
    """Of the newest stored run."""
    expect(status(page)).to_have_text("Done")
    page.wait_for_url("**/*#run=*")
    script = "async (id) => (await (await import('./wearer.js')).openRun(id))"
    kept = page.evaluate(script, page.url.partition("#run=")[2])
    return json.loads(kept["proof"]["end"]["stdout"]), kept["terms"]["private"]


def shared(page, way):
    click(page, way)
    text = page.get_by_role("dialog").get_by_label("What to copy").inner_text()
    click(page.get_by_role("dialog"), "Close")
    return text


def test_each_kind_is_checked_kept_and_given_to_the_hermit(page, site, echo, look):
    page.goto(f"{site}/?card=guest")
    expect(page.locator("inputs-form")).to_contain_text(MARKUP)
    expect(page.locator("consent-sheet")).to_contain_text("It may stop to ask you questions")
    expect(field(page, "Children")).to_be_hidden()
    look("inputs-empty")
    field(page, "Pay").fill("£1,200.50")
    page.get_by_text("5 more optional inputs").click()
    field(page, "Children").fill("1.5")
    page.get_by_text("5 more optional inputs").click()
    wear_it(page)
    expect(field(page, "CV required").get_by_label("Choose a file")).to_be_focused()
    expect(field(page, "CV required")).to_contain_text("needs a value")
    expect(page.get_by_text("Read as 1200.5")).to_be_visible()
    field(page, "CV required").get_by_label("Choose a file").set_input_files(
        text_file("cv.txt", "Led a team")
    )
    expect(field(page, "Text of cv.txt")).to_have_value("Led a team")
    wear_it(page)
    expect(field(page, "Children")).to_be_focused()
    expect(page.locator("#input-6-problem")).to_contain_text("must be a whole number")
    expect(page.locator("run-view")).to_have_count(0)
    look("inputs-wrong")

    # Only a number that cannot be negative gets the pad with no minus sign.
    assert [field(page, name).get_attribute("inputmode") for name in ("Pay", "Children")] == ["decimal", None]
    field(page, "Children").fill("3")
    field(page, "Children").press("Enter")
    expect(field(page, "Married")).to_be_focused()
    field(page, "Married").select_option("No")
    field(page, "Tone").select_option("blunt")
    field(page, "Brief").uncheck()
    field(page, "Note").fill("Two\nlines")
    field(page, "Born").fill("1990-04-05")
    drop_on(field(page, "Letters"), {"a.txt": b"First", "bad.pdf": b"%PDF-1.4", "b.txt": b"Second"})
    expect(page.locator("#input-8-problem")).to_contain_text("bad.pdf")
    click(field(page, "Letters"), "Paste text")
    expect(field(page, "Text of Pasted text")).to_be_focused()
    page.keyboard.type("Third")
    click(page, "Remove a.txt")
    page.get_by_role("link", name="History").click()
    page.go_back()
    expect(field(page, "Note")).to_have_value("Two\nlines")
    page.reload()
    expect(field(page, "Text of b.txt")).to_have_value("Second")
    wear_it(page)
    expected = {
        "pay": 1200.5,
        "cv": {"name": "cv.txt", "text": "Led a team"},
        "tone": "blunt",
        "brief": False,
        "note": "Two\nlines",
        "born": "1990-04-05",
        "children": 3,
        "married": False,
        "letters": [{"name": "b.txt", "text": "Second"}, {"name": "Pasted text", "text": "Third"}],
    }
    assert argument(page) == (expected, True)

    # Another tab has only the stored run to fill its form from.
    other = page.context.new_page()
    other.goto(page.url)
    field(other, "Pay").fill("7")
    assert "input." not in shared(other, "Share")
    wear_it(other)
    expect(other).not_to_have_url(page.url)
    expect(output(other)).to_contain_text('"pay": 7')
    assert argument(other) == (expected | {"pay": 7}, True)


def test_a_link_fills_the_form_and_what_is_shared_holds_no_document(page, site, echo, embed):
    given = {"pay": "lots", "tone": "BLUNT", "brief": "no", "born": "5 April 1990", "cv": "x", "nothing": "x"}
    note = 'It\'s <b>"so"</b> &amp;'
    page.goto(
        f"{site}/?{urlencode({'card': 'guest', 'task': note} | {f'input.{k}': v for k, v in given.items()})}"
    )
    expect(page.locator("#input-0-problem")).to_contain_text("must be a number")
    expect(field(page, "Tone")).to_have_value("blunt")
    expect(field(page, "Brief")).not_to_be_checked()
    expect(field(page, "Born")).to_be_visible()
    expect(field(page, "Note")).to_have_value(note)
    expect(page.locator("inputs-form .warn")).to_contain_text("cv, nothing")
    expect(page.locator("run-view")).to_have_count(0)
    field(page, "Pay").fill("£5")
    drop_on(page.locator("body"), {"cv.txt": b"Confidential"})
    expect(field(page, "CV required")).to_contain_text("cv.txt")
    link, snippet = shared(page, "Share"), shared(page, "Embed")
    assert "Confidential" not in link + snippet and "cv.txt" not in link + snippet
    assert parse_qs(urlsplit(link).query)["input.pay"] == ["£5"]

    frame = embed(snippet + '<script>addEventListener("hermit-done", (e) => window.done = e.detail)</script>')
    expect(field(frame, "Note")).to_have_value(note)
    expect(field(frame, "Born")).to_have_value("5 April 1990")
    expect(frame.locator("run-view")).to_have_count(0)
    click(field(frame, "CV required"), "Paste text")
    field(frame, "Text of Pasted text").fill("Confidential")
    expect(frame.get_by_role("link", name="Open in a new tab, without the documents")).to_be_visible()
    wear_it(frame)
    expect(output(frame)).to_contain_text("1990-04-05")
    assert page.wait_for_function("window.done").json_value() == {
        "card": "guest",
        "recording": False,
        "status": "done",
    }
    frame = embed(f'<script src="{site}/embed.js"></script><hermit-wear card="guest" inputs="pay=5">')
    expect(frame.get_by_role("alert")).to_contain_text("must give a JSON object")


def test_the_example_is_not_private_until_its_document_is_edited(page, site, echo):
    page.goto(f"{site}/?card=guest")
    click(page, "Use its example")
    expect(field(page, "Children")).to_have_value("2")
    wear_it(page)
    assert argument(page) == (DEFAULTS | EXAMPLE, False)
    first = page.url
    field(page, "Text of sample.txt").fill("My own")
    wear_it(page)
    expect(page).not_to_have_url(first)
    assert argument(page)[1] is True
    click(page, "Clear")
    expect(field(page, "Pay")).to_have_value("")


def test_a_document_can_be_the_text_of_a_card_with_no_field_for_one(page, site, publisher):
    publisher.publish(talker(ARGUMENT), inputs={"type": "object", "properties": {"text": {"type": "string"}}})
    page.goto(f"{site}/?card=guest&input.text=Sum+up:")
    page.get_by_label("Use a document").set_input_files(text_file("a.txt", "Mine"))
    expect(field(page, "Text")).to_have_value("Sum up:\n\nMine")
    wear_it(page)
    assert argument(page) == ({"text": "Sum up:\n\nMine"}, True)

    # Only such a card takes notes.
    click(page, "Keep as a note")
    page.get_by_label("Passage").fill("Sum up")
    click(page, "Verify and keep")
    expect(page.get_by_label("Passage")).to_have_count(0)
    click(page, "Close")
    field(page, "Text").fill("Sum up again")
    page.get_by_role("checkbox", name="Sum up").check()
    shown = page.get_by_role("region", name="What goes after the task").text_content()
    wear_it(page)
    expect(page.get_by_role("region", name="Its notes")).to_have_text(shown)
    expect(output(page)).to_contain_text("Sum up again")


def test_a_documents_warning_lasts_as_long_as_the_document(page, site, echo):
    old = "Die Größe der Stichprobe wurde für alle Gruppen geprüft.".encode("cp1252")
    [warning] = read_document(old, "old.txt")["warnings"]
    page.goto(f"{site}/?card=guest&input.pay=1")
    drop_on(field(page, "CV required"), {"old.txt": old})
    expect(field(page, "CV required")).to_contain_text(warning)
    wear_it(page)
    argument(page)
    expect(page.locator("run-view")).to_contain_text(warning)
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("inputs-form")).to_contain_text(warning)
    click(other, "Remove old.txt")
    expect(other.locator("inputs-form")).not_to_contain_text(warning)


@pytest.mark.parametrize("where", ["page", "widget", "workshop"])
def test_a_python_hermit_runs_to_its_end_on_a_phone(page, site, publisher, model, embed, look, where):
    cv_check.publish(publisher)
    model.script(cv_check.REPLY)
    place = page
    if where == "widget":
        widget = """<hermit-wear card="cv-check" inputs='{"tone": "blunt"}'></hermit-wear>"""
        place = embed(f'<script src="{site}/embed.js"></script>{widget}')
    else:
        page.goto(f"{site}/?card=cv-check&input.tone=blunt")
    if where == "workshop":
        click(page, "Open in the workshop")
        expect(page.locator("code-editor")).to_contain_text("cv-check")
        click(page, "Run")
        field(page, "Tone").select_option("blunt")
    field(place, "Cv required").get_by_label("Choose a file").set_input_files(text_file("cv.txt", "I sail"))
    expect(field(place, "Text of cv.txt")).to_have_value("I sail")
    click(field(place, "Advert required"), "Paste text")
    field(place, "Text of Pasted text").fill("Wanted: a captain")
    wear_it(place)
    expect(place.locator("run-view")).to_contain_text(cv_check.QUESTION)
    place.get_by_role("textbox", name="Your answer").fill("Eleven")
    click(place, "Answer")
    expect(status(place)).to_have_text("Done")
    expect(output(place)).to_contain_text("No budget held")
    expect(place.locator("run-view")).to_contain_text("gaps.txt")
    [request] = model.requests
    assert all(words in str(request) for words in ("Be blunt", "I sail", "a captain", "Eleven"))
    expect(place.locator("note-picker")).to_have_count(0)
    look(f"cv-check-{where}", page.main_frame.child_frames[0] if where == "widget" else page.main_frame)


def test_a_recording_fills_the_form_and_a_document_of_ones_own_replaces_its_sample(page, site, look):
    page.goto(f"{site}/?card=uk-tax")
    expect(field(page, "Pay")).to_be_visible()
    look("inputs-many")
    click(page, "Play a recorded run")
    click(page, "Try it with your own")
    expect(field(page, "P60s")).to_contain_text("sample-p60.txt")
    drop_on(field(page, "P60s"), {"mine.txt": b"Pay 100"})
    expect(field(page, "P60s").locator("strong")).to_have_text(["mine.txt"])


def test_a_card_without_inputs_does_not_fetch_the_form(page, site, site_folder, puppet):
    [code] = [path.name for path in site_folder.rglob("*.js") if "more optional input" in path.read_text()]
    fetched = []
    page.on("request", lambda request: fetched.append(request.url.rpartition("/")[2]))
    page.goto(f"{site}/?card=guest")
    expect(page.locator(".reach span")).to_be_visible()
    assert fetched and code not in fetched


def test_the_form_shows_the_cards_invocation_and_the_run_lists_no_blank(page, site, publisher):
    kinds = {"pay": {"type": "number", "default": 5}, "note": {"type": "string", "default": ""}}
    schema = {"type": "object", "properties": kinds}
    card = publisher.publish(talker(ARGUMENT), inputs=schema, invocation=f"Attach an export. {MARKUP}")
    open_card(page, site, card, task=None)
    expect(page.locator("inputs-form").get_by_text(f"Attach an export. {MARKUP}")).to_be_visible()
    wear_it(page)
    expect(status(page)).to_have_text("Done")
    expect(page.locator("run-view .values dt")).to_have_text(["Pay"])
