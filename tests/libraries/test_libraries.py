"""Everyday libraries from the package index, each at a real job inside the seal."""

from pathlib import Path

import pytest

import wearer
from support.loopback import Loopback
from support.scripts import script, write

pytestmark = pytest.mark.frameworks
SCRIPTS = Path(__file__).with_name("scripts")

PRINTED = {
    "records": [
        '{"item":"<nut>","count":3,"due":"2030-01-02"}',
        "{count: 4, due: 2030-02-03, item: bolt}",
        "Input should be greater than 0",
        "[\"1 is not of type 'string'\"]",
        "<li>&lt;nut&gt;<li>bolt",
        "7",
        "[('bolt',), ('<nut>',)]",
        "42",
    ],
    "science": ["[-sqrt(2), sqrt(2)] x*sin(x) + cos(x)", "['a', 'b', 'c']", "42.16 kilometer"],
    "documents": ["lundi 1 juillet, 05:00", "₹1,234.50", "[('nut', 3, '=B1*2')]", "Orders [90]"],
}


def printed(path, task="", **options):
    result = wearer.wear(path, task, brain=str, **options)
    assert result.status == "done", (result.error, result.stderr)
    return result.stdout.splitlines()


@pytest.mark.parametrize("name", PRINTED)
def test_libraries_do_their_jobs(name):
    assert printed(SCRIPTS / f"{name}.py") == PRINTED[name]


def test_http_clients_get_through_the_wearer(tmp_path):
    with Loopback({"/stock": lambda seen: len(seen.query["item"])}) as server:
        source = (SCRIPTS / "clients.py").read_text().replace("http://127.0.0.1:9", server.url)
        agent, grants = write(tmp_path, {"agent.py": source}), {"http_get": [server.url]}
        assert printed(agent, f"{server.url}/stock", grants=grants) == ["[3, 4]", "3", "4"]


@pytest.mark.parametrize(
    ("dependency", "module", "expected"),
    [
        ("numpy==2.5.5", "numpy", "numpy 2.5.5 needs its compiled module"),
        ("python-docx==1.2.0", "docx", "The script needs python-docx 1.2.0, which needs lxml"),
        ("pydantic==2.9.2", "pydantic", "compiled into its runtime.* Allow pydantic 2"),
    ],
)
def test_what_cannot_work_is_named(tmp_path, dependency, module, expected):
    with pytest.raises(wearer.WearerError, match=expected):
        wearer.pack(write(tmp_path, {"agent.py": script(f"import {module}", dependencies=[dependency])}))
