"""Word and text files whose meaning a careless reader changes."""

import base64

import pytest

from support.hermits import ROOT
from wearer import read_document

READ = "([name, data]) => wearer.readDocument(new File([Uint8Array.fromBase64(data)], name))"
SAMPLES = {
    "strike.docx": "The fee is refundable within 30 days.",
    "checkbox.docx": "☒ Approved\n\n☐ Rejected\n\n☒ Paid\n\n☐ Unpaid",
    "resumed_list.docx": "2. Pets need consent.\n\nGuide dogs are exempt.\n\n3. Notice is sixty days.",
    "polish.txt": "1. Zażółć gęślą jaźń. Właściciel sklepu złożył zamówienie",
}


@pytest.fixture
def read(engine, warm_page):
    def text(name, data):
        if engine == "native":
            return read_document(data, name)["text"]
        return warm_page.evaluate(READ, [name, base64.b64encode(data).decode()])["text"]

    return text


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_reads_as_a_person_sees_it(read, name):
    assert SAMPLES[name] in read(name, (ROOT / "tests/samples" / name).read_bytes())


def test_what_is_struck_and_ticked_in_markup(read):
    page = "<style>.a{text-decoration:line-through}</style><input type=radio checked><b class=a>14</b>30"
    assert read("a.html", page.encode()) == "☒ 30"
    assert read("a.md", b"- [x] ~~14~~30") == "- ☒ 30"
