import json
import re

import pytest
from playwright.sync_api import expect

from support.hermits import guest
from support.keys import FIELDS, fingerprint, new_key, sign_in_place, tampered
from support.loopback import Reply
from support.pages import open_api, open_card, status, wear_it

INSPECT = (
    "(cards) => Promise.all(cards.map((card) => wearer.inspect({card}).then((s) => s.signer, (e) => e.code)))"
)


@pytest.fixture
def key(tmp_path):
    return new_key(tmp_path / "key")


@pytest.mark.first_visit
def test_only_a_signature_fetches_its_libraries_and_any_change_is_refused(page, site, publisher, key):
    fetched = []
    page.on("request", lambda request: fetched.extend(re.findall("bundle-[a-z]+|stdlib", request.url)))
    api, card = open_api(page, site), publisher.publish(guest(""), **FIELDS)
    assert api.evaluate(INSPECT, [card]) == [None] and fetched == []
    sign_in_place(card, key)
    for name in card, "guest", json.dumps(card), f"{publisher.url}/api/functions":
        assert api.evaluate(INSPECT, [name]) == [fingerprint(key)]
    assert fetched == ["bundle-signatures"]
    assert {api.evaluate(INSPECT, [each])[0] for each in tampered(card)} == {"broken_signature"}


def test_the_page_shows_the_key_and_holds_a_mount_to_it(page, site, publisher, key, look, tmp_path):
    card = sign_in_place(publisher.publish(guest(""), publisher="An invented author"), key)
    open_card(page, site, "guest")
    expect(page.locator(".signer")).to_have_text(f"Signed by {fingerprint(key)}")
    wear_it(page)
    expect(status(page)).to_have_text("Done")
    page.get_by_role("button", name="Mount").click()
    expect(page.get_by_role("link", name="Mounted")).to_be_visible()
    look("signed")

    del card["signature"]
    open_card(page, site, card)
    expect(page.locator("consent-sheet")).to_contain_text("unsigned, claims to be by An invented author")
    expect(page.locator("consent-sheet")).to_contain_text("not signed by any key")
    expect(page.locator(".signer")).to_have_count(0)
    look("signature-removed")

    other = new_key(tmp_path / "other")
    sign_in_place(card, other)
    mounting = (
        "(card) => import('./wearer.js').then(({mount}) => mount({card})).catch(({message}) => message)"
    )
    assert "signed by another key" in page.evaluate(mounting, card)
    page.goto(f"{site}/#roster")
    page.get_by_role("button", name="Check for changes").click()
    expect(page.locator("roster-view")).to_contain_text(f"signed by another key, {fingerprint(other)}")
    look("another-key")
    page.get_by_role("button", name="Mount the new card").click()
    expect(page.locator(".signer")).to_contain_text(fingerprint(other))


def test_a_widget_shows_the_key_or_refuses(page, site, publisher, serve, key):
    card = sign_in_place(publisher.publish(guest("")), key)
    markup = (
        f'<!doctype html><script src="{site}/embed.js"></script><hermit-wear card="card.json"></hermit-wear>'
    )
    host = serve({"/": Reply(markup, headers={"content-type": "text/html"}), "/card.json": lambda _: card})
    for words in fingerprint(key), "changed after signing":
        page.goto(f"http://localhost:{host.port}/")
        page.locator("hermit-wear").get_by_role("button").first.click()
        expect(page.frame_locator("hermit-wear iframe").locator("body")).to_contain_text(words)
        card["skill"] = "Does something else."
