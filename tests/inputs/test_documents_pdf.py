import random

import pypdf
import pytest
from pypdf import _encryption
from pypdf.annotations import FreeText
from pypdf.generic import ArrayObject, DecodedStreamObject, NameObject, NumberObject

from support.documents import as_pdf, as_text, refusal, text_from
from support.pdfs import PICTURE, SIGNS, Pdf, Typesetter, changed, width
from wearer import read_document
from wearer.inputs.documents.pdf import aes
from wearer.inputs.documents.pdf.hyphens import Hyphens

WORDS = (
    "the first official animals of a reflective population manipulated several difficult materials".split()
)
LINE = "The crabs were weighed at dawn and then put back where they had been found"


def prose(count, seed=0):
    chance = random.Random(seed)
    return [f"Then {' '.join(chance.choices(WORDS, k=chance.randint(20, 90)))} {n}." for n in range(count)]


def lines(*texts, pdf=None, y=700):
    pdf = pdf or Pdf().page()
    for n, text in enumerate(texts):
        pdf.write(54, y - 12 * n, text)
    return pdf


def read(pdf):
    return text_from(pdf.finish(), "a.pdf")


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_columns_ligatures_and_hyphens_come_out_as_they_were_written(columns):
    setter, paragraphs = Typesetter(columns, "An invented title over all columns"), prose(40)
    for paragraph in paragraphs:
        setter.paragraph(paragraph)
    assert {"ﬁ", "ﬂ", "-"} <= set(setter.pdf.codes) and len(setter.pdf.pages) > 2
    assert read(setter).split("\n\n") == ["An invented title over all columns", *paragraphs]


def test_columns_that_are_drawn_row_by_row():
    pdf = Pdf().page()
    sides = [
        [f"{side} crabs were weighed at dawn on day {n} and" for n in range(8)] for side in ("some", "all")
    ]
    for n, (left, right) in enumerate(zip(*sides, strict=True)):
        pdf.write(54, 700 - 12 * n, left).write(315, 700 - 12 * n, right)
    assert read(pdf) == " ".join(sides[0] + sides[1])


