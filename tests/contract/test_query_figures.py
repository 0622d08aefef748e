"""The right figure, or else an error or a warning, and the same on both hosts."""

import json

import pytest

from support.datasets import sqlite_file

SHOP = """
CREATE TABLE t(x INTEGER, y REAL, city TEXT, day TEXT, pay TEXT, code TEXT, local TEXT, mixed INTEGER);
INSERT INTO t VALUES
    (2, 5, 'Köln', '2025-12-31', '100', '9', '12/31/2025', 1),
    (4, 9, 'МОСКВА', '2026-01-15 08:30:00', 'about 200', '10', '01/15/2026', 'two'),
    (9, 19, 'Köln', '2026-01-20', '300', '11', '1/20/2026', 3);
"""
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"


@pytest.fixture
def ask(puppet, tmp_path):
    (tmp_path / "shop.db").write_bytes(sqlite_file(SHOP))
    (tmp_path / "prices.csv").write_text("price\n$5\n$6\n")
    (tmp_path / "stock.csv").write_text("amount,paid\nabout 5,$(12.50)\nten or so,$+1500\n3 boxes,ask Bo\n")

    def ask(*queries, buffer=256 << 10):
        commands = [f"buffer:{buffer}", *(f"query:{sql}" for sql in queries)]
        files = [tmp_path / "shop.db", tmp_path / "prices.csv", tmp_path / "stock.csv"]
        result = puppet(*commands, card={"buffer_bytes": buffer}, grants={"query": files})
        assert result["status"] == "done", result["error"]
        ask.steps = result["proof"]["steps"]
        return [json.loads(line) for line in result["stdout"].splitlines()]

    return ask


def test_functions_of_other_engines(ask):
    answers = {
        "median(x), round(stddev(x), 3), variance(x), round(var_pop(x), 3)": [4, 3.606, 13, 8.667],
        "quantile(x, 0.75), percentile(x, 25), percentile_disc(x, 0.5), mode(city)": [6.5, 3, 4, "Köln"],
        "corr(y, x), covar_samp(y, x), regr_slope(y, x), regr_intercept(y, x), corr(x, 1)": [
            1,
            26,
            2,
            1,
            None,
        ],
        "bool_and(x > 2), bool_or(x > 2), count_if(x > 2), arg_min(y, x), median(NULL)": [0, 1, 2, 5, None],
        "string_agg(x, '-'), sum(to_number(replace('1x', 'x', '')))": ["2-4-9", 3],
        "sqrt(16), sqrt(-1), log(1000), log(2, 8), floor(-1.5), trunc(1.15, 2)": [4, None, 3, 3, -2, 1.15],
        "greatest(1, NULL, '10', 9), least('b', 'a'), concat('a', NULL, 1.5)": [10, "a", "a1.5"],
        "left('Köln', 2), RIGHT ('Köln', 3), lpad(7, 3, '0'), rpad('abc', 2)": ["Kö", "öln", "007", "ab"],
        "split_part('a,b,c', ',', 2), split_part('a,b,c', ',', -1), split_part('a', ',', 2)": ["b", "c", ""],
        "upper('ñß'), lower('МОСКВА'), 'É' = 'é' COLLATE NOCASE, 'É' ILIKE 'é'": ["ÑSS", "москва", 1, 1],
        "sum(city LIKE '%оск_а'), 'a%' LIKE 'a!%' ESCAPE '!', 'ab' LIKE 'a', NULL LIKE '%'": [1, 1, 0, None],
        r"'jo.e@example.org' REGEXP '^[\w.]+@[\w.]+\.\w+$', regexp_extract('a 12', '(\d+)', 1)": [1, "12"],
        r"regexp_replace('a1b22', '(\d+)', '<\1>'), '1,200' REGEXP '^\d+(,\d{3})*$'": ["a<1>b<22>", 1],
        "max(year(day)), min(extract(MONTH FROM day)), dayname('2026-01-15')": [2026, 1, "Thursday"],
        "date_trunc('quarter', '2026-05-20'), date_trunc('week', '2026-01-01')": ["2026-04-01", "2025-12-29"],
        "datediff('2026-01-20', '2025-12-31'), date_diff('month', '2025-12-31', '2026-01-01')": [20, 1],
        "date_add('month', 1, '2024-01-31'), max(strptime(local, '%m/%d/%Y'))": ["2024-02-29", "2026-01-20"],
    }
    replies = ask(*(f"SELECT {terms} FROM t LIMIT 1" for terms in answers))
    assert [reply.get("rows", reply) for reply in replies] == [[row] for row in answers.values()]
    assert [reply["warnings"] for reply in replies if "warnings" in reply] == []


def test_windows(ask):
    frames = ["", "ORDER BY x", "ORDER BY x ROWS BETWEEN 1 PRECEDING AND CURRENT ROW"]
    replies = ask(*(f"SELECT median(x) OVER ({frame}) FROM t" for frame in frames))
    assert [reply["rows"] for reply in replies] == [[[4], [4], [4]], [[2], [3], [4]], [[2], [3], [6.5]]]


