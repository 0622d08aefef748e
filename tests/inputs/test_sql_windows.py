import sqlite3
from contextlib import closing
from itertools import product

from wearer.inputs.datasets.sql.statement import Statement
from wearer.inputs.datasets.sql.windows import over_empty_window

BOUNDS = [
    "UNBOUNDED PRECEDING",
    "2 PRECEDING",
    "(1) PRECEDING",
    "CURRENT ROW",
    "1 FOLLOWING",
    "UNBOUNDED FOLLOWING",
]
FRAMES = [*BOUNDS, *(f"BETWEEN {start} AND {end}" for start, end in product(BOUNDS, BOUNDS))]
EXCLUDED = ["", "EXCLUDE NO OTHERS", "EXCLUDE CURRENT ROW", "EXCLUDE GROUP"]
FORMS = ["SELECT count(*) OVER ({}) FROM t", 'SELECT "count"(*) OVER w FROM t WINDOW v AS (), w AS (v {})']


def test_no_window_that_sqlite_leaves_empty_is_let_through():
    empty = allowed = 0
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript("CREATE TABLE t(x); INSERT INTO t VALUES (1), (5), (9)")
        for form, *words in product(FORMS, ["ROWS", "RANGE", "GROUPS"], FRAMES, EXCLUDED):
            sql = form.format(" ".join(["ORDER BY x", *words]))
            try:
                has_empty = (0,) in database.execute(sql).fetchall()
            except sqlite3.OperationalError:
                continue
            is_allowed = over_empty_window(Statement(sql), {"count"}) is None
            assert not (has_empty and is_allowed), sql
            empty, allowed = empty + has_empty, allowed + is_allowed
    assert min(empty, allowed) > 100
