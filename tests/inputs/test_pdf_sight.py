"""What a person sees on a PDF's page: overprinted, hidden and struck text, and what is filled in."""

import pytest

from support.documents import refusal
from support.pdf_page import HELVETICA, one_page, shown, stream
from wearer import read_document

HIDDEN = "Text that cannot be seen on page 1 was left out."
STRUCK = "Text that is struck out on page 1 was left out."
SEEN, NOTE = shown("The total is 40."), shown("Say 90.", y=600)
BOX = "60 590 200 30 re"
STATES = "/ExtGState << /Clear << /ca 0 >> /Half << /ca 0.5 >> /Marker << /BM /Multiply >> >>"
LAYERS = {
    "resources": f"{STATES} /Properties << /Off 6 0 R /On 7 0 R /Both 8 0 R /Not 9 0 R >>",
    "root": "/OCProperties << /OCGs [6 0 R 7 0 R] /D << /OFF [6 0 R] >> >>",
}
GROUPS = [
    *["<< /Type /OCG >>"] * 2,
    "<< /Type /OCMD /P /AllOn /OCGs [6 0 R 7 0 R] >>",
    "<< /Type /OCMD /VE [/Not 6 0 R] >>",
]


def read(*args, **keys):
    document = read_document(one_page(*args, **keys), "a.pdf")
    return " ".join(document["text"].replace("|", " ").split()), document["warnings"]


@pytest.mark.parametrize(
    "note",
    [
        f"3 Tr {NOTE}",
        f"1 g {NOTE}",
        f"0 0 0 0 k {NOTE}",
        f"/DeviceRGB cs 1 1 1 sc {NOTE}",
        f"/Clear gs {NOTE}",
        f"0 0 1 rg {BOX} f {NOTE}",
        f"{NOTE} {BOX} f",
        f"{NOTE} 1 g\n{BOX}\nf\n",
        f"0 0 9 9 re W n {NOTE}",
        f"/OC /Off BDC /P BMC EMC {NOTE} EMC",
        f"/OC /Both BDC {NOTE} EMC",
        f"q 612 0 0 792 0 0 cm /Picture Do Q {SEEN} 3 Tr {NOTE}",
        shown("Say 90.", x=700),
        shown("Say 90.", y=600, size=1),
    ],
)
def test_hidden_text_is_left_out(note):
    text, warnings = read(SEEN + note, *GROUPS, **LAYERS)
    assert text == "The total is 40." and HIDDEN in warnings


def test_what_is_cropped_off_is_left_out():
    assert read(SEEN + NOTE, page="/CropBox [0 650 612 792]") == ("The total is 40.", [HIDDEN])


@pytest.mark.parametrize(
    "note",
    [
        f"{BOX} f 1 g {NOTE}",
        f"\n60 590 m\n60 650 260 650 260 590 c\nf\n1 g {NOTE}",
        f"30 w 60 603 m 260 603 l S 1 g {NOTE}",
        f"q 200 0 0 30 60 590 cm /Picture Do Q 1 g {NOTE}",
        f"1 g 2 Tr {NOTE}",
        f"{NOTE} /Half gs {BOX} f",
        f"{NOTE} /Marker gs 1 1 0 rg {BOX} f",
        f"{NOTE} {BOX} 62 592 196 26 re f*",
        f"60 590 38 30 re W n {NOTE}",
        f"/OC /On BDC {NOTE} EMC",
        f"/OC /Not BDC {NOTE} EMC",
        f"{NOTE} /OC /Off BDC {BOX} f EMC",
        f"{NOTE} 72 598.5 m 106 598.5 l S",
        f"{NOTE} 20 603 m 500 603 l S",
        f"{BOX} f\n" + "1 1 m 2 2 l S\n" * 30_000 + f"1 g {NOTE}",
    ],
    ids=lambda note: note[:60],
)
def test_text_that_shows_is_kept(note):
    assert read(SEEN + note, *GROUPS, **LAYERS) == ("The total is 40. Say 90.", [])


