"""The loader's warnings as data, and the sentences that are made of them."""

import json
from typing import get_args

from playwright.sync_api import expect

from support.datasets import attach
from support.pages import open_card
from wearer.core.imports.query import Query
from wearer.core.shapes.hermits import FindingKind
from wearer.inputs.datasets.findings import Finding

DAYS = "day,n\n01/02/2026,1\n03/04/2026,2\n"


def test_a_finding_says_where_it_is_and_what_overrules_it():
    preview = attach({"t.csv": DAYS}).preview()
    (found,) = preview["findings"]
    place = [found[key] for key in ("kind", "file", "table", "column", "choice")]
    assert place == ["unknown_order", "t.csv", "t", "day", "date_order"]
    assert preview["warnings"] == [f"“t.csv”: Table “t”: {found['text']} Set `date_order`."]


def test_every_kind_but_a_note_names_its_choice_once():
    for kind in set(get_args(FindingKind)) - {"note"}:
        found = Finding("", kind).to_json()
        assert found["choice"] and found["advice"].count("{}") == 1


def test_a_query_is_warned_of_its_own_tables_however_alike_their_names():
    stem = "x" * 150  # longer than a sentence quotes
    dataset = attach({f"{stem}a.csv": DAYS, f"{stem}b.csv": "n\n1\n2\n"})
    first, second = (json.loads(Query(dataset, 4000).answer(f"SELECT n FROM {stem}{n}").reply) for n in "ab")
    assert first["warnings"] == dataset.warnings != []
    assert "warnings" not in second


def test_the_page_names_each_choice_by_its_label(page, site):
    open_card(page, site, "data-profiler", "What is the total?")
    rows = b"Sales\n\nday,zip,n\n01/02/2026,1.1,1\n03/04/2026,1.10,2\n"
    page.get_by_label("Attach files").set_input_files({"name": "t.csv", "mimeType": "", "buffer": rows})
    page.get_by_text("Correct how t.csv is read").click()
    for label in "Header row", "Date order", "Type of zip":
        expect(page.locator(".guesses")).to_contain_text(f"“{label}”")
        expect(page.get_by_label(label)).to_be_visible()
