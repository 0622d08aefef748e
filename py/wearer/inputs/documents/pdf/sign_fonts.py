"""Fonts that draw signs, yet call them letters: what the known ones draw, and how to tell the others."""

import re
from collections.abc import Mapping
from functools import cache

from pypdf._codecs import charset_encoding
from pypdf._codecs.core_font_metrics import CORE_FONT_METRICS

FEW = 12  # glyphs. A font with more is taken for a face for text, unless its name is known


def _pairs(pairs: str) -> dict[str, str]:
    return {pair[:-1]: pair[-1] for pair in pairs.split()}


def _same(characters: str) -> dict[str, str]:
    return {each: each for each in characters}


_LATIN = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
# What a font claims, as a character or a glyph's name, and what it draws. Its other claims are false.
_KNOWN = {
    # TeX's signs and its italics, at TeX's codes
    "AdvP4C4E74|AdvMacMthSy|AdvMathSymb|AdvMT_?SY": _same(_LATIN + "=+")
    | _pairs(
        "¼= þ+ ð( Þ) ½[ f{ g} j| h⟨ i⟩ 0′ 1∞ 2∈ !→ p√ /C138] /C0− /C1· /C2× /C3* /C6± /C14° /C15• /C20≤ "
        "/C21≥ /C24~ /C25≈"
    ),
    "AdvP4C4E51": _same(_LATIN + _LATIN.lower() + "0123456789<>")
    | _pairs(":. ;, =/ @∂")
    | {f"/C{code}": letter for code, letter in enumerate("αβγδεζηθικλμνξπρστυφχ", 11)},
    # Linotype's Greek with mathematical signs
    "AdvPSUnvGMP|AdvPS?7DA6|Universal-?GreekwithMathPi|MathematicalPi-One": _pairs(
        "1+ 2− 3× 4÷ 5= 6± ,< .> #≤ $≥ aα bβ dδ hη mμ pπ sσ xχ DΔ"
    ),
    "AdvPSMP1[013]$": _pairs("aα bβ cγ dδ eε gη hθ jκ kλ lμ pπ qρ rσ sτ vχ xω DΔ KΛ"),
    "AdvPS3FDD77": _pairs("Z="),
    "AdvPS4731B1": _pairs("!< O>"),
    "AdvPS44A44B": _pairs("K−"),
    "AdvPS586D": _pairs("q©"),
    "AdvPSMP5$": _pairs("^±"),
    "AdvPS7CFD": _pairs("£×"),
    "AdvPi1$": _pairs(".•"),
    "AdvPi3$": _pairs("#©"),
    "AdvP6658": _pairs("n■"),
    "AdvTT32a07b98": _pairs("F±"),
    "AdvTTa420abf6": _pairs("D©"),
    "Wingdings.?2": _pairs("£☐ P✓ O✗ R☑ Q☒ S☒ T☒"),
    "Wingdings(?!.?3)": _pairs("¨☐ o☐ q❑ þ☑ ý☒ x☒ ü✓ û✗ l● n■ u◆ v❖ §▪ Ø➢ à→ è➔"),
    "Wingdings|Webdings|MathematicalPi|Adv(?:Pi|PSMP|Greek|.*Sym)": {},
}
_SYMBOL = charset_encoding["/Symbol"]


@cache
def _table(font: str) -> dict[str, str] | None:
    return next((table for names, table in _KNOWN.items() if re.match(names, font)), None)


def is_known(font: str) -> bool:
    return _table(font) is not None


def drawn_by(font: str, name: str, claimed: str) -> str | None:
    """What a glyph really is, going by its font's name. None if only the claim's falsity is known."""
    if len(claimed) != 1 or claimed.isspace():
        return claimed
    private = "\uf020" <= claimed <= "\uf0ff"  # Windows puts a sign font's codes there
    plain = chr(ord(claimed) - 0xF000) if private else claimed
    if (table := _table(font)) is not None:
        doubted = plain <= "\xff" and plain not in "±×÷°·µ©®" and not name.startswith("/H")
        if doubted and name in ("/equal", "/less", "/greater", "/plus") and font[:3] != "Adv":
            return claimed
        return table.get(name) or (" " if plain == " " else table.get(plain) if doubted else claimed)
    if "Symbol" in font and private:
        return _SYMBOL[ord(plain)]
    if re.match(r"Symbol(?:MT)?\b", font) and plain <= "\xff" and plain.isalpha() and plain != "µ":
        return _SYMBOL[ord(plain)]  # it has no Latin letters
    return claimed


def quotation_marks(widths: Mapping[str, float]) -> dict[str, str]:
    """Some journals keep “ and ” in a font of their own, as a B and a ^ that are equally narrow."""
    return _pairs("B“ ^”") if 0 < widths.get("B", 0) == widths.get("^", 0) < 560 else {}


def misfits(font: str, claimed: str, width: float) -> bool:
    """Whether a glyph is too wide or narrow to be what it claims, like a comma as wide as `<`."""
    faces = ("Times-Bold", "Times-Italic", "Helvetica", "Helvetica-Bold")
    widest = max(CORE_FONT_METRICS[face].character_widths.get(claimed, 0) for face in faces) / 1000
    if not (widest and (claimed.isalnum() or claimed in ",.:;!?#$^\"'")):
        return False
    if not font.startswith("Adv"):  # a typewriter's glyphs are all about 0.6 wide
        return width > max(0.7, 1.45 * widest)
    # Typesetters' own fonts, which are named so, are never very wide or narrow faces.
    return width > max(0.7, 1.2 * widest) or (claimed.isupper() and claimed not in "IJ" and 0 < width < 0.45)
