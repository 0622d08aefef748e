"""Fuzzes the files that people bring: a result or one of our own errors, and nothing else."""

import contextlib
import copy
import json
from pathlib import Path

import pytest
from audit import audit
from paper import Paper

from support.datasets import attach
from support.fuzzing import bent, fuzz, garbled, mangled, torn
from support.hermits import ROOT
from support.proofs import link_to, rechained
from wearer.batches.results import Batch, Results
from wearer.batches.tasks import in_list, in_table, keyed
from wearer.core.imports.query import Query
from wearer.core.notes.excerpts import keep
from wearer.core.notes.offers import offered
from wearer.core.runs import proof
from wearer.core.runs.request import read_task
from wearer.core.shapes.records import PROOF_ELEMENT
from wearer.errors import WearerError
from wearer.native.authoring.packer import shipped_runtime
from wearer.packing import linking
from wearer.packing.data_files import named_data
from wearer.packing.doctrine import read_source
from wearer.packing.legible import Room, legible
from wearer.packing.records import owners, record
from wearer.packing.scanner import scan
from wearer.packing.script import read_script

SCRIPT = """# -*- coding: utf-8 -*-
# /// script
# requires-python = ">=3.11,!=3.12.1"
# dependencies = ["idna[all]==3.10; python_version >= '3.9' and os_name != 'nt'"]
# [tool.hermit]
# id = "a-1"
# capabilities = ["infer", "http_get"]
# allowed_domains = ["*.a.test", "http://b.test:80"]
# required_secrets = [{ name = "k", host = "a.test", header = "X" }]
# data = ["**/*.txt"]
# buffer_bytes = 4096
# budget = { seconds = 1.5, infer_calls = 3 }
# ///
"""
SOURCE = "# coding: latin-1\nimport os.path as p\n"
SOURCE += "try:\n\tfrom . import a\nexcept ImportError:\n\tp.x('pаy', -1 + 2)\n"
METADATA = "Name: tiny\nVersion: 1.2\n"
BUNDLE = json.loads((ROOT / "tests/proofs/format-2.run.json").read_bytes())
TABLE = """Sales, 2025
day;when;price;share;task
;;EUR;%
31.12.2024;2024-12-31T23:59:59.5+01:00;1.234,50 €;12,5 %;"a ""b"" c"
1 Feb 25;3/4/2025 1:05 PM;(7,00);-1e3;007
March 3rd, 2025;20250304;n/a;0;d
Total;;1.227,50;;
"""
READING = {
    "header_row": 2,
    "leave_out": [3],
    "types": {"day": "date", "price": "number"},
    "date_order": "dmy",
}
READING |= {"decimal_mark": ",", "encoding": "utf-8"}
QUERIES = [
    "SELECT date_add('month', 7, '2024-01-31'), date_diff('week', d, '2025-03-04 10:00'), last_day(d) FROM t",
    "SELECT date_trunc('quarter', d), strptime('3 Feb 2025', '%d %b %Y'), make_date(2024, 2, n) FROM t",
    "SELECT quantile(n, 0.9), stddev(n * 1.5), corr(n, n / 2), product(n), string_agg(s, ', ') FROM t",
    "SELECT lpad(s, 5, '0'), split_part(s, ' ', 2), pow(n, 2), log(2, n), to_number('1,5'), mod(n, 3) FROM t",
    "SELECT regexp_replace(s, '(a+) [b-d]{1,2}', '\\1'), extract(year FROM d) FROM t WHERE s ILIKE 'a%_'",
]
PAPER = (ROOT / "hermits/paper-audit/sample.md").read_text().split("\n\n")
PAPER += [
    "| | t | df | p |\n|---|---|---|---|\n| a | 2.1 | 30 | .04* |",
    "z = −1.96, p ≤ 5 × 10⁻², d = 0.41, η² = .2",
]


def script_blocks(pick):
    script = read_script(garbled(SCRIPT, pick))
    return [script.card, script.dependencies, named_data(script, {"a/b.txt": b"", "a" * 60: b""})]


def packed_files(pick):
    source = garbled(SOURCE, pick).encode()
    files = {"tiny.py": torn(source, pick), "t.dist-info/METADATA": garbled(METADATA, pick).encode()}
    files["t.dist-info/RECORD"] = record(files)
    owners({f"site/{path}": content for path, content in files.items()})
    shown = [legible(garbled(path, pick), content, Room()) for path, content in files.items()]
    return not scan(source).error and shown


def packed_shells(pick):
    runtime = shipped_runtime()
    shell = linking.link(runtime, [], {"agent.py": b"print(1)\n", "site/a.py": b""}, ["infer"])
    archive = linking._appended(shell)
    at = pick.choice([0, shell.rindex(archive[:64]) - 8, shell.rindex(b"hermit/agent.py")])
    shell = shell[:at] + torn(shell[at : at + 60], pick).ljust(60)[:60] + shell[at + 60 :]
    return read_source(runtime, b"", shell)["files"]


