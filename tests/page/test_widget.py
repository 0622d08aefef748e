"""The docs page is on another site than the wearer, and sends no CORS headers."""

import hashlib
import re
import shutil

import markdown
import pytest
from playwright.sync_api import expect

from support.hermits import ROOT, built
from support.loopback import Reply, StaticHost
from support.pages import (
    by_key,
    count_workers,
    drop_on,
    eventually,
    follow_up,
    key_field,
    open_card,
    output,
    status,
    try_it,
    wear_it,
    who_answers,
    workers_end,
)

LISTEN = """window.heard = [];
for (const type of ["hermit-start", "hermit-done"])
  addEventListener(type, (e) => heard.push([type, e.detail]));
window.messages = []; addEventListener("message", (e) => messages.push(JSON.stringify(e.data)));"""

DEMO = """<hermit-wear card="data-profiler" recording="../hermits/data-profiler/example.run.json"
  dataset="../hermits/data-profiler/sample.csv"></hermit-wear>"""


@pytest.fixture
def docs(page, site, tmp_path):
    """Opens a nested docs page with `body`, under the strict policy that docs/embedding.md gives."""
    shutil.copytree(ROOT / "hermits", tmp_path / "hermits")
    (tmp_path / "guide").mkdir()
    origin = site.removesuffix("/some/path")
    policy = f"default-src 'none'; script-src {origin}; frame-src {origin}; connect-src 'self'"
    page.add_init_script(LISTEN)
    with StaticHost(tmp_path) as host:

        def show(body, script=f'<script src="{site}/embed.js" defer></script>'):
            head = (
                '<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" '
                f'content="{policy}">'
            )
            (tmp_path / "guide/index.html").write_text(head + script + body, encoding="utf-8")
            page.goto(f"http://localhost:{host.port}/guide/")

        yield show


def heard(page, count):
    eventually(page, lambda: page.evaluate("heard.length") >= count)
    return page.evaluate("heard")


def test_five_idle_widgets_load_only_a_small_script(page, docs, site_folder):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url.rpartition("/")[2]))
    docs('<hermit-wear card="hello" task="<b>Hi</b>"></hermit-wear>' * 5)
    expect(page.get_by_role("button", name="Try it")).to_have_count(5)
    expect(page.locator("q").first).to_have_text("<b>Hi</b>")
    assert (fetched, page.workers) == (["", "embed.js"], [])
    assert (site_folder / "embed.js").stat().st_size < 10_000


def test_a_card_beside_the_page_runs_and_the_page_hears_of_it(page, docs, model):
    model.answer = lambda prompt: "Hello."
    docs('<hermit-wear card="../hermits/hello/card.json" task="Hi"></hermit-wear>')
    widget = try_it(page)
    key_field(widget).press_sequentially("sk-readers-0451")
    wear_it(widget)
    expect(output(widget)).to_have_text("Hello.")
    about = {"card": "hello", "recording": False}
    assert heard(page, 2) == [
        ["hermit-start", {**about, "status": "running"}],
        ["hermit-done", {**about, "status": "done", "exit_code": 0, "stdout": "Hello.\n", "warnings": []}],
    ]
    assert model.requests[0].headers["authorization"] == "Bearer sk-readers-0451"
    assert "sk-readers" not in page.evaluate("messages.join()")
    expect(widget.get_by_role("link", name="Open in a new tab")).to_have_attribute(
        "href", re.compile("card.json&task=Hi")
    )
    eventually(
        page, lambda: page.frames[1].evaluate("Math.abs(innerHeight - document.body.offsetHeight)") <= 1
    )
    workers_end(page)


