"""Tables, drop caps, turned text and other scripts. Every name and figure here is invented."""

import math

import pytest

from support.documents import as_text, text_from
from support.pdfs import Pdf, changed, width
from wearer.inputs.documents.pdf.scripts import in_reading_order

LINE = "the crabs were weighed at dawn and then put back"
HEADINGS = ["Date", "Details", "Paid out", "Paid in", "Balance"]
PLACES = [54, 110, -400, -470, -540]  # a negative one is where the cell ends


def read(pdf):
    return text_from(pdf.finish(), "a.pdf")


def table(*rows):
    return as_text([("table", rows)]).decode()


def drawn(rows, places=PLACES, pdf=None, y=700, step=14):
    """Cell by cell. A line break in a cell wraps it."""
    pdf = pdf or Pdf().page()
    for row in rows:
        for x, cell in zip(places, row, strict=False):
            for n, text in enumerate(filter(None, cell.split("\n"))):
                pdf.write(x if x > 0 else -x - width(text), y - min(step, 11.5) * n, text)
        y -= step + min(step, 11.5) * max(cell.count("\n") for cell in row)
    return pdf


def unwrapped(rows):
    return table(*([cell.replace("\n", " ") for cell in row] for row in rows))


def turned(pdf, degrees, x, y, draw):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    pdf.pages[-1].append(f"q {cos:.5f} {sin:.5f} {-sin:.5f} {cos:.5f} {x} {y} cm")
    draw()
    pdf.pages[-1].append("Q")
    return pdf


STATEMENT = [
    HEADINGS,
    ["3 May", "Brought forward", "", "", "1,000.00"],
    ["4 May", "Card payment to the Invented Shell Company\nREF 0042 HARBOUR ROAD", "120.00", "", "880.00"],
    ["", "Wages", "", "75.00", "955.00"],
    ["6 May", "Standing order to the Imaginary Reef Society\nMEMBER A12", "5.00", "", "950.00"],
    ["7 May", "Refund from the Invented Shell Company", "", "1,410.00", "2,360.00"],
    ["8 May", "Fee", "1.00", "", "2,359.00"],
]


def test_a_statement_keeps_each_amount_in_its_column_and_each_entry_in_one_row():
    assert read(drawn(STATEMENT, step=16)) == unwrapped(STATEMENT)


def test_headings_that_are_set_left_of_their_figures():
    rows = [["3 May", "Tea", "1.00", "", "9.00"], ["4 May", "Jam", "", "2.00", "11.00"]]
    pdf = drawn([HEADINGS], [54, 110, 340, 415, 480])
    assert read(drawn(rows, pdf=pdf, y=686)) == table(HEADINGS, *rows)


@pytest.mark.parametrize("headings", [[], [HEADINGS]], ids=["bare", "headed"])
def test_a_column_that_is_empty_on_a_later_page_keeps_its_place(headings):
    pdf, tables = Pdf(), []
    for page in range(3):
        paid = [["", f"{page}{n}.00"] if page or n % 2 else [f"{n}.50", ""] for n in range(4)]
        rows = [[f"{page}{n} May", "Entry", *each, f"9{page}{n}.00"] for n, each in enumerate(paid)]
        tables.append((headings if page else [HEADINGS]) + rows)
        drawn(tables[-1], pdf=pdf.page(), step=20)
    assert read(pdf).split("\n\n") == [table(*each) for each in tables]


def test_a_letterhead_on_every_page_is_read_once():
    pdf = Pdf()
    for word in ("one", "two", "three"):
        drawn([[f"Page {word} is here."]] * 5, pdf=pdf.page().write(54, 760, "Account 12345678"))
    assert read(pdf).startswith("Account 12345678\n\nPage one is here.")
    assert read(pdf).count("Account") == 1


