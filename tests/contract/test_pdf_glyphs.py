"""A PDF's text is what a person sees on its pages."""

import base64
from pathlib import Path

import pytest

from wearer import read_document

SAMPLES = Path(__file__).parents[1] / "samples"
READ = "([name, data]) => wearer.readDocument(new File([Uint8Array.fromBase64(data)], name))"


@pytest.mark.parametrize(
    ("name", "start", "warnings"),
    [
        ("fake_bold.pdf", "Amount due 1150 Balance 2200", []),
        (
            "invisible_note.pdf",
            "We measured the depth of 40 wells in the valley. Each well",
            ["Text that cannot be seen on page 1 was left out."],
        ),
        ("form.pdf", "Crates ordered: 48 Urgent: ☒", []),
    ],
)
def test_a_sample(name, start, warnings, engine, warm_page):
    data = (SAMPLES / name).read_bytes()
    if engine == "browser":
        document = warm_page.evaluate(READ, [name, base64.b64encode(data).decode()])
    else:
        document = read_document(data, name)
    assert " ".join(document["text"].replace("|", " ").split()).startswith(start)
    assert document["warnings"] == warnings