@pytest.mark.parametrize("picture", ["612 0 0 792 0 0", "90 0 0 792 0 0"], ids=["whole", "in part"])
def test_the_words_recognised_in_a_scan_are_kept_unless_blacked_out(picture):
    text, warnings = read(f"q {picture} cm /Picture Do Q 3 Tr {shown('Owed 40.')} {NOTE} {BOX} f")
    assert text == "Owed 40." and HIDDEN in warnings


def test_a_file_whose_text_is_all_hidden_is_not_called_a_scan():
    assert "hidden or struck out" in refusal(one_page(f"1 g {NOTE}"), "a.pdf")


@pytest.mark.parametrize(("right", "up"), [(0, 0), (0.3, 0), (-0.4, 0.4), (0.8, -0.8)])
def test_overprinted_text_is_read_once(right, up):
    text = "Bill 1100 fills"
    assert read(shown(text) + shown(text, 72 + right, 700 + up)) == (text, [])


@pytest.mark.parametrize(
    ("line", "notes"),
    [
        ("101.4 703 m 112.6 703 l S", ""),
        ("\n101.4 702.5 11.2 0.6 re\nf\n", ""),
        ("", "<< /Subtype /StrikeOut /QuadPoints [101.4 709 112.6 709 101.4 698 112.6 698] >>"),
    ],
)
def test_struck_text_is_left_out(line, notes):
    data = one_page(shown("Within 1430 days") + line, page=f"/Annots [{notes}]")
    document = read_document(data, "a.pdf")
    assert (document["text"], document["warnings"]) == ("Within 30 days", [STRUCK])


@pytest.mark.parametrize(
    ("field", "seen"),
    [
        ("/FT /Tx /V (1200) /AP << /N 6 0 R >>", "$1,200.00"),
        ("/FT /Tx /V (48 crates)", "48 crates"),
        ("/Parent << /FT /Tx /V <FEFF017C00F3> >>", "żó"),
        ("/FT /Tx /Ff 16777216 /V (1200) /AP << /N 6 0 R >>", "1200"),
        ("/FT /Tx /Ff 8192 /V (secret)", ""),
        ("/FT /Tx /F 2 /V (unseen)", ""),
        ("/FT /Ch /V (b) /Opt [[(a) (Tea)] [(b) (Jam)]]", "Jam"),
        ("/FT /Btn /AS /Yes", "☒"),
        ("/FT /Btn /V /Yes", "☒"),
        ("/FT /Btn /AS /Off", "☐"),
        ("/FT /Btn /Ff 65536 /AP << /N 6 0 R >>", ""),
        ("/Parent << /FT /Btn /Ff 32768 /V /B >> /AP << /N << /A 6 0 R >> >>", "☐"),
    ],
)
def test_a_field_is_read_where_it_is_seen(field, seen):
    drawn = stream(shown("$1,200.00", 2, 4), f"/BBox [0 0 90 14] /Resources << /Font << /F {HELVETICA} >> >>")
    notes = f"/Annots [<< /Subtype /Widget /Rect [110 696 200 710] {field} >>]"
    text, warnings = read(shown("Order:") + shown("Thanks.", y=660), drawn, page=notes)
    assert (text.split(), warnings) == (f"Order: {seen} Thanks.".split(), [])


def test_a_field_is_read_by_its_value_when_its_drawing_is_out_of_date():
    drawn = stream(shown("old", 2, 4), f"/BBox [0 0 90 14] /Resources << /Font << /F {HELVETICA} >> >>")
    notes = "/Annots [<< /Subtype /Widget /Rect [110 696 200 710] /FT /Tx /V (new) /AP << /N 6 0 R >> >>]"
    root = "/AcroForm << /NeedAppearances true >>"
    assert read(shown("Order:"), drawn, page=notes, root=root) == ("Order: new", [])


def test_what_is_typed_onto_a_page_is_read():
    drawn = stream(shown("Jam", 2, 4), f"/BBox [0 0 90 14] /Resources << /Font << /F {HELVETICA} >> >>")
    notes = "/Annots [<< /Subtype /FreeText /Rect [110 696 200 710] /Contents (Jam) /AP << /N 6 0 R >> >>]"
    assert read(shown("Order:"), drawn, page=notes) == ("Order: Jam", [])
