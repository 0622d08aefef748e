import json
import time

import pytest

from support.hermits import MEMORY, guest, module
from support.loopback import Reply
from wearer.core.shells.wasm import encode_unsigned


@pytest.mark.parametrize(
    ("command", "budget", "code", "named"),
    [
        ("spin", {"seconds": 1.5}, "budget_seconds", "time budget of 1.5 s"),
        ("sleep:600000", {"seconds": 1.5}, "budget_seconds", "time budget"),
        ("hog", {"memory_mb": 64}, "budget_memory", "memory budget of 64 MB"),
        ("grow:300", {"memory_mb": 64}, "budget_memory", "memory budget"),
        ("flood", {"output_mb": 1}, "budget_output", "output budget of 1 MB"),
        ("chain:5", {"infer_calls": 2}, "budget_infer_calls", "2 infer calls"),
        ("get:x", {"http_calls": 0}, "budget_http_calls", "http_get"),
        ("query:x", {"query_calls": 0}, "budget_query_calls", "query"),
    ],
)
def test_running_over_names_the_budget_and_keeps_the_output(puppet, command, budget, code, named):
    result = puppet("say:so far", command, budget=budget)
    assert (result["status"], result["error"]["code"]) == ("failed", code)
    assert named in result["error"]["message"]
    assert result["stdout"].startswith("so far\n") and len(result["stdout"]) <= 1 << 20
    assert puppet("say:next")["stdout"] == "next\n"


def test_waiting_on_the_model_is_not_the_guests_time(wear, publisher, model):
    model.answer = lambda prompt: time.sleep(1.5) or "late"
    card = publisher.publish(guest("(call $print (i32.const 16) (call $infer (i32.const 16) (i32.const 0)))"))
    assert wear(card, budget={"seconds": 1})["stdout"] == "late"


def test_a_loop_in_the_start_section_is_timed_too(wear, publisher):
    card = publisher.publish(module(f'{MEMORY} (func $f (export "_start") (loop (br 0))) (start $f)'))
    assert wear(card, budget={"seconds": 0.3})["error"]["code"] == "budget_seconds"


@pytest.mark.parametrize(
    ("extra", "grow", "fits", "too_much"),
    [
        ("", "(memory.grow (i32.const {}))", 56, 57),
        ("(memory $second 0)", "(memory.grow $second (i32.const {}))", 28, 29),
        ("(table $table 0 funcref)", "(table.grow $table (ref.null func) (i32.const {}))", 8192, 8193),
    ],
)
def test_every_memory_and_table_is_capped(wear, publisher, extra, grow, fits, too_much):
    def refused(amount):
        start = f"""(i32.store8 (i32.const 16) (i32.eq {grow.format(amount)} (i32.const -1)))
          (call $print (i32.const 16) (i32.const 1))"""
        return wear(publisher.publish(guest(start, extra=f"{MEMORY} {extra}")), budget={"memory_mb": 4})[
            "stdout"
        ]

    assert (refused(fits), refused(too_much)) == ("\0", "\1")


def test_a_shell_that_starts_too_large_never_runs(wear, publisher):
    card = publisher.publish(guest("", extra='(memory (export "memory") 9000)'))
    assert wear(card)["error"]["code"] == "budget_memory"


def test_a_shell_over_128_mb_is_refused_before_it_arrives(wear, publisher):
    card = publisher.publish(guest(""), url=f"{publisher.url}/huge.wasm")
    publisher.routes["/huge.wasm"] = Reply(b"\0asm" * 1000, headers={"content-length": str(129 << 20)})
    assert wear(card)["error"]["code"] == "shell_too_large"


def test_query_reads_and_cannot_write(puppet, tmp_path):
    (tmp_path / "tide log.csv").write_text("port,height\nBrest,6.1\nCádiz,3.2\n", encoding="utf-8")
    commands = ['DELETE FROM "tide log"', "ATTACH ':memory:' AS x", 'SELECT * FROM "tide log"']
    result = puppet(*(f"query:{sql}" for sql in commands), grants={"query": [tmp_path / "tide log.csv"]})
    deleted, attached, read = map(json.loads, result["stdout"].splitlines())
    assert list(deleted) == list(attached) == ["error"]
    assert read == {"cols": ["port", "height"], "rows": [["Brest", 6.1], ["Cádiz", 3.2]]}
    assert "not granted" in json.loads(puppet("query:SELECT 1")["stdout"])["error"]


def test_an_endless_query_ends(puppet, tmp_path):
    (tmp_path / "t.csv").write_text("a\n1\n")
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
    result = puppet(f"query:{endless}", "query:SELECT a FROM t", grants={"query": [tmp_path / "t.csv"]})
    stopped, after = map(json.loads, result["stdout"].splitlines())
    assert "10 s" in stopped["error"]
    assert after["rows"] == [[1]]


def test_a_shell_of_128_mb_works(wear, publisher):
    small = guest("(call $print (i32.const 16) (call $infer (i32.const 16) (i32.const 0)))")
    padding = (128 << 20) - len(small) - 5
    shell = small + b"\0" + encode_unsigned(padding) + bytes(padding)
    assert len(shell) == 128 << 20
    assert wear(publisher.publish(shell))["stdout"] == "echo "
