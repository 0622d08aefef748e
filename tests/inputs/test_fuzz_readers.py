"""Fuzzes the readers of documents, tables and SQL inside their containers, where torn bytes seldom reach."""

import contextlib
import io
import json
import re
import zipfile

import pytest
from openpyxl.worksheet.table import Table

from support.datasets import attach, xlsx
from support.documents import word_file
from support.fuzzing import WORDS, fuzz, garbled, torn
from support.hermits import ROOT
from support.pdf_page import one_page, shown
from wearer import WearerError, read_document
from wearer.core.imports.query import Query

HTML = """<!doctype html><style>@media print { .a { display: none } } p.b, #c > i { font-size: 0.5px;
color: rgb(255, 255, 255); opacity: 0.9; margin: 0 -2em; text-decoration: line-through }</style>
<h1>Title</h1><p class="b" style="position: absolute; left: -999px; font: 12pt/2 serif">Off</p>
<ol start="3" type="i" reversed><li value="7">One<sup>2</sup><li>Two<ul><li><del>Old</del></ul></ol>
<table><tr><th colspan="2">A<th rowspan="2">B<tr><td>1<td><table><tr><td>2</table></table>
<input type="checkbox" checked value="5"><select><option selected>x</select><pre>a  b</pre>
<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math><a href="http://a.test/">a</a>"""
MARKDOWN = "---\na: 1\n---\n# T\n\n3. *a* [b](c) ~~d~~\n   - [x] e[^1]\n\n> a|b\n> -|-\n> 1|2<br>\n\n[^1]: f"
WORD = {
    "body": """<w:p><w:pPr><w:pStyle w:val="S"/><w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr>
</w:pPr><w:r><w:rPr><w:sz w:val="20"/><w:color w:val="000000"/><w:strike w:val="0"/></w:rPr><w:t>One</w:t>
<w:sym w:font="Symbol" w:char="F061"/></w:r><m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r>
<m:t>2</m:t></m:r></m:den></m:f></m:oMath></w:p><w:tbl><w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr><w:tc>
<w:tcPr><w:gridSpan w:val="2"/><w:vMerge w:val="restart"/></w:tcPr><w:p><w:r><w:t>Cell</w:t></w:r></w:p>
</w:tc></w:tr></w:tbl>""",
    "numbering": """<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="4"/>
<w:numFmt w:val="upperRoman"/><w:lvlText w:val="%1."/></w:lvl><w:lvl w:ilvl="1"><w:start w:val="27"/>
<w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1.%2)"/></w:lvl></w:abstractNum><w:num w:numId="1">
<w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="1"><w:startOverride w:val="3"/></w:lvlOverride></w:num>""",
    "styles": """<w:style w:type="paragraph" w:styleId="S"><w:name w:val="heading 2"/><w:basedOn w:val="S"/>
<w:pPr><w:outlineLvl w:val="1"/></w:pPr><w:rPr><w:vanish w:val="0"/></w:rPr></w:style>""",
}
DRAWING = "q 1 0 0 1 0 0 cm 0 0 612 792 re W n 0.9 g 60 640 300 80 re f 0 0 0 rg 1 w 60 675 m 360 675 l S "
DRAWING += "".join(shown(f"Cell {x} {y}", x, y) for x in (72, 200, 300) for y in (700, 680, 660))
DRAWING += "/OC /L BDC /S gs BT /G 30 Tf 0 1 -1 0 40 300 Tm 90 Tz 2 Ts 1 Tc [(Up) -250 (hill)] TJ ET EMC Q "
DRAWING += shown("A line that is bro-", 72, 500) + shown("ken.", 72, 488) + shown("2", 92, 492, 6)
PAGE = {
    "page": "/Rotate 0 /CropBox [0 0 612 792] /Annots [<< /Subtype /Widget /FT /Tx /T (Name) /V (Ada) /F 4 "
    "/Rect [72 400 200 420] >> << /Subtype /StrikeOut /Rect [70 498 99 509] "
    "/QuadPoints [70 509 99 509 70 498 99 498] >>]",
    "resources": "/ExtGState << /S << /ca 0.5 /BM /Normal >> >> /Properties << /L << /Type /OCG >> >>",
    "font": "<< /Subtype /Type1 /BaseFont /Symbol /FirstChar 85 /Widths [500 600] "
    "/Encoding << /Differences [85 /uni0041 /H11005] >> >>",
}
SHEET = """Report 2025,,,,,
,Sales,,,,
Region,2024,2025,,Day,Took
North,"1,200",$1.5k,,3/4/2025,1:05:00
South,(7),< 5,,Jan-25,25:10
Total,1193,1505,,,
,,,,,
name,share,,,,
a; b,12%,,,,
Source: invented,,,,,
"""
QUERIES = [
    'WITH c(x, y) AS (SELECT t.s, n + 1 FROM t) SELECT sum(x), avg("y") * 2 AS [a b] FROM c WHERE x > 3',
    "SELECT median(n) OVER (PARTITION BY s ORDER BY d ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM t",
    "SELECT CASE WHEN s < 5 THEN -s ELSE CAST(s AS REAL) END, max(s) /* a */ FROM t GROUP BY 1 ORDER BY s",
    "SELECT strftime('%Y', a.d) = '2025', round(b.n / 2, 1) FROM t a JOIN (SELECT * FROM t) b USING (n) -- b",
]


