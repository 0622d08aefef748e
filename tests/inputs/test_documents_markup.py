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
    ("<ol type=a start=26><li>x<li>x<ol type=I start=4><li>x</ol></ol>", "z. x\n\naa. x\n\nIV. x"),
    ("<ol reversed><li>a<li>b</ol><ol start=-1><li>c<li>d</ol>", "2. a\n\n1. b\n\n-1. c\n\n0. d"),
    ("<style>ol ol{list-style:inside lower-roman}</style><ol><li>a<ol><li>b", "1. a\n\ni. b"),
    ("<input type=checkbox checked>Paid<input type=radio>Card", "☒ Paid ☐ Card"),
    ("Crates<input value=48>Name<input placeholder=Ada><input type=password value=a>", "Crates 48 Name"),
    ("<select><option>S<option selected>L</select><select><option>M<option>X</select>", "L M"),
    ("Size<select><option value=''>Choose<option>L</select>", "Size"),
    ("<select multiple><option selected>a<option>b<option selected>c</select>", "a, c"),
    ("Note<textarea placeholder=x>One\ntwo</textarea>", "Note One\ntwo"),
    ("<div style='float:left'>R</div><p>ivers <b style='float:left'>A</b> cap", "Rivers A cap"),
    ("<div style='float:left'>A</div><p>Paris", "A\n\nParis"),
    ("<p style='display:flex'><b>14</b><b>30</b></p>1<b style='display:block'>2</b>", "14 30\n\n1\n\n2"),
    ("寄居蟹\n  住在<b>壳</b>\n里。\nOK 한국\n말", "寄居蟹住在壳里。 OK 한국 말"),
    ("<ruby>蟹<rt>かに</ruby>です <p dir=rtl>שלום 48", "蟹です\n\nשלום 48"),
    ("<style>@media print{p{display:none}} p:hover,body{display:none}</style><p>Seen", "Seen"),
    ("<style>div > .a.on{display:block} .a{display:none}</style><div><p class='a on'>Seen", "Seen"),
    ("<p style='font-size:0'><b style='font-size:9px'>Seen</b>", "Seen"),
    ("<table><tfoot><tr><td>Sum<td>3<tbody><tr><td rowspan=9>日<br>本<td>3", "| 日本 | 3 |\n| Sum | 3 |"),
    ("<table><tr><td rowspan=0>a<td>1" + "<tr><td>2" * 150, "| a | 1 |" + "\n|  | 2 |" * 150),
    ("<table><tr><td>Menu<td><table><tr><td>a<td>1</table></table>", "Menu\n\n| a | 1 |"),
]
MARKDOWN = [
    (
        "- [x] Paid\n- [ ] Sent\n- [x](https://example.org)",
        "- ☒ Paid\n\n- ☐ Sent\n\n- x (https://example.org)",
    ),
    ("3. a\n3. b", "3. a\n\n4. b"),
    ("<input checked type=checkbox> ~5 to ~6", "☒ ~5 to ~6"),
    ("寄居蟹\n住在壳里", "寄居蟹住在壳里"),
    ("[![a [b]](c.png)](https://example.org) [[d]]", "a [b] (https://example.org) [[d]]"),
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
        ("a.html", "<s>a</s><strike>b</strike><u style='text-decoration: red line-through'>c</u>", "struck"),
        ("a.html", "<style>.old{text-decoration-line:line-through}</style><p class=old>14", "struck"),
        ("a.html", "<style>/* a */ @media screen{#b,.c{display:none}}</style><p class=c>a", "hidden text"),
        ("a.html", "<style>p{display:none!important}</style><p style='display:block'>a", "hidden text"),
        ("a.html", "<p style='visibility:hidden'>a<p style='font-size:0px'>b</p><dialog>c", "hidden text"),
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


@pytest.mark.parametrize(
    ("name", "source", "text"),
    [
        ("a.html", "14<s> or </s>30", "14 30"),
        ("a.md", "is ~~not~~ due in ~~14~~30 or <s>5</s>6", "is due in 30 or 6"),
        ("a.html", "<ol><li style='text-decoration:line-through'>a<li hidden>b<li>c", "2. c"),
        ("a.html", "<table><tr><td>a<td style='visibility:hidden'>b<td><s>1</s>2", "| a |  | 2 |"),
    ],
)
def test_what_is_struck_leaves_the_rest_in_its_place(name, source, text):
    assert read_document(source.encode(), name)["text"] == text


def test_style_sheets_get_only_so_much_work():
    rules = "".join(f".a{n} p{{display:none}}" for n in range(1000))
    document = read_document(f"<style>{rules}</style>{'<p>a' * 300}".encode(), "a.html")
    assert (document["text"].count("a"), "too intricate" in document["warnings"][0]) == (300, True)


def test_brackets_that_open_no_link_are_not_searched_from(monkeypatch):
    monkeypatch.setattr("markdown_it.helpers.parseLinkLabel", lambda *_: pytest.fail("It searched."))
    assert text_from(b"[![a] " * 100, "a.md") == ("[![a] " * 100).strip()


def test_deep_html_is_read():
    assert text_from(b"<div>" * 3000 + b"Deep", "a.html") == "Deep"


@pytest.mark.parametrize("mark", [b"> ", b"- "])
def test_markdown_is_refused_at_the_depth_where_its_text_would_be_lost(mark):
    deepest = 49 if mark == b"> " else 24
    assert text_from(mark * deepest + b"Deep", "a.md").endswith("Deep")
    assert "nested too deeply" in refusal(mark * (deepest + 1) + b"Deep", "a.md", "document_too_large")
