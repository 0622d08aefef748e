import io

import pytest

from support.keys import fingerprint, new_key
from support.slow_site import SlowSite
from support.tab import Tab

pytestmark = pytest.mark.browsers


def test_the_early_form_then_a_signed_card_and_its_review(tab, terminal, cli, monkeypatch, tmp_path):
    author, reader, folder = new_key(tmp_path / "author"), new_key(tmp_path / "reader"), "hermits/hello"
    monkeypatch.setattr("sys.stdin", io.StringIO("yes\n"))
    cli("add", "hello")
    cli("sign", folder, "--key", author)
    cli("run", folder, "Hi", "--record", "run.json")
    review = "--score", 4, "--key", reader, "--with-proof", "Polite.", "--out", f"{folder}/reviews/a.json"
    cli("review", "run.json", *review)
    cli("build", "site", "--hermits", "hermits")
    with SlowSite(tmp_path / "site") as host:
        try:
            tab = Tab(tab.driver, host.url)
            tab.preset(remote_index="")
            tab.driver.get(f"{host.url}/?card=hello&task=Hi")
            tab.shows(".early", "Being checked")
            tab.field("Task").send_keys(" the")
        finally:
            host.python_may_come.set()
        tab.shows(".signer", fingerprint(author))
        tab.driver.switch_to.active_element.send_keys("re")
        assert tab.field("Task").get_property("value") == "Hi there"
        tab.shows("track-record", fingerprint(reader))
        tab.press("Verify")
        tab.shows("track-record .note", "Verified. That key signed")
