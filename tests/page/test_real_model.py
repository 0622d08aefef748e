import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

import wearer
from scripts import toolchains
from support.hermits import ROOT, built
from support.ollama import free_port, real_ollama
from support.pages import open_card, output, status, use_model, wear_it, who_answers
from support.wearing import wear_as_json
from wearer.native.authoring.packer import pack_script

pytestmark = [pytest.mark.real_model, pytest.mark.first_visit]
PATIENT = {"timeout": 300_000}


@pytest.fixture(scope="module")
def ollama():
    with real_ollama() as server:
        yield server


def multiplies(page):
    page.get_by_label("Task", exact=True).fill("What is 48271 * 16807?")
    wear_it(page)
    expect(status(page)).to_have_text("Done", **PATIENT)
    expect(page.locator("step-row").first).to_contain_text("tokens in")


def test_hello_completes_a_task_with_ollama(page, site, ollama):
    open_card(page, site)
    who_answers(page, "ollama")
    use_model(page, {"url": ollama.url, "model": ollama.model})
    multiplies(page)
    expect(output(page)).to_contain_text(str(48271 * 16807))


def test_ollamas_refusal_of_a_foreign_origin_gets_advice_that_works(page, site, ollama):
    foreign = site.replace("127.0.0.1", "wearer.test")
    origin = foreign.removesuffix("/some/path")
    open_card(page, foreign)
    who_answers(page, "ollama")
    use_model(page, {"url": ollama.url, "model": ollama.model})
    page.get_by_role("button", name="Test connection").click()
    expect(page.get_by_role("alert")).to_contain_text(f"OLLAMA_ORIGINS={origin}")
    with real_ollama(origin) as advised:
        use_model(page, {"url": advised.url, "model": advised.model})
        page.get_by_role("button", name="Test connection").click()
        expect(page.get_by_text("the model answered")).to_be_visible(**PATIENT)


def test_hello_completes_a_task_with_llama_server(page, site, ollama):
    port = free_port()
    options = ["-m", ollama.gguf, "--host", "127.0.0.1", "--port", str(port), "-n", "64", "--top-k", "1"]
    with subprocess.Popen(
        [toolchains.llama_server(), *options], stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as server:
        try:
            assert any(b"listening on" in line for line in server.stdout)
            open_card(page, site)
            who_answers(page, "llamacpp")
            page.get_by_label("Endpoint", exact=True).fill(f"127.0.0.1:{port}")
            page.get_by_role("button", name="Test connection").click()
            expect(page.get_by_text("It lists one model")).to_be_visible()
            multiplies(page)
        finally:
            server.kill()


def test_a_model_in_the_tab_states_its_size_runs_and_is_cached(
    browser_type, browser_type_launch_args, tmp_path, site, ollama, serve
):
    models = serve({"/smol.gguf": ollama.gguf.read_bytes()})
    # A profile on disk, as a private window has too little room for a model.
    with browser_type.launch_persistent_context(tmp_path, **browser_type_launch_args) as context:
        page = context.new_page()
        for button in ("Download 2", "from the cache"):
            open_card(page, site)
            who_answers(page, "tab")
            page.get_by_label("GGUF address").fill(f"{models.url}/smol.gguf")
            page.get_by_role("button", name="Check its size").click()
            page.get_by_role("button", name=button).click()
            expect(page.get_by_text("Ready: smol.gguf in the tab")).to_be_visible(**PATIENT)
        assert [seen.method for seen in models.requests] == ["HEAD", "GET"]
        page.get_by_label("Task", exact=True).fill("Reply with the one word: hello")
        wear_it(page)
        expect(page.locator("step-row").first).to_contain_text("tokens in", **PATIENT)


def test_a_prompt_too_long_for_the_model_in_the_tab_is_refused_with_the_cure(page, site, ollama):
    open_card(page, site, "hello")
    who_answers(page, "tab")
    page.locator("tab-model-form input[type=file]").set_input_files(ollama.gguf)
    expect(page.get_by_text("Ready:")).to_be_visible(**PATIENT)
    page.get_by_label("Task", exact=True).fill("The tide came in again. " * 1500)
    wear_it(page)
    expect(page.get_by_text("the model in the tab holds 8192. Give").first).to_be_visible(**PATIENT)


def test_ollamas_refusal_of_tools_puts_them_in_the_prompt(ollama, publisher):
    request = {
        "messages": [{"role": "user", "content": "Hi."}],
        "tools": [{"name": "count"}],
        "max_tokens": 8,
    }
    brain = {"kind": "openai", "url": ollama.url, "model": ollama.model, "preset": "ollama"}
    card = publisher.publish(built("puppet"))
    result = wear_as_json({"card": card, "args": [f"infer:{json.dumps(request)}"], "brain": brain})
    assert result["status"] == "done" and "they went in the prompt" in result["warnings"][0]


def conversation(times):
    said = ["Remember the word heron.", *["The tide came in again. " * times] * 3, "Which word was it?"]
    messages = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(said)]
    return "infer:" + json.dumps({"messages": messages, "max_tokens": 8})