def test_short_paragraphs_that_end_in_no_full_stop_stay_apart():
    entries = [
        f"van Madeup, A. (1991). Site{n} reef larva coral drift tide. Imaginary Results, 4, 11–19. "
        f"https://doi.org/10.5555/crab.{n}"
        for n in range(120)
    ]
    for opening in ("One line.", f"{LINE}."):  # so that a column ends inside an entry, and between two
        assert text_from(as_pdf([opening, *entries]), "a.pdf").split("\n\n") == [opening, *entries]


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("signif-", "icant", "significant"),
        ("self-", "report", "self-report"),
        ("one-", "tailed", "one-tailed"),
        ("Mann-", "Whitney", "Mann-Whitney"),
        ("pre-", "and post-test", "pre- and post-test"),
        ("shell-swap or shell-", "swap", "shell-swap or shell-swap"),
        ("pages 11–", "19", "pages 11–19"),
        ("t = −", "2.20", "t = −2.20"),
        ("https://doi.org/10.5555/a-", "b", "https://doi.org/10.5555/a-b"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(end, start, joined):
    assert read(lines(f"{LINE} {end}", f"{start} too.")) == f"{LINE} {joined} too."


def test_a_sign_font_with_no_unicode_map():
    text = "t(28)=−2.20, p<.05, F>1, 3±1, 2×2, n≥12"
    assert set(SIGNS) <= set(text)
    assert read(lines(text)) == text


def test_a_sign_that_no_table_knows_is_shown_and_named():
    data = lines(f"{LINE}, p = .05").finish().replace(b"H11005", b"H99999")
    document = read_document(data, "a.pdf")
    assert document["text"] == f"{LINE}, p \ufffd .05"
    assert "some signs on page 1" in document["warnings"][0]
    assert "which letters they draw" in refusal(
        lines("= = =").finish().replace(b"H11005", b"H99999"), "a.pdf"
    )


def test_raised_and_lowered_figures_never_join_a_number():
    pdf = lines("N = 10² and F")
    x = 54 + width("N = 10² and F") + 0.1
    pdf.write(x, 698, "1,28", 7).write(x + 20, 700, "log 10").write(x + 20 + width("log 10"), 698, "2", 7)
    assert read(pdf) == "N = 10² and F1,28 log 10_2"


def test_a_sentence_holds_together_where_a_superscript_widens_the_spacing():
    pdf = lines(*[LINE.lower()] * 3)
    lines(*[LINE.lower()] * 2, pdf=pdf, y=700 - 24 - 19)
    assert read(pdf) == " ".join([LINE.lower()] * 5)


def test_a_table_keeps_its_rows_between_columns_of_prose():
    rows = [["Group", "n", "Mean"], ["Control", "20", "3.45"], ["Treated crabs", "22", "−0.98"]]
    before, after = prose(3), prose(8, seed=1)
    text = text_from(as_pdf([*before, ("table", rows), *after]), "a.pdf")
    assert text.split("\n\n") == [*before, as_text([("table", rows)]).decode(), *after]


def test_a_footnote_follows_the_sentence_that_it_interrupts():
    pdf = lines(LINE, f"{LINE.lower()},¹ t(28) =").write(54, 100, "¹ Two crabs escaped.", 8)
    lines("2.20, p = .036.", pdf=pdf.page())
    assert read(pdf) == f"{LINE} {LINE.lower()},¹ t(28) = 2.20, p = .036.\n\n¹ Two crabs escaped."


def headed(head):
    pdf = Pdf()
    for n, word in enumerate(["one", "two", "three"], 1):
        lines(*[f"{LINE} by {word}."] * 3, pdf=pdf.page().write(54, 700, head.format(n)), y=660)
    return read_document(pdf.finish(), "a.pdf")


def test_captions_that_count_like_pages_are_kept():
    document = headed("Table {}")
    assert all(f"Table {n}" in document["text"] for n in (1, 2, 3)) and not document["warnings"]


def test_a_running_head_that_could_be_text_is_named():
    document = headed("Study {}")
    assert "Study" not in document["text"]
    assert "left out, such as “Study 1”" in document["warnings"][0]


def test_a_manuscripts_line_numbers_are_left_out_and_named():
    pdf = lines(*[LINE.lower()] * 8)
    for n in range(8):
        pdf.write(20, 700 - 12 * n, str(n + 1))
    document = read_document(pdf.finish(), "a.pdf")
    assert document["text"] == " ".join([LINE.lower()] * 8)
    assert "line numbers in the margin of page 1" in document["warnings"][0]


def test_a_scan_is_refused():
    assert "probably a scan. Run text recognition" in refusal(Pdf().page(PICTURE).finish(), "a.pdf")


@pytest.mark.parametrize(
    ("instructions", "warning"),
    [
        (PICTURE, "picture in place of text on pages 2-3"),
        ("BT /Missing 10 Tf (a) Tj ET", "text may be missing from pages 2-3"),
        (
            f"{PICTURE} BT 3 Tr /Text 9 Tf 9 400 Td <{'01' * 200}> Tj ET",
            "pages 2-3 was recognised from a scan",
        ),
    ],
    ids=["scanned", "damaged", "recognised"],
)
def test_pages_that_were_not_read_well_are_named(instructions, warning):
    document = read_document(lines(f"{LINE}.").page(instructions).page(instructions).finish(), "a.pdf")
    assert document["text"].startswith(LINE) and document["pages"] == 3
    assert any(warning in each for each in document["warnings"])


def test_comments_are_named():
    note = FreeText(text="Check this.", rect=(50, 50, 200, 90))
    data = changed(lines(LINE).finish(), lambda writer: writer.add_annotation(0, note))
    assert read_document(data, "a.pdf")["warnings"] == ["Its comments were left out."]


def test_a_lost_page_is_not_passed_over():
    data = lines(LINE).page().finish().replace(b"7 0 R 9 0 R", b"7 0 R      ")
    assert "damaged or incomplete" in refusal(data, "a.pdf")


def test_a_password_is_asked_to_be_removed():
    data = changed(lines(LINE).finish(), lambda writer: writer.encrypt("secret", algorithm="AES-128"))
    assert "protected by a password" in refusal(data, "a.pdf")


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-128", "AES-256-R5"])
def test_encryption_with_no_password_opens_without_a_compiled_package(algorithm, monkeypatch):
    data = changed(lines(LINE).finish(), lambda writer: writer.encrypt("", "owner", algorithm=algorithm))
    for name, ours in aes.REPLACEMENTS.items():
        monkeypatch.setattr(_encryption, name, ours)
    assert text_from(data, "a.pdf") == LINE


def test_our_cipher_encrypts_as_the_compiled_one_does():
    key, start, data = (random.Random(size).randbytes(size) for size in (32, 16, 64))
    ours = aes.REPLACEMENTS["aes_cbc_encrypt"]
    assert ours is not _encryption.aes_cbc_encrypt
    assert ours(key, start, data) == _encryption.aes_cbc_encrypt(key, start, data)


def test_the_limit_of_pages():
    pdf = lines(LINE)
    for _ in range(499):
        pdf.page()
    assert read_document(pdf.finish(), "a.pdf")["pages"] == 500
    assert "501 pages, and the limit is 500" in refusal(pdf.page().finish(), "a.pdf", "document_too_large")


def test_a_small_file_that_unpacks_to_a_huge_page_is_refused():
    data = Pdf().page("q Q " * 6_000_000 + "BT ET").finish()
    assert len(data) < 50_000
    assert "too many drawing instructions" in refusal(data, "a.pdf", "document_too_large")


def test_a_page_with_more_instructions_than_pypdf_reads_is_not_called_damaged():
    crowded = "q Q " * 1000 + "BT ET"
    with pypdf.apply_configuration(stream_parsing_work_maximum_count=1000):
        assert "too many drawing" in refusal(Pdf().page(crowded).finish(), "a.pdf", "document_too_large")
        [warning] = read_document(lines(LINE).page(crowded).finish(), "a.pdf")["warnings"]
    assert "too many drawing instructions on page 2" in warning


def test_a_line_of_very_many_beginnings_of_addresses():
    line = "www." * 200_000 + " x"
    assert Hyphens([]).joined([line, "y"]) == f"{line} y"


def test_a_drawing_that_draws_itself_ends():
    def loop(writer):
        form = DecodedStreamObject()
        form.set_data(b"/Picture Do")
        form[NameObject("/Subtype")] = NameObject("/Form")
        form[NameObject("/BBox")] = ArrayObject([NumberObject(0)] * 4)
        writer.pages[0]["/Resources"]["/XObject"][NameObject("/Picture")] = writer._add_object(form)

    data = changed(lines(LINE, pdf=Pdf().page("/Picture Do")).finish(), loop)
    assert "The file is damaged" in read_document(data, "a.pdf")["warnings"][0]
