"""These engines send every request past the service worker, where Chromium spares it a run's."""

import json

import pytest

from support.deployment import Deployment
from support.hermits import built
from support.loopback import redirect
from support.tab import OUTPUT, Tab

pytestmark = pytest.mark.browsers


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