def test_a_regression_table_keeps_its_errors_panels_and_wrapped_labels():
    rows = [
        ["", "(1)", "(2)"],
        ["Panel A", "", ""],
        ["Shell size", "0.45", "0.40"],
        ["", "(0.12)", "(0.11)"],
        ["Distance from the\nnearest reef", "", "1.20"],
        ["", "", "(0.50)"],
        ["Panel B", "", ""],
        ["Observations", "200", "180"],
    ]
    assert read(drawn(rows, [54, -220, -290], step=11.5)) == unwrapped(rows)


def test_a_subheading_is_not_the_start_of_the_label_below():
    rows = [["Characteristic", "Treated", "Control"], ["Sex", "", ""], ["male", "20 (10.0)", "40 (10.0)"]]
    rows += [["female", "180 (90.0)", "360 (90.0)"]]
    assert read(drawn(rows, [54, 200, 300])) == table(*rows)


def test_rows_of_small_words_are_not_one_wrapped_row():
    rows = [["Fruit", "Colour"], ["apple", "red"], ["banana", "yellow"], ["plum", "dark blue"]]
    assert read(drawn(rows, [54, 200])) == table(*rows)


def test_figures_that_are_centred_beside_a_wrapped_label():
    pdf = drawn([["Measure", "Mean", "SD"], ["Age", "3.1", "0.2"]], [54, 200, 260])
    pdf.write(54, 672, "Weight At").write(54, 660, "First Moult").write(200, 666, "4.5").write(
        260, 666, "0.9"
    )
    assert read(pdf).endswith("| Age | 3.1 | 0.2 |\n| Weight At First Moult | 4.5 | 0.9 |")


def test_a_share_and_a_currency_sign_stay_with_their_figure():
    rows = [["Tea", "20", "(10.0)", "$", "5.00"], ["Jam", "180", "(90.0)", "$", "15.00"]]
    assert read(drawn(rows, [54, -150, 160, 240, -300])) == table(
        ["Tea", "20 (10.0)", "$ 5.00"], ["Jam", "180 (90.0)", "$ 15.00"]
    )


def test_figures_that_nearly_touch_are_parted_as_the_other_rows_are():
    rows = [["A", "1", "2"], ["B", "3", "1,000,000"], ["C", "5", "6"], ["D | E", "7", "8"]]
    assert read(drawn(rows, [54, -150, -194])) == table(*rows).replace("D |", "D \\|")


def test_a_table_of_sentences_is_not_read_as_columns():
    rows = [
        [f"Claim {n} is that {LINE}\nwhere they were", f"Reply {n} is that {LINE}\nelsewhere"] for n in "ABCD"
    ]
    assert read(drawn(rows, [40, 320], step=18)) == unwrapped(rows)


def test_columns_of_prose_under_a_diagram_are_no_table():
    pdf = drawn([[f"Step {n}", f"Check {n}"] for n in "ABC"], [54, 315], step=40)
    pdf.pages[-1].reverse()
    for x, side in ((54, "some"), (315, "all")):
        drawn([[f"{side} of {LINE}"]] * 20, [x], pdf, y=560, step=12)
    assert " ".join([f"some of {LINE}"] * 20) in read(pdf)


@pytest.mark.parametrize("page", [0, 90, 180, 270])
@pytest.mark.parametrize("angle", [45, 90, 270])
def test_turned_headings_stand_above_their_columns_whichever_way_the_page_is_turned(page, angle):
    rows, pdf = (
        [[name, "12", "", "7"] for name in ("East", "West")] + [["North", "1", "40", "9"]],
        Pdf().page(),
    )
    headings = ["Wheat sown", "Rye", "Oats sown"]

    def draw():
        drawn(rows, [-1, 40, 80, 120], pdf, y=0)
        for n, text in enumerate(headings):
            x, y = (42, 12 + width(text)) if angle == 270 else (48, 12)
            turned(pdf, angle, x + 40 * n, y, lambda text=text: pdf.write(0, 0, text))

    assert read(turned(pdf, page, 300, 400, draw)) == table(["", *headings], *rows)


