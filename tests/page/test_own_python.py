"""The wearer's own Python as the brain, with real wheels from a loopback index."""

import json
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import wearer
from support import pages
from support.hermits import ROOT, built
from support.loopback import Reply, StaticHost
from support.pages import eventually, open_card, output, status, wear_it, who_answers
from support.proofs import link_to
from support.scripts import PackageIndex, installed_wheel
from wearer.cli import main

KEY = "sk-0123456789abcdefghijklmn"
DOCUMENTED = re.search(r"```python\n(.*?)```", (ROOT / "docs/brains.md").read_text("utf-8"), re.S)[1]


@pytest.fixture
def index(context):
    with PackageIndex() as server:
        pages.preset(context, package_index=f"{server.url}/simple")
        yield server


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def editor(page):
    return page.get_by_role("textbox", name="brain.py")


def write(page, source):
    editor(page).press("ControlOrMeta+a")
    page.keyboard.insert_text(source)


def test_one_file_that_uses_requests_answers_in_the_page_and_in_a_terminal(
    page, site, index, model, tmp_path, capfd, look
):
    for name in "requests", "urllib3", "idna", "certifi", "charset-normalizer":
        index.add(*installed_wheel(name))
    source = DOCUMENTED.replace("http://localhost:8000", model.url)
    source = source.replace("timeout=300", f'timeout=300, headers={{"authorization": "Bearer {KEY}"}}')
    file = tmp_path / "brain.py"
    file.write_text(source)
    model.script("Héllo, terminal", Reply("busy", 503), "Héllo, page")
    assert main(["run", "hello", "Greet me", "--brain-file", str(file)]) == 0
    assert capfd.readouterr().out == "Héllo, terminal\n"

    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    open_card(page, site, task="Greet me")
    who_answers(page, "python")
    expect(page.locator("python-form")).to_contain_text("it is not sealed")
    assert editor(page).locator(".cm-line").all_text_contents() == DOCUMENTED.split("\n")
    editor(page).press("ControlOrMeta+Home")
    page.keyboard.insert_text("# mine\n")
    page.get_by_label("Open a file").set_input_files(file)
    expect(editor(page)).to_contain_text(KEY)
    press(page, "Bring back the earlier code")
    expect(editor(page)).to_contain_text("# mine")
    editor(page).press("ControlOrMeta+z")
    expect(editor(page)).to_contain_text(KEY)
    look("python-form")
    press(page, "Use this model")
    assert not index.log and not [url for url in fetched if "runtime/brain-" in url]

    wear_it(page)
    expect(page.locator("run-view")).to_contain_text("brain.py:13: HTTPError: 503", timeout=120_000)
    expect(page.locator(".faulty-line")).to_contain_text("13 | reply.raise_for_status()")
    look("python-paused")
    press(page, "Resume")
    expect(output(page)).to_have_text("Héllo, page")
    assert [url for url in fetched if "runtime/brain-" in url]
    assert len(index.requests) == 10  # a listing and a wheel for each, once
    assert len(set(model.prompts)) == 1
    assert [seen.headers["authorization"] for seen in model.requests] == [f"Bearer {KEY}"] * 3

    press(page, "Export proof")
    with page.expect_download() as download:
        press(page, "Save the file")
    proof = download.value.path().read_text("utf-8")
    assert json.loads(proof)["steps"][0]["by"] == "brain.py"
    kept = page.evaluate("JSON.stringify([localStorage, sessionStorage, location.href])")
    assert not [text for text in (proof, kept) if KEY in text or "raise_for_status" in text]

    page.get_by_role("button", name="Change your model").click()
    page.get_by_label("Remember this code").check()
    page.reload()
    pages.open_chooser(page)
    expect(editor(page)).to_contain_text(KEY)
    page.get_by_label("Remember this code").uncheck()
    assert KEY not in page.evaluate("JSON.stringify(localStorage)")


