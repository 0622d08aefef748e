"""The guide's links, from the page and from the widget in our own docs, both under a sub-path."""

from playwright.sync_api import expect

from support import docs
from support.hermits import ROOT, built
from support.loopback import StaticHost
from support.pages import by_key, open_card, output, status, try_it, wear_it


def test_no_relative_link_works_but_one_to_the_docs(page, site, publisher, model):
    others = [
        "index.html?card=x",
        "docs/../index.html",
        "docs/a.html?x",
        "/docs/a.html",
        "//a.test/docs/a.html",
    ]
    model.script(" ".join(f"See [a]({link})" for link in ["docs/security.html#secrets", *others]))
    open_card(page, site, publisher.publish(built("puppet")), "infer:x")
    wear_it(page)
    expect(output(page).locator("a")).to_have_count(1 + len(others))
    expect(output(page).locator("a[href]")).to_have_attribute("href", f"{site}/docs/security.html#secrets")


def test_the_widget_in_our_docs_leads_to_the_section_that_it_used(page, tmp_path, model):
    done = docs.tool(ROOT, "mkdocs", "build", "-d", tmp_path / "deep/down")
    assert done.returncode == 0, done.stdout
    with StaticHost(tmp_path) as host:
        page.goto(f"{host.url}/deep/down/")
        frame = try_it(page)
        by_key(frame.get_by_role("button", name="Play a recorded run"))
        expect(status(frame)).to_have_text("Done")
        link = output(frame).get_by_role("link").first
        heading = link.inner_text().split(" › ")[-1]
        with page.context.expect_page() as opened:
            by_key(link)
        expect(opened.value.locator(":target")).to_have_text(heading)
        assert opened.value.url.startswith(f"{host.url}/deep/down/hermit-wearer/docs/")

        opened.value.close()

        answer = "A hermit has no files, sockets, environment, real clock or real entropy."
        model.script("None of them.", answer)
        page.reload()
        frame = try_it(page)
        frame.get_by_label("Task", exact=True).fill("Does a hermit have files or sockets?")
        wear_it(frame)
        expect(output(frame)).to_contain_text(answer)
        expect(output(frame).get_by_role("link").first).to_contain_text(" › ")
        assert "Does a hermit have files or sockets?" in model.prompts[0]