def test_a_keyword_inside_a_name_a_text_or_a_comment_is_no_keyword(ask):
    sales = "(SELECT x AS turnover, y AS following, y AS range, city AS ilike FROM t)"
    answers = {
        "median(turnover) FILTER (WHERE following > 5)": [6.5],
        "median(turnover) /* over */, 'range between 1 preceding'": [4, "range between 1 preceding"],
        "median(turnover) OVER (PARTITION BY range ORDER BY following)": [2],
        "median(turnover) OVER (), lag(turnover) OVER (ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING)": [4, None],
        "ilike, ilike ILIKE lower('K%'), ilike NOT ILIKE ('k' || '%'), 'KÖLN' ILIKE ilike": ["Köln", 1, 0, 1],
    }
    for (sql, row), reply in zip(
        answers.items(), ask(*(f"SELECT {sql} FROM {sales}" for sql in answers)), strict=True
    ):
        assert reply.get("rows", [reply])[0] == row, sql


def test_errors_say_what_there_is(ask):
    errors = {
        'SELECT sum("revenue") FROM t': 'Table "t" has "x", "y", "city"',
        '; SELECT x FROM t WHERE city = "Köln"': "single quotes",
        "SELECT * FROM sales": 'The tables are "t", "prices"',
        "SELECT medain(x) FROM t": "no such function: medain. There are median",
        "SELECT median(pay) FROM t": "median(): “about 200” is not a number",
        "SELECT year(local) FROM t": "year(): “12/31/2025” is not a date",
        "SELECT exp(1000)": "too large for a number",
        "SELECT percentile(x, 0.9) FROM t": "Use quantile(x, 0.9)",
        "SELECT 'a' REGEXP '[[:digit:]]'": "not in Python's syntax",
    }
    for (sql, said), reply in zip(errors.items(), ask(*errors), strict=True):
        assert said in reply.get("error", ""), (sql, reply)


def test_the_limits_hold(ask):
    errors = {
        "SELECT repeat('ab', 1e12)": "larger than 16 MB",
        "SELECT lpad('a', 1e12)": "larger than 16 MB",
        "SELECT concat_ws(repeat('a', 9e6), 1, 2, 3)": "larger than 16 MB",
        "SELECT regexp_replace(repeat('a', 1e5), '', repeat('b', 400))": "larger than 16 MB",
        "SELECT repeat('a', 50) REGEXP '(a+)+b'": "too long",
        "SELECT repeat('a', 50) REGEXP '(a|aa)*b'": "too long",
        "SELECT repeat('a', 1e6) REGEXP 'a*b'": "too long",
        "SELECT 'a' REGEXP '((){99999}){99999}'": "too long",
        "SELECT repeat('a', 9e6) LIKE '%' || repeat('_', 400) || 'b'": "too long",
        f"{ENDLESS} SELECT mode(zeroblob(9000000)) FROM n": "too much memory",
        "SELECT median(x) OVER (ROWS BETWEEN 2 PRECEDING AND 0x1PRECEDING) FROM t": "current row",
        "SELECT median(x) OVER (ROWS BETWEEN 5 FOLLOWING/**/AND 6 FOLLOWING) FROM t": "current row",
        "SELECT median(x) FILTER (WHERE x > 2) OVER (ORDER BY x) FROM t": "current row",
    }
    for (sql, said), reply in zip(errors.items(), ask(*errors), strict=True):
        assert said in reply.get("error", ""), (sql, reply)


def test_words_among_amounts_are_named_and_never_summed(ask):
    uses = ["sum(amount)", "avg(amount)", "total(amount)", "min(amount)", "max(amount)", "amount * 2"]
    for reply in ask(*(f"SELECT {use} FROM stock" for use in uses)):
        assert list(reply) == ["error"]
        assert "“about 5”, “ten or so”, “3 boxes”" in reply["error"] and "to_number(x)" in reply["error"]


def test_one_word_among_numbers_is_not_dropped_unasked(ask):
    refused, *answered = ask(
        "SELECT sum(paid) FROM stock",
        "SELECT sum(to_number(paid)) FROM stock",
        "SELECT sum(paid) FROM stock WHERE amount <> '3 boxes'",
    )
    assert "“ask Bo”" in refused["error"]
    assert [reply["rows"] for reply in answered] == [[[1487.5]]] * 2


