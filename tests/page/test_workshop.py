import json
import zipfile
from hashlib import sha256

import pytest
from playwright.sync_api import expect

import wearer
from support import cv_check, pages
from support.hermits import Publisher
from support.keys import new_key, sign_in_place
from support.loopback import Reply
from support.scripts import PackageIndex, installed_wheel, wheel
from wearer.cli import main

BLOCK = '# /// script\n# dependencies = {}\n# [tool.hermit]\n# id = "mine"\n# capabilities = []\n# ///\n'
PACKED_HASH = """async (content) => {
  const {card, problem} = await wearer.pack([{path: "agent.py", content}]);
  return problem ?? card.content_hash;
}"""


def script(code, *dependencies):
    return BLOCK.format(json.dumps(dependencies)) + code


@pytest.fixture
def index(context):
    with PackageIndex() as server:
        pages.preset(context, package_index=f"{server.url}/simple")
        yield server


@pytest.fixture
def shop(page, site, index):
    page.goto(f"{site}/#workshop")
    expect(editor(page)).to_contain_text("hermit.run")
    return page


def editor(page, path="agent.py"):
    return page.get_by_role("textbox", name=path)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def write(page, text, path="agent.py"):
    editor(page, path).press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


def add_file(page, path, text):
    press(page, "New file")
    page.get_by_label("File name").fill(path)
    page.keyboard.press("Enter")
    write(page, text, path)


def downloaded(page, what):
    with page.expect_download() as download:
        press(page, f"Download the {what}")
    return download.value.path()


def stored(page):
    return page.evaluate("""() => new Promise((resolve) => {
      indexedDB.open("hermit-wearer-workshop").onsuccess = ({target}) =>
        target.result.transaction("drafts").objectStore("drafts").getAll().onsuccess = ({target}) =>
          resolve(target.result.map(({files}) => files[0].content).sort());
    })""")


def test_the_workshop_and_the_terminal_pack_a_real_dependency_to_one_hash(shop, index, tmp_path, monkeypatch):
    index.add(*installed_wheel("idna"))
    files = {
        "agent.py": script(
            "import sys, hermit, idna, words\nprint(words.SAY, idna.encode(sys.argv[1]).decode())\n", "idna"
        ),
        "words.py": "SAY = 'It is'\n",
    }
    write(shop, files["agent.py"])
    add_file(shop, "words.py", files["words.py"])
    press(shop, "Run")
    shop.get_by_label("Task", exact=True).fill("bücher.example")
    expect(shop.locator("run-view")).to_have_count(0)
    pages.wear_it(shop)
    expect(pages.output(shop)).to_have_text("It is xn--bcher-kva.example")
    shop.get_by_text("Download, to keep or publish").click()
    shell, card, folder = (downloaded(shop, what) for what in ("shell", "card", "folder"))
    # The listing and the wheel. Each worker that packs fetches its own copy.
    assert len({seen.target for seen in index.requests}) == 2

    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    index.make_the_only_one(monkeypatch)
    assert main(["pack", str(tmp_path / "agent.py"), "--out", str(tmp_path / "out")]) == 0
    assert card.read_bytes() == (tmp_path / "out/card.json").read_bytes()
    assert sha256(shell.read_bytes()).hexdigest() == json.loads(card.read_bytes())["content_hash"]
    zipfile.ZipFile(folder).extractall(tmp_path / "unzipped")
    assert {path.name for path in (tmp_path / "unzipped/mine").iterdir()} == {
        *files,
        "card.json",
        "mine.wasm",
    }
    assert (
        wearer.inspect(tmp_path / "unzipped/mine/card.json")["card"]["content_hash"]
        == sha256(shell.read_bytes()).hexdigest()
    )

    (tmp_path / "unzipped/mine/.git").mkdir()
    (tmp_path / "unzipped/mine/.git/HEAD").write_text("litter")
    for name, picker, picked in [
        ("mine", "Add files", {"name": "mine.zip", "mimeType": "", "buffer": folder.read_bytes()}),
        ("mine 2", "Add a folder", tmp_path / "unzipped/mine"),
    ]:
        shop.get_by_label(picker).set_input_files(picked)
        expect(shop.get_by_label("Draft", exact=True).locator("option:checked")).to_have_text(name)
        expect(shop.get_by_role("group", name="Files").get_by_role("button")).to_have_text(list(files))
    assert downloaded(shop, "folder").read_bytes() == folder.read_bytes()

    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as big:
        big.writestr("agent.py", b"#" * (17 << 20))
    shop.get_by_label("Add files").set_input_files(tmp_path / "big.zip")
    expect(shop.get_by_role("alert")).to_contain_text("agent.py is over 16 MB")


