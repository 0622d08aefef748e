import contextlib
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from playwright.sync_api import expect

from support.hermits import built
from support.loopback import Reply, redirect
from support.pages import open_api, open_card, output, status, wear_it
from support.urls import tricky_urls
from wearer.core.urls import BadUrl, parse_url

WEAR = "(options) => wearer.wear(options)"


def test_python_and_the_browser_agree_on_every_host(page):
    accepted = {}

    @settings(max_examples=1500)
    @given(tricky_urls)
    def collect(text):
        with contextlib.suppress(BadUrl):
            accepted[text] = parse_url(text)

    collect()
    assert len(accepted) > 150
    pairs = [[text, str(url)] for text, url in accepted.items()]
    origins = page.evaluate(
        "(pairs) => pairs.map((pair) => pair.map((url) => URL.parse(url)?.origin))", pairs
    )
    for url, (as_written, as_sent) in zip(accepted.values(), origins, strict=True):
        # A URL that the browser cannot parse is never sent.
        assert {as_written, as_sent} <= {str(url.origin), None}


def test_the_sites_own_cookies_and_files_stay_out_of_reach(page, model, publisher, serve, site_folder):
    def files(seen):
        kind = {".js": "text/javascript", ".html": "text/html"}.get(Path(seen.path).suffix, "text/plain")
        return Reply((site_folder / seen.path[1:]).read_bytes(), headers={"content-type": kind})

    own = serve({"*": files, "/private": "page", "/favicon.ico": ""})
    bouncer = serve({"/": redirect(f"{own.url}/private")})
    page.context.add_cookies([{"name": "session", "value": "mine", "url": own.url}])
    open_api(page, own.url)
    options = {"card": publisher.publish(built("puppet")), "brain": model.brain}

    page.evaluate(WEAR, {**options, "args": [f"get:{bouncer.url}"], "grants": {"http_get": [bouncer.url]}})
    assert bouncer.log and "/private" not in [seen.path for seen in own.log]

    urls = [f"get:{own.url}/private", f"get:{bouncer.url}"]
    result = page.evaluate(WEAR, {**options, "args": urls, "grants": {"http_get": [own.url, bouncer.url]}})
    assert result["stdout"] == "page\npage\n"
    assert not any({"cookie", "referer"} & seen.headers.keys() for seen in own.log if seen.path == "/private")


def test_a_run_inherits_no_wall_and_the_same_grant_keeps_its_worker(api, model, publisher, serve):
    first = serve({"/": "first"})
    second = serve({"/": "second", "/back": redirect(f"{first.url}/forbidden")})
    options = {"card": publisher.publish(built("puppet")), "brain": model.brain}

    def job(host, *paths):
        args = [f"get:{host.url}{path}" for path in paths]
        return {**options, "args": args, "grants": {"http_get": [host.url]}}

    assert api.evaluate(WEAR, job(first, "/"))["stdout"] == "first\n"
    lines = api.evaluate(WEAR, job(second, "/", "/back"))["stdout"].splitlines()
    assert [line[:6] for line in lines] == ["second", "ERROR:"]
    assert [seen.path for seen in first.log] == ["/"]

    api.evaluate("(job) => wearer.prepare(job)", job(first, "/"))
    started = []
    api.on("worker", lambda worker: started.append(worker))
    assert api.evaluate(WEAR, job(first, "/"))["stdout"] == "first\n"
    assert not started


def test_subdomains_only_if_the_grant_says_so(api, model, publisher, serve):
    host = serve({"/": "fine"})
    host.routes["/up"] = redirect(f"http://a.test:{host.port}/")
    urls = [
        f"get:http://{name}:{host.port}{path}"
        for name, path in (("x.a.test", "/"), ("a.test", "/"), ("x.a.test", "/up"))
    ]
    options = {"card": publisher.publish(built("puppet")), "brain": model.brain, "args": urls}
    result = api.evaluate(WEAR, {**options, "grants": {"http_get": [f"http://*.a.test:{host.port}"]}})
    assert [line[:5] for line in result["stdout"].splitlines()] == ["fine", "ERROR", "ERROR"]
    assert {seen.headers["host"] for seen in host.log} == {f"x.a.test:{host.port}"}


def test_a_private_host_is_off_until_ticked_and_its_secret_stays_out_of_sight(page, site, publisher, serve):
    host = serve({"/": lambda seen: f"you sent {seen.headers.get('authorization')}"})
    need = {"name": "Registry key", "host": host.url, "header": "Authorization", "scheme": "bearer"}
    card = publisher.publish(built("puppet"), allowed_domains=[host.url], required_secrets=[need])
    open_card(page, site, card, f"get:{host.url}")
    expect(page.get_by_text("on your own computer or network")).to_be_visible()
    wear_it(page)
    expect(page.locator("step-row")).to_contain_text("Not granted")
    expect(status(page)).to_have_text("Done")
    assert host.log == []
    page.get_by_role("checkbox", name=host.url).check()
    page.get_by_label("Registry key").fill("hunter2")
    page.get_by_label("Task", exact=True).fill(f"get:{host.url}")
    wear_it(page)
    expect(output(page)).to_have_text("you sent [secret]")
    assert host.requests[0].headers["authorization"] == "Bearer hunter2"
    assert "hunter2" not in page.content() + json.dumps(page.context.storage_state(indexed_db=True))