def batch_tasks(pick):
    rows = [{"id": 1, "task": "a", "status": [1.5]}, {"task": {"b": None}}]
    name, content = pick.choice(
        [
            ("tasks.csv", garbled('id,task,status\n007,"a, b",x\n008,c,\n', pick).encode()),
            ("tasks.json", mangled(rows, pick)),
            ("tasks.jsonl", b"\n".join(mangled(row, pick) for row in rows)),
        ]
    )
    Path(name).write_bytes(content)
    return keyed(in_table(Path(name), "task", {}, lambda message: None, None), [])


def batch_results(pick):
    """A file that is refused stays as it was."""
    tasks, path = keyed(in_list("ab", "task", None), []), Path("out.jsonl")
    mark = {"id": "b", "shell": "s", "terms": "t", "attempt": 1, "finished": True}
    marks = [{**mark, "row": row, "key": task.key} for row, task in enumerate(tasks, 1)]
    lines = [json.dumps({"status": "done", "warnings": [], "model": None, "batch": mark}) for mark in marks]
    at = pick.randrange(2)
    bad = mangled(json.loads(lines[at]), pick).decode("latin-1")
    lines[at] = pick.choice([bad, garbled(lines[at], pick)])
    path.write_bytes(content := "\n".join(lines).encode())
    results = Results(path, Path("note"), Batch("s", "t", tasks))
    try:
        results.take_up(lambda message: None)
    except Exception:
        assert path.read_bytes() == content
        raise
    return results.lines


def notes(pick):
    _, run = proof.read_proof(BUNDLE["evidence"][0])
    passage = garbled(pick.choice(["echo Grüße 🦀\r\n{", "Brest"]), pick)
    request = {"passage": passage, "step": pick.choice([None, 4]), "until": garbled("2999-12-31", pick)}
    request = {name: bent(value, pick) if pick.random() < 0.1 else value for name, value in request.items()}
    note = keep(run, {"ok": True, "fingerprint": run.fingerprint}, request)
    known = {"fingerprint": run.fingerprint, "given": [], "datasets": []}
    offered(passage, {"notes": [note], "runs": [known], "today": "2026-01-01"})
    return read_task({"task": "Why?", "notes": bent([note], pick) if pick.random() < 0.5 else [note]})


def bundles(pick):
    given = copy.deepcopy(BUNDLE)
    holder, key = pick.choice([(given["start"], "given"), (given["start"], "args"), (given, "evidence")])
    holder[key] = copy.deepcopy(bent(holder[key], pick))
    for run in given, *(given["evidence"] if isinstance(given["evidence"], list) else []):
        with contextlib.suppress(LookupError, TypeError, ValueError):  # chained anew, to get past the hashes
            rechained(run)
    return proof.read_proof(given)[1].proof()


def shared_results(pick):
    page = f"<!doctype html>{PROOF_ELEMENT}{json.dumps(BUNDLE['start']['card'])}</script>"
    text = garbled(pick.choice([link_to(BUNDLE["start"]["card"]), page]), pick).encode()
    return proof.parse_proof(torn(text, pick) if pick.random() < 0.3 else text)


def tables(pick):
    reading = pick.choice([{}, READING, bent(READING, pick)])
    dataset = attach({"t.csv": garbled(TABLE, pick)}, **reading if isinstance(reading, dict) else {})
    with contextlib.closing(dataset.connection):
        return [dataset.tables, dataset.warnings, Query(dataset, 4000).answer("SELECT * FROM t").reply]


def queries(pick):
    dataset = attach({"t.csv": "d,n,s\n2024-02-29,3,aa b\n2025-01-01,4,\n"})
    with contextlib.closing(dataset.connection):
        return json.loads(Query(dataset, 4000).answer(garbled(pick.choice(QUERIES), pick)).reply).get("rows")


def papers(pick):
    text = "\n\n".join(garbled(each, pick) for each in pick.sample(PAPER, 2))
    return audit(Paper(text, "a fuzzed paper")).checks


PARSERS = {script_blocks: 300, packed_files: 150, packed_shells: 12, batch_tasks: 150, batch_results: 100}
PARSERS |= {notes: 150, bundles: 150, shared_results: 300, tables: 100, queries: 100, papers: 80}


@pytest.mark.parametrize("parser", PARSERS)
def test_bad_input_gives_a_result_or_our_own_error(parser, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    fuzz(parser, PARSERS[parser])


def test_an_endless_attempt_and_a_note_that_is_text_are_refused(tmp_path):
    mark = '{"id": "b", "shell": "s", "key": "k", "attempt": 1e999, "finished": true}'
    (tmp_path / "out").write_text(f'{{"status": "done", "batch": {mark}}}\n')
    with pytest.raises(WearerError, match="not a batch's result"):
        Results(tmp_path / "out", tmp_path / "note", Batch("s", "t", [])).take_up(print)
    with pytest.raises(WearerError, match="must be a list of notes"):
        read_task({"task": "Why?", "notes": ["abc"]})
