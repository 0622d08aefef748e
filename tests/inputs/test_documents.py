"""What holds for every format: the same text, text files as people save them, and clear refusals."""

import gzip
import io
import random
import re
import subprocess
import sys
import zipfile

import pytest

from support.documents import as_html, as_pdf, as_text, as_word, refusal, text_from
from support.hermits import ROOT
from support.pdfs import Pdf
from wearer import WearerError, read_document
from wearer.core.text import megabytes
from wearer.inputs.documents import html, libraries_for, reader, word

WRITERS = {"a.txt": as_text, "a.md": as_text, "a.html": as_html, "a.docx": as_word, "a.pdf": as_pdf}
SENTENCE = "Müller’s “crabs” were naïve, χ²(1) = 5.20, p < .05, and the first fled 2.3 × 10³ ± 4 times."
BLOCKS = [("heading", "Results"), f"{SENTENCE} {SENTENCE}", ("table", [["Group", "n"], ["Control", 20]])]
TYPED = "Müller’s “crabs” were naïve: t(28) = 2.20, p < .05.\n\nThe café was ±3 °C."
ROUNDS = 150
OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


def zipped(parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_the_same_words(name):
    text = text_from(WRITERS[name](BLOCKS), name)
    table = "| Group | n |\n| Control | 20 |"
    if name == "a.md":  # with no rule under its head, it is a paragraph
        table = table.replace("\n", " ")
    assert text == f"Results\n\n{SENTENCE} {SENTENCE}\n\n{table}"


@pytest.mark.parametrize(("name", "kind"), [("a.pdf", "pdf"), ("a.docx", "word"), ("a.html", "html")])
def test_content_tells_the_format(name, kind):
    assert read_document(WRITERS[name](BLOCKS), "download")["format"] == kind


@pytest.mark.parametrize(
    ("name", "text"), [("A.MD", "t(2)"), ("a.markdown ", "t(2)"), ("a.txt", "*t*(2)"), ("md", "*t*(2)")]
)
def test_the_name_tells_markdown_from_text(name, text):
    assert text_from(b"*t*(2)", name) == text


@pytest.mark.parametrize("text", ["A PDF starts with\n%PDF-1.4\n1 0 obj", "<html> is a tag"])
def test_a_text_file_may_quote_another_format(text):
    assert text_from(text.encode(), "notes.txt") == text


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_imports_only_the_libraries_that_are_named_for_it(name):
    data = WRITERS[name](BLOCKS)
    code = (
        "import sys; from wearer.inputs.documents import read_document; "
        "read_document(sys.stdin.buffer.read(), sys.argv[1]); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code, name], input=data).decode().split()
    libraries = {"pypdf", "mammoth", "cobble", "justhtml", "markdown_it", "mdurl", "chardet", "w3lib"}
    assert libraries.intersection(loaded) == set(libraries_for(data, name))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_text_as_people_save_it(name, encoding, line_end):
    assert text_from(f"\n{TYPED}\n\n".replace("\n", line_end).encode(encoding), name) == TYPED


def test_a_guessed_encoding_is_named():
    document = read_document(TYPED.encode("cp1252"), "a.txt")
    assert document["text"] == TYPED
    assert "read as cp1252, as in “Müller’s”" in document["warnings"][0]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Zażółć gęślą jaźń. Właściciel sklepu złożył zamówienie na pięćdziesiąt skrzynek jabłek."),
        ("cp1254", "Keşiş yengeçleri boş kabuklarda yaşar ve büyüdükçe kabuklarını değiştirir."),
        ("cp1252", "El señor Muñoz pidió cincuenta cajas de manzanas, que llegarán el miércoles."),
    ],
)
def test_prose_in_any_latin_code_page(encoding, text):
    assert read_document(text.encode(encoding), "a.txt")["text"] == text


def test_a_bad_byte_is_shown_and_named():
    document = read_document(TYPED.encode("utf-8-sig") + b"\xff!", "a.txt")
    assert document["text"] == f"{TYPED}\ufffd!"
    assert "Some of its bytes are not text" in document["warnings"][0]


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ("eﬃcient ﬂow", "efficient flow"),
        ("p\u00a0<\u2009.05 hy\u00adphen\u200b", "p < .05 hyphen"),
        ("𝑡(28), 𝑝, 𝜒², 𝟐", "t(28), p, χ², 2"),
        (f"{TYPED} \x1b[1;31mred\x1b[0m", f"{TYPED} red"),
        ("from DOS\r\n\x1a", "from DOS"),
        ("  a\tb\n    c", "  a\tb\n    c"),
    ],
    ids=["ligatures", "spaces", "letters of equations", "colours", "end mark", "indents"],
)
def test_characters(given, text):
    assert text_from(given.encode(), "a.txt") == text