def test_a_conversation_larger_than_ollamas_default_context_is_read_whole_or_pauses(publisher):
    card = publisher.publish(built("puppet"))
    with real_ollama() as server:
        brain = {"kind": "openai", "url": server.url, "model": server.model}
        requests = [conversation(times) for times in (1, 2, 240, 500)]
        result = wear_as_json({"card": card, "args": requests, "brain": brain})
    one, two, large = (step["notes"]["tokens_in"] for step in result["proof"]["steps"])
    # The two short ones give the size of a repeat, so this count holds the first message too.
    assert large == one + 239 * (two - one) > 4096
    assert result["error"]["code"] == "prompt_cut" and "8,192 tokens at most" in result["error"]["message"]


def test_the_page_gives_ollama_a_context_that_fits(page, site, publisher):
    with real_ollama(context=256) as small:
        open_card(page, site, publisher.publish(built("puppet")), conversation(16))
        use_model(page, {"url": small.url, "model": small.model})
        wear_it(page)
        expect(status(page)).to_have_text("Done", **PATIENT)
    expect(page.locator("step-row").first).to_contain_text(re.compile(r"3\d\d tokens in"))


def test_a_reply_that_ollama_cuts_pauses(ollama, publisher):
    brain = {"kind": "openai", "url": ollama.url, "model": ollama.model, "preset": "ollama", "max_tokens": 4}
    card = publisher.publish(built("puppet"))
    result = wear_as_json({"card": card, "args": ["infer:Tell me a long story."], "brain": brain})
    assert (result["error"]["code"], result["stdout"]) == ("reply_cut", "")


def accepting_cuts(options):
    """The model rambles until its recipe's limit stops it."""
    result = wear_as_json(options)
    while result["status"] == "paused" and result["error"]["code"] == "reply_cut" and result.get("held"):
        result = wear_as_json({**options, "resume": result["proof"], "accept": result["held"]})
    return result


def test_the_guide_finishes_with_links_to_the_docs(ollama):
    brain = {"kind": "openai", "url": ollama.url, "model": ollama.model}
    result = accepting_cuts({"card": "guide", "task": "Why does Ollama cut my prompt?", "brain": brain})
    assert result["status"] == "done", result["error"]
    # What so small a model makes of the passages changes with every edit to the docs.
    assert "OLLAMA_CONTEXT_LENGTH" in result["proof"]["steps"][1]["request"]
    assert "](docs/" in result["stdout"]


def test_paper_audit_finishes_with_a_small_model(ollama):
    folder = ROOT / "hermits/paper-audit"
    packed, paper = pack_script(folder), (folder / "sample.md").read_text(encoding="utf-8")
    brain = {"kind": "openai", "url": ollama.url, "model": ollama.model, "max_tokens": 150}
    result = accepting_cuts(
        {"card": packed.card, "shell": packed.shell, "args": [paper, "--json"], "brain": brain}
    )
    assert result["status"] == "done", result["error"]
    report = json.loads(result["stdout"])
    assert (len(report["tests"]), len(report["findings"])) == (6, 5)
    assert {step["import"] for step in result["proof"]["steps"]} == {"infer"}


def test_uk_tax_finishes_with_a_small_model_that_changes_no_figure(ollama):
    def person(question):
        right = "£5,164.20" if "tax deducted in" in question else "£38,400.00"
        if not question.choices:
            return right
        return "Yes" if question.startswith(f"The model read {right}") else "No"

    options = {"brain": {"kind": "openai", "url": ollama.url, "model": ollama.model}, "ask": person}
    result = wearer.wear("uk-tax", inputs={"p60s": [ROOT / "hermits/uk-tax/sample-p60.txt"]}, **options)
    assert result.status == "done", result.error
    assert (result.data["income_tax"], result.data["paid"]) == (5166, 5164.2)
    assert result.proof["steps"][0]["import"] == "infer"
