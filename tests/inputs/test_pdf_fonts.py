"""Fonts that draw one thing, and say another."""

import pytest

from support.pdf_page import one_page, stream
from wearer import read_document


def read(name, widths, keys="/Encoding /WinAnsiEncoding", mapped=None, around="{}"):
    """The font draws each of its glyphs, between two words. `widths` goes by the character of each code."""
    listed = " ".join(str(widths.get(chr(code), 0)) for code in range(256))
    pairs = "".join(f"<{ord(a):02x}> <{b.encode('utf-16-be').hex()}>\n" for a, b in (mapped or {}).items())
    keys += " /ToUnicode 6 0 R" * bool(mapped)
    font = f"<< /Subtype /Type1 /BaseFont /ABCDEF+{name} /FirstChar 0 /Widths [{listed}] {keys} >>"
    signs = around.format(f"/G 10 Tf <{''.join(widths).encode('latin-1').hex()}> Tj")
    content = f"BT /F 10 Tf 72 700 Td (Before ) Tj {signs} /F 10 Tf ( after) Tj ET"
    unicode = stream(f"begincmap\n1 beginbfchar\n{pairs}endbfchar\nendcmap")
    document = read_document(one_page(content, unicode, font=font), "a.pdf")
    return document["text"].removeprefix("Before ").removesuffix(" after"), " ".join(document["warnings"])


@pytest.mark.parametrize(
    ("name", "widths", "seen"),
    [
        ("AdvPSUnvGMP", {",": 833, "3": 833}, "<×"),
        ("AdvP4C4E51", {":": 270, ";": 270, "<": 770}, ".,<"),
        ("AdvP4C4E74", {"¼": 770}, "="),
        ("AdvPS3FDD77", {"Z": 1000}, "="),
        ("AdvPS4731B1", {"!": 1000, "O": 1000}, "<>"),
        ("AdvPS44A44B", {"K": 1000}, "−"),
        ("AdvPSMP13", {"a": 552, "D": 666}, "αΔ"),
        ("AdvTT00000000", {"B": 444, "^": 444}, "“”"),
        ("SymbolMT", {"c": 549, "m": 576}, "χμ"),
        ("Wingdings-Regular", {"þ": 891, "¨": 891}, "☑☐"),
        ("AdvTT00000000.I", {"p": 500, "F": 611}, "pF"),
        ("Typewriter", {",": 600, "i": 600}, ",i"),
        ("Verdana-Bold", {"1": 711, "J": 555, "!": 402}, "1J!"),
    ],
)
def test_a_font_is_read_as_it_is_drawn(name, widths, seen):
    assert read(name, widths) == (seen, "")


@pytest.mark.parametrize(
    ("name", "widths"),
    [
        ("AdvPS3FDD77", {"a": 500}),
        ("AdvPS0000", {"Z": 1000}),
        ("AdvPS0000", {"B": 400}),
        ("Unheard", {",": 833}),
        ("Unheard", {"5": 833}),
        ("Webdings", {"a": 500}),
    ],
)
def test_a_glyph_that_cannot_be_what_it_says_is_not_passed_on(name, widths):
    text, warning = read(name, widths)
    assert text == "\ufffd" and "some signs on page 1" in warning


@pytest.mark.parametrize("letter", "h£")
def test_a_lone_letter_that_may_be_a_sign_is_named(letter):
    text, warning = read("AdvPS0000", {letter: 614})
    assert text == letter and f"Check each lone “{letter}”" in warning


@pytest.mark.parametrize(
    ("glyph", "mapped", "seen"),
    [("equal", "Z", "="), ("f_i", "f", "fi"), ("Z", "≤", "≤"), ("MT114", "\ufffd", "r")],
)
def test_a_glyphs_name_is_weighed_against_the_unicode_map(glyph, mapped, seen):
    keys = f"/Encoding << /Differences [90 /{glyph}] >>"
    assert read("Serif", {"Z": 560}, keys, {"Z": mapped}) == (seen, "")


def test_the_files_own_spelling_is_used_only_for_an_unknown_glyph():
    around = "/Span << /ActualText (ft) >> BDC {} EMC"
    assert read("Serif", {"Z": 560}, "/Encoding << /Differences [90 /g7] >>", around=around) == ("ft", "")
    assert read("Serif", {"Z": 560}, around=around) == ("Z", "")