def test_the_first_draft_calls_its_tool_and_added_files_are_packed_byte_for_byte(shop, model):
    model.script(("add", {"a": 1234, "b": 5678}), "It is 6912.")
    press(shop, "Run")
    press(shop, "Use its example")
    pages.wear_it(shop)
    expect(pages.output(shop)).to_have_text("It is 6912.")
    assert "6912" in model.prompts[1]

    code = script("print(open('b.bin', 'rb').read().hex())").replace("# ///\n", '# data = ["b.bin"]\n# ///\n')
    files = {"agent.py": code.encode(), "b.bin": b"\xff\0\r\n"}
    shop.get_by_label("Add files").set_input_files(
        [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    )
    expect(shop.get_by_label("Draft", exact=True).get_by_role("option")).to_have_text(["Draft 2", "Draft"])
    press(shop, "Run")
    pages.wear_it(shop)
    expect(pages.output(shop)).to_have_text("ff000d0a")

    add_file(shop, "../out.py", "")
    press(shop, "Run")
    expect(shop.get_by_role("alert")).to_contain_text("cannot name a file")


def test_errors_point_at_their_line_and_a_new_reach_is_asked_about(shop, look):
    write(shop, script("print('one')\nprint('two'\n"))
    shop.keyboard.press("ControlOrMeta+Enter")
    expect(shop.get_by_role("alert")).to_contain_text("agent.py:8:")
    expect(shop.get_by_role("alert")).to_be_in_viewport(ratio=1)
    expect(shop.locator(".at-fault")).to_have_text("print('two'")
    look("workshop-error")

    write(shop, script("import sums\nprint(sums.share(0))\n"))
    add_file(shop, "sums.py", "def share(n):\n    return 6 / n\n")
    press(shop, "agent.py")
    press(shop, "Run")
    pages.wear_it(shop)
    expect(shop.get_by_role("button", name="Go to line 2 of sums.py")).to_be_in_viewport()
    press(shop, "Go to line 2 of sums.py")
    expect(shop.locator(".at-fault")).to_contain_text("return 6 / n")
    expect(editor(shop, "sums.py")).to_be_focused()

    write(shop, "def share(n):\n    return 6 + n\n", "sums.py")
    expect(shop.get_by_text("changed since this was packed")).to_be_visible()
    shop.keyboard.press("ControlOrMeta+Enter")
    expect(pages.output(shop)).to_have_text("6")
    expect(editor(shop, "sums.py")).to_be_focused()
    expect(pages.output(shop)).to_be_in_viewport()
    expect(shop.get_by_text("changed since this was packed")).to_have_count(0)
    expect(shop.locator(".at-fault")).to_have_count(0)
    look("workshop-run")

    press(shop, "agent.py")
    write(shop, script("print('more')\n").replace("capabilities = []", 'capabilities = ["infer"]'))
    press(shop, "Run")
    expect(shop.locator("brain-form")).to_be_visible()
    expect(shop.locator("run-view")).to_have_count(0)


def test_the_editor_needs_no_inline_style_and_no_mouse_and_the_first_load_has_none_of_it(
    page, site, look, model
):
    fetched, refused = [], []
    page.on("request", lambda request: fetched.append(request.url.rpartition("/")[2]))
    page.on("console", lambda message: "Content Security" in message.text and refused.append(message.text))
    pages.open_card(page, site)
    page.get_by_text("Read its instructions").click()
    expect(page.locator(".passages")).to_be_visible()
    assert not [name for name in fetched if name.startswith(("workshop", "kit-"))]
    page.get_by_role("link", name="Workshop").click()
    press(page, "Search")
    page.keyboard.type("doctrine")
    page.keyboard.press("Enter")
    expect(page.locator(".cm-searchMatch")).to_have_count(2)
    look("workshop")
    page.keyboard.press("Escape")
    page.keyboard.press("ControlOrMeta+f")
    expect(page.locator(".cm-search").get_by_label("Find", exact=True)).to_be_focused()
    page.keyboard.press("Escape")
    editor(page).press("Tab")
    expect(editor(page)).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Run", exact=True)).to_be_focused()
    expect(page.locator(".cm-scroller")).to_have_css("display", "flex")
    assert not refused and not [name for name in fetched if name.startswith("kit-")]
    licences = page.request.get(f"{site}/licences.txt").text()
    assert all(name in licences for name in ("@codemirror/view", "Mozilla Public License", "PYTHON SOFTWARE"))


def test_drafts_are_kept_and_neither_a_link_nor_another_tab_overwrites_one(shop, site, context):
    write(shop, "first")
    pages.eventually(shop, lambda: stored(shop) == ["first"])
    other = context.new_page()
    other.goto(f"{site}/?code=print(1)&files=x&package-index=x#workshop")
    expect(editor(other)).to_have_text("first")
    write(other, "theirs")
    pages.eventually(shop, lambda: stored(shop) == ["theirs"])
    write(shop, "mine")
    expect(shop.get_by_text("kept in a copy")).to_be_visible()
    assert stored(shop) == ["mine", "theirs"]
    shop.reload()
    expect(editor(shop)).to_have_text("mine")
    shop.get_by_text("This draft, and where").click()
    press(shop, "Delete draft")
    press(shop, "Delete")
    expect(editor(shop)).to_have_text("theirs")

    write(other, "newer")
    pages.eventually(shop, lambda: stored(shop) == ["newer"])
    press(shop, "Delete draft")
    press(shop, "Delete")
    expect(shop.get_by_text("so it was not deleted")).to_be_in_viewport()
    expect(editor(shop)).to_have_text("newer")
    press(other, "New draft")
    write(other, "newest")
    pages.eventually(shop, lambda: stored(shop) == ["newer", "newest"])
    shop.reload()
    expect(editor(shop)).to_have_text("newer")


def test_a_hermits_source_is_read_and_opened_as_a_new_draft_without_running(
    shop, index, tmp_path, monkeypatch, look
):
    index.add(*wheel("tiny", "1.2", {"tiny.py": b"WORD = 'theirs'\n"}))
    index.make_the_only_one(monkeypatch)
    code = script("import tiny, hermit\nprint('<b>\u202e', tiny.WORD)\n", "tiny")
    (tmp_path / "agent.py").write_text(code, encoding="utf-8")
    shell = wearer.pack(tmp_path / "agent.py", tmp_path / "out").shell
    index.log.clear()
    write(shop, "precious")

    def open_shell(content):
        shop.get_by_role("link", name="Hermit Wearer").click()
        shop.locator("input[type=file]").set_input_files(
            {"name": "a.wasm", "mimeType": "", "buffer": content}
        )
        shop.get_by_text("Read its source").click()

    open_shell(shell)
    expect(shop.get_by_role("group", name="agent.py").last).to_contain_text("print('<b>‹U+202E›', tiny.WORD)")
    expect(shop.get_by_text("our hermit module, unchanged")).to_be_visible()
    expect(shop.get_by_text("only the word of whoever packed")).to_be_visible()
    shop.get_by_text("tiny 1.2").click()
    shop.get_by_text("site/tiny.py").click()
    expect(shop.get_by_text("WORD = 'theirs'")).to_be_visible()
    look("source")
    press(shop, "Open in the workshop")
    pages.eventually(shop, lambda: stored(shop) == [code, "precious"])
    expect(editor(shop)).to_contain_text("import tiny")
    expect(shop.locator("consent-sheet")).to_have_count(0)
    assert index.log == []

    open_shell(shell + b"\0\2\1x")
    expect(shop.get_by_text("Unrecognised runtime.")).to_be_visible()
    expect(shop.locator(".passages")).to_be_visible()
    expect(shop.locator("source-reader")).to_have_count(0)
    press(shop, "Open in the workshop")
    expect(shop.get_by_role("alert")).to_contain_text("unrecognised")


def test_only_a_script_that_needs_the_larger_interpreter_fetches_it(index, api, tmp_path, monkeypatch):
    fallback = "try:\n    from _fast import *\nexcept ImportError:\n    pass\n"
    for platform in ("win_amd64", "manylinux2014_x86_64", "macosx_11_0_arm64"):
        files = {"fast.py": f"{fallback}# {platform}", "_fast.so": ""}
        index.add(*wheel("fast", "1", files, tag=f"cp313-cp313-{platform}"))
    index.make_the_only_one(monkeypatch)
    fetched = []
    api.on("request", lambda request: fetched.append(request.url))
    for imported, fetches in ("fast", 0), ("fast, sqlite3", 1):
        source = script(f"import {imported}\n", "fast")
        packed = api.evaluate(PACKED_HASH, source)
        (tmp_path / "agent.py").write_text(source)
        assert packed == wearer.pack(tmp_path).card["content_hash"]
        assert len([url for url in fetched if "bundle-large" in url]) == fetches


def test_the_page_chooses_for_the_guest_and_runs_nothing(index, api):
    listed = {}

    def release(name, version, requires=(), tag="py3-none-any", **about):
        # In the worker's own Python this would end the worker.
        ending = "try:\n    import js\n    js.close()\nexcept ImportError:\n    pass\n"
        requires = [f"Requires-Dist: {each}" for each in requires]
        file, content = wheel(name, version, {f"{name}.py": ending}, *requires, tag=tag)
        index.routes[f"/files/{file}"] = content
        hashes = {"sha256": sha256(content).hexdigest()}
        listed.setdefault(name, []).append(
            {"filename": file, "url": f"../../files/{file}", "hashes": hashes, **about}
        )
        json_page = {"content-type": "application/vnd.pypi.simple.v1+json"}
        index.routes[f"/simple/{name}/"] = Reply({"name": name, "files": listed[name]}, headers=json_page)

    markers = [
        'wasi; sys_platform == "wasi"',
        'ours; sys_platform == "emscripten"',
        'newer; python_version >= "3.14"',
    ]
    release("top", "1", ["packaging", "low", "picky", 'bonus; extra == "more"', *markers])
    release("top", "2", yanked=True)
    release("top", "3", **{"requires-python": ">=3.14"})
    release("top", "4", tag="py2-none-any")
    release("top", "5a1")
    release("picky", "1", ["low<2"])
    for name, version in ("low", "1"), ("low", "2"), ("wasi", "1"), ("bonus", "1"), ("packaging", "1"):
        release(name, version)

    def packed(code, *dependencies):
        return api.evaluate(
            """async (content) => {
              const {card, shell, problem} = await wearer.pack([{path: "agent.py", content}]);
              if (problem) return problem;
              const {dependencies} = await wearer.source({card, shell});
              return dependencies.map(({name, version}) => `${name} ${version}`);
            }""",
            script(code, *dependencies),
        )

    imports = "try:\n    import top, low, wasi, bonus, packaging\nexcept ImportError:\n    pass\n"
    assert packed(imports, "top[more]") == ["bonus 1", "low 1", "packaging 1", "top 1", "wasi 1"]

    index.routes["/simple/junk/"] = Reply("{", headers={"content-type": "application/json"})
    index.routes["/simple/closed/"] = Reply(cors=False)
    index.routes["/files/bonus-1-py3-none-any.whl"] = wheel("bonus", "1", {"bonus.py": b"swapped"})[1]
    for dependencies, words in [
        (["absent"], "has no “absent”"),
        (["top==4"], "No such version of top has a wheel"),
        (["low>=2", "picky"], "picky 1, which needs “low<2”"),
        (["junk"], "damaged"),
        (["bonus"], "not what it lists"),
        (["closed"], "CORS"),
    ]:
        problem = packed("", *dependencies)
        assert (problem["code"], problem["file"], problem["line"]) == ("bad_dependency", "agent.py", 2)
        assert words in problem["message"]


def test_a_tools_exception_is_marked_though_the_run_goes_on(shop, model):
    model.script(("share", {"n": 0}), "It cannot be shared.")
    body = (
        "import hermit\nasync def share(n: int):\n    return 6 / n\nprint(hermit.run('', 'Go.', [share]))\n"
    )
    write(shop, script(body).replace("capabilities = []", 'capabilities = ["infer"]'))
    press(shop, "Run")
    pages.wear_it(shop)
    expect(pages.output(shop)).to_have_text("It cannot be shared.")
    expect(shop.get_by_role("alert")).to_contain_text("ZeroDivisionError: division by zero")
    expect(shop.locator(".at-fault")).to_contain_text("return 6 / n")


def test_the_page_and_the_terminal_read_one_card_from_a_signature(api):
    pack = "(content) => wearer.pack([{path: 'agent.py', content}])"
    assert api.evaluate(pack, cv_check.SCRIPT.read_text())["card"] == cv_check.packed().card


def test_a_changed_copy_does_not_name_its_originals_publisher(page, site, tmp_path):
    source = script("print(1)\n").replace("# id =", '# publisher = "An invented author"\n# id =')
    (tmp_path / "agent.py").write_text(source)
    packed = wearer.pack(tmp_path)
    with Publisher() as index:
        card = index.publish(packed.shell, publisher="An invented author", required_capabilities=[])
        pages.open_card(page, site, sign_in_place(card, new_key(tmp_path / "key")))
        press(page, "Open in the workshop")
        expect(editor(page)).to_contain_text("print(1)")
    page.get_by_text("Download, to keep or publish").click()
    assert json.loads(downloaded(page, "card").read_text()) == packed.card
    write(page, source + "print(2)\n")
    assert not {"publisher", "signature"} & json.loads(downloaded(page, "card").read_text()).keys()
    write(page, source.replace("An invented author", "Me"))
    assert json.loads(downloaded(page, "card").read_text())["publisher"] == "Me"
