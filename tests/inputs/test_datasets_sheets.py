"""Several tables in a grid, headers of several rows, and what a workbook's formats mean."""

import datetime
import hashlib
import io
import zipfile

import pytest
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

from support.datasets import attach, xlsx
from support.growing_files import USE, workbook
from support.hermits import ROOT
from wearer.core.runs.resumption import same_dataset
from wearer.errors import Refused
from wearer.inputs.datasets import Source
from wearer.inputs.datasets.load import load

SAMPLES = ROOT / "tests/samples"


def tables(dataset):
    """Each as text: cells between commas, and rows between slashes."""
    found = []
    for table in dataset.tables:
        cursor = dataset.connection.execute(f'SELECT * FROM "{table["name"]}"')
        rows = [[column[0] for column in cursor.description], *cursor]
        found.append("/".join(",".join("" if cell is None else str(cell) for cell in row) for row in rows))
    return found


def cells(text):
    return [[int(c) if c.isdigit() else c or None for c in row.split(",")] for row in text.split("/")]


def warned(dataset):
    return " ".join(dataset.warnings)


@pytest.fixture(params=["csv", "xlsx"])
def read(request):
    def read(text, **reading):
        data = text.replace("/", "\n") if request.param == "csv" else xlsx(s=cells(text))
        return attach({f"t.{request.param}": data}, **reading)

    return read


SALES, STAFF = "item,sold/tea,10/jam,25/oil,7", "office,staff/north,12/south,9"
LONG = "item,sold/" + "/".join(f"i{n},{n * n % 97}" for n in range(397))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{SALES}///{STAFF}", [SALES, STAFF]),
        (f"{LONG}///{STAFF}///{SALES}", [LONG, STAFF, SALES]),
        (f"Sales/{SALES}/Total,42//Staff//{STAFF}", [SALES, STAFF]),
        (f"May/{SALES}//June/item,sold/tea,3/jam,4", [SALES, "item,sold/tea,3/jam,4"]),
        (f"{SALES}//who,town,job/Ann,Oslo,cook", [SALES, "who,town,job/Ann,Oslo,cook"]),
        (f"{SALES}//land,2023,2024/UK,5,6", [SALES, "land,2023,2024/UK,5,6"]),
        ("item,sold,,office,staff/tea,10,,north,12/jam,25,,south,9/oil,7,,,", [SALES, STAFF]),
        ("item,n,,item,m/tea,1,,jam,5/oil,3,,tea,8", ["item,n/tea,1/oil,3", "item,m/jam,5/tea,8"]),
        # One table.
        ("item,sold/tea,10//jam,25///oil,7", [SALES]),
        ("item,sold/tea,10/jam,25///item,sold/oil,7", [SALES]),
        ("item,sold/tea,10///jam,2010/oil,7", ["item,sold/tea,10/jam,2010/oil,7"]),
        ("who,town/Ann,Oslo/Bo,Kiel///Cy,Bonn/Di,Rome", ["who,town/Ann,Oslo/Bo,Kiel/Cy,Bonn/Di,Rome"]),
        ("item,a,,b,c/tea,1,,5,9/jam,3,,8,4/oil,7,,,", ["item,a,b,c/tea,1,5,9/jam,3,8,4/oil,7,,"]),
        ("Account,Savings/Number,42//day,item,n/Mo,tea,1/Tu,jam,5", ["day,item,n/Mo,tea,1/Tu,jam,5"]),
        # Headers.
        (",2023,,2024,/area,a,b,a,b/x,1,2,3,5", ["area,2023 a,2023 b,2024 a,2024 b/x,1,2,3,5"]),
        ("area,Q1,Q1,Q2,Q2/,a,b,a,b/x,1,2,3,5", ["area,Q1 a,Q1 b,Q2 a,Q2 b/x,1,2,3,5"]),
        ("Report,,,,/,In,,Out,/area,a,b,c,d/x,1,2,3,5", ["area,In a,In b,Out c,Out d/x,1,2,3,5"]),
        (
            ",A,,,,B,,,/,p,,q,,p,,q,/k,m,n,m,n,m,n,m,n/x,1,2,3,5,8,9,7,6",
            ["k,A p m,A p n,A q m,A q n,B p m,B p n,B q m,B q n/x,1,2,3,5,8,9,7,6"],
        ),
        (",Sales,/area,a,b/x,1,2/y,5,9", ["area,a,b/x,1,2/y,5,9"]),
        ("see,,,here/and,,this,/k,a,b,c/x,1,2,4/y,5,9,7", ["k,a,b,c/x,1,2,4/y,5,9,7"]),
    ],
    ids=lambda value: value[:50] if isinstance(value, str) else "",
)
def test_the_tables_in_a_grid(read, text, expected):
    assert tables(read(text)) == expected


