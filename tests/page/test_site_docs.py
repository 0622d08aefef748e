"""The docs that every built site carries."""

from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import yaml
from playwright.sync_api import expect

from support.hermits import ROOT


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.links, self.anchors, self.tags = [], set(), []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]
        self.anchors.update(value for name, value in attributes if name == "id")


def test_every_doc_is_there_and_no_link_is_dead(site_folder):
    pages = {path.resolve(): Page(path) for path in (site_folder / "docs").glob("*.html")}
    assert {path.stem for path in pages} == {path.stem for path in (ROOT / "docs").glob("*.md")}
    for path, page in pages.items():
        assert page.tags.count("script") == 1  # the theme's
        for link in (link for link in map(urlsplit, page.links) if not link.scheme):
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            assert target.is_file(), (path.name, link.geturl())
            if link.fragment and target in pages:
                assert unquote(link.fragment) in pages[target].anchors, (path.name, link.geturl())


def test_the_masthead_leads_to_the_docs_and_back(page, site, look):
    complaints = []
    page.goto(f"{site}/#history")
    places, switch = page.locator(".masthead nav a"), page.get_by_role("button", name="light and dark")
    switch.click()
    in_page = places.all_inner_texts()
    page.get_by_role("link", name="Docs").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("hermit-wearer")
    expect(places).to_have_text(in_page)
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    switch.click()
    expect(page.locator("html")).to_have_css("color-scheme", "light dark")
    page.on("console", lambda message: complaints.append(message.text))
    nav = yaml.load((ROOT / "mkdocs.yml").read_text(), yaml.BaseLoader)["nav"]
    order = [
        name for item in nav for name in ([item] if isinstance(item, str) else next(iter(item.values())))
    ]
    links = page.get_by_role("navigation", name="Docs").get_by_role("link")
    assert [link.get_attribute("href") for link in links.all()] == [
        name.replace(".md", ".html") for name in order
    ]
    page.goto(f"{site}/docs/performance.html")
    assert complaints == []
    page.goto(f"{site}/docs/publishing.html")
    look("docs-publishing")
    page.goto(f"{site}/docs/")
    look("docs-home")
    page.get_by_role("link", name="Try guide").click()
    expect(page.get_by_label("Task", exact=True)).to_have_value(
        "Can a hermit read my files or steal my API key?"
    )