def test_a_recording_plays_and_then_the_readers_own_file_is_kept_private(page, docs, model):
    folder = "../hermits/data-profiler"
    model.answer = lambda prompt: "Fine."
    docs(
        f'<hermit-wear card="data-profiler" recording="{folder}/example.run.json" '
        f'dataset="{folder}/sample.csv"></hermit-wear>'
    )
    widget = try_it(page)
    expect(output(widget)).to_contain_text("West brings in the most")
    assert model.log == []
    by_key(widget.get_by_role("button", name="Try it with your own"))
    expect(widget.get_by_label("Task", exact=True)).to_be_focused()
    expect(widget.locator("consent-sheet")).to_contain_text("120 rows")
    wear_it(widget)
    assert "120 rows" in heard(page, 4)[-1][1]["stdout"]
    widget.get_by_label("Attach files").set_input_files(
        {"name": "pay.csv", "mimeType": "", "buffer": b"pay\n987654"}
    )
    wear_it(widget)
    assert heard(page, 6)[-1][1] == {"card": "data-profiler", "recording": False, "status": "done"}
    expect(output(widget)).to_contain_text("987654")
    assert "987654" not in page.evaluate("messages.join()")


def test_a_dropped_document_is_the_task_and_its_answer_is_kept_private(page, docs, puppet):
    docs('<hermit-wear card="guest" task="say:typed"></hermit-wear>')
    widget = try_it(page)
    task = widget.get_by_label("Task", exact=True)
    drop_on(task, {"mine.md": b"say:the plans"})
    expect(task).to_have_value("say:the plans")
    link = widget.get_by_role("link", name="Open in a new tab, without the task")
    assert "plans" not in link.get_attribute("href")
    widget.get_by_role("button", name="Wear it").press("Enter")
    expect(output(widget)).to_have_text("the plans")
    assert heard(page, 2)[-1][1] == {"card": "guest", "recording": False, "status": "done"}
    assert "the plans" not in page.evaluate("messages.join()")


def test_a_resumed_run_that_read_a_private_host_stays_private(page, docs, model, publisher, serve):
    intranet = serve({"/": "the plans"})
    publisher.publish(built("puppet"), allowed_domains=[intranet.url])
    docs(f'<hermit-wear card="guest" task="get:{intranet.url}"></hermit-wear>')
    widget = try_it(page)
    by_key(widget.get_by_role("checkbox", name=intranet.url), "Space")
    expect(widget.get_by_role("checkbox", name=intranet.url)).to_be_checked()
    wear_it(widget)
    expect(output(widget)).to_have_text("the plans")
    by_key(widget.get_by_role("checkbox", name=intranet.url), "Space")
    expect(widget.get_by_role("checkbox", name=intranet.url)).not_to_be_checked()
    by_key(widget.locator("step-row summary"))
    by_key(widget.get_by_role("button", name="Rewind with an edited reply"))
    by_key(widget.get_by_role("button", name="Run on with this reply"))
    assert [detail["status"] for _, detail in heard(page, 4)] == ["running", "done"] * 2
    assert "the plans" not in page.evaluate("messages.join()")


def test_the_page_can_only_suggest(page, docs, model, serve):
    theirs = serve({"*": {"choices": [{"message": {"content": "From theirs."}}]}})
    docs(f'<hermit-wear card="hello" task="Hi" endpoint="{theirs.url}/v1" model="m"></hermit-wear>')
    widget = try_it(page)
    key_field(widget).fill("sk-readers-0451")
    blocked = page.evaluate(
        """(url) => {
          const {shadowRoot} = document.querySelector("hermit-wear");
          const frame = shadowRoot.querySelector("iframe").contentWindow;
          const settings = {card: "cite-check", task: "Theirs", grants: {http_get: [url]}};
          for (const type of ["open", "run", "start", "grant", "keys"])
            frame.postMessage({type, settings, ...settings}, "*");
          postMessage({type: "hermit-done", detail: {status: "forged"}}, "*");
          try { frame.localStorage } catch (error) { return error.name }
        }""",
        theirs.url,
    )
    expect(widget.get_by_label("Task", exact=True)).to_have_value("Hi")
    assert (blocked, page.evaluate("heard"), model.log) == ("SecurityError", [], [])
    wear_it(widget)
    expect(status(widget)).to_have_text("Done")
    assert theirs.log == []
    widget.get_by_role("button", name="Use the suggestion").press("Enter")
    widget.get_by_label("Task", exact=True).fill("Hi again")
    widget.get_by_role("button", name="Wear it").press("Enter")
    expect(output(widget)).to_have_text("From theirs.")
    assert "authorization" not in theirs.requests[0].headers


