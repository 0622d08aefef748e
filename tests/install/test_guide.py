"""Follows docs/publishing.md to the letter. A bare repository stands in for GitHub's."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from playwright.sync_api import expect

from scripts import toolchains
from support import docs
from support.hermits import ROOT
from support.loopback import StaticHost
from support.pages import by_key, output, status, try_it, wear_it

pytestmark = pytest.mark.install
BLOCK = re.compile(r"(?:Save this as `([^`]+)`:\n\n)?^```(\w+)\n(.*?)^```$", re.M | re.S)
# All that the guide's reader has. Go is added for its own section.
TOOLS = ("sh", "cat", "mkdir", "git", "uname", "sed", "basename")


def as_script(text):
    for name, language, block in BLOCK.findall(text):
        assert name or language == "sh", block
        yield f"mkdir -p {Path(name).parent}\ncat > {name} <<'SAVED'\n{block}SAVED\n" if name else block


def guide_as_script(language):
    sections = re.split(r"^(?=## )", (ROOT / "docs/publishing.md").read_text(), flags=re.M)
    [in_go] = [section for section in sections if section.startswith("## In Go")]
    sections.remove(in_go)
    if language == "go":
        sections[1:4] = [re.sub(r"^wearer .*\n", "", sections[1], flags=re.M), in_go]
    return "".join(as_script("".join(sections)))


@pytest.mark.parametrize("language", ["python", "go"])
def test_the_guide_ends_in_a_live_widget(wheel, tmp_path, page, model, language):
    def shell(script, folder="."):
        subprocess.run(["sh", "-ec", script], cwd=tmp_path / folder, env=reader, check=True)

    tools = tmp_path / "tools"
    tools.mkdir()
    for name in TOOLS:
        (tools / name).symlink_to(shutil.which(name))
    # The Python under this checkout's environment, so that the only `wearer` is the installed one.
    (tools / "python3").symlink_to(Path(sys.base_prefix, "bin/python3"))
    path = [tools, toolchains.go().parent] if language == "go" else [tools]
    inherited = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "WEARER_CACHE")
    }
    reader = inherited | {
        "PATH": os.pathsep.join(map(str, path)),
        "WEARER_PACKAGE": str(wheel),
        "WEARER_URL": model.brain["url"],
        "WEARER_MODEL": "mock",
        "REPOSITORY": str(tmp_path / "remote"),
        **{f"GIT_{who}_NAME": "Tests" for who in ("AUTHOR", "COMMITTER")},
        **{f"GIT_{who}_EMAIL": "tests@example.invalid" for who in ("AUTHOR", "COMMITTER")},
    }
    shell("mkdir empty; git init -q --bare -b main remote")
    if language == "go":
        model.script("CALC: 48271 * 16807", "It is 811290697.")
    else:
        starter = [("mean", {"numbers": [3, 5, 10]}), "It is 6."]
        model.script(*starter, ("multiply", {"a": 48271, "b": 16807}), "It is 811290697.")
    shell(guide_as_script(language), "empty")
    assert "811290697" in model.prompts[-1]

    # What the workflow's actions do, and then its own commands.
    shell("git clone -q remote runner; python3 -m venv runner-python")
    steps = yaml.safe_load((tmp_path / "runner/.github/workflows/pages.yml").read_text())["jobs"]["publish"][
        "steps"
    ]
    shell("\n".join([". ../runner-python/bin/activate", *(step.get("run", "") for step in steps)]), "runner")
    [uploaded] = [step["with"]["path"] for step in steps if "upload-pages-artifact" in step.get("uses", "")]

    with StaticHost(tmp_path) as host:
        page.goto(f"{host.url}/runner/{uploaded}/")
        frame = try_it(page)
        by_key(frame.get_by_role("button", name="Play a recorded run"))
        expect(output(frame)).to_have_text("It is 811290697.")
        by_key(frame.get_by_role("button", name="Try it with your own"))
        model.script(
            "CALC: 111 * 7" if language == "go" else ("multiply", {"a": 111, "b": 7}), "A live answer"
        )
        wear_it(frame)
        expect(status(frame)).to_have_text("Done")
        expect(output(frame)).to_contain_text("A live answer")
        assert "777" in model.prompts[-1]

    # The extras, installed as docs/embedding.md says, with the configuration and the blocks that it shows.
    manual = (ROOT / "docs/embedding.md").read_text()
    shown = {
        language: text for _, language, text in re.findall(r"^(`{3,})(\w+)\n(.*?)^\1$", manual, re.M | re.S)
    }
    reader["WEARER_PACKAGE"] = wheel.as_uri()
    docs.write(
        tmp_path / "empty",
        {"mkdocs.yml": f"site_name: A\n{shown['yaml']}", "docs/index.md": shown["markdown"]},
    )
    docs.write(
        tmp_path / "empty",
        {"conf.py": shown["python"] + "include_patterns = ['*.rst']", "index.rst": shown["rst"]},
    )
    commands = [
        ". .venv/bin/activate",
        *re.findall(r"^    (pip install .*)", manual, re.M),
        "wearer add hello",
        "python -c 'import hermit.testing'",
    ]
    shell("\n".join([*commands, "mkdocs build --strict", "sphinx-build -W . html"]), "empty")
    for out in ("site", "html"):
        assert docs.elements(tmp_path / "empty" / out / "index.html")[0]["card"] == "hello"
