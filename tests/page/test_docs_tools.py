import shlex

import pytest
from playwright.sync_api import expect

from support import docs
from support.hermits import ROOT
from support.loopback import StaticHost
from support.pages import by_key, count_workers, output, status, try_it, wear_it, workers_end

BLOCK = "# Try\n\n```hermit\ncard: hello\ntask: Greet <me>\n```\n"
# The default theme wants scripts from the web.
PLAIN = "site_name: A\ntheme: {name: material, font: false}"
DEMO = "```hermit\ncard: data-profiler\nrecording: ../demo.run.json\ndataset: my sales.csv\n```\n"


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    root = tmp_path_factory.mktemp("docs")
    with StaticHost(root) as host:
        config = f"{docs.MATERIAL}site_url: {host.url}/sub/material/"
        pages = {
            "index.md": "[Deep down](guide/deep/try.md) [The demo](guide/deep/demo.md)",
            "guide/deep/demo.md": DEMO,
            "guide/deep/my sales.csv": "n\n1\n2\n3\n",
            "guide/demo.run.json": (ROOT / "hermits/data-profiler/example.run.json").read_bytes(),
            "guide/deep/try.md": f"{BLOCK}\n[Leave](../../index.md)",
        }
        directive = "Try\n===\n\n.. hermit:: hello\n   :task: Greet <me>\n"
        for done in (
            docs.mkdocs(root / "a", pages, config, out=root / "sub/material"),
            docs.sphinx(root / "b", {"guide/deep/try.rst": directive}, "-W", out=root / "sub/sphinx"),
        ):
            assert done.returncode == 0, done.stdout
        yield host


def open_material(page, host):
    """Instant navigation starts once the sitemap is in. A full load would lose `stayed`."""
    with page.expect_response("**/sitemap.xml") as sitemap:
        page.goto(f"{host.url}/sub/material/")
    sitemap.value.finished()
    page.evaluate("window.stayed = true")


@pytest.mark.parametrize("path", ["material/guide/deep/try/", "sphinx/guide/deep/try.html"])
def test_a_nested_page_under_a_sub_path_runs_a_hermit(page, host, model, path):
    model.script("Hi there")
    host.paths.clear()
    page.goto(f"{host.url}/sub/{path}")
    expect(page.locator("hermit-wear")).to_contain_text("Answers a question")
    assert not [path for path in host.paths if "/runtime/" in path]
    frame = try_it(page)
    wear_it(frame)
    expect(status(frame)).to_have_text("Done")
    expect(output(frame)).to_have_text("Hi there")
    assert "Task: Greet <me>" in model.prompts[0]


def test_docs_opened_as_a_file_give_the_command_that_serves_them(page, tmp_path):
    out = tmp_path / "Jo's docs"
    assert docs.mkdocs(tmp_path, {"guide/try.md": BLOCK}, PLAIN, out=out).returncode == 0
    page.goto((out / "guide/try/index.html").as_uri())
    page.get_by_role("button", name="Try it").click()
    advice = page.locator("hermit-wear").get_by_role("alert")
    *command, folder = shlex.split(advice.locator("code").text_content())
    assert " ".join(command) == "python3 -m http.server 8080 --bind 127.0.0.1 --directory"
    with StaticHost(folder) as served:
        page.goto(advice.get_by_role("link").text_content().replace(":8080", f":{served.port}"))
        expect(try_it(page).get_by_label("Task", exact=True)).to_have_value("Greet <me>")


def test_instant_navigation_brings_the_widget_and_takes_its_worker_away(page, host, model):
    open_material(page, host)
    model.answer = model.stall
    page.get_by_role("link", name="Deep down").click()
    with page.context.expect_event("request", lambda request: request.url.endswith("/chat/completions")):
        wear_it(try_it(page))
    assert count_workers(page)

    by_key(page.get_by_role("link", name="Leave"))
    expect(page.locator("hermit-wear")).to_have_count(0)
    workers_end(page)

    model.script("Back again")
    page.get_by_role("link", name="Deep down").click()
    frame = try_it(page)
    wear_it(frame)
    expect(output(frame)).to_have_text("Back again")
    assert page.evaluate("window.stayed")


def test_files_beside_the_source_reach_the_widget_after_instant_navigation(page, host, model):
    open_material(page, host)
    page.get_by_role("link", name="The demo").click()
    frame = try_it(page)
    expect(output(frame)).to_contain_text("West brings in the most")
    assert not model.log
    by_key(frame.get_by_role("button", name="Try it with your own"))
    expect(frame.locator("consent-sheet")).to_contain_text("3 rows")
    wear_it(frame)
    expect(output(frame)).to_contain_text("echo")
    assert 'Table "my sales"' in model.prompts[0]
    assert page.evaluate("window.stayed")