REFUSED = {
    "empty.txt": (b"", "It is empty"),
    "blank.txt": (b" \r\n\t", "holds no text"),
    "old.doc": (OFFICE, "save it as .docx or PDF"),
    "locked.docx": (OFFICE + "EncryptedPackage".encode("utf-16-le"), "protected by a password"),
    "letter.doc": (b"{\\rtf1 Hello}", "Rich Text Format"),
    "photo.pdf": (b"\xff\xd8\xff\xe0", "text recognition (OCR)"),
    "paper.pdf.gz": (gzip.compress(b"x", mtime=0), "unpack"),
    "sheet.xlsx": (zipped({"xl/workbook.xml": "<a/>"}), "a spreadsheet or another kind"),
    "paywall.pdf": (b"<!DOCTYPE html><p>Sign in", "sign-in page"),
    "page.mhtml": (b"MIME-Version: 1.0\r\n\r\n<p>t =3D 2", "web archive"),
    "noise.txt": (random.Random(1).randbytes(4000), "It is not text"),
    "half.docx": (as_word(BLOCKS)[:700], "damaged or incomplete Word file"),
    "half.pdf": (as_pdf(BLOCKS)[:1500], "damaged or incomplete PDF"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_cause(name):
    data, cause = REFUSED[name]
    assert cause in refusal(data, name)


@pytest.mark.parametrize(
    ("name", "unit", "count", "limit"),
    [
        ("a.pdf", b"x", reader.MAX_FILE + 1, "50 MB"),
        ("a.txt", b"x", reader.MAX_CHARACTERS + 1, "2,000,000 characters"),
        ("b.txt", b"\xe9", 4 * reader.MAX_CHARACTERS + 5, "2,000,000 characters"),
        ("a.md", b"x", reader.MAX_CHARACTERS + 1, "2,000,000 characters"),
        ("a.html", b"x", reader.MAX_MARKUP + 1, "10 MB"),
        ("b.html", b"<p>", 400_001, "400,000 tags"),
    ],
)
def test_a_file_past_a_limit_is_refused(name, unit, count, limit):
    assert limit in refusal(unit * count, name, "document_too_large")


def test_text_at_the_limit_is_whole():
    text = "é" * reader.MAX_CHARACTERS
    assert text_from(text.encode(), "a.txt") == text


def test_the_manual_states_the_limits():
    manual = (ROOT / "docs/documents.md").read_text("utf-8")
    sizes = map(megabytes, (reader.MAX_FILE, reader.MAX_MARKUP, word._MAX_XML))
    counts = (reader.MAX_PAGES, reader.MAX_CHARACTERS, html._MAX_TAGS, word._MAX_ELEMENTS)
    assert [each for each in (*sizes, *(f"{n:,}" for n in counts)) if f" {each} " not in manual] == []


def mutated(data, chance):
    """With a few of its tokens swapped, dropped, repeated or replaced."""
    tokens = re.findall(rb"[\w.]+|.", data, re.DOTALL)
    odd = (
        b"0 -1 99999999999 0.0000001 nan null [ ] << <! ( \\ / * | \0 \xff <sup> <table> <li> <math>".split()
    )
    for _ in range(chance.randint(1, 5)):
        at = chance.randrange(len(tokens))
        tokens[at] = chance.choice([b"", tokens[at] * 3, chance.choice(tokens), chance.choice(odd)])
    return b"".join(tokens)


def mutated_word(data, chance):
    """Most changes to a zip file only fail its checksum, so this changes the XML inside."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    names = b"p r t tbl tr tc rPr del ins sym br fldChar oMath ruby gridSpan vMerge footnoteReference".split()
    old, new = (b"w:" + each for each in (chance.choice(names[:7]), chance.choice(names)))
    parts["word/document.xml"] = re.sub(old + rb"\b", new, parts["word/document.xml"])
    return zipped(parts)


@pytest.mark.parametrize("name", WRITERS)
def test_a_mutated_file_gives_text_or_a_refusal(name):
    chance, outcomes = random.Random(name), set()
    whole = WRITERS[name](BLOCKS) + b"\n\n> 1. *a* [b](c://d)\n\na|b\n-|-\n1|2<br>" * (name == "a.md")
    for n in range(ROUNDS):
        if n % 2 and name == "a.docx":
            data = mutated_word(whole, chance)
        elif n % 2 and name == "a.pdf":  # the drawing instructions, before they are compressed
            pdf = Pdf().page().write(54, 700, SENTENCE).write(54, 688, SENTENCE)
            data = pdf.page(mutated("\n".join(pdf.pages.pop()).encode(), chance).decode("latin-1")).finish()
        else:
            data = mutated(whole, chance)[: chance.choice([None, None, None, 1 + n])]
        try:
            text = read_document(data, name)["text"]
        except WearerError as error:
            assert error.code in ("bad_document", "document_too_large")
            outcomes.add("refused")
        else:
            assert text.encode() and not re.search("[\0\r\ufdd0-\ufdd2]", text)
            outcomes.add("read")
    assert "read" in outcomes and ("refused" in outcomes or name not in ("a.pdf", "a.docx"))
