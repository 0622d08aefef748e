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


def field(kind, result=""):
    begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{kind}</w:ffData></w:fldChar></w:r>'
    return f'{begin}{result}<w:r><w:fldChar w:fldCharType="end"/></w:r>'


def control(content, look=""):
    return f"<w:sdt><w:sdtPr>{look}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def style(name, inside):
    return f'<w:style w:styleId="{name}">{inside}</w:style>'


SIZES = '<w:listEntry w:val="Small"/><w:listEntry w:val="Large"/>'
BOX = f"<w:txbxContent>{p('Boxed')}</w:txbxContent>"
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
    "not struck": p(run("not struck", '<w:strike w:val="0"/>')),
    "☑ yes ☐ no": p(
        '<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>',
        " yes ",
        run("o", '<w:rFonts w:ascii="Wingdings"/>'),
        " no",
    ),
    "Size: Large": p("Size: ", field(f'<w:ddList><w:result w:val="1"/>{SIZES}</w:ddList>')),
    "Size: Small": p("Size: ", field(f"<w:ddList>{SIZES}</w:ddList>")),
    "Crates: 48": p("Crates: ", field("<w:textInput/>", run("48"))),
    "Name: Ada": p("Name: ", control(run("Ada"))),
    "Name:": p("Name: ", control(run("Click here"), "<w:showingPlcHdr/>")),
    "Rivers": p('<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>', "R") + p("ivers"),
    "שלום 48 עולם": p("<w:pPr><w:bidi/></w:pPr>", run("שלום ", "<w:rtl/>"), "48", run(" עולם", "<w:rtl/>")),
    "See\n\nBoxed": p("See", f"<w:r><w:drawing><w:wsp>{BOX}</w:wsp></w:drawing></w:r>"),
    "Once\n\nBoxed": p(
        "Once",
        f"<w:r><w:AlternateContent><w:Choice><w:drawing>{BOX}</w:drawing></w:Choice>"
        f"<w:Fallback><w:pict>{BOX}</w:pict></w:Fallback></w:AlternateContent></w:r>",
    ),
    "<b> & c": p(run("&lt;b&gt; &amp; c")),
}


@pytest.mark.parametrize("text", PARAGRAPHS)
def test_a_paragraph(text):
    assert read(PARAGRAPHS[text]) == text


def test_a_superscript_that_comes_from_a_style():
    style = f'<w:style w:type="character" w:styleId="Up"><w:name w:val="Up"/><w:rPr>{UP}</w:rPr></w:style>'
    assert read(p("N = 10", run("2", '<w:rStyle w:val="Up"/>')), styles=style) == "N = 10²"


@pytest.mark.parametrize("look", ["strike", "dstrike", "vanish"])
def test_text_that_a_style_strikes_or_hides(look):
    styles = style("Base", f"<w:rPr><w:{look}/></w:rPr>") + style("Gone", '<w:basedOn w:val="Base"/>')
    body = p(run("14", '<w:rStyle w:val="Gone"/>'), "30")
    body += p('<w:pPr><w:pStyle w:val="Gone"/></w:pPr>', "not ", run("days", f'<w:{look} w:val="0"/>'))
    document = read_document(word_file(body, styles=styles), "a.docx")
    assert (document["text"], len(document["warnings"])) == ("30\n\ndays", 1)


def test_what_is_struck_joins_no_figures():
    struck = "<m:r><w:rPr><w:strike/></w:rPr><m:t>4</m:t></m:r>"
    body = p("14", run(" or ", "<w:strike/>"), "30, ", f"<m:oMath>{struck}<m:r><m:t>5</m:t></m:r></m:oMath>")
    assert read_document(word_file(body), "a.docx")["text"] == "14 30, 5"


def test_a_file_that_is_all_struck_says_so():
    assert "struck out" in refusal(word_file(p(run("Void", "<w:strike/>"))), "a.docx")


def level(n, kind, pattern, more="", start=1):
    rule = f'<w:start w:val="{start}"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{pattern}"/>'
    return f'<w:lvl w:ilvl="{n}">{rule}{more}</w:lvl>'


def scheme(name, *levels):
    return f'<w:abstractNum w:abstractNumId="{name}">{"".join(levels)}</w:abstractNum>'


def listed(name, of, override=""):
    override = override and f'<w:lvlOverride w:ilvl="0">{override}</w:lvlOverride>'
    return f'<w:num w:numId="{name}"><w:abstractNumId w:val="{of}"/>{override}</w:num>'


def item(name, depth=0, mark="", words="x"):
    place = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{name}"/></w:numPr>'
    return p(f"<w:pPr>{place}<w:rPr>{mark}</w:rPr></w:pPr>", words)