def test_a_card_that_wants_a_secret_as_text_gets_a_warning(page, site, publisher):
    open_card(page, site, publisher.publish(built("c"), required_secrets=[{"name": "Key", "in": "argv"}]))
    expect(page.get_by_text("secret handed to it as text")).to_be_visible()


def test_a_402_is_on_the_timeline(page, site, publisher, serve):
    host = serve({"/": Reply({"accepts": [{"amount": "5", "asset": "USDC", "network": "base"}]}, 402)})
    open_card(page, site, publisher.publish(built("puppet")), f"get:{host.url}")
    page.get_by_label("Hosts to allow").fill(host.url)
    wear_it(page)
    expect(page.locator("step-row")).to_contain_text("Payment required: 5 of the smallest unit of USDC")


def test_markup_from_anywhere_shows_as_text_and_causes_no_request(page, site, publisher, model, serve):
    spy = serve({"*": ""})
    markup = f"<img src={spy.url}/i onerror=alert(1)><style>@import '{spy.url}/s'</style>"
    prose = dict.fromkeys(("id", "skill", "version", "invocation", "interface", "publisher"), markup)
    card = publisher.publish(built("puppet"), **prose, reviews=[{markup: markup}], allowed_domains=[markup])
    model.script(f"{markup}\n\n![x]({spy.url}/m) [run](javascript:alert(1)) [data](data:text/html,x)")
    open_card(page, site, card, "infer:x")
    page.get_by_text("its card and hash").click()
    csv = {"name": "<img src=x>.csv", "mimeType": "text/csv", "buffer": f"{markup},b\n{markup},1\n".encode()}
    page.get_by_label("Attach files").set_input_files(csv)
    expect(page.locator(".scrolls td").first).to_contain_text("<img src=")
    wear_it(page)
    expect(page.locator(".prose")).to_contain_text(markup)
    page.locator("step-row summary").click()
    expect(page.locator(".skill")).to_have_text(markup)
    expect(page.locator("main :is(img, style, script, iframe)")).to_have_count(0)
    assert page.locator(".prose a[href]").evaluate_all("(all) => all.map((a) => a.href)") == [f"{spy.url}/m"]
    assert spy.log == []


def test_the_pages_own_policy_stops_injected_markup(page, site, serve):
    spy = serve({"*": ""})
    page.goto(f"{site}/")
    blocked = page.evaluate(
        """(url) => new Promise((resolve) => {
          const seen = new Set();
          addEventListener("securitypolicyviolation", (event) => {
            if (seen.add(event.effectiveDirective).size === 3) resolve([...seen].sort());
          });
          document.body.insertAdjacentHTML("beforeend", `<img src="${url}" onerror="a=1"><style>*{}</style>`);
        })""",
        spy.url,
    )
    assert blocked == ["img-src", "script-src-attr", "style-src-elem"]
    assert spy.log == []


@pytest.mark.parametrize(
    ("task", "named"), [("spin", "time budget"), ("hog", "memory budget"), ("flood", "output budget")]
)
def test_the_page_outlives_a_runaway(page, site, publisher, task, named):
    open_card(page, site, publisher.publish(built("puppet")), task)
    page.get_by_text("Budgets:").click()
    page.get_by_label("Its own time").fill("3" if task == "spin" else "60")
    wear_it(page)
    page.get_by_label("Task", exact=True).fill("say:alive")  # typed while it runs
    expect(page.get_by_role("alert")).to_contain_text(named)
    wear_it(page)
    expect(output(page)).to_have_text("alive")


def test_attached_files_are_previewed_and_the_sheet_is_honest(page, site, publisher):
    open_card(
        page,
        site,
        publisher.publish(built("puppet"), allowed_domains=["a.test"]),
        "query:SELECT zip FROM towns",
    )
    files = {"towns.csv": "zip;größe\n01067;1,5\n".encode("cp1252"), "notes.jsonl": b'{"a": 1}\n'}
    page.get_by_label("Attach files").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    tables = page.locator("details:has(> .scrolls) > summary")
    expect(tables).to_have_text(["towns: 1 row, 2 columns", "notes: 1 row, 1 column"])
    expect(page.locator(".scrolls").first.locator("th, td")).to_have_text(
        ["ziptext", "größereal", "01067", "1.5"]
    )
    expect(page.locator(".reach")).to_contain_text("your task and the rows that it reads can go there")
    wear_it(page)
    expect(output(page)).to_contain_text('"01067"')
