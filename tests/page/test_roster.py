import re

from playwright.sync_api import expect

from support.hermits import MEMORY, built, guest
from support.loopback import Reply
from support.pages import open_api, open_card, output, status, wear_it

WEAR = "(options) => wearer.wear(options)"


def saying(word):
    return guest(
        f"(call $print (i32.const 16) (i32.const {len(word)}))",
        extra=f'{MEMORY} (data (i32.const 16) "{word}")',
    )


def test_a_mounted_hermit_is_a_tool_that_outlives_its_index(api, site, publisher, model):
    publisher.publish(
        built("puppet"), id="coi-check", version="3", invocation="A command.", budget={"seconds": 5}
    )
    entry = api.evaluate("wearer.mount('coi-check')")
    assert (entry["version"], entry["budget"], entry["skill"]) == ("3", {"seconds": 5}, "Does as it is told.")
    publisher.close()
    open_api(api, site)
    declared, first, second = api.evaluate(
        """async (brain) => {
          const [tool] = await wearer.tools({brain});
          const calls = [await tool.call({task: "infer:a", card: "hello"}), await tool.call("infer:b")];
          return [JSON.parse(JSON.stringify(tool)), ...calls];
        }""",
        model.brain,
    )
    assert declared["name"] == "coi_check" and declared["description"].endswith('"Does as it is told."')
    assert declared["parameters"]["properties"]["task"]["description"].endswith('"A command."')
    assert (first["stdout"], second["stdout"]) == ("echo a\n", "echo b\n")
    assert first["proof"]["start"]["seed"] != second["proof"]["start"]["seed"]
    assert api.evaluate("wearer.roster({refresh: true})")[0]["update"] is None
    assert api.evaluate("wearer.unmount('coi-check').then(() => wearer.roster())") == []


def test_a_swapped_shell_under_a_mounted_id_is_never_run(api, publisher, model):
    publisher.publish(saying("old"), required_capabilities=["infer"])
    api.evaluate("wearer.mount({card: 'guest', ttl: 0})")
    swapped = publisher.publish(saying("new"), version="2")
    options = {"card": "guest", "brain": model.brain}
    [entry] = api.evaluate("wearer.roster()")
    assert [change["field"] for change in entry["update"]["changes"]] == [
        "required_capabilities",
        "content_hash",
        "version",
    ]
    assert api.evaluate(WEAR, options)["stdout"] == "old"
    assert api.evaluate(WEAR, {**options, "index": publisher.url})["stdout"] == "old"
    for card in (swapped, f"{publisher.url}/api/functions?id=guest"):
        assert api.evaluate(WEAR, {**options, "card": card})["error"]["code"] == "mount_changed"

    swap_in_storage = """(bytes) => new Promise((done) => {
      indexedDB.open("hermit-wearer").onsuccess = ({target}) => {
        const change = target.result.transaction("shells", "readwrite");
        change.objectStore("shells").put(Uint8Array.from(bytes).buffer, "guest");
        change.oncomplete = () => done();
      };
    })"""
    api.evaluate(swap_in_storage, list(saying("bad")))
    assert api.evaluate(WEAR, options)["error"]["code"] == "hash_mismatch"
    api.evaluate("wearer.mount('guest')")
    assert api.evaluate(WEAR, options)["stdout"] == "new"


def test_the_index_is_left_alone_until_the_ttl_has_passed(api, publisher):
    publisher.publish(saying("old"))
    api.evaluate("wearer.mount('guest')")
    publisher.log.clear()
    assert len(api.evaluate("wearer.roster()")) == 1
    assert publisher.log == []


def test_the_page_shows_what_changed_and_waits_for_a_new_mount(page, site, publisher):
    publisher.publish(saying("old"), required_capabilities=["infer"])
    open_card(page, site, "guest")
    page.get_by_role("button", name="Mount").click()
    page.get_by_role("link", name="Mounted").click()
    publisher.publish(saying("new"))
    page.get_by_role("button", name="Check for changes").click()
    expect(page.locator(".entries dt").first).to_have_text("Capabilities")
    expect(page.locator(".entries .badge")).to_have_text("Changed")
    open_card(page, site, "guest")
    wear_it(page)
    expect(output(page)).to_have_text("old")
    page.get_by_role("link", name="see what changed").click()
    page.get_by_role("button", name="Mount the new shell").click()
    expect(page.locator(".entries dt")).to_have_count(0)
    page.get_by_role("button", name="Open", exact=True).click()
    wear_it(page)
    expect(output(page)).to_have_text("new")


