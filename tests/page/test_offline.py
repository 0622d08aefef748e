"""The page without its site, and across a redeploy. Only these tests allow a service worker."""

from collections import Counter

import pytest
from playwright.sync_api import expect

from support.deployment import Deployment, next_release
from support.hermits import built
from support.loopback import Reply, redirect
from support.pages import by_key, drop_on, eventually, open_api, open_card, output, try_it, wear_it
from support.python_shells import obedient

pytestmark = pytest.mark.first_visit
allowed = pytest.mark.browser_context_args(service_workers="allow")
KEPT = """async () => {
  const cache = await caches.open(`hermit-wearer:copy:${new URL(".", location)}`);
  return (await (await cache.match("release.json"))?.text()) ?? "";
}"""
STORED = """async () => (await Promise.all((await caches.keys()).map(async (name) =>
  (await (await caches.open(name)).keys()).map(({url}) => url.split("/site/")[1])))).flat()"""
REGISTERED = "navigator.serviceWorker.getRegistrations().then(({length}) => length)"
SCRIPT = "document.querySelector('script').getAttribute('src')"
UPDATED, UNREACHABLE = "This site has been updated", "This site cannot be reached"


@pytest.fixture
def host(site_folder):
    host = Deployment(site_folder)
    yield host
    host.stop()


def runtime_fetched(host):
    return Counter(path[8:].rpartition("-")[0] for path in host.asked if path.startswith("runtime/"))


