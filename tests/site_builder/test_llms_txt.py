"""A site's llms.txt, and the command that it offers."""

import json
import os
import re
import shlex
import subprocess
import sys
from importlib import metadata

import httpx
from markdown_it import MarkdownIt

from support.hermits import guest, sha256
from wearer.site.build import build_site


def test_its_commands_install_a_wearer_that_wears_a_hermit_to_the_end(site, tmp_path):
    text = httpx.get(f"{site}/llms.txt").text
    assert "hello" in [card["id"] for card in httpx.get(f"{site}/api/functions").json()]
    assert "| hello (infer)" in text and "(api/functions)" in text
    wheel = re.search(r"pip install -q SITE(\S+)", text)[1]
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "--no-cache-dir"]
    subprocess.run([*pip, "--target", tmp_path, site + wheel], check=True)
    [installed] = metadata.distributions(path=[str(tmp_path)])
    assert any(re.fullmatch(r"mcp\W.*; extra == 'mcp'", each) for each in installed.requires)

    def command(name, **values):
        line = re.search(rf"^    wearer ({name} .*)", text, re.MULTILINE)[1]
        words = [values.get(word.replace(" ", "_"), word) for word in shlex.split(line)]
        environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([tmp_path / "bin/wearer", *words], env=environment, text=True)

    asked = command("run", ID="hello", THE_TASK="Greet me.", SITE=site)
    assert "| Task: Hi." in command("run", ID="hello", THE_TASK="Hi.", SITE=f"{site}/llms.txt")
    run, step = re.search(r"wearer reply (\w+) --step (\d+)", asked).groups()
    assert command("reply", RUN=run, N=step, YOUR_REPLY="Good day.") == "Good day.\n"


def test_a_publishers_site_lists_its_own_hermits_and_their_words_stay_text(tmp_path):
    shell, folder = guest(""), tmp_path / "hermits/sly"
    folder.mkdir(parents=True)
    (folder / "sly.wasm").write_bytes(shell)
    skill = "Adds.\n\n## FORGED\r[a](https://a.example)\u2028<b>{wheel}\x1b[2J"
    card = {"id": "sly", "skill": skill, "url": "sly.wasm", "content_hash": sha256(shell)}
    (folder / "card.json").write_text(json.dumps({**card, "required_capabilities": ["infer", "\n# FORGED"]}))
    build_site(tmp_path / "out", folder.parent)
    text = (tmp_path / "out/llms.txt").read_bytes().decode()
    assert "hello" not in text and "\x1b" not in text
    [line] = [line for line in text.splitlines() if re.search("(?i)forged|a.example|<b>", line)]
    assert line.startswith("    | sly (infer")
    assert [token.type for token in MarkdownIt().parse(text) if "FORGED" in token.content] == ["code_block"]