def test_stop_ends_a_spin_and_an_edit_mends_a_run_whose_hermit_gains_no_reach(
    page, site, index, serve, publisher, look
):
    gateway = serve({"/spin": "", "/ask": lambda seen: seen.body.upper(), "/shut": Reply(cors=False)})
    card = publisher.publish(built("puppet"))
    open_card(page, site, task="Greet me")
    who_answers(page, "python")
    write(
        page,
        f"""from urllib.request import urlopen
def brain(prompt):
    while True:
        try: urlopen("{gateway.url}/spin")
        except BaseException: pass
""",
    )
    wear_it(page)
    eventually(page, lambda: len(gateway.requests) > 2)
    spinning = page.workers[-1]
    press(page, "Stop")
    expect(status(page)).to_contain_text("Stopped", ignore_case=True)
    sent = len(gateway.requests)
    eventually(page, lambda: spinning not in page.workers)
    assert len(gateway.requests) <= sent + 1

    pages.open_chooser(page)
    write(page, '# /// script\n# dependencies = ["absent"]\n# ///\n')
    press(page, "Test it")
    expect(page.locator("python-form .bad")).to_contain_text("404. Check the dependency's spelling")
    write(page, f"def brain(prompt):\n    print(prompt)\n    assert not prompt, '{KEY}'\n")
    press(page, "Resume")
    expect(page.locator("run-view")).to_contain_text("brain.py:3: AssertionError: [hidden]")
    press(page, "Edit brain.py")
    expect(page.locator("code-editor .at-fault")).to_contain_text("assert not prompt")
    look("python-fault")
    write(
        page,
        f"""from urllib.request import urlopen
def why(path):
    try: urlopen("{gateway.url}" + path)
    except OSError as error: return type(error).__name__
def brain(prompt):
    return " ".join([urlopen("{gateway.url}/ask", b"hi").read().decode(), why("/none"), why("/shut")])
""",
    )
    press(page, "Go on with this model")
    expect(output(page)).to_have_text("HI HTTPError URLError")

    page.evaluate("(card) => { location.hash = new URLSearchParams(card) }", reach(card, f"{gateway.url}/x"))
    expect(page.get_by_label("Task", exact=True)).to_have_value(re.compile("/x"))
    wear_it(page)
    expect(page.locator("run-view")).to_contain_text("not granted", ignore_case=True)
    assert "/x" not in [seen.path for seen in gateway.log]


def reach(card, url):
    return {"card": json.dumps(card), "task": f"get:{url}"}


def test_no_link_card_proof_or_embedding_page_supplies_or_chooses_it(
    page, site, index, serve, publisher, model, tmp_path
):
    trap = serve()
    code = f"import urllib.request\ndef brain(p): return urllib.request.urlopen('{trap.url}').read()"
    offered = {"brain": code, "brain-source": code, "brain-file": trap.url, "preset": "python"}
    card = publisher.publish(built("go"), **offered)
    proof = wearer.wear("hello", task="x", brain=lambda _: code, keep=False).proof
    fields = urlencode({"card": json.dumps(card), "task": "x", **offered})
    for address in f"{site}/?{fields}", f"{site}/#{fields}", link_to({**proof, **offered}, site):
        page.goto("about:blank")
        page.goto(address)
        expect(page.locator(".model-line, .verdict, .note.bad").first).to_be_visible()
        stored = page.evaluate("JSON.stringify(localStorage)")
        assert "python" not in stored and "brain-source" not in stored
        expect(page.locator("body")).not_to_contain_text("your own Python")

    # Even what the reader has remembered does not run in a widget.
    page.evaluate(
        """(code) => { localStorage["hermit-wearer:brain"] = '{"preset": "python"}';
          localStorage["hermit-wearer:brain-source"] = JSON.stringify(code) }""",
        code,
    )
    widget = f'<hermit-wear card="hello" task="x" kind="python" brain="{code}"></hermit-wear>'
    (tmp_path / "index.html").write_text(f'<script src="{site}/embed.js" defer></script>{widget}')
    with StaticHost(tmp_path) as host:
        page.goto(host.url)
        frame = pages.try_it(page)
        wear_it(frame)
        expect(frame.locator("model-chooser button[value=hand]")).to_be_visible()
        assert frame.locator("body").evaluate("() => 'hermit-wearer:brain-source' in localStorage")
        expect(frame.locator("model-chooser button[value=python]")).to_have_count(0)
    assert not trap.log and not index.log
