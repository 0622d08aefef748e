"""These engines send every request past the service worker, where Chromium spares it a run's."""

import json
from dataclasses import replace

import pytest

from support.deployment import Deployment
from support.hermits import built
from support.loopback import redirect
from support.tab import OUTPUT, STATUS, Tab

pytestmark = pytest.mark.browsers
CHAT = "/v1/chat/completions"


def test_the_walls_hold_and_a_mounted_hermit_outlasts_the_site(tab, site_folder, model, publisher, serve):
    host, outside = Deployment(site_folder), serve({"*": "reached"})
    tab = Tab(tab.driver, host.url)
    tab.preset(remote_index=publisher.url, brain=model.brain)
    card = publisher.publish(built("puppet"))
    tab.call("mount", card["id"])
    tab.driver.get(f"{host.url}/#roster")
    tab.shows("roster-view", "now opens without a network")

    tab.driver.get(f"{host.url}/blank.html")
    assert tab.driver.execute_script("return Boolean(navigator.serviceWorker.controller)")
    own = next(path for path in json.loads(host.files["release.json"])["files"] if "wallet-" in path)
    host.files |= dict.fromkeys([own, "v1/chat/completions"], redirect(outside.url, 307))
    job = {"card": card["id"], "brain": model.brain, "grants": {"http_get": [host.url.removesuffix("/site")]}}
    assert tab.call("wear", job | {"task": f"get:{host.url}/{own}"})["stdout"].startswith("ERROR:")
    bouncing = model.brain | {"url": f"{host.url}/v1"}
    assert tab.call("wear", job | {"task": "infer:x", "brain": bouncing})["status"] == "paused"
    assert "v1/chat/completions" in host.asked and outside.log == []

    host.stop()
    publisher.close()
    tab.driver.get(f"{host.url}/#roster")
    tab.press("Open")
    tab.wear("infer:offline")
    tab.shows(OUTPUT, "echo offline")


def test_keys_follow_a_redirect_within_their_host_once_the_service_worker_is_there(
    tab, site_folder, model, publisher, serve
):
    """On the first visit, it takes over a page whose worker has already started."""
    host = serve(
        {"/from": redirect("/to"), "/to": lambda seen: "let in" if "x-key" in seen.headers else "kept out"}
    )
    moved = serve(
        {CHAT: redirect("/moved", 307), "/moved": lambda seen: model.respond(replace(seen, target=CHAT))}
    )
    need = {"name": "Registry key", "host": host.url, "header": "X-Key"}
    publisher.publish(built("puppet"), allowed_domains=[host.url], required_secrets=[need])
    site = Deployment(site_folder)
    tab = Tab(tab.driver, site.url)
    tab.preset(remote_index=publisher.url, brain=model.brain | {"url": f"{moved.url}/v1"})
    for _ in "first visit", "second visit":
        tab.open_card("guest")
        tab.until(lambda: tab.driver.execute_script("return Boolean(navigator.serviceWorker.controller)"))
        if not tab.field(host.url).is_selected():
            tab.field(host.url).click()
        tab.fill("Registry key", "hunter2")
        tab.press("Change")
        tab.fill("API key", "sk-readers-0451")
        for task, answer in (f"get:{host.url}/from", "let in"), ("chain:2", "step 1"):
            tab.wear(task)
            tab.shows(OUTPUT, answer)
            tab.shows(STATUS, "Done")
    site.stop()
    assert [seen.headers.get("authorization") for seen in moved.requests] == ["Bearer sk-readers-0451"] * 8