def test_a_figure_that_would_be_wrong_is_an_error(ask):
    uses = [
        *("sum(DISTINCT pay)", "round(pay, 1)", "abs(pay)", "-pay", '2 * t."pay"', "1 + coalesce(pay, 0)"),
        *("sum(CAST(pay AS REAL))", "sum(trim(pay))", "sum(pay) OVER ()", "typeof(pay), sum(pay)"),
        *("2 * CASE WHEN x THEN pay END", "max(CASE WHEN x THEN pay END)", "max(coalesce(pay, 0))"),
        *("arg_max(x, pay)", "greatest(pay, code)", "stddev(pay)", "rank() OVER (ORDER BY pay)"),
    ]
    wrong = {
        **{f"SELECT {use} FROM t": "“about 200”" for use in uses},
        "SELECT sum(p) FROM (SELECT pay p FROM t)": "“about 200”",
        "SELECT max(x) FROM (SELECT pay AS x FROM t)": "“about 200”",
        "WITH c(p) AS (SELECT pay FROM t) SELECT avg(p) FROM c": "“about 200”",
        "SELECT x FROM t WHERE pay > 150": "“about 200”",
        "SELECT x FROM t WHERE pay NOT BETWEEN 1 AND 150": "“about 200”",
        "SELECT x FROM t ORDER BY pay DESC LIMIT 1": "“about 200”",
        "SELECT x, t.pay FROM t ORDER BY 2 DESC LIMIT 1": "“about 200”",
        "SELECT p FROM (SELECT pay AS p, x FROM t ORDER BY 1, 2 LIMIT 1)": "“about 200”",
        "SELECT sum(mixed) FROM t": "“two”",
        "SELECT sum(CASE WHEN x > 2 THEN coalesce(city, 0) END) FROM t": "“Köln”",
        "SELECT sum(substr(city, 2)) FROM t": "“öln”",
        "SELECT max(day) - min(day) FROM t": "“2026-01-20”",
        "SELECT max(code) FROM t": "10 would rank below 9",
        "SELECT count(*) FROM t WHERE code > 9": "10 would rank below 9",
        "SELECT to_number('1,200')": "could be 1.2 or 1200",
        "SELECT strftime('%Y-%m', local) FROM t": "“12/31/2025”",
        "SELECT date(x) FROM t": "not YYYY-MM-DD",
        "SELECT x FROM t WHERE strftime('%Y', day) = 2026": "never equals a number",
        "SELECT CAST(day AS DATE) FROM t": "only the year",
    }
    for (sql, said), reply in zip(wrong.items(), ask(*wrong), strict=True):
        assert said in reply.get("error", ""), (sql, reply)


def test_text_that_a_query_avoids_or_converts_is_no_error(ask):
    answers = {
        "SELECT sum(pay), max(pay) FROM t WHERE city = 'Köln'": [400, "300"],
        "SELECT sum(code), max(to_number(code)), max(CAST(code AS TEXT)), max(city) FROM t": [
            30,
            11,
            "9",
            "МОСКВА",
        ],
        "SELECT sum(replace(pay, 'about ', '')), to_number('$(1,200.50)') FROM t": [600, -1200.5],
        "SELECT max(mixed) FROM t WHERE typeof(mixed) = 'integer'": [3],
        "SELECT 0x1F * length(city), 1 + '[5]' ->> 0, length(x'00') + 1 FROM t LIMIT 1": [124, 6, 2],
        "SELECT count(*) FROM t WHERE (code, x) > ('', 0) AND 0 + strftime('%Y', day) = 2026": [2],
        "SELECT sum(x) OVER w - 1, -year(day) FROM t WINDOW w AS (ORDER BY city) LIMIT 1": [10, -2025],
        "SELECT pay, sum(x) FROM t GROUP BY 1 ORDER BY 2 DESC LIMIT 1": ["300", 9],
        "SELECT code FROM t UNION SELECT '1' ORDER BY code LIMIT 1": ["1"],
    }
    assert [reply.get("rows", reply) for reply in ask(*answers)] == [[row] for row in answers.values()]


def test_a_doubtful_figure_has_a_warning(ask):
    doubtful = {
        "SELECT code FROM t ORDER BY code": "10 before 9",
        "SELECT strftime('%B', day) FROM t": "“%B”",
        "SELECT 100 * count(*) / 7 FROM t": "remainder",
        "SELECT count(*) FROM PRICES": "“prices.csv”",
    }
    replies = ask(*doubtful)
    for (sql, said), reply, step in zip(doubtful.items(), replies, ask.steps, strict=True):
        assert said in " ".join(reply.get("warnings", [])), (sql, reply)
        assert said in step["notes"]["warning"]


def test_a_sound_figure_has_none(ask):
    sound = [
        "SELECT * FROM t",
        'SELECT "city", sum("x"), max(day), count(*) /* "a" */, \'"b"\' FROM t GROUP BY 1 ORDER BY 1',
        "SELECT sum(CASE WHEN city = 'Köln' THEN y END) / 2, sum(x) / 3, sum(length(city)) FROM t",
        "SELECT strftime('%Y-%m', day), julianday(day) - julianday('now'), date(x, 'unixepoch') FROM t",
        "SELECT sum(to_number(pay)) FROM t",
        "SELECT avg(CASE WHEN typeof(city) = 'real' THEN city END) FROM t",
    ]
    assert [list(reply) for reply in ask(*sound)] == [["cols", "rows"]] * len(sound)


def test_warnings_fit_a_small_buffer(ask):
    (reply,) = ask("SELECT sum(price) AS s FROM prices", buffer=100)
    assert reply == {"cols": ["s"], "rows": [[11]], "warnings": ["Warnings not shown: 1."]}
