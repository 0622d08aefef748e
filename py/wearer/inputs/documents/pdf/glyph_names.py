"""What a font calls its glyphs, and which characters those are."""

import re

from pypdf._codecs import adobe_glyphs, charset_encoding


def _table(prefix: str, pairs: str) -> dict[str, str]:
    return {f"/{prefix}{pair[:-1]}": pair[-1] for pair in pairs.split()}


# Journals' sign fonts number their glyphs, and often have no Unicode map or a wrong one.
SIGNS = _table(
    "H",
    "11001+ 11002− 11003× 11005= 11006± 11011~ 11015≈ 11021< 11022> 11032′ 11034° 11349≤ 11350≥ 11569* "
    "9004Δ 9251α 9252β 9253γ 9254δ 9255ε 9257η 9258θ 9260κ 9261λ 9262μ 9266π 9267ρ "
    "9268σ 9270τ 9273χ 9275ω 9278φ",
)
_TEX = _table(
    "",
    "prime′ epsilon1ε phi1φ rho1ρ angbracketleft⟨ angbracketright⟩ bardbl‖ lessmuch≪ greatermuch≫ "
    "similarequal≃ lessorequalslant≤ greaterorequalslant≥ circlecopyrt○ negationslash/ star⋆ lscriptℓ "
    "vector→ squaresolid■ summation∑ product∏ integral∫ radical√ hatˆ tilde˜ DeltaΔ OmegaΩ muμ",
)
_SIZED = re.compile(r"(?:[Bb]igg?|text|display|wide|wider|widest|oldstyle|small|serif|sans)$")
_STANDARD = [c for c in charset_encoding["/StandardEncoding"][32:] if c >= " " and not "\x7f" <= c <= "\xa0"]


def character(name: str) -> str | None:
    for each in (name, name.partition(".")[0], _SIZED.sub("", name)):
        found = SIGNS.get(each) or _TEX.get(each) or adobe_glyphs.get(each)
        if found and not "\ue000" <= found <= "\uf8ff" and each != "/.notdef":
            return found
    if len(parts := name[1:].partition(".")[0].split("_")) > 1:
        letters = [character(f"/{part}") or "" for part in parts]
        return "".join(letters) if all(letters) else None
    if coded := re.fullmatch(r"/MT(1?\d\d|2[0-4]\d)", name):  # Monotype numbers them as Windows does
        return bytes([int(coded[1])]).decode("cp1252", "replace")
    if coded := re.match(r"/uni((?:[0-9A-F]{4})+)\b|/u(10[0-9A-F]{4}|[0-9A-F]{4,5})\b", name):
        return bytes.fromhex(coded[1]).decode("utf-16-be", "replace") if coded[1] else chr(int(coded[2], 16))
    return None


def in_type1(program: bytes) -> dict[int, str]:
    """The names that a PostScript font gives its codes."""
    pairs = re.findall(rb"dup\s+(\d{1,3})\s*(/[^\s/]+)\s+put", program.partition(b"eexec")[0])
    return {int(code): name.decode("latin-1") for code, name in pairs}


def in_compact(program: bytes) -> dict[int, str]:
    """The same for Compact Font Format, which pypdf reads only if fontTools happens to be installed."""

    def number(at: int, size: int) -> int:
        return int.from_bytes(program[at : at + size])

    def index(at: int) -> tuple[list[bytes], int]:
        if not (count := number(at, 2)):
            return [], at + 2
        size = program[at + 2]
        ends = [at + 2 + size * (count + 1) + number(at + 3 + size * n, size) for n in range(count + 1)]
        if ends != sorted(ends):
            raise ValueError("the font is damaged")
        return [program[ends[n] : ends[n + 1]] for n in range(count)], ends[-1]

    tops, after = index(index(program[2])[1])
    strings, offsets = index(after)[0], _offsets(tops[0])
    names_at, codes_at = offsets.get(15, 0), offsets.get(16, 0)
    if codes_at < 2:  # a standard encoding
        return {}
    listed = program[codes_at + 2 :]
    codes = list(listed[: program[codes_at + 1]])
    if program[codes_at] & 127:
        codes = [listed[2 * n] + k for n in range(len(codes)) for k in range(listed[2 * n + 1] + 1)]
    ids = [] if names_at > 2 else list(range(1, len(codes) + 1))
    form, at = program[names_at], names_at + 1  # the form is also the size of a range's length
    while len(ids) < len(codes):
        ids += range(number(at, 2), number(at, 2) + number(at + 2, min(form, 2)) + 1)
        at += 2 + form
    names = {n: f"/u{ord(c):04X}" for n, c in enumerate(_STANDARD, 1)}
    names |= {156: "/plusminus", 161: "/degree", 166: "/minus", 168: "/multiply", 152: "/mu", 266: "/ff"}
    names |= {267: "/ffi", 268: "/ffl", 159: "/divide", 165: "/registered", 170: "/copyright"}
    names |= {n: f"/{name.decode('latin-1')}" for n, name in enumerate(strings, 391)}
    return {code: names.get(n, "/.notdef") for code, n in zip(codes, ids, strict=False)}


def _offsets(top: bytes) -> dict[int, int]:
    """The last whole number before each one-byte operator of a compact font's dictionary."""
    tokens = rb"\x1c..|\x1d....|\x1e.*?[\x0f\x1f/?O_o\x7f\x8f\x9f\xaf\xbf\xcf\xdf\xef\xff]|[\x0c\xf7-\xfe].|."
    found, last = {}, 0
    for token in re.findall(tokens, top, re.DOTALL):
        if token[0] <= 21:
            found[token[0]] = last
        elif token[0] in (28, 29):
            last = int.from_bytes(token[1:])
        else:
            last = token[0] - 139 if len(token) == 1 else (token[0] - 247) * 256 + token[1] + 108
    return found
