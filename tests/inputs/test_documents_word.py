import io
import zipfile

import pytest

from support.documents import refusal, text_from, word_file
from wearer import read_document

UP, DOWN = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def p(*runs):
    return f"<w:p>{''.join(each if each.startswith('<') else run(each) for each in runs)}</w:p>"


def row(*cells, look=""):
    listed = "".join(each if each.startswith("<") else cell(each) for each in cells)
    return f"<w:tr><w:trPr>{look}</w:trPr>{listed}</w:tr>"


def cell(text, look=""):
    return f"<w:tc><w:tcPr>{look}</w:tcPr>{p(text)}</w:tc>"


def math(name, **parts):
    inside = "".join(f"<m:{part}><m:r><m:t>{text}</m:t></m:r></m:{part}>" for part, text in parts.items())
    return f"<m:oMath><m:{name}>{inside}</m:{name}></m:oMath>"


def read(body, **parts):
    return text_from(word_file(body, **parts), "a.docx")


PARAGRAPHS = {
    "10⁻³": p("10", run("−", UP + "<w:i/>"), run("3", UP)),
    "F1,28 and 10_2": p("F", run("1,28", DOWN), " and 10", run("2", DOWN)),
    "N = 10²": p("N = 10", run("2", '<w:position w:val="6"/>')),
    "moved up": p("moved ", run("up", '<w:position w:val="6"/>')),
    "χ and α": p(
        run("c", '<w:rFonts w:ascii="Symbol"/>'), " and ", '<w:r><w:sym w:font="Symbol" w:char="F061"/></w:r>'
    ),
    "χ²": p(math("sSup", e="χ", sup="2")),
    "(a+b)/2": p(math("f", num="a+b", den="2")),
    "see Table 1": p("see ", f'<w:fldSimple w:instr="REF a">{run("Table 1")}</w:fldSimple>'),
    "one two": p("one", '<w:r><w:br w:type="page"/></w:r>', "two"),
    "<b> & c": p(run("&lt;b&gt; &amp; c")),
}


@pytest.mark.parametrize("text", PARAGRAPHS)
def test_a_paragraph(text):
    assert read(PARAGRAPHS[text]) == text


def test_a_superscript_that_comes_from_a_style():
    style = f'<w:style w:type="character" w:styleId="Up"><w:name w:val="Up"/><w:rPr>{UP}</w:rPr></w:style>'
    assert read(p("N = 10", run("2", '<w:rStyle w:val="Up"/>')), styles=style) == "N = 10²"


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_notes_are_marked_and_listed_last(kind):
    body = p("N = 40", f'<w:r><w:rPr>{UP}</w:rPr><w:{kind}Reference w:id="7"/></w:r>', ".") + p("Later.")
    notes = {f"{kind}s": f'<w:{kind} w:id="7">{p("Two escaped.")}</w:{kind}>'}
    assert read(body, **notes) == "N = 40[1].\n\nLater.\n\n1. Two escaped."


def test_cells_stay_under_their_heads():
    rows = [
        row(cell("Group", '<w:vMerge w:val="restart"/>'), cell("Score", '<w:gridSpan w:val="2"/>')),
        row(cell("", "<w:vMerge/>"), "M", "SD"),
        row("3.4", "1.1", look='<w:gridBefore w:val="1"/>'),
    ]
    assert read(f"<w:tbl>{''.join(rows)}</w:tbl>") == "| Group | Score |  |\n|  | M | SD |\n|  | 3.4 | 1.1 |"


def test_tracked_changes_are_read_as_accepted():
    body = p(
        f"<w:moveFrom>{run('Then ')}</w:moveFrom>",
        "p = .0",
        "<w:del><w:r><w:delText>4</w:delText></w:r></w:del>",
        f"<w:ins>{run('6')}</w:ins><w:moveTo>{run(' then')}</w:moveTo>",
    )
    table = f"<w:tbl>{row('a', '1')}{row('b', '2', look='<w:del/>')}</w:tbl>"
    document = read_document(word_file(body + table), "a.docx")
    assert document["text"] == "p = .06 then\n\n| a | 1 |"
    assert document["warnings"] == ["It has tracked changes, and was read as if all were accepted."]


LOSSES = {
    "hidden text": run("secret", "<w:vanish/>"),
    "comments": '<w:r><w:commentReference w:id="0"/></w:r>',
    "MathType": '<w:r><w:object><o:OLEObject xmlns:o="urn:o"/></w:object></w:r>',
    "charts": '<w:r><w:drawing><c:chart xmlns:c="urn:c"/></w:drawing></w:r>',
    "another document": "<w:altChunk/>",
    "symbol font": '<w:r><w:sym w:font="Unheard Of" w:char="F061"/></w:r>',
}


@pytest.mark.parametrize("loss", LOSSES)
def test_what_is_left_out_is_named(loss):
    document = read_document(word_file(p("Kept.", LOSSES[loss])), "a.docx")
    assert document["text"] == "Kept."
    assert [loss in each for each in document["warnings"]] == [True]


@pytest.mark.parametrize(
    ("unit", "count", "cause"),
    [
        ("<w:p/>", 8_000_000, "unpacks to far more"),
        ("<w:p/>", 600_001, "600,000 elements"),
        (p("ab " * 1000), 5000, "2,000,000 characters"),
        ("<w:tbl><w:tr><w:tc>", 30, "nested too deeply"),
    ],
    ids=["zip bomb", "elements", "characters", "depth"],
)
def test_a_file_past_a_limit_is_refused_before_it_is_converted(unit, count, cause, monkeypatch):
    monkeypatch.setattr("mammoth.convert_to_html", lambda *_, **__: pytest.fail("It was converted."))
    assert cause in refusal(word_file(unit * count), "a.docx", "document_too_large")


def test_entities_are_never_expanded():
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(word_file(p("&e;")))) as given, zipfile.ZipFile(packed, "w") as made:
        for name in given.namelist():
            made.writestr(name, b'<!DOCTYPE d [<!ENTITY e "expanded">]>' + given.read(name))
    assert "damaged" in refusal(packed.getvalue(), "a.docx")
