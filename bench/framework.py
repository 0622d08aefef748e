"""Measures a sealed pydantic-ai agent in a terminal, beside the same script on plain Python."""

import argparse
import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
import venv
from collections import defaultdict
from pathlib import Path
from statistics import median

import wearer
from scripts.workspace import ROOT
from tests.support.loopback import Loopback, Seen
from wearer.core.ports import Json

SCRIPT = ROOT / "tests/frameworks/scripts/on_pydantic_ai.py"
TASK = "How many bolts are in stock?"
PRINTED = "Stock(part='bolt', count=412)\n"
MOST_KB = 8000


def _call(has_result: bool) -> Json:
    """The model's part: it calls the tool, and then gives the typed output."""
    name, more = ("final_result", {"count": 412}) if has_result else ("count_stock", {})
    return {"name": name, "arguments": json.dumps({"part": "bolt", **more})}


def _chat(seen: Seen) -> Json:
    call = {"id": "call", "type": "function", "function": _call(seen.json["messages"][-1]["role"] == "tool")}
    return {"choices": [{"message": {"tool_calls": [call]}, "finish_reason": "tool_calls"}]}


def _responses(seen: Seen) -> Json:
    has_result = seen.json["input"][-1].get("type") == "function_call_output"
    call = {"type": "function_call", "id": "item", "call_id": f"call-{has_result}", **_call(has_result)}
    return {"id": "reply", "object": "response", "created_at": 0, "model": "mock", "output": [call]}


def _plain_python(folder: Path, dependencies: list[str]) -> Path:
    """An environment with the script's dependencies alone, as bytecode."""
    venv.create(folder, symlinks=True)
    python = folder / "bin/python"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "-q", *dependencies], check=True
    )
    return python


def _dependencies() -> list[str]:
    header = SCRIPT.read_text(encoding="utf-8").partition("# /// script\n")[2].partition("# ///")[0]
    return list(tomllib.loads(header.replace("# ", ""))["dependencies"])


def _timed(command: list[str | Path], variables: dict[str, str]) -> tuple[float, float]:
    """Milliseconds for the whole process: by the clock, and of CPU."""
    began, before = time.perf_counter(), os.times()
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)
    if done.stdout != PRINTED:
        sys.exit(f"The agent printed {done.stdout!r}, and:\n{done.stderr}")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return (time.perf_counter() - began) * 1000, cpu * 1000


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.framework", description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    samples = defaultdict(list)
    routes = {"/v1/chat/completions": _chat, "/v1/responses": _responses}
    with tempfile.TemporaryDirectory() as folder, Loopback(routes) as model:
        scratch, url = Path(folder), f"{model.url}/v1"
        wearer.pack(SCRIPT, scratch / "packed")
        size = len(gzip.compress(next(scratch.glob("packed/*.wasm")).read_bytes(), 6)) / 1000
        plain: list[str | Path] = [_plain_python(scratch / "plain", _dependencies()), SCRIPT, TASK]
        provider = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "none", "PYTHONPATH": ""}
        sealed: list[str | Path] = [sys.executable, "-m", "wearer", "run", scratch / "packed", TASK]
        sealed += ["--url", url, "--model", "mock"]
        places = {"WEARER_HOME": str(scratch / "home"), "WEARER_CACHE": "", "WEARER_INDEX": ""}
        _timed(plain, provider)
        for _ in range(rounds):
            shutil.rmtree(scratch / "home", ignore_errors=True)
            samples["first"].append(_timed(sealed, places))
            for _ in range(3):
                samples["plain"].append(_timed(plain, provider))
                samples["further"].append(_timed(sealed, places))
    first, further, baseline = (
        list(map(median, zip(*samples[name], strict=True))) for name in ("first", "further", "plain")
    )
    rows = [
        ("A further run, against plain Python, ms", further[0], baseline[0], 1),
        ("The first run, against plain Python, ms", first[0], baseline[0], 10),
        (f"The shell, gzipped, against {MOST_KB:,}, KB", size, MOST_KB, 1),
    ]
    print(f"{os.cpu_count()} cores, {rounds} rounds, load average {os.getloadavg()[0]:.1f}")
    print(f"CPU, ms: a further run {further[1]:,.0f}, the first {first[1]:,.0f}, plain {baseline[1]:,.0f}")
    print("\n| Work | Ours | Baseline | Ratio | Target |\n|---|--:|--:|--:|--:|")
    for what, ours, theirs, target in rows:
        verdict = ", missed" if ours / theirs > target else ""
        print(f"| {what} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.2f} | {target}{verdict} |")
    return any(ours / theirs > target for _, ours, theirs, target in rows)


if __name__ == "__main__":
    sys.exit(main())