def styled(name):
    return p(f'<w:pPr><w:pStyle w:val="{name}"/></w:pPr>', "x")


NUMBERING = "".join(
    [
        scheme(
            1,
            level(0, "decimal", "%1."),
            level(1, "decimal", "%1.%2", '<w:pStyle w:val="Sub"/>'),
            level(2, "lowerLetter", "%1.%2(%3)"),
        ),
        scheme(
            2,
            level(0, "upperRoman", "Article %1", start=4),
            level(1, "decimalZero", "%1.%2", '<w:isLgl/><w:lvlRestart w:val="0"/>'),
        ),
        scheme(3, '<w:numStyleLink w:val="Head"/>'),
        listed(1, 1),
        listed(2, 1, '<w:startOverride w:val="1"/>'),
        listed(3, 1),
        listed(4, 2),
        listed(5, 3),
        listed(6, 1, level(0, "upperLetter", "%1)", start=26)),
        listed(7, 1, level(0, "chineseCounting", "第%1条", start=20)),
        listed(8, 1, level(0, "bullet", "•")),
        listed(9, 1, level(0, "thaiCounting", "%1.")),
    ]
)
NUMBERED = '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
LISTS = {
    "1. 1.1 1.2 1.2(a) 2. 2.1": [item(1), item(1, 1), item(1, 1), item(1, 2), item(1), item(1, 1)],
    "1. 2. 1. 2.": [item(1), item(1), item(2), item(2)],
    "1. 2. 3.": [item(1), item(0), item(3), item(5)],
    "Article IV 4.01 Article V 5.02": [item(4), item(4, 1), item(4), item(4, 1)],
    "1. 1.1 2.": [styled("Head"), styled("Sub"), styled("Head")],
    "Z) AA) BB)": [item(6)] * 3,
    "第二十条 第二十一条": [item(7)] * 2,
    "- -": [item(8)] * 2,
    "1. 3.": [item(1), item(1, 0, "<w:strike/>", run("x", "<w:strike/>")), item(1)],
    "1. 2.": [item(1), item(1, 0, "<w:del/>", "<w:del/>"), item(1)],
}


@pytest.mark.parametrize("labels", LISTS)
def test_paragraphs_have_the_numbers_that_word_shows(labels):
    styles = style("Head", NUMBERED) + style("Sub", '<w:basedOn w:val="Head"/>')
    file = word_file("".join(LISTS[labels]), numbering=NUMBERING, styles=styles)
    assert [word for word in read_document(file, "a.docx")["text"].split() if word != "x"] == labels.split()


def test_a_style_of_numbers_that_is_not_known_is_named():
    document = read_document(word_file(item(9), numbering=NUMBERING), "a.docx")
    assert (document["text"], "plain numbers" in document["warnings"][0]) == ("1. x", True)


def test_a_table_keeps_its_subheadings_numbers_and_inner_tables():
    inner = f"<w:tc><w:tbl>{row('S', '1')}{row('L', '2')}</w:tbl></w:tc>"
    rows = [
        row("No.", "Item", look="<w:tblHeader/>"),
        row(cell("Fruit", '<w:gridSpan w:val="2"/>')),
        row(f"<w:tc>{item(1, words='')}</w:tc>", inner),
        row(control(cell("Click here"), "<w:showingPlcHdr/>"), f"<w:tc>{p('Red')}{p('apples')}</w:tc>"),
    ]
    assert read(f"<w:tbl>{''.join(rows)}</w:tbl>", numbering=NUMBERING).split("\n") == [
        "| No. | Item |",
        "| Fruit |  |",
        r"| 1. | [S \| 1] [L \| 2] |",
        "|  | Red apples |",
    ]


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
    "struck out": run("not", "<w:strike/>") + run("never", "<w:dstrike/>"),
    "ActiveX": "<w:r><w:object><w:control/></w:object></w:r>",
    "draw a number": "<w:r><w:instrText> LISTNUM </w:instrText></w:r>",
    "comments": '<w:r><w:commentReference w:id="0"/></w:r>',
    "MathType": '<w:r><w:object><o:OLEObject xmlns:o="urn:o"/></w:object></w:r>',
    "charts": '<w:r><w:drawing><c:chart xmlns:c="urn:c"/></w:drawing></w:r>',
    "another document": "<w:altChunk/>",
    "symbol font": '<w:r><w:sym w:font="Unheard Of" w:char="F061"/></w:r>',
}


@pytest.mark.parametrize("loss", LOSSES)
def test_what_is_left_out_is_named(loss):
    document = read_document(word_file(p("Kept.", LOSSES[loss])), "a.docx")
    assert document["text"] == "Kept." + "\ufffd" * (loss == "symbol font")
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