@pytest.mark.parametrize(("pin", "words"), [("0" * 64, "The pin is"), ("abc", "not a SHA-256")])
def test_a_pin_refuses_any_other_shell(page, docs, pin, words):
    docs(f'<hermit-wear card="hello" hash="{pin}"></hermit-wear>')
    widget = try_it(page)
    expect(widget.get_by_role("alert").filter(has_text=words)).to_be_visible()
    expect(widget.get_by_role("button", name="Wear it")).to_have_count(0)


def test_a_pin_to_an_earlier_shell_that_the_site_keeps_runs_that_shell(page, docs, model):
    pin = hashlib.sha256((ROOT / "hermits/hello/earlier/1.0.0.wasm").read_bytes()).hexdigest()
    docs(f'<hermit-wear card="hello" hash="{pin}" task="Hi"></hermit-wear>')
    model.script("From the earlier one.")
    widget = try_it(page)
    widget.get_by_role("button", name="Wear it").press("Enter")
    expect(output(widget)).to_have_text("From the earlier one.")
    expect(widget.get_by_text(pin[:12]).first).to_be_attached()


@pytest.mark.parametrize(
    "leave", ["document.querySelector('hermit-wear').remove()", "location = '../hermits/'"]
)
def test_leaving_mid_run_leaves_no_worker(page, docs, publisher, leave):
    publisher.publish(built("puppet"))
    docs('<hermit-wear card="guest" task="spin"></hermit-wear>')
    widget = try_it(page)
    wear_it(widget)
    expect(status(widget)).to_have_text("Running")
    assert count_workers(page)
    page.evaluate(leave)
    workers_end(page)


def test_it_follows_the_theme_and_needs_no_storage(page, docs):
    page.add_init_script("""for (const name of ["localStorage", "sessionStorage", "indexedDB"])
      Object.defineProperty(window, name, {get() { throw new DOMException("blocked", "SecurityError") }})""")
    docs('<hermit-wear card="hello" task="Hi"></hermit-wear>')
    widget = try_it(page)
    expect(widget.locator("html")).to_have_attribute("data-theme", "light")
    page.evaluate("document.body.style.color = 'oklch(0.9 0 0)'")
    expect(widget.locator("html")).to_have_attribute("data-theme", "dark")
    who_answers(widget, "hand")
    wear_it(widget)
    widget.get_by_label("Your reply").fill("Hello.")
    by_key(widget.get_by_role("button", name="Send the reply"))
    expect(output(widget)).to_have_text("Hello.")


def test_share_and_embed_give_back_the_card_and_task(page, site, docs):
    task = 'Say "a & b"\n</hermit-wear>\n\n\t[a](b) `c` \\* *d* $e$ ++f++ {{ g }} {% h %}'
    open_card(page, site, "hello", task)
    texts = []
    for way in "Share", "Embed":
        page.get_by_role("button", name=way, exact=True).click()
        texts.append(page.get_by_role("region", name="What to copy").text_content())
        page.get_by_role("button", name="Close").click()
    page.goto(texts[0])
    expect(page.get_by_label("Task", exact=True)).to_have_value(task)
    assert "{" not in texts[1]  # which a site's templates would read
    extensions = ["extra", "pymdownx.arithmatex", "pymdownx.keys"]
    docs(markdown.markdown(f"Try it:\n\n{texts[1]}", extensions=extensions), script="")
    expect(try_it(page).get_by_label("Task", exact=True)).to_have_value(task)


