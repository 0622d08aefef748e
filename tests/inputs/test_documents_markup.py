"""HTML and Markdown."""

import pytest

from support.documents import refusal, text_from
from wearer import read_document

HTML = [
    (
        "<title>T</title><script>a</script><style>b</style><p>One\n two<br>three<p>Four",
        "One two\nthree\n\nFour",
    ),
    ("<i>p</i>&nbsp;&lt; .05, p < .01", "p < .05, p < .01"),
    ("10<sup>-3</sup>, 2<sup>nd</sup>, 5<sup><a>12</a>,13</sup>, e<sup>xy</sup>", "10⁻³, 2nd, 5¹²,¹³, e^xy"),
    ('CO<sub>2</sub>, 10<sub>2</sub>, 10<span style="vertical-align: super">2</span>', "CO2, 10_2, 10²"),
    (
        "<math><msup><mi>χ</mi><mn>2</mn></msup><mo>=</mo><mfrac><mn>1</mn><mn>2</mn></mfrac></math>",
        "χ² = 1/2",
    ),
    ('<img alt="χ" src="a.gif"><sup>2</sup>', "χ²"),
    ('<a href="https://doi.org/10.5555/a">Crossref</a>', "Crossref (https://doi.org/10.5555/a)"),
    ("as in <button>Madeup, 2005</button>.", "as in Madeup, 2005."),
    ("<ol start=0><li>a<li>b<li value=7>c<li>d</ol><ul><li>e</ul>", "0. a\n\n1. b\n\n7. c\n\n8. d\n\n- e"),
    ("a<?php b ?><![if c]><o:p>d</o:p>", "ad"),
    ("<pre>a  b\n c</pre>", "a  b\n c"),
    ('<?xml version="1.0"?><html><head><title/><script src="a"/></head><body>XHTML</body></html>', "XHTML"),
    ("<nav><svg><title>Icon</title></svg></nav><div hidden> </div>Text", "Text"),
    (
        "<table><caption>Ages</caption><tr><th rowspan=2>a<th colspan=2>b<th rowspan=2>c"
        "<tr><td>1<td>2|3</table>",
        "Ages\n\n| a | b |  | c |\n|  | 1 | 2\\|3 |  |",
    ),
]
MARKDOWN = [
    ("# Results\n\n*t*(28) = **2.20**, *p*s<.05 and q>.1", "Results\n\nt(28) = 2.20, ps<.05 and q>.1"),
    ("A*B*C and 2*3*4", "A*B*C and 2*3*4"),
    ("*p < .05 for 2*3 cells", "*p < .05 for 2*3 cells"),
    ("χ<sup>2</sup> for <name>", "χ² for <name>"),
    ("[a](https://example.org/b) ![A crab](c.png)", "a (https://example.org/b) A crab"),
    ("N = 40[^1]\n\n[^1]: Invented", "N = 40[^1]\n\n[^1]: Invented"),
    ("| a | b |\n|---|---|\n| 1 | 2 \\| 3 |", "| a | b |\n| 1 | 2 \\| 3 |"),
    ("---\ntitle: Crabs\n---\nText", "title: Crabs\n\nText"),
    ("One <!-- a note -->\n\n<!-- never closed\n\nTwo", "One\n\n<!-- never closed Two"),
    ("<div>a <name>\n<script>\n\nTwo", "a <name> <script>\n\nTwo"),
]


@pytest.mark.parametrize(("source", "text"), HTML)
def test_html(source, text):
    assert text_from(source.encode(), "a.html") == text


@pytest.mark.parametrize(("source", "text"), MARKDOWN)
def test_markdown(source, text):
    assert text_from(source.encode(), "a.md") == text


def test_a_page_is_read_in_the_encoding_that_it_declares():
    assert text_from('<meta charset="iso-8859-7"><p>χ = α'.encode("iso-8859-7"), "a.html") == "χ = α"


@pytest.mark.parametrize(
    ("name", "source", "loss"),
    [
        ("a.html", '<div style="display: none"><p>Table 2</div>', "hidden text"),
        ("a.html", "<del>p = .04</del>", "marked as deleted"),
        ("a.html", "<nav>Home</nav>", "menus"),
        ("a.html", "<svg><text>N = 40</text></svg>", "drawings"),
        ("a.html", '<iframe src="table.html"></iframe>', "other pages"),
        ("a.md", "| a | b |\n|-|-|\n| 1 | 2 | 40 |", "extra cells"),
    ],
)
def test_what_is_left_out_is_named(name, source, loss):
    document = read_document(f"Kept.\n\n{source}".encode(), name)
    assert document["text"] == "Kept." + "\n\n| a | b |\n| 1 | 2 |" * (name == "a.md")
    assert [loss in each for each in document["warnings"]] == [True]


def test_deep_html_is_read():
    assert text_from(b"<div>" * 3000 + b"Deep", "a.html") == "Deep"


@pytest.mark.parametrize("mark", [b"> ", b"- "])
def test_markdown_is_refused_at_the_depth_where_its_text_would_be_lost(mark):
    deepest = 49 if mark == b"> " else 24
    assert text_from(mark * deepest + b"Deep", "a.md").endswith("Deep")
    assert "nested too deeply" in refusal(mark * (deepest + 1) + b"Deep", "a.md", "document_too_large")
