"""Check a proof by running its shell against the recorded replies. No model is needed."""

import argparse
import os
from pathlib import Path
from typing import cast

import wearer
from wearer.cli.terminal import inert
from wearer.core.policy.budget import Budget
from wearer.core.runs.shared import is_page
from wearer.core.shapes.options import BudgetJson
from wearer.core.shapes.records import Proof
from wearer.native.store.proof_files import proof_in


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "proof", metavar="FILE|RUN", help="a .run.json file, a shared page or link, or a stored run's id"
    )
    parser.add_argument("--shell", metavar="FILE", type=Path, help="use this .wasm or script")
    parser.add_argument("--index", metavar="URL", help="where to look if the shell's own address is gone")
    parser.add_argument("--hash", metavar="SHA256", help="refuse a proof of any other shell")
    parser.add_argument("--seconds", metavar="N", type=float, help=f"time allowed; default {Budget.seconds}")
    parser.add_argument(
        "--memory-mb", metavar="N", type=int, help=f"memory allowed; default {Budget.memory_mb}"
    )


def perform(options: argparse.Namespace) -> int:
    figures = {"seconds": options.seconds, "memory_mb": options.memory_mb}
    budget = cast(BudgetJson, {name: figure for name, figure in figures.items() if figure is not None})
    verdict = wearer.verify(
        options.proof, shell=options.shell, index=options.index, hash=options.hash, budget=budget
    )
    print(inert(f"{verdict.headline}. {verdict.reason}"))
    if verdict.ok:
        for warning in verdict.warnings:
            print(inert(f"Warning: {warning}"))
        print(f"Fingerprint: {verdict.fingerprint}")
        if os.path.isfile(options.proof):  # noqa: PTH113 (never raises)
            _show_if_page(Path(options.proof))
    return 0 if verdict.ok else 1


def _show_if_page(path: Path) -> None:
    """Anyone can change what a browser shows of a shared page, and leave its proof whole."""
    with path.open("rb") as file:
        if not is_page(file.read(4096)):
            return
    proof = cast(Proof, proof_in(path))
    print("Only the proof inside this page was checked, and not the text around it. The proof holds:")
    print(inert("\n".join(["Task:", *proof["start"]["args"]])))
    print(inert(f"Output:\n{proof['end']['stdout'].rstrip()}") if proof["end"] else "No output.")