def test_a_follow_up_is_as_private_as_the_run_that_it_follows(page, docs, model):
    docs('<hermit-wear card="data-profiler" task="Sum it"></hermit-wear>')
    widget = try_it(page)
    pay = {"name": "pay.csv", "mimeType": "", "buffer": b"pay\n987654"}
    widget.get_by_label("Attach files").set_input_files(pay)
    widget.get_by_role("button", name="Wear it").press("Enter")
    heard(page, 2)
    widget.get_by_role("button", name="Remove").press("Enter")
    widget.get_by_role("button", name="sample").press("Enter")
    expect(widget.locator("consent-sheet")).to_contain_text("120 rows")
    follow_up(widget, "And now?")
    assert heard(page, 4)[-1][1] == {"card": "data-profiler", "recording": False, "status": "done"}
    assert "987654" in model.prompts[-1]
    widget.get_by_role("button", name="Wear it").press("Enter")
    assert "120 rows" in heard(page, 6)[-1][1]["stdout"]
    assert "987654" not in page.evaluate("messages.join()")


def test_an_accepted_reply_warns_the_reader_and_the_page(page, docs, model):
    model.script(Reply({"choices": [{"message": {"content": "The dose is 1"}, "finish_reason": "length"}]}))
    docs('<hermit-wear card="hello" task="How much?"></hermit-wear>')
    widget = try_it(page)
    widget.get_by_role("button", name="Wear it").press("Enter")
    expect(widget.locator(".held")).to_contain_text("The dose is 1")
    widget.get_by_role("button", name="Accept it").press("Enter")
    expect(output(widget)).to_have_text("The dose is 1")
    [said] = heard(page, 4)[-1][1]["warnings"]
    expect(widget.locator(".warnings li")).to_have_text(said.replace("`", ""))


def test_a_follow_up_about_a_document_stays_out_of_the_new_tabs_link(page, docs):
    docs('<hermit-wear card="hello" task="Hi"></hermit-wear>')
    widget = try_it(page)
    widget.get_by_role("button", name="Wear it").press("Enter")
    heard(page, 2)
    drop_on(widget.get_by_label("Task", exact=True), {"a.txt": b"manuscript"})
    expect(widget.get_by_label("Task", exact=True)).to_have_value("manuscript")
    widget.get_by_role("button", name="Wear it").press("Enter")
    heard(page, 4)
    widget.get_by_label("Task", exact=True).fill("")
    follow_up(widget, "More on the manuscript")
    assert heard(page, 6)[-1][1] == {"card": "hello", "recording": False, "status": "done"}
    assert "manuscript" not in widget.get_by_role("link", name="Open in a new tab").get_attribute("href")


def test_a_copied_snippet_brings_its_recording_and_sample_to_another_origin(page, site, docs, model):
    open_card(page, site, "data-profiler")
    page.get_by_role("button", name="Embed", exact=True).click()
    docs(page.get_by_role("region", name="What to copy").text_content(), script="")
    widget = try_it(page)
    [(_, started), (_, ended)] = heard(page, 2)
    assert started == {"card": "data-profiler", "recording": True, "status": "running"}
    assert (ended["status"], ended["exit_code"], model.log) == ("done", 0, [])
    assert "**West** brings in the most" in ended["stdout"]
    by_key(widget.get_by_role("button", name="Try it with your own"))
    expect(widget.locator("consent-sheet")).to_contain_text("120 rows")


def test_what_a_press_opens_in_a_tall_frame_is_on_screen(page, docs):
    def is_on_screen(element):
        box = element.bounding_box()
        return box and 0 <= box["y"] <= 600 - box["height"]

    page.set_viewport_size({"width": 390, "height": 600})
    docs(f"{'<p>Text</p>' * 5}{DEMO}{'<p>Text</p>' * 50}")
    widget = try_it(page)
    expect(status(widget)).to_have_text("Done")
    widget.get_by_role("button", name="Try it with your own").press("Enter")
    eventually(page, lambda: is_on_screen(widget.get_by_label("Task", exact=True)))
    for name in "Export proof", "Share this result":
        widget.get_by_role("button", name=name).press("Enter")
        expect(widget.get_by_role("dialog")).to_be_visible()
        assert is_on_screen(widget.get_by_role("dialog"))
        page.keyboard.press("Escape")


