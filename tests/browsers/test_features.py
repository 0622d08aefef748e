"""Each test is one visit that goes through several features, as a page takes seconds to start Python."""

import json
from types import SimpleNamespace

import pytest
from selenium.webdriver import Keys

from support.documents import as_pdf
from support.slow_site import SlowSite
from support.tab import OUTPUT, STATUS, Tab
from support.wallets import EthereumWallet
from support.x402_seller import PAYEE, X402Seller

pytestmark = pytest.mark.browsers
PAPER = [
    ("heading", "Results"),
    "Sleepers answered faster, t(38) = 1.71, p = .04, and χ²(1) = 4.20, p = .040.",
]
FINDING = "That changes the decision at .05."
AGENT = """# /// script
# dependencies = []
# [tool.hermit]
# id = "mine"
# ///
import sys, hermit
print(hermit.run("Be brief.", sys.argv[1]), 6 * 7)"""
BRAIN = "def brain(prompt): return 'Tides: ' + str('high tide' in prompt)"


@pytest.fixture
def slow(site_folder):
    with SlowSite(site_folder) as server:
        yield server
        server.python_may_come.set()


def test_a_recording_then_a_document_a_note_and_a_shared_link(tab, slow, model, publisher, tmp_path):
    tab = Tab(tab.driver, slow.url)
    tab.preset(remote_index=publisher.url, brain=model.brain)
    tab.driver.get(slow.url)
    tab.press("Watch a recorded run")
    tab.shows(OUTPUT, "found 5 inconsistencies")
    assert tab.text(STATUS) == "Being checked"
    slow.python_may_come.set()
    tab.shows(".recorded", "Confirmed by a replay")

    model.answer = lambda prompt: "One test is off."
    (tmp_path / "paper.pdf").write_bytes(as_pdf(PAPER))
    tab.find("inputs-form input[type=file]").send_keys(str(tmp_path / "paper.pdf"))
    tab.until(lambda: PAPER[1] in tab.find("inputs-form .document textarea").get_property("value"))
    tab.press("Wear it")
    tab.shows(OUTPUT, "2 checks by code found 1 inconsistency")

    tab.press("Keep as a note")
    tab.fill("Passage", FINDING)
    tab.press("Verify and keep")
    tab.shows("dialog[open]", "The note is kept")
    tab.find("dialog[open]").send_keys(Keys.ESCAPE)
    model.script("CALC: 6*7", "It is **42**.")
    tab.go_to("hello")
    tab.fill("Task", "What changes the decision?")
    tab.field(FINDING).click()
    tab.press("Wear it")
    tab.shows(f"{OUTPUT} strong", "42")
    assert FINDING in model.prompts[-2] and "6*7 = 42" in model.prompts[-1]

    tab.press("Share this result")
    link = tab.field("The link holds").get_property("value")
    tab.driver.get(f"{slow.url}/blank.html")
    tab.driver.get(link)
    tab.shows(STATUS, "Not yet verified")
    tab.press("Verify")
    tab.shows(".verdict", "Verified. This output follows")
    assert tab.text(OUTPUT) == "It is 42."


def test_a_hermit_from_the_workshop_thinks_with_a_brain_py(tab, model):
    tab.preset(remote_index="")
    tab.driver.get(f"{tab.site}/#workshop")
    tab.write("agent.py", AGENT)
    tab.press("Run")
    tab.press("Choose")
    tab.press("Your own Python")
    tab.write("brain.py", BRAIN)
    tab.press("Use this model")
    tab.wear("When is high tide?")
    tab.shows(STATUS, "Done")
    assert tab.text(OUTPUT) == "Tides: True 42"


def test_a_page_is_bought_with_a_wallet(tab, puppet, serve):
    def expose_function(name, function):
        url = serve({"/": lambda seen: function(*seen.json)}).url
        call = f"fetch({json.dumps(url)}, {{method: 'POST', body: JSON.stringify(args)}})"
        tab.driver.execute_script(f"window.{name} = async (...args) => (await {call}).json()")

    tab.open_card("guest")
    EthereumWallet(
        SimpleNamespace(expose_function=expose_function, add_init_script=tab.driver.execute_script)
    )
    with X402Seller() as seller:
        tab.fill("Hosts to allow", seller.url)
        tab.press("Payments: off")
        tab.fill("Limit in dollars", "0.025")
        tab.wear(f"get:{seller.url}/page/tides")
        tab.shows(".payment", "Pay $0.01 for this address?")
        assert seller.chain.transfers == []
        tab.press("Pay with Stand-in")
        tab.shows(OUTPUT, "The page tides.")
        assert [(each.payee, each.amount) for each in seller.chain.transfers] == [(PAYEE, 10_000)]