def test_a_check_gives_each_hermit_a_result(api, site, publisher, serve, look):
    for name in "a-same", "b-swapped", "c-dropped":
        publisher.publish(saying("old"), id=name)
    card = publisher.cards["a-same"]
    files = serve({f"/{name}.json": {**card, "id": name} for name in ("d-gone", "e-down")})
    addresses = [files.url + path for path in files.routes]
    for named in *publisher.cards, *addresses, {**card, "id": "f-pasted"}:
        api.evaluate("(card) => wearer.mount({card})", named)
    publisher.publish(saying("new"), id="b-swapped")
    del publisher.cards["c-dropped"]
    files.routes.update({"/d-gone.json": Reply(status=404), "/e-down.json": Reply(status=503)})
    api.goto(f"{site}/#roster")
    api.get_by_role("button", name="Check for changes").click()
    results = ["Unchanged", "Changed", "Delisted", "Delisted", "Unreachable", "Unreachable"]
    expect(api.locator(".entries .badge")).to_have_text(results)
    expect(api.get_by_role("listitem").filter(has_text="e-down")).to_contain_text("HTTP 503")
    api.get_by_role("button", name="Unmount").first.click()
    look("roster-results")
    publisher.close()
    entries = open_api(api, site).evaluate("wearer.roster({refresh: true})")
    assert entries[1]["lastCheck"]["result"] == "unreachable"
    assert entries[1]["update"]["card"]["content_hash"] == publisher.cards["b-swapped"]["content_hash"]


def test_a_shared_link_gives_the_senders_hermit_and_a_choice(api, site, publisher):
    publisher.publish(saying("old"), skill="Mine.")
    api.evaluate("wearer.mount('guest')")
    publisher.publish(saying("new"), skill="The sender's.")
    api.goto(f"{site}/?card=guest&task=hi")
    expect(api.locator(".skill")).to_have_text("The sender's.")
    expect(api.get_by_role("button", name="Mount this one instead")).to_be_visible()
    api.get_by_role("button", name="Open yours").click()
    expect(api.locator(".skill")).to_have_text("Mine.")
    expect(api.get_by_label("Task", exact=True)).to_have_value("hi")

    publisher.close()
    api.goto(f"{site}/?card=guest&task=hi")
    expect(api.locator(".skill")).to_have_text("Mine.")
    for link in "mine", f"guest&hash={publisher.cards['guest']['content_hash']}":
        api.goto(f"{site}/?card={link}")
        expect(api.locator(".card").filter(has_text="Mine.")).to_contain_text("Mounted")
        expect(api.locator(".note.warn")).to_contain_text("could not be fetched")


def test_after_a_reload_in_mid_run_embed_and_mount_have_the_whole_card(page, site, publisher, serve):
    card = publisher.publish(built("puppet"), id="elsewhere", publisher="Ada", example_task="say:hi")
    address = serve({"/card.json": publisher.cards.pop("elsewhere")}).url + "/card.json"
    open_card(page, site, address, "sleep:600000")
    wear_it(page)
    expect(page).to_have_url(re.compile("#run="))
    page.reload()
    expect(status(page)).to_have_text("Unfinished")
    page.get_by_role("button", name="Embed").click()
    expect(page.get_by_role("region", name="What to copy")).to_contain_text(f'card="{address}"')
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Mount").click()
    expect(page.get_by_role("link", name="Mounted")).to_be_visible()
    [entry] = open_api(page, site).evaluate("wearer.roster({refresh: true})")
    assert card.items() <= entry["card"].items()
    assert (entry["source"], entry["lastCheck"]["result"]) == (address, "unchanged")


def test_a_failed_mount_is_told_only_of_its_hermit_and_every_tab_follows_the_roster(
    page, context, site, publisher
):
    publisher.publish(saying("old"))
    other = context.new_page()
    other.goto(f"{site}/#roster")
    open_card(page, site, "guest")
    page.evaluate(
        "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') }; 0"
    )
    page.get_by_role("button", name="Mount").click()
    trouble = page.get_by_text("nothing can be mounted")
    expect(trouble).to_be_visible()
    page.get_by_role("search").get_by_role("textbox").fill("hello")
    page.get_by_role("search").get_by_role("textbox").press("Enter")
    expect(page.locator("#hermit-name")).to_have_text("hello")
    expect(trouble).to_have_count(0)

    other.evaluate("import('./wearer.js').then(({mount}) => mount('hello'))")
    expect(page.get_by_role("link", name="Mounted")).to_be_visible()
    other.get_by_role("button", name="Unmount").dblclick()
    with other.expect_download() as download:
        other.get_by_role("button", name="its shell").click()
    assert download.value.path().read_bytes().startswith(b"\0asm")
    expect(page.get_by_role("link", name="Mounted")).to_be_visible()
    other.get_by_role("button", name="Really unmount").click()
    expect(page.get_by_role("button", name="Mount")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Mount").click()
    expect(other.locator(".entries strong")).to_have_text("hello")