def revalued(xml, pick):
    """Still XML, with other values in some attributes or cells."""
    values = list(re.finditer(r'(?<==")[^"]{0,20}(?=")|(?<=<v>)[^<]*', xml))
    odd = [each for each in WORDS if each.isprintable() and each not in '<"'] + ["-1", "99999", "A1:XFD9999"]
    for value in sorted(pick.sample(values, pick.choice([1, 1, 2])), key=lambda each: -each.start()):
        xml = xml[: value.start()] + pick.choice([*odd, pick.choice(values)[0]]) + xml[value.end() :]
    return xml


def _text(data, name):
    text = read_document(data, name)["text"]
    assert text.encode() and not re.search("[\0\r\ufdd0-\ufdd2]", text)
    return text


def web_pages(pick):
    page = pick.choice([garbled, revalued])(HTML, pick)
    return _text(page.encode(), "a.html").count("vii. One")


def markdown(pick):
    return _text(garbled(MARKDOWN, pick).encode(), "a.md").count("| 1 |")


def word_files(pick):
    name = pick.choice(list(WORD))
    changed = pick.choice([garbled, revalued, revalued])(WORD[name], pick)
    return _text(word_file(**WORD | {name: changed}), "a.docx")


def pdf_pages(pick):
    parts = PAGE | {"content": DRAWING}
    name = pick.choice([*parts, "content", "content"])
    parts[name] = garbled(parts[name], pick).encode("latin-1", "replace").decode("latin-1")
    return _text(one_page(**parts), "a.pdf").count("broken")


def _tables(name, content):
    dataset = attach({name: content})
    with contextlib.closing(dataset.connection):
        return dataset.tables and [dataset.tables, dataset.warnings]


def sheets(pick):
    return _tables("t.csv", garbled(SHEET, pick))


def _arranged(sheet):
    sheet.merge_cells("B2:C2")
    sheet.add_table(Table(displayName="Shares", ref="A8:B9"))
    sheet.row_dimensions[5].hidden = True
    sheet["C4"], sheet["F4"] = 0.5, 1.25
    sheet["C4"].number_format, sheet["F4"].number_format = "0.0%", "[h]:mm"


WORKBOOK = zipfile.ZipFile(io.BytesIO(xlsx(_arranged, a=[row.split(",") for row in SHEET.splitlines()])))


def workbooks(pick):
    changed = pick.choice(["worksheets/sheet1", "worksheets/sheet1", "tables/table1", "styles", "workbook"])
    return _workbook(changed, lambda xml: revalued(xml, pick))


def _workbook(changed, change):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in WORKBOOK.namelist():
            part = WORKBOOK.read(name).decode()
            archive.writestr(name, change(part) if name == f"xl/{changed}.xml" else part)
    return _tables("t.xlsx", content.getvalue())


def old_workbooks(pick):
    whole, at = (ROOT / "tests/samples/shifts.xls").read_bytes(), pick.randrange(2400)
    return _tables("t.xls", whole[:at] + torn(whole[at : at + 8], pick).ljust(8)[:8] + whole[at + 8 :])


def checked_queries(pick):
    last = pick.choice(["", "soon,5,3 boxes\n"])
    dataset = attach({"t.csv": f"d,n,s\n2024-02-29,3,8\n2025-01-01,4,7\n{last}"})
    with contextlib.closing(dataset.connection):
        return json.loads(Query(dataset, 4000).answer(garbled(pick.choice(QUERIES), pick)).reply).get("rows")


PARSERS = {web_pages: 40, markdown: 20, word_files: 20, pdf_pages: 30, sheets: 50, workbooks: 20}
PARSERS |= {old_workbooks: 40, checked_queries: 40}


@pytest.mark.parametrize("parser", PARSERS)
def test_bad_input_gives_a_result_or_our_own_error(parser):
    fuzz(parser, PARSERS[parser])


def test_a_workbook_with_a_missing_style_prints_nothing(capsys):
    with pytest.raises(WearerError, match="not a readable xlsx"):
        _workbook("styles", lambda xml: xml.replace('name="Normal" xfId="0"', 'name="Normal" xfId="9"'))
    assert capsys.readouterr().out == ""