def test_a_turned_table_among_upright_prose():
    pdf = drawn([[f"Then {LINE}."]], [54])
    turned(pdf, 90, 900, 60, lambda: drawn(STATEMENT, pdf=pdf, step=16))
    assert sorted(read(pdf).split("\n\n")) == [f"Then {LINE}.", unwrapped(STATEMENT)]


@pytest.mark.parametrize(
    ("initial", "rest", "start"), [("T", "hen", "Then"), ("A", "round", "Around"), ("A", "dawn", "A dawn")]
)
def test_a_drop_cap_begins_its_paragraph(initial, rest, start):
    pdf = Pdf().page().write(54, 688, initial, 28)
    pdf.write(76, 700, f"{rest} {LINE}").write(76, 688, f"{LINE} and").write(54, 676, f"{LINE}.")
    assert read(pdf) == f"{start} {LINE} {LINE} and {LINE}."


@pytest.mark.parametrize(
    ("seen", "meant"),
    [
        ("םילקש 1,250.50 ריחמה", "המחיר 1,250.50 שקלים"),
        (".םויה Open Office 4 תא יתינק", "קניתי את Open Office 4 היום."),
        ("12.5% לש 03/05/2024 םויב", "ביום 03/05/2024 של 12.5%"),
        ("(בר) םולש", "שלום (רב)"),
        (")בר( םולש", "שלום (רב)"),
        ("The sign said םלוע םולש in red", "The sign said שלום עולם in red"),
        ("١٢٣ \ufee1\ufefc\ufeb3", "سلام ١٢٣"),
    ],
)
def test_right_to_left_writing_with_numbers_and_latin_words(seen, meant):
    assert in_reading_order(seen, on_leftward_page=False) == meant


def test_right_to_left_columns_and_cells_begin_at_the_right():
    first, second = "הכלב רדף אחרי החתול כל היום וגם", "החתול ישן על הגג כל הלילה וגם"
    pdf = Pdf().page()
    for x, text in ((-540, first), (-290, second)):
        drawn([[text[::-1]]] * 6, [x], pdf, step=12)
    rows = [["שם", "חובה", "זכות"], ["דג", "", "75.00"], ["לחם", "120.00", ""]]
    seen = [[cell if "." in cell else cell[::-1] for cell in row] for row in rows]
    drawn(seen, [-540, -400, -200], pdf.page())
    assert read(pdf).split("\n\n") == [" ".join([first] * 6 + [second] * 6), table(*rows)]


@pytest.mark.parametrize("line", ["蟹は夜明けに量られてから元の場所に戻された" * 2, "ปูถูกชั่งตอนรุ่งเช้า" * 2])
def test_a_script_without_spaces_gains_none_at_the_end_of_a_line(line):
    assert read(drawn([[line], [line], [line[:9]]], [54], step=12)) == line * 2 + line[:9]


def test_a_latin_word_on_the_next_line_stays_a_word():
    line = "蟹は夜明けに量られてから元の場所に戻された" * 2
    assert read(drawn([[line], [line], ["ANLI"]], [54], step=12)) == f"{line}{line} ANLI"


def test_a_ligature_keeps_the_order_of_its_letters():
    data = drawn([["م@س"]], [54]).finish()
    ligature = "لا".encode("utf-16-be").hex().encode()

    def renamed(writer):
        names = writer.pages[0]["/Resources"]["/Font"]["/Text"]["/ToUnicode"]
        names.set_data(names.get_data().replace(b"<0040>", b"<%s>" % ligature))

    assert text_from(changed(data, renamed), "a.pdf") == "سلام"


def test_an_english_line_on_a_hebrew_page_is_read_from_the_left():
    assert in_reading_order("It said םולש in red.", on_leftward_page=True) == "It said שלום in red."
    assert in_reading_order("Open Office תא", on_leftward_page=True) == "את Open Office"


