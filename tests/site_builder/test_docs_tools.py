import html
import json
import re
import textwrap

import pytest

from support import docs
from support.hermits import ROOT, guest, sha256
from wearer.cli import main

SHELL = guest("", imports="")
NASTY = """</p><script>alert("x")</script> &amp; *a* `b` # c: 'd' é"""


@pytest.fixture
def project(tmp_path):
    """Holds the hermit `a`, and in its docs a recording of it."""
    docs.write(tmp_path / "hermits/a", {"a.wasm": SHELL, "card.json": json.dumps({"skill": NASTY})})
    docs.write(tmp_path, {"docs/guide/my data.csv": "n\n1\n", "private.csv": "n\n1\n"})
    assert main(["card", str(tmp_path / "hermits/a/a.wasm")]) == 0
    assert main(["run", str(tmp_path / "hermits/a"), "--record", str(tmp_path / "docs/a.run.json")]) == 0
    return tmp_path


@pytest.fixture(params=["mkdocs", "sphinx"])
def build(request, project):
    """Builds a nested page with one block, and returns the outcome and the page's file."""

    def with_mkdocs(**options):
        block = "".join(f"{name}: {value}\n" for name, value in options.items())
        done = docs.mkdocs(project, {"guide/try.md": f"```hermit\n{block}```"}, hermits="hermits")
        return done, project / "out/guide/try/index.html"

    def with_sphinx(card="", **options):
        block = "".join(f"   :{name}: {value}\n" for name, value in options.items())
        page = f"Try\n===\n\n.. hermit:: {card}\n{block}"
        return docs.sphinx(
            project, {"guide/try.rst": page}, hermits="hermits"
        ), project / "out/guide/try.html"

    return with_mkdocs if request.param == "mkdocs" else with_sphinx


def test_a_block_becomes_a_widget_whose_text_stays_text_and_whose_links_lead_somewhere(build, project):
    pin = f"sha256:{sha256(SHELL).upper()}"
    done, page = build(card="a", task=NASTY, hash=pin, recording="/a.run.json", dataset="my data.csv")
    assert done.returncode == 0, done.stdout
    [widget] = docs.elements(page)
    assert (widget["task"], widget["skill"], widget["hash"]) == (NASTY, NASTY, sha256(SHELL))
    assert "<script>alert" not in page.read_text()
    assert (page.parent / widget["recording"]).read_bytes() == (project / "docs/a.run.json").read_bytes()
    assert widget["dataset"].endswith("/my%20data.csv")
    assert (page.parent / widget["dataset"].replace("%20", " ")).is_file()
    [script] = [tag["src"] for tag in docs.elements(page, "script") if "embed.js" in tag.get("src", "")]
    index = (page.parent / script).with_name("api") / "functions"
    assert [row["id"] for row in json.loads(index.read_bytes())] == ["a"]


def test_a_block_fills_in_named_inputs_and_a_wrong_one_fails_the_build(build, project):
    card = project / "hermits/a/card.json"
    kinds = {"netPay": {"type": "number"}, "note": {"type": "string"}, "cv": {"format": "document"}}
    schema = {"type": "object", "properties": kinds, "required": ["cv"]}
    card.write_text(json.dumps(json.loads(card.read_text()) | {"inputs": schema}))
    done, page = build(card="a", **{"input.netPay": "£1,200.50", "input.note": NASTY})
    assert done.returncode == 0, done.stdout
    [widget] = docs.elements(page)
    assert json.loads(widget["inputs"]) == {"netPay": "£1,200.50", "note": NASTY}
    for name, cause in {"netPay": "must be a number", "cv": "is a document", "x": "no input “x”"}.items():
        done, _ = build(card="a", **{f"input.{name}": "lots"})
        assert done.returncode and cause in done.stdout, done.stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"card": "b"}, "No hermit here has the id “b”. Use one of a"),
        ({"card": "a", "hash": "0" * 64}, sha256(SHELL)),
        ({"card": "a", "tsak": "x"}, "no option “tsak”"),
        ({"task": "x"}, "names no `card`"),
        ({"card": "a", "dataset": "../../private.csv"}, "not a file in the docs folder"),
        ({"card": "a", "recording": "my data.csv"}, "not a proof"),
    ],
)
def test_a_mistake_fails_the_build_and_names_its_page(build, options, cause):
    done, _ = build(**options)
    assert done.returncode and re.search(rf"guide/try\..*{re.escape(cause)}", done.stdout), done.stdout
    assert "Traceback" not in done.stdout


def test_sphinx_checks_an_unchanged_page_against_a_changed_shell(project):
    page = f"Try\n===\n\n.. hermit:: a\n   :hash: {sha256(SHELL)}\n\n   One\n\n   Two\n"
    assert (
        docs.sphinx(project, {"try.rst": page}, "-W", "-j2", "-b", "dirhtml", hermits="hermits").returncode
        == 0
    )
    assert docs.elements(project / "out/try/index.html")[0]["task"] == "One\n\nTwo"
    assert 'src="../hermit-wearer/embed.js"' in (project / "out/try/index.html").read_text()
    (project / "hermits/a/a.wasm").write_bytes(guest("(nop)", imports=""))
    assert main(["card", str(project / "hermits/a/a.wasm")]) == 0
    again = docs.tool(project, "sphinx", "-b", "dirhtml", "docs", "out")
    assert again.returncode and "The pin is" in again.stdout


