"""The site, the two baselines and a mock model, served to one browser."""

import hashlib
import json
import shutil
import subprocess
import time
from pathlib import Path
from urllib.parse import urlencode

from bench.host import Host, packed
from bench.tab import Tab
from scripts.workspace import ROOT
from tests.support import pages
from tests.support.loopback import Loopback, Seen
from wearer.core.ports import Json
from wearer.site.build import build_site

WEB = Path(__file__).parent / "web"


class Stage:
    def __init__(self, folder: Path, tab: Tab) -> None:
        self.folder, self.tab = folder, tab
        build_site(folder)
        shutil.copytree(ROOT / "node_modules/pyodide", folder / "pyodide")
        shutil.copy(WEB / "bare-pyodide.js", folder)
        bundle = ["npx", "esbuild", "--bundle", "--minify", "--log-level=error", f"--outdir={folder}"]
        subprocess.run([*bundle, WEB / "plain-host.js"], cwd=ROOT, check=True)
        (folder / "blank.html").write_text("<!doctype html>")
        demo = json.loads((folder / "api/recordings.json").read_bytes())[0]
        (folder / "widget.html").write_text(
            '<!doctype html><script src="embed.js" defer></script>'
            f'<hermit-wear card="{demo["id"]}" recording="{demo["recording"]}"></hermit-wear>'
        )
        for path in folder.rglob("*.*"):
            packed(path)  # now, and not while a page is waiting
        self.host = Host(folder)
        self.asked_at: list[float] = []
        self.model = Loopback({"*": self._answer})
        self.brain = {"kind": "openai", "url": f"{self.model.url}/v1", "model": "mock"}
        pages.preset(tab, remote_index="", brain=self.brain)
        tab.add_init_script((WEB / "driver.js").read_text(encoding="utf-8"))
        self.puppet = self.publish((ROOT / "tests/guests/built/puppet.wasm").read_bytes())
        self.hello = self.publish((ROOT / "hermits/hello/hello.wasm").read_bytes())

    def _answer(self, seen: Seen) -> Json:
        self.asked_at.append(time.time() * 1000)
        self.model.log.clear()
        return {"choices": [{"message": {"content": "x" * min(4096, len(seen.body))}}]}

    def publish(self, shell: bytes) -> Json:
        digest = hashlib.sha256(shell).hexdigest()
        (self.folder / f"{digest}.wasm").write_bytes(shell)
        return {
            "id": digest[:8],
            "url": f"{self.host.url}/{digest}.wasm",
            "content_hash": digest,
            "required_capabilities": ["infer", "http_get", "query"],
        }

    def job(self, card: Json, *args: str) -> Json:
        return {"card": card, "args": args, "brain": self.brain, "budget": {"infer_calls": 10_000}}

    def open(self, path: str = "blank.html") -> Tab:
        self.tab.open(f"{self.host.url}/{path}")
        return self.tab

    def sheet(self, card: Json, task: str) -> Tab:
        self.open(f"index.html?{urlencode({'card': json.dumps(card), 'task': task})}").call("sheet")
        return self.tab

    def empty_the_cache(self) -> None:
        self.open().send("Network.clearBrowserCache")
        self.tab.send("Storage.clearDataForOrigin", origin=self.host.url, storageTypes="all")
