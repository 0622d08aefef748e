"""A link shows its hermit before Python has started."""

import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from support.pages import eventually, output, wear_it

pytestmark = pytest.mark.first_visit


def test_a_link_shows_the_form_at_once_and_keeps_what_is_typed(page, site, model):
    held = []
    page.route("**/runtime/python-*", lambda route: held.append(route))
    hostile = {
        "id": "<b>odd</b>",
        "skill": ["<i>"],
        "inputs": {"properties": {"tax_paid": None, "b": {"title": "<u>"}}},
    }
    page.goto(f"{site}/?{urlencode({'card': json.dumps(hostile)})}")
    expect(page.get_by_role("heading", name="<b>odd</b>")).to_be_visible()
    expect(page.locator(".early p:has(.awaited)")).to_have_text(["Tax paid", "<u>"])

    held.clear()
    page.goto(f"{site}/?card=hello&task=Hi")
    expect(page.get_by_role("heading", name="hello")).to_be_visible()
    expect(page.get_by_text("Being checked")).to_be_visible()
    assert not page.get_by_role("button", name="Wear it").count()
    page.get_by_label("Task", exact=True).press("End")
    page.keyboard.type(" the")
    held.pop().continue_()
    expect(page.get_by_text("Matches its card")).to_be_visible()
    page.keyboard.type("re")
    expect(page.get_by_label("Task", exact=True)).to_have_value("Hi there")
    assert "there" not in page.url
    model.script("Hello.")
    wear_it(page)
    expect(output(page)).to_have_text("Hello.")


def test_a_link_to_a_card_on_another_host_shows_its_form_too(page, site, serve):
    page.route("**/runtime/python-*", lambda route: None)
    cards = [{"id": "first", "skill": "Adds up"}, {"id": "second", "skill": "Takes away"}]
    host = serve({"/card.json": cards[0], "/all.json": cards})
    for address, skill in ("card.json", "Adds up"), ("all.json#id=second", "Takes away"):
        page.goto(f"{site}/?{urlencode({'card': f'{host.url}/{address}'})}")
        expect(page.locator(".early .skill")).to_have_text(skill)


def test_python_waits_for_the_shell_that_is_already_on_its_way(page, site):
    held = []
    page.route("**/hello-*.wasm", lambda route: held.append(route))
    page.add_init_script("""window.Worker = class extends Worker {
      constructor(...given) {
        super(...given);
        this.addEventListener("message", ({data}) => (top.wantsShell ||= data?.need?.kind === "shell"));
      }
    }""")
    page.goto(f"{site}/?card=hello")
    eventually(page, lambda: held and page.evaluate("window.wantsShell"))
    held[0].continue_()
    expect(page.get_by_text("Matches its card")).to_be_visible()
    assert len(held) == 1