def test_sphinx_describes_the_hermit_where_no_widget_can_run(tmp_path):
    assert docs.sphinx(tmp_path, {"try.rst": "Try\n===\n\n.. hermit:: hello"}, "-b", "text").returncode == 0
    assert "hello: Answers a question" in (tmp_path / "out/try.txt").read_text()
    assert not (tmp_path / "out/hermit-wearer").exists()


SHOWN = """
````markdown
```hermit
card: in-backticks
```
````

~~~
```hermit
card: in-tildes
```
~~~

Indented:

    ```hermit
    card: <indented>
    ```

<!--
```hermit
card: commented-out
```
-->

```hermit
card: a
```
"""


@pytest.mark.parametrize("config", [docs.MATERIAL, "site_name: Plain"], ids=["superfences", "fenced_code"])
def test_a_fence_shown_as_code_stays_text(project, config):
    done = docs.mkdocs(project, {"index.md": SHOWN}, config, "hermits")
    assert done.returncode == 0, done.stdout
    assert [widget["card"] for widget in docs.elements(project / "out/index.html")] == ["a"]
    text = html.unescape(re.sub("<[^>]*>", "", (project / "out/index.html").read_text()))
    for card in ("in-backticks", "in-tildes", "<indented>"):
        assert f"```hermit\ncard: {card}\n```" in text


TYPED = """
!!! note
    ```hermit
    card: a
    task: |
      def f():

          return 1
    ```

> ```hermit
> card: a
> task: "Quoted: \\"yes\\""
> ```

Straight after a line:
~~~ hermit a
# A comment
task: "One" or
  "two"?
~~~

--8<-- "snippet.md"

=== "A tab"

    1. A list

        ```hermit
        card: a
        task: Nested
        ```
"""


def test_fences_are_read_as_people_type_them(project):
    docs.write(project, {"snippet.md": "```hermit\ncard: a\ntask: 007\n```\n"})
    done = docs.mkdocs(project, {"index.md": TYPED.replace("\n", "\r\n")}, hermits="hermits")
    assert done.returncode == 0, done.stdout
    tasks = [widget["task"] for widget in docs.elements(project / "out/index.html")]
    assert tasks == ["def f():\n\n    return 1", 'Quoted: "yes"', '"One" or\n"two"?', "007", "Nested"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("card: a", "given twice"),
        ("Add them up", "is not `name: value`"),
        ("hash:", "has no value"),
        ("theme: blue", "one of light, dark"),
        ("endpoint: localhost:11434", "must begin with"),
        ("index: https://example.invalid", "wearer add"),
    ],
)
def test_a_mistyped_fence_fails_the_build(project, line, cause):
    done = docs.mkdocs(project, {"index.md": f"```hermit\ncard: a\n{line}\n```"}, "site_name: A", "hermits")
    assert done.returncode and cause in done.stdout


CODE = "```py\n# Why?\nif a:\n    b\n```"


def test_a_task_keeps_its_backticks_and_its_code(project):
    tasks = ["`a` or ``b`` or ```c```", f"Fix:\n{CODE}", f"Fix:\n{CODE}", CODE]
    blocks = [
        f"```hermit a\ntask: {tasks[0]}\n```",
        f"```hermit a\ntask: Fix:\n{textwrap.indent(CODE, '  ')}\n```",
        f"````hermit a\ntask: Fix:\n{CODE}\n````",
        f"~~~hermit a\ntask: |\n{CODE}\n~~~",
    ]
    done = docs.mkdocs(project, {"index.md": "\n\n".join(blocks)}, hermits="hermits")
    assert done.returncode == 0, done.stdout
    assert [widget["task"] for widget in docs.elements(project / "out/index.html")] == tasks


@pytest.mark.parametrize("rest", [f"\n{CODE}\n```", "\n```\nx\n```\n```", " ```", "\n````"])
def test_a_block_whose_end_is_unclear_fails_the_build(project, rest):
    page = f"```hermit\ncard: a\ntask: Fix{rest}\n"
    done = docs.mkdocs(project, {"index.md": page}, "site_name: A", "hermits")
    assert done.returncode and "fence the block with ````" in done.stdout, done.stdout


@pytest.mark.parametrize("tool", ["mkdocs", "sphinx"])
def test_a_page_named_like_the_wearers_folder_keeps_its_address(project, tool):
    if tool == "mkdocs":
        done = docs.mkdocs(project, {"hermit-wearer.md": "```hermit a\n```"}, "site_name: A", "hermits")
    else:
        pages = {"hermit-wearer.rst": "Try\n===\n\n.. hermit:: a"}
        done = docs.sphinx(project, pages, "-b", "dirhtml", hermits="hermits")
    assert done.returncode == 0, done.stdout
    page = project / "out/hermit-wearer/index.html"
    assert docs.elements(page)[0]["card"] == "a"
    assert 'src="../hermit-wearer-site/embed.js"' in page.read_text()
    assert (project / "out/hermit-wearer-site/frame.html").is_file()


def test_our_own_docs_build_strictly_and_use_the_widget(tmp_path):
    done = docs.tool(ROOT, "mkdocs", "build", "--strict", "-d", tmp_path)
    assert done.returncode == 0, done.stdout
    assert [widget["card"] for widget in docs.elements(tmp_path / "index.html")] == ["guide"]
    assert not docs.elements(tmp_path / "embedding/index.html")
    assert (tmp_path / "hermit-wearer/embed.js").is_file()
