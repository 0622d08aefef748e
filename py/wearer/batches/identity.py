"""What makes two commands the same batch: the terms that can change an answer.

The model, the budgets and the size of a spending limit are not among them, so that a batch can go on when
one of those has run out. Each line names its own model.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence

from wearer.core.runs.terms import Terms
from wearer.core.shapes.hermits import DataFile
from wearer.native.store.history import StoredRun


def identity(terms: Terms, files: Iterable[DataFile]) -> str:
    return _digest(terms.task.args, files, map(str, terms.hosts), terms.secret_hosts, bool(terms.limit))


def recorded_files(terms: Terms, digests: Sequence[str]) -> list[DataFile]:
    """As each run will record them. A hermit that cannot query has none."""
    return [
        {"name": file.name, "sha256": digest, "reading": file.reading or {}}
        for file, digest in zip(terms.data, digests, strict=False)
    ]


def _digest(
    args: Sequence[str],
    files: Iterable[DataFile],
    hosts: Iterable[str],
    secret_hosts: Iterable[str],
    pays: bool,
) -> str:
    """Results files hold this. A change to it needs a way to go on from them."""
    terms = [args, as_read(files), sorted(set(hosts)), sorted(set(secret_hosts)), pays]
    return hashlib.sha256(json.dumps(terms, sort_keys=True).encode()).hexdigest()[:20]


def identity_of_run(run: StoredRun) -> str:
    start, hosts = run.proof["start"], run.terms.get("hosts", [])
    return _digest(start["args"][1:], start["datasets"], hosts, start["secret_hosts"], "pay" in run.terms)


def as_read(files: Iterable[DataFile]) -> list[object]:
    """Their order matters only among files of one name, where it decides their tables' names."""
    by_name = sorted(files, key=lambda file: file["name"])
    return [[file["name"], file["sha256"], file.get("reading") or {}] for file in by_name]
