"""Driving the site in a browser."""

import base64
import json
from pathlib import Path

from playwright.sync_api import FrameLocator, expect

# Whatever a test does, the browser can resolve no name but loopback's, nor reach a local model's usual port.
MODEL_PORTS = (11434, 1234, 9931, 8000)
_PRESET_PORTS = "".join(f"MAP *:{port} ~NOTFOUND, " for port in MODEL_PORTS)
_LOOPBACK = "MAP *.test 127.0.0.1, MAP localhost 127.0.0.1, MAP 127.0.0.1 127.0.0.1"
# A cross-site frame has no storage in a private window, and its settings must still point at our mocks.
_STORAGE = """try { localStorage } catch {
  const value = {getItem: (key) => value[key] ?? null, setItem() { throw new Error("blocked") }};
  Object.defineProperty(window, "localStorage", {value, configurable: true});
}"""
# This replaces Playwright's own list, so it repeats what we rely on there. We add the address bar's
# pop-ups, which cost over a second of processor time for each context.
_SWITCHED_OFF = (
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,PaintHolding,ThirdPartyStoragePartitioning,"
    "AvoidCorsURLLoaderRestartOnRedirect,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,"
    "PreconnectToSearch,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup"
)
BROWSER_ARGS = [
    f"--disable-features={_SWITCHED_OFF}",
    f"--host-resolver-rules={_PRESET_PORTS}{_LOOPBACK}, MAP * ~NOTFOUND",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
]
# The page then hears of no step, like one that is replaced before it reads its worker's messages.
DEAFEN = """(() => {
  const parse = JSON.parse;
  JSON.parse = (text, ...rest) => (text?.startsWith?.('{"type": "step"') ? {} : parse(text, ...rest));
})()"""
# Workers then start as in a browser that cannot suspend WebAssembly.
WITHOUT_JSPI = """{
  const create = URL.createObjectURL, lines = "delete WebAssembly.Suspending; delete WebAssembly.promising;";
  URL.createObjectURL = (blob) =>
    create(blob.type === "text/javascript" ? new Blob([lines, blob], {type: blob.type}) : blob);
}"""


def preset(context, **settings):
    """Gives settings a starting value in every page of `context`."""
    for name, value in settings.items():
        key, text = json.dumps(f"hermit-wearer:{name.replace('_', '-')}"), json.dumps(json.dumps(value))
        context.add_init_script(f"{_STORAGE} try {{ localStorage[{key}] ??= {text} }} catch {{}}")


def open_api(page, site_url):
    """A page of the site's origin with the API as `wearer`, and none of the site's own page."""
    page.goto(f"{site_url}/blank.html")
    page.evaluate("import('./wearer.js').then((module) => { window.wearer = module })")
    return page


def open_card(page, site_url, card="hello", task=""):
    page.goto(f"{site_url}/")
    page.get_by_role("search").get_by_role("textbox").fill(
        card if isinstance(card, str) else json.dumps(card)
    )
    page.get_by_role("button", name="Find").click()
    if task is not None:  # a card with named inputs has no such box
        page.get_by_label("Task", exact=True).fill(task)


def drop_on(element, files):
    """`files` has the bytes for each name."""
    script = """(element, files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, data] of files)
        dataTransfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
      element.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
    }"""
    element.evaluate(script, [[name, base64.b64encode(data).decode()] for name, data in files.items()])


def forget_model(context):
    """Makes a first visitor of one whom the fixtures gave a model. What they then choose is kept."""
    context.add_init_script(
        """try { if (!JSON.parse(localStorage["hermit-wearer:brain"]).hasOwnProperty("preset"))
          delete localStorage["hermit-wearer:brain"] } catch {}"""
    )


def open_chooser(page):
    """Shows the chosen model's settings, or else the ways to get one. It stays open until a run starts."""
    page.locator("model-chooser h3, .model-line button").click()
    page.locator("model-chooser h3").wait_for()
    return page.locator("model-chooser")


def who_answers(page, preset):
    another = open_chooser(page).get_by_role("button", name="Choose another way")
    if another.count():
        another.click()
    page.locator(f"model-chooser button[value={preset}]").click()


def key_field(page):
    return open_chooser(page).get_by_label("API key")


def use_model(page, brain):
    if not open_chooser(page).locator("endpoint-form").count():
        who_answers(page, "custom")
    page.get_by_label("Endpoint", exact=True).fill(brain["url"])
    page.get_by_label("Model", exact=True).fill(brain["model"])


def by_key(control, key="Enter"):
    """For a control in or below a widget. While its frame is resizing, a click may land on something else."""
    expect(control).to_be_visible()
    expect(control).to_be_enabled()
    control.press(key)


def wear_it(page):
    button = page.get_by_role("button", name="Wear it")
    by_key(button) if isinstance(page, FrameLocator) else button.click()


def follow_up(page, question):
    page.get_by_label("Ask about this answer").fill(question)
    page.get_by_role("button", name="Follow up").press("Enter")


def status(page):
    return page.locator("run-view header").get_by_role("status")


def output(page):
    return page.locator("output-view .output")


def export(page):
    page.get_by_role("button", name="Export proof").click()
    expect(page.get_by_role("dialog")).to_contain_text("every prompt and reply")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the file").click()
    assert download.value.suggested_filename.endswith(".run.json")
    return download.value.path()


def worker_ids(page):
    """In the whole context, since a page does not list those of its cross-site frames."""
    session = page.context.browser.new_browser_cdp_session()
    targets = session.send("Target.getTargets", {"filter": [{"type": "worker"}]})["targetInfos"]
    session.detach()
    own = page.context.new_cdp_session(page).send("Target.getTargetInfo")["targetInfo"]["browserContextId"]
    return {target["targetId"] for target in targets if target["browserContextId"] == own}


def count_workers(page):
    return len(worker_ids(page))


def eventually(page, condition):
    """Polls from outside, since a strict policy forbids Playwright's own polling in the page."""
    for _ in range(450):
        if condition():
            return
        page.wait_for_timeout(100)
    raise AssertionError("it never happened")


def workers_end(page):
    eventually(page, lambda: count_workers(page) == 0)


def try_it(page):
    page.get_by_role("button", name="Try it").first.click()
    return page.frame_locator("hermit-wear iframe").first


def renderer_megabytes(page):
    """What the browser's page processes hold after a collection, workers included. Linux only."""
    page.request_gc()
    session = page.context.browser.new_browser_cdp_session()
    return largest_renderer(session.send("SystemInfo.getProcessInfo"))


def largest_renderer(system):
    processes = system["processInfo"]
    sizes = (
        Path(f"/proc/{each['id']}/statm").read_text() for each in processes if each["type"] == "renderer"
    )
    return max(int(size.split()[1]) for size in sizes) * 4096 >> 20
