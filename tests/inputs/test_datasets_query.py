"""What needs a short time limit or very many replies. tests/contract/test_query.py has the rest."""

import json

from hypothesis import given
from hypothesis import strategies as st

from support.datasets import attach
from wearer.core.cards.card import MIN_BUFFER
from wearer.core.imports.query import Query

INFINITIES = {float("inf"): "Infinity", float("-inf"): "-Infinity"}
VALUES = st.none() | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False) | st.text() | st.binary()
LIMITS = st.integers(MIN_BUFFER, 120) | st.integers(MIN_BUFFER, 2000)


def ask(dataset, sql, limit):
    reply = Query(dataset, limit).answer(sql).reply
    assert len(reply.encode()) <= limit
    return json.loads(reply, parse_constant=int)  # Infinity and NaN are not JSON, and int() refuses them


def shown(value):
    return f"x'{value.hex()}'" if isinstance(value, bytes) else INFINITIES.get(value, value)


def size(reply):
    return len(json.dumps(reply, ensure_ascii=False, separators=(",", ":")).encode())


@given(st.lists(st.tuples(VALUES, VALUES)), LIMITS)
def test_a_reply_holds_as_many_whole_rows_as_fit(rows, limit):
    dataset = attach({})
    dataset.connection.execute("CREATE TABLE t(a, é)")
    dataset.connection.executemany("INSERT INTO t VALUES (?, ?)", rows)
    whole = {"cols": ["a", "é"], "rows": [list(map(shown, row)) for row in rows]}
    cut = [{**whole, "rows": whole["rows"][:n], "truncated": True} for n in reversed(range(len(rows)))]
    best = next((each for each in [whole, *cut] if size(each) <= limit), None)
    reply = ask(dataset, "SELECT * FROM t", limit)
    assert reply == best if best else list(reply) == ["error"]


@given(st.sampled_from(["{}", "SELECT [{}]", "SELECT 1 AS [{}]"]), st.text(st.characters()), LIMITS)
def test_any_request_gets_json_that_fits(form, text, limit):
    assert next(iter(ask(attach({}), form.format(text), limit))) in ("cols", "error")


def test_each_query_has_its_own_time():
    query = Query(attach({}), 1000, seconds=0.5)
    counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {}) SELECT max(i) FROM n"
    assert json.loads(query.answer(counting.format(-1)).reply) == {
        "error": "the query took longer than 0.5 s"
    }
    assert json.loads(query.answer(counting.format(500)).reply)["rows"] == [[500]]


def test_the_time_limit_holds_inside_an_added_function():
    rows = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 400)"
    slow = f"{rows} SELECT sum(repeat('a', 11000 + i) REGEXP 'a*b') FROM n"
    reply = Query(attach({}), 1000, seconds=0.2).answer(slow).reply
    assert json.loads(reply) == {"error": "the query took longer than 0.2 s"}
