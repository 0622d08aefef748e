"""How long an attached CSV takes to be ready in Chromium. Run as `python -m bench.datasets`."""

import argparse
import random
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from scripts import toolchains, workspace
from tests.support import pages
from tests.support.loopback import StaticHost
from wearer.inputs.datasets import MAX_DATASET
from wearer.site.build import build_site

MB = 1 << 20

# Each load gets a new worker. Its boot is not timed; any import or fetch after that is, on both sides.
ATTACH = """async () => {
  wearer.rest();
  await wearer.inspect({card: "hello"});
  const start = performance.now();
  const {tables} = await wearer.attach([...document.querySelector("input").files]);
  return [(performance.now() - start) / 1000, tables[0].rows];
}"""

# The least that could work: no types, no checks and no hash.
BARE_WORKER = """
import {loadPyodide} from "./pyodide/pyodide.mjs";
onmessage = async ({data: file}) => {
  const pyodide = await loadPyodide();
  const start = performance.now();
  pyodide.FS.writeFile("data.csv", new Uint8Array(await file.arrayBuffer()));
  const rows = pyodide.runPython(`
import csv, sqlite3
with open("data.csv", encoding="utf-8", newline="") as file, sqlite3.connect(":memory:") as database:
    rows = csv.reader(file)
    header = next(rows)
    database.execute(f"CREATE TABLE t ({','.join(header)})")
    count = database.executemany(f"INSERT INTO t VALUES ({','.join('?' * len(header))})", rows).rowcount
count`);
  postMessage([(performance.now() - start) / 1000, rows]);
};"""
BARE = """() => new Promise((resolve, reject) => {
  const worker = new Worker("bare.mjs", {type: "module"});
  worker.onmessage = ({data}) => { worker.terminate(); resolve(data); };
  worker.onerror = reject;
  worker.postMessage(document.querySelector("input").files[0]);
})"""


def write_orders(path: Path, size: int) -> int:
    """Writes a CSV of just under `size` bytes, and gives its number of rows."""
    pick = random.Random(1)
    names = ["José Núñez", "Ann Lee", "Jürgen Müller", "Bo Chan", "Priya Nair"]
    cities = ["Málaga", "Boston", "Köln", "Leeds", "Pune"]
    notes = ["", "", "late", '"gift, wrapped"', '"said ""thanks"""']
    rows = 0
    with path.open("wb") as file:
        size -= file.write(b"id,customer,city,zip,ordered,quantity,price,note\n")
        while size > 200:
            rows += 1
            line = (
                f"{rows},{pick.choice(names)},{pick.choice(cities)},{pick.randrange(100_000):05},"
                f"2024-{pick.randint(1, 12):02}-{pick.randint(1, 28):02},{pick.randrange(2000)},"
                f"{pick.uniform(0, 5000):.2f},{pick.choice(notes)}\n"
            )
            size -= file.write(line.encode())
    return rows


def measure(page: Page, folder: Path, plan: list[tuple[str, int]]) -> dict[tuple[str, int], float]:
    rows = {size: write_orders(folder / f"{size}.csv", size * MB) for size in {size for _, size in plan}}
    times = defaultdict(list)
    for way, size in plan:
        page.set_input_files("input", folder / f"{size}.csv")
        seconds, loaded = page.evaluate({"attach": ATTACH, "bare": BARE}[way])
        assert loaded == rows[size], f"{way} loaded {loaded} of {rows[size]} rows"
        times[way, size].append(seconds)
    for (way, size), each in times.items():
        spread = f"{min(each):.2f} to {max(each):.2f}, {len(each)} runs"
        print(f"{way:6} {size:3} MB {rows[size]:9,} rows {median(each):6.2f} s ({spread})")
    return {case: median(each) for case, each in times.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="measure only 10 MB")
    quick = parser.parse_args().quick
    small = [("bare", 10), ("attach", 10)] * 3
    plan = small * 2 if quick else [*small, ("attach", 100)] * 3 + [("attach", MAX_DATASET // MB)]
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        site = Path(scratch)
        build_site(site)
        shutil.copytree(workspace.ROOT / "node_modules/pyodide", site / "pyodide")
        (site / "bare.mjs").write_text(BARE_WORKER)
        (site / "blank.html").write_text('<!doctype html><input type="file">')
        browser = playwright.chromium.launch(executable_path=toolchains.chromium(), args=pages.BROWSER_ARGS)
        print(f"Chromium {browser.version}")
        context = browser.new_context()
        pages.preset(context, remote_index="")
        with StaticHost(site) as host:
            seconds = measure(pages.open_api(context.new_page(), host.url), site, plan)
    ratios = [("10 MB against bare", seconds["attach", 10] / seconds["bare", 10], 3)]
    if not quick:
        ratios.append(("100 MB against 10 MB", seconds["attach", 100] / seconds["attach", 10], 12))
    for name, ratio, target in ratios:
        print(f"{name}: {ratio:.2f}x (target: at most {target}x)")
    return any(ratio > target for _, ratio, target in ratios)


if __name__ == "__main__":
    sys.exit(main())