def test_a_row_that_could_be_data_or_a_header_is_kept_and_named(read):
    dataset = read(text := f"{SALES}//ham,unsold/rye,4")
    assert tables(dataset) == [text.replace("//", "/")]
    assert "Row 6 was read as data" in warned(dataset)


def test_a_chosen_header_makes_one_table_and_a_later_table_takes_its_own_choices(read):
    text = f"{SALES}///{STAFF}"
    assert tables(read(text, header_row=1)) == [f"{SALES}/{STAFF}"]
    part = read(text).tables[1]["part"]
    assert tables(read(text, sheets={part: {"leave_out": [8]}})) == [SALES, "office,staff/south,9"]


def test_a_choice_for_the_first_table_leaves_the_next_alone(read):
    text = f"{SALES}///{STAFF}/Total,21"
    part = read(text).tables[0]["part"]
    assert part and tables(read(text, sheets={part: {"leave_out": []}})) == [SALES, STAFF]


def test_declared_tables():
    def declare(sheet):
        sheet.add_table(Table(displayName="Sales", ref="A2:B6", totalsRowCount=1))
        sheet.add_table(Table(displayName="Staff", ref="C2:D3"))  # its last row was typed under it

    text = "a,note/item,sold,office,staff/tea,10,north,12/jam,25,south,9/oil,7/Mean,14"
    file = {"t.xlsx": xlsx(declare, s=cells(text))}
    dataset = attach(file)
    assert tables(dataset) == [SALES, STAFF]
    assert [table["name"] for table in dataset.tables] == ["t_Sales", "t_Staff"]
    assert "row 6 “Mean, 14”" in warned(dataset) and "starting with “a, note”" in warned(dataset)
    assert tables(attach(file, leave_out=[]))[0] == f"{SALES}/Mean,14"


def test_a_table_that_is_not_declared_is_read_beside_one_that_is():
    book = xlsx(
        lambda sheet: sheet.add_table(Table(displayName="S", ref="A1:B4")), s=cells(f"{SALES}//{STAFF}")
    )
    assert tables(attach({"t.xlsx": book})) == [SALES, STAFF]


def formatted(form, *values):
    def edit(sheet):
        for (cell,) in sheet["B2" : f"B{len(values) + 1}"]:
            cell.number_format = form

    return xlsx(edit, s=[["k", "v"], *(["x", value] for value in values)])


def column(data, **reading):
    dataset = attach({"t": data}, **reading)
    return [row[-1] for row in dataset.connection.execute("SELECT * FROM t")], warned(dataset)


@pytest.mark.parametrize(
    ("form", "values", "expected"),
    [
        ("0%", [0.07, 1, "20%"], [7, 100, 20]),
        ("0.000%", [0.01234, -0.05678], [1.234, -5.678]),
        ('0"%"', [7, 20], [7, 20]),
        ("[h]:mm", [0.25, 0.5, "1:30"], [6, 12, 1.5]),
        ("h:mm", [0.25, 0.5], ["06:00:00", "12:00:00"]),
    ],
)
def test_number_formats(form, values, expected):
    assert column(formatted(form, *values))[0] == expected


