"""A slow first start is explained, in the page and in a terminal, and can be stopped."""

import uuid

from playwright.sync_api import expect

from support import pages
from wearer.native.authoring.packer import shipped_runtime
from wearer.packing.linking import link

SAID = "Starting this hermit, which is slow only the first time"


def importing(library):
    files = {"agent.py": b"import library", "site/library.py": library, "unique": uuid.uuid4().bytes}
    return link(shipped_runtime(), [], files, [])


def test_the_page_says_so_until_it_is_stopped(page, site, publisher):
    card = publisher.publish(importing(b"while True: pass"), required_capabilities=[])
    pages.open_card(page, site, card, "Hi")
    pages.wear_it(page)
    expect(page.get_by_role("progressbar", name=SAID)).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(pages.status(page)).to_have_text("Stopped")


def test_a_terminal_says_so_only_the_first_time(terminal, cli, tmp_path):
    (tmp_path / "a.wasm").write_bytes(importing(b""))
    assert [SAID in cli("run", "a.wasm", "Hi", "-v").err for _ in range(2)] == [True, False]
