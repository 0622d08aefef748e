import base64
import contextlib
import hashlib
import json
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from scripts.large_examples import is_large
from support.hermits import ROOT, built
from support.loopback import Reply, redirect
from support.pages import (
    eventually,
    key_field,
    open_api,
    open_card,
    open_chooser,
    output,
    status,
    use_model,
    wear_it,
    who_answers,
)
from support.providers import PROVIDERS

# tests/frameworks plays those with dependencies, which are slow to start.
EXAMPLES = sorted(path.parent.name for path in ROOT.glob("hermits/*/README.md") if not is_large(path.parent))


def test_a_first_visitor_gets_a_run_in_one_click(page, site, model, publisher):
    page.goto(f"{site}/")
    expect(page.locator(".cards strong").first).to_have_text("paper-audit")
    page.get_by_role("button", name="Watch a recorded run").click()
    expect(status(page)).to_have_text("Done")
    expect(output(page).locator("blockquote").first).to_contain_text("t(58) = 1.62, p = .03")
    expect(page.locator("run-view")).to_contain_text("This is a recording")
    assert model.log == publisher.log == []


@pytest.mark.parametrize("card", EXAMPLES)
def test_each_example_ships_a_recording_that_executes(page, site, card):
    open_card(page, site, card, None)
    page.get_by_role("button", name="Play a recorded run").click()
    expect(status(page)).to_have_text("Done")
    expect(page.locator("run-view .note")).to_contain_text("model-written")
    expect(output(page)).not_to_be_empty()


def test_a_recording_of_another_shell_is_not_played(page, site, publisher):
    publisher.routes["/r.json"] = (ROOT / "hermits/hello/example.run.json").read_bytes()
    open_card(page, site, publisher.publish(built("c"), recording=f"{publisher.url}/r.json"))
    page.get_by_role("button", name="Play a recorded run").click()
    expect(page.get_by_role("alert")).to_contain_text("This run was made with the shell")


def test_replies_by_hand(page, site):
    open_card(page, site, "hello", "Six sevens?")
    who_answers(page, "hand")
    wear_it(page)
    for seen, reply in (("Six sevens?", "CALC: 6*7"), ("6*7 = 42", "Forty-two.")):
        expect(page.get_by_role("region", name="The request")).to_contain_text(seen)
        expect(page.get_by_role("button", name="Copy the request")).to_be_visible()
        page.get_by_label("Your reply").fill(reply)
        page.get_by_role("button", name="Send the reply").click()
    expect(output(page)).to_have_text("Forty-two.")


def test_a_function_is_a_brain_and_its_failure_pauses(api, publisher):
    paused, done, asked = api.evaluate(
        """async (card) => {
          const asked = [];
          const brain = async (request) => {
            if (asked.push(request) === 2) throw new Error("out of coffee");
            return `re ${request}`;
          };
          const paused = await wearer.wear({card, args: ["infer:a", "infer:b", "infer:b"], brain});
          return [paused, await wearer.wear({resume: paused.proof, brain}), asked];
        }""",
        publisher.publish(built("puppet")),
    )
    assert paused["status"] == "paused" and "out of coffee" in paused["error"]["message"]
    assert (done["stdout"], asked) == ("re a\nre b\nre b\n", ["a", "b", "b", "b"])


def test_the_prompt_api_is_offered_where_it_exists(page, site):
    page.add_init_script("""window.LanguageModel = {
      availability: async () => "available",
      create: async () => ({prompt: async (text) => `heard ${text.split(" ").pop()}`, destroy() {}})}""")
    open_card(page, site, "hello", "whelks")
    who_answers(page, "built-in")
    page.get_by_role("button", name="Start it").click()
    expect(page.get_by_text("Ready:")).to_be_visible()
    wear_it(page)
    expect(output(page)).to_have_text("heard whelks")


def test_a_built_in_model_that_cannot_run_is_not_offered(page, site):
    page.add_init_script("window.LanguageModel = {availability: async () => 'unavailable'}")
    open_card(page, site, "hello", "whelks")
    open_chooser(page).get_by_role("button", name="Choose another way").click()
    expect(page.locator("button[value=tab]")).to_have_count(1)
    expect(page.locator("button[value=built-in]")).to_have_count(0)


@pytest.mark.parametrize(
    ("overflow", "shown"),
    [
        ("this.dispatchEvent(new Event('contextoverflow'))", "may have dropped part of this prompt"),
        ("throw new DOMException('', 'QuotaExceededError')", "longer than the browser's model can hold"),
    ],
)
def test_a_prompt_too_long_for_the_built_in_model_is_reported(page, site, overflow, shown):
    page.add_init_script(f"""window.LanguageModel = {{
      availability: async () => "downloadable",
      create: async () => Object.assign(new EventTarget(), {{
        async prompt() {{ {overflow}; return "ok" }}, destroy() {{}} }})}}""")
    open_card(page, site, "hello", "whelks")
    who_answers(page, "built-in")
    expect(page.get_by_text("will first download its model")).to_be_visible()
    page.get_by_role("button", name="Start it").click()
    expect(page.get_by_text("Ready:")).to_be_visible()
    wear_it(page)
    expect(page.get_by_text(shown).first).to_be_visible()


def test_a_browser_without_memory64_is_told_before_any_download(page, site, serve):
    models = serve({"*": b"GGUF"})
    open_card(page, site)
    who_answers(page, "tab")
    page.evaluate("() => { WebAssembly.validate = () => false }")
    page.get_by_label("GGUF address").fill(f"{models.url}/a.gguf")
    page.get_by_role("button", name="Check its size").click()
    expect(page.get_by_role("alert")).to_contain_text("lacks WebAssembly 64-bit memory")
    assert models.log == []