@pytest.mark.parametrize(
    ("text", "expected", "warning"),
    [
        ("k,v/a,37:30/b,8:45/c,-0:30/d,", [37.5, 8.75, -0.5, None], "numbers of hours"),
        ("k,duration/a,1:30:00/b,0:00:36", [1.5, 0.01], "numbers of hours"),
        ("k,v/a,37:30/b,1:02:10", ["37:30", "1:02:10"], "hours or minutes"),
        ("k,v/a,09:30/b,24:00", ["09:30", "24:00"], ""),
        ("k,score/a,31:28/b,25:30", ["31:28", "25:30"], ""),
        ('k,v/a,"1,2"/b,3/c,"1,2,4"/d,2', ["1,2", "3", "1,2,4", "2"], "list of choices"),
        ("k;v/a;1,2/b;3/c;1,2,4/d;2", ["1,2", "3", "1,2,4", "2"], "list of choices"),
        ("k;v/a;1,2/b;3", [1.2, 3], "could list choices"),
        ('k,v/"0,25","1,2"/"7,75",3', [1.2, 3], ""),
    ],
)
def test_durations_and_choices(text, expected, warning):
    values, warnings = column(text.replace("/", "\n"))
    assert values == expected
    assert warning in warnings if warning else not warnings


def test_durations_and_choices_can_be_overruled():
    assert column("k,v\na,37:30", types={"v": "text"})[0] == ["37:30"]
    assert column("k,v\na,7:30", types={"v": "number"})[0] == [7.5]
    assert column('k,v\na,"1,2"', types={"v": "number"})[0] == [1.2]


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        ("<t>a_x000D_\nb</t>", "a\nb"),
        ("<t>a_x005F_x000D_b</t>", "a_x000D_b"),
        ("<t>_xD83D__xDE00_</t>", "😀"),
        ("<r><rPr><strike/></rPr><t>14</t></r><r><t>30 days</t></r>", "30 days"),
    ],
)
def test_text_is_read_as_it_is_shown(xml, text):
    inline = '<row><c t="inlineStr"><is>{}</is></c></row>'.format
    rows = f"{inline('<t>v</t>')}<row>{USE}</row>{inline(xml)}"
    assert column(workbook(rows, f"<si>{xml}</si>"))[0] == [text, text]


def test_struck_and_hidden_rows_are_named():
    book = xlsx(lambda sheet: setattr(sheet["A3"], "font", Font(strike=True)), s=cells(SALES))
    assert "Struck cells were read like any others, in row 3." in column(book)[1]
    warnings = column((SAMPLES / "shifts.xls").read_bytes())[1]
    assert "in row 4." in warnings and "hidden rows" in warnings


@pytest.mark.parametrize(
    "changes",
    [
        {"xl/": "book/"},
        {
            "schemas.openxmlformats.org/spreadsheetml/2006": "purl.oclc.org/ooxml/spreadsheetml",
            "schemas.openxmlformats.org/officeDocument/2006": "purl.oclc.org/ooxml/officeDocument",
        },
    ],
    ids=["moved", "strict"],
)
def test_an_unusual_workbook_keeps_its_formats(changes):
    def changed(text):
        for old, new in changes.items():
            text = text.replace(old, new)
        return text

    usual, file = io.BytesIO(formatted("yyyy-mm-dd", datetime.date(2025, 1, 31))), io.BytesIO()
    with zipfile.ZipFile(usual) as source, zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            target.writestr(changed(name), changed(source.read(name).decode()))
    assert column(file.getvalue())[0] == ["2025-01-31"]


def test_an_ods_is_refused_by_name():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", "")
    with pytest.raises(Refused, match="such as an ods"):
        attach({"t.ods": file.getvalue()})


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("multiselect.csv", "id,days_chosen/1,1.2/"),
        ("two_headers.csv", "region,units,returns,units_2,returns_2/"),
        ("stacked.xlsx", "product,revenue/tea,100/jam,250/oil,70/office,staff/"),
        ("percent.xlsx", "shop,margin/a,0.4/"),
        ("duration.xlsx", "crew,worked/a,37:30:00/"),
    ],
)
def test_a_run_of_an_earlier_release_goes_on_with_what_it_saw_and_says_so(name, start):
    data = (SAMPLES / name).read_bytes()
    recorded = [{"name": name, "sha256": hashlib.sha256(data).hexdigest()}]
    source = Source(name, len(data), lambda: io.BytesIO(data))
    dataset = same_dataset(recorded, [source], lambda sources: load(sources, lambda *_: None))
    assert tables(dataset)[0].startswith(start)
    assert "earlier release" in warned(dataset)
    assert dataset.files == recorded