def go(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def task(page):
    return page.get_by_label("Task", exact=True)


def mount(page):
    page.get_by_role("button", name="Mount: keep a copy here").click()
    expect(page.get_by_role("link", name="Mounted", exact=True)).to_be_visible()


def open_mounted(page, name):
    go(page, "Roster")
    page.get_by_role("listitem").filter(has_text=name).get_by_role("button", name="Open").click()


@allowed
def test_mounted_hermits_history_data_and_documents_outlast_the_site(page, host, publisher, puppet, look):
    publisher.publish(obedient(), id="in-python", required_capabilities=["infer"])
    for card in "in-python", puppet["id"]:
        page.goto(f"{host.url}/?card={card}")
        mount(page)
    task(page).fill("infer:before")
    wear_it(page)
    expect(output(page)).to_have_text("echo before")
    go(page, "Roster")
    expect(page.get_by_text("now opens without a network")).to_be_visible()
    fetched = runtime_fetched(host)
    assert (fetched["bundle-pypdf"], fetched["kit"], fetched["wllama"]) == (1, 0, 0)
    host.stop()
    publisher.close()

    page.reload()
    expect(page.get_by_text(UNREACHABLE)).to_be_visible()
    look("offline")
    go(page, "History")
    page.get_by_role("button", name="Open").click()
    expect(output(page)).to_have_text("echo before")

    open_mounted(page, puppet["id"])
    drop_on(task(page), {"a.html": b"<p>query:select sum(n) from t</p>", "t.csv": b"n\n40\n2\n"})
    expect(task(page)).to_have_value("query:select sum(n) from t")
    wear_it(page)
    expect(output(page)).to_contain_text("42")

    open_mounted(page, "in-python")
    task(page).fill("import _hermit; print(_hermit.infer(b'sealed').decode())")
    wear_it(page)
    expect(output(page)).to_have_text("echo sealed")
    page.get_by_text("Read its source").click()
    expect(page.get_by_role("alert")).to_contain_text("Check your connection")


@allowed
@pytest.mark.soak
def test_a_redeploy_replaces_the_copy_only_with_a_whole_release(page, host):
    old, new = host.files, next_release(host.files)
    open_card(page, host.url, "hello", "Hi")
    eventually(page, lambda: page.evaluate(KEPT))
    assert runtime_fetched(host) == dict.fromkeys(["worker", "unpacker", "python", "snapshot"], 1)

    # An open tab goes on with its own release.
    host.files = new
    go(page, "Notes")
    expect(page.get_by_role("heading", name="Notes")).to_be_visible()
    assert not any("-next" in path for path in host.asked)

    # One of the next release's files is wrong, though none that the page needs at once.
    wallet = next(path for path in new if "wallet-" in path)
    host.files = new | {wallet: b"<!doctype html>"}
    page.goto(f"{host.url}/")
    eventually(page, lambda: host.asked.count(wallet) == 2)
    host.files = {"index.html": Reply(status=503)}
    page.reload()
    expect(page.get_by_text(UNREACHABLE)).to_be_visible()
    assert page.evaluate(SCRIPT) in old
    expect(page.get_by_text("could not be fetched")).to_contain_text("The index at")

    host.files = new
    page.reload()
    eventually(page, lambda: "-next" in page.evaluate(KEPT) and set(page.evaluate(STORED)) <= set(new))
    host.stop()
    page.reload()
    expect(page.get_by_text("could not be fetched")).to_contain_text("The index at")
    assert "-next" in page.evaluate(SCRIPT)

    # Some other program has the port.
    host.files = {"index.html": b"<!doctype html><h1>Mine</h1>"}
    host.start()
    page.reload()
    expect(page.get_by_role("heading")).to_have_text("Mine")
    eventually(page, lambda: page.evaluate(REGISTERED) == 0)


def test_without_a_service_worker_an_old_tab_offers_a_reload_that_keeps_the_task(page, host, look):
    open_card(page, host.url, "hello", "Typed before")
    host.files = next_release(host.files)
    drop_on(task(page), {"a.html": b"<p>Never read</p>"})
    expect(page.get_by_role("alert")).to_contain_text("reload")
    expect(page.get_by_text(UPDATED)).to_be_visible()
    look("updated")
    assert not any("-next" in path for path in host.asked)
    with page.expect_navigation():
        page.get_by_role("button", name="Reload").click()
    expect(task(page)).to_have_value("Typed before")
    drop_on(task(page), {"a.html": b"<p>Read now</p>"})
    expect(task(page)).to_have_value("Read now")


@allowed
@pytest.mark.soak
def test_a_widget_and_the_api_get_no_service_worker_and_fail_safely(page, host, serve):
    markup = f'<script src="{host.url}/embed.js"></script><hermit-wear card="hello"></hermit-wear>'
    page.goto(serve({"/": Reply(markup, headers={"content-type": "text/html"})}).url)
    widget = try_it(page)
    task(widget).fill("Typed before")
    api = open_api(page.context.new_page(), host.url)
    host.files = next_release(host.files)
    assert api.evaluate("wearer.listNotes().catch(({code}) => code)") == "runtime_failed"
    drop_on(task(widget), {"a.html": b"<p>Never read</p>"})
    with page.expect_event("framenavigated"):
        by_key(widget.get_by_role("button", name="Reload"))
    expect(task(widget)).to_have_value("Typed before")
    assert api.evaluate(REGISTERED) == 0 and "offline.js" not in host.asked


@allowed
def test_the_walls_hold_under_the_service_worker(page, host, model, publisher, serve):
    page.goto(f"{host.url}/")
    eventually(page, lambda: page.evaluate(KEPT))
    stored = page.evaluate(STORED)
    outside = serve({"*": "reached"})
    own = next(path for path in stored if path.startswith("assets/"))
    bouncing = ["index.html", "v1/chat/completions", own]
    api = open_api(page, host.url)
    assert api.evaluate("Boolean(navigator.serviceWorker.controller)")
    job = {"card": publisher.publish(built("puppet")), "brain": model.brain}
    api.evaluate("(job) => wearer.inspect(job)", job)
    host.files |= dict.fromkeys(bouncing, redirect(outside.url, 307))
    host.asked.clear()

    def wear(**options):
        return api.evaluate("(job) => wearer.wear(job)", job | options)

    origin = host.url.removesuffix("/site")
    got = wear(args=[f"get:{host.url}/{path}" for path in bouncing], grants={"http_get": [origin]})
    assert [line[:6] for line in got["stdout"].splitlines()] == ["ERROR:"] * 3
    assert wear(task="infer:x", brain=model.brain | {"url": f"{host.url}/v1"})["status"] == "paused"
    assert wear(task="infer:x")["stdout"] == "echo x\n"
    assert set(bouncing) <= set(host.asked) and outside.log == []
    assert all(path.startswith("runtime/") for path in set(api.evaluate(STORED)) - set(stored))