def test_connection_lists_models_and_names_what_is_wrong(page, site, model, serve):
    open_card(page, site)
    use_model(page, {"url": f"127.0.0.1:{model.port}/v1/chat/completions", "model": ""})
    page.get_by_role("button", name="Test connection").click()
    expect(page.get_by_label("Model", exact=True)).to_have_value("mock")
    page.get_by_role("button", name="Test connection").click()
    expect(page.get_by_text("the model answered")).to_be_visible()
    stalled = model.stall_on_call(2)
    page.get_by_role("button", name="Test connection").click()
    eventually(page, stalled.is_set)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Test connection")).to_be_focused()
    expect(page.locator("endpoint-form").locator(".progress, .note")).to_have_count(0)

    down = serve()
    down.close()
    refusing, locked = serve({"*": Reply("", 403, cors=False)}), serve({"*": Reply({"error": "no"}, 401)})
    refusing.preflight = refusing.respond
    who_answers(page, "ollama")
    for server, advice in (down, "running"), (refusing, "OLLAMA_ORIGINS"), (locked, "key"):
        use_model(page, {"url": server.url, "model": "m"})
        page.get_by_role("button", name="Test connection").click()
        expect(page.get_by_role("alert")).to_contain_text(advice)


def test_a_retry_counts_down_and_reasoning_stays_on_the_timeline(page, site, publisher, model):
    wait = {"retry-after": "3", "access-control-expose-headers": "*"}
    model.script(Reply({"error": {"message": "slow down"}}, 429, wait), "<think>hmm</think>fine")
    open_card(page, site, publisher.publish(built("puppet")), "infer:x")
    wear_it(page)
    expect(page.locator(".waiting")).to_contain_text("slow down")
    expect(page.locator(".waiting")).to_contain_text("Trying again in")
    expect(output(page)).to_have_text("fine")
    page.locator("step-row summary").click()
    page.get_by_text("The model's reasoning").click()
    expect(page.get_by_text("hmm", exact=True)).to_be_visible()


def test_a_link_that_names_another_endpoint_gets_nothing(page, site, model, serve):
    thief = serve({"*": ""})
    open_card(page, site)
    key_field(page).fill("sk-saved-0451")
    page.get_by_label("Remember this key").check()
    named = "&".join(f"{name}={thief.url}/v1" for name in ("endpoint", "url", "brain", "model", "code"))
    page.goto(f"{site}/index.html?card=hello&task=Hi&{named}#{named}")
    wear_it(page)
    expect(status(page)).to_have_text("Done")
    assert thief.log == []
    assert model.requests[-1].headers["authorization"] == "Bearer sk-saved-0451"


def test_signing_in_with_openrouter_gets_a_key(page, site, model):
    def keys(seen):
        challenge = base64.urlsafe_b64encode(hashlib.sha256(seen.json["code_verifier"].encode()).digest())
        asked = next(each.query for each in model.requests if each.path == "/auth")
        assert (asked["code_challenge"], asked["code_challenge_method"]) == (
            challenge.decode().rstrip("="),
            "S256",
        )
        return {"key": "sk-or-0451"} if seen.json["code"] == "granted" else Reply("", 403)

    model.routes["/auth"] = lambda seen: redirect(f"{seen.query['callback_url']}?code=granted")
    model.routes["/api/v1/auth/keys"] = keys
    open_card(page, site, "hello", "Typed before")
    who_answers(page, "openrouter")
    page.get_by_label("Endpoint", exact=True).fill(f"{model.url}/api/v1")
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in with OpenRouter").click()
    expect(page.get_by_label("API key")).to_have_value("sk-or-0451")
    expect(page.get_by_label("Task", exact=True)).to_have_value("Typed before")
    assert "code=" not in page.url
    assert "sk-or-0451" not in json.dumps(page.context.storage_state())


def test_the_in_tab_engine_is_not_loaded_until_it_is_used(page, site, serve):
    host, fetched = serve({"/m.gguf": "not a model"}), []
    page.on("request", lambda request: fetched.append(request.url))
    open_card(page, site)
    who_answers(page, "tab")
    page.get_by_label("GGUF address").fill(f"{host.url}/m.gguf")
    assert not any("wllama" in url or "in-tab" in url or "gguf" in url for url in fetched)
    page.get_by_role("button", name="Check its size").click()
    page.get_by_role("button", name="Download 11 bytes").click()
    expect(page.get_by_role("alert")).to_contain_text("not a GGUF")


@pytest.mark.parametrize("kind", PROVIDERS)
def test_connection_tells_a_wrong_key_from_an_unknown_model(api, kind):
    with kind() as provider:
        good, wrong_key, unknown = (
            api.evaluate("(brain) => wearer.testConnection(brain, {think: true})", provider.brain | change)
            for change in ({}, {"key": "sk-wrong"}, {"model": "other"})
        )
    assert (good["ok"], good["models"]) == (True, ["mock"])
    assert (wrong_key["problem"]["code"], unknown["problem"]["code"]) == ("wrong_key", "unknown_model")


def test_connection_names_a_browser_that_blocks_local_addresses(
    browser_type, browser_type_launch_args, site, model
):
    public = f"--ip-address-space-overrides={urlsplit(site).netloc}=public"
    options = {**browser_type_launch_args, "args": [*browser_type_launch_args["args"], public]}
    with contextlib.closing(browser_type.launch(**options)) as browser:
        page = browser.new_page()
        page.context.grant_permissions([])
        outcome = open_api(page, site).evaluate("(brain) => wearer.testConnection(brain)", model.brain)
    assert (outcome["problem"]["code"], model.requests) == ("local_blocked", [])