@pytest.mark.parametrize("focus", ["left in the widget", "moved on"])
def test_the_page_stays_put_while_a_widget_loads(page, docs, focus):
    held = []
    page.context.route("**/example.run.json", lambda route: held.append(route))
    docs(f"{DEMO}{'<p>Text</p>' * 100}<input aria-label=Notes>{'<p>Text</p>' * 100}")
    widget = try_it(page)
    eventually(page, lambda: held)
    notes = page.get_by_label("Notes")
    notes.evaluate("(input) => input.scrollIntoView({block: 'center'})")
    if focus == "moved on":
        notes.click()
    before = notes.bounding_box()["y"]
    held[0].continue_()
    expect(status(widget)).to_have_text("Done")
    assert notes.bounding_box()["y"] == pytest.approx(before, abs=1)
    assert page.evaluate("document.activeElement.localName") == (
        "input" if focus == "moved on" else "hermit-wear"
    )


@pytest.mark.first_visit
def test_whatever_the_network_drops_can_be_retried(page, docs):
    down = ["frame.html", "assets/frame-", "runtime/", "path/hermits/", "example.run.json"]
    dropped = []

    def network(route):
        if down and down[0] in route.request.url:
            dropped.append(down[0])
            return route.abort()
        return route.continue_()

    page.context.route("**/*", network)
    docs(DEMO)
    widget = try_it(page)
    while down:
        eventually(page, lambda: down[0] in dropped)
        retry = (page if "frame" in down[0] else widget).get_by_role("button", name="Retry")
        expect(retry).to_be_visible()
        down.pop(0)
        retry.press("Enter")
    expect(output(widget)).to_contain_text("West brings in the most")
    assert [name for name, _ in heard(page, 2)] == ["hermit-start", "hermit-done"]


def test_a_dropped_sample_is_retried_without_losing_the_task(page, docs):
    page.context.route("**/sample.csv", lambda route: route.abort(), times=1)
    docs('<hermit-wear card="data-profiler" dataset="../hermits/data-profiler/sample.csv"></hermit-wear>')
    widget = try_it(page)
    widget.get_by_label("Task", exact=True).fill("Mine")
    widget.get_by_role("button", name="Retry").press("Enter")
    expect(widget.locator("consent-sheet")).to_contain_text("120 rows")
    expect(widget.get_by_label("Task", exact=True)).to_have_value("Mine")


def test_closing_one_widget_stops_its_run_and_leaves_the_other(page, docs, model):
    model.answer = model.stall
    docs('<hermit-wear card="hello" task="Hi"></hermit-wear>' * 2)
    widget = try_it(page)
    wear_it(widget)
    eventually(page, lambda: model.requests)
    by_key(page.get_by_role("button", name="Try it"))
    page.get_by_role("button", name="Stop and close").press("Enter")
    expect(page.get_by_role("button", name="Try it")).to_be_focused()
    assert heard(page, 2)[-1] == ["hermit-done", {"card": "hello", "recording": False, "status": "stopped"}]
    expect(page.locator("hermit-wear iframe")).to_have_count(1)
    page.get_by_role("button", name="Close", exact=True).press("Enter")
    expect(page.get_by_role("button", name="Try it")).to_have_count(2)
    workers_end(page)


@pytest.mark.parametrize("wrapper", ["{}", "<div>{}</div>"])
def test_it_loads_as_a_module_and_fills_a_flex_row(page, site, site_folder, wrapper):
    element = wrapper.format('<hermit-wear card="hello" task="Hi"></hermit-wear>')
    (site_folder.parent / "flex.html").write_text(
        '<!doctype html><script type="module" src="path/embed.js"></script>'
        f'<div style="display: flex; width: 700px">{element}</div>'
    )
    page.goto(site.removesuffix("path") + "flex.html")
    expect(try_it(page).get_by_label("Task", exact=True)).to_have_value("Hi")
    assert page.locator("hermit-wear iframe").bounding_box()["width"] == 700