@pytest.mark.parametrize("justified", [True, False])
def test_narrow_columns_of_prose_are_no_table(justified):
    pdf, words = Pdf().page(), f"{LINE} ".split() * 18
    for n in range(60):
        line = words[3 * n : 3 * n + 3]
        space = (90 - width("".join(line))) / 2 if justified else None
        pdf.write(54 + 104 * (n // 15), 700 - 12 * (n % 15), " ".join(line), space=space)
    assert read(pdf).split() == words


def test_a_column_of_counts_and_one_of_means_that_share_no_row():
    rows = [["Female", "20 (10.0)", "", ".41"], ["Age", "", "61.2 (9.1)", ".02"]]
    pdf = drawn([["Trait", "Crabs that were fed", "p"]], [54, 165, 300])
    assert read(drawn(rows, [54, 150, 220, 300], pdf, y=686)) == table(
        ["Trait", "Crabs that were fed", "", "p"], *rows
    )


def test_long_labels_keep_their_figures_in_a_table_that_was_drawn_column_by_column():
    rows, pdf = [[f"Crabs that were weighed on day {n}", f"{n}.50"] for n in range(5)], Pdf().page()
    for x, column in zip((54, 260), zip(*rows, strict=True), strict=True):
        drawn([[cell] for cell in column], [x], pdf)
    assert read(pdf) == table(*rows)


def test_a_note_in_the_margin_makes_no_table_of_prose():
    pdf = drawn([["Crab"], ["studies"]], [560], step=12)
    drawn([[f"{LINE} and {LINE}"]] * 12, [54], pdf, step=12)
    assert read(pdf).split("\n\n") == [" ".join([f"{LINE} and {LINE}"] * 12), "Crab", "studies"]


def test_pages_that_all_say_one_thing_are_all_read():
    pdf = Pdf()
    for _ in range(3):
        pdf.page().write(54, 760, "Admit one crab.")
    assert read(pdf).count("Admit one crab.") == 3


def test_a_displayed_equation_is_no_table():
    pdf = drawn([["a + b", "c"]], [130, 200])
    drawn([["y =", "+", "(1)"]], [100, 175, 400], pdf, y=693)
    assert "|" not in read(drawn([["2", "d - e"]], [137, 195], pdf, y=686))


@pytest.mark.parametrize("page", [0, 90, 180, 270])
def test_a_ruling_line_parts_cells_that_stand_as_close_as_words(page):
    rows, pdf = [["38", "Tea", "5.00"], ["150", "Jam", "7.00"], ["7", "Rye bread", "2.00"]], Pdf().page()

    def draw():
        drawn(rows, [-28.5, 31.5, 120], pdf, y=0).pages[-1].append("30 12 m 30 -32 l S")

    assert read(turned(pdf, page, 300, 400, draw)) == table(*rows)


def test_a_description_that_runs_up_to_its_amount():
    rows = [
        ["3 May", "Tea", "5.00", "9.00"],
        ["4 May", "Cheque 141", "2640.00", "8.00"],
        ["5 May", "Jam", "7.00", "1.00"],
    ]
    assert read(drawn(rows, [54, 110, -192, -260])) == table(*rows)


def test_a_squeezed_line_keeps_its_spaces():
    assert read(Pdf().page().write(54, 700, LINE, space=1.05)) == LINE


def test_a_turned_heading_of_two_lines_is_one_cell():
    rows = [["East", "12", "40"], ["West", "15", "33"]]
    pdf = drawn(rows, [54, 150, 190])
    for x, crop in ((152, "Wheat"), (192, "Rye")):
        turned(pdf, 90, x, 712, lambda crop=crop: drawn([[f"{crop}\nSown"]], [1], pdf, y=0))
    assert read(pdf) == table(["", "Wheat Sown", "Rye Sown"], *rows)
