"""Writes PDFs: from drawing instructions, and by setting text in columns."""

import io
import re
import zlib

from pypdf import PdfWriter
from pypdf._codecs.core_font_metrics import CORE_FONT_METRICS

WIDTHS = CORE_FONT_METRICS["Times-Roman"].character_widths
# As in some journals, these come from a font that has glyph names and no Unicode map.
SIGNS = {
    "=": "H11005",
    "<": "H11021",
    ">": "H11022",
    "−": "H11002",
    "±": "H11006",
    "×": "H11003",
    "≥": "H11350",
}
RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789", strict=True))
SIZE, LEADING, LEFT, WIDE, GUTTER, TOP, BOTTOM = 10, 12, 54, 504, 18, 720, 72
PICTURE = "q 612 0 0 792 0 0 cm /Picture Do Q"


def width(text, size=SIZE):
    return sum(WIDTHS.get(RAISED.get(c, c), 560) * (0.7 if c in RAISED else 1) for c in text) * size / 1000


def changed(data, change):
    writer, written = PdfWriter(clone_from=io.BytesIO(data)), io.BytesIO()
    change(writer)
    writer.write(written)
    return written.getvalue()


class Pdf:
    def __init__(self):
        self.pages = []
        self.codes = {}

    def page(self, *instructions):
        self.pages.append(list(instructions))
        return self

    def write(self, x, y, text, size=SIZE, space=None):
        """Words are placed one by one, with no space character between them."""
        for word in text.split(" "):
            for piece in filter(None, re.split(f"([{''.join(SIGNS)}]|[{''.join(RAISED)}]+)", word)):
                up = piece[0] in RAISED
                if piece in SIGNS:
                    font, codes = "Signs", [list(SIGNS).index(piece) + 1]
                else:
                    font = "Text"
                    codes = [self.codes.setdefault(RAISED.get(c, c), len(self.codes) + 1) for c in piece]
                self.pages[-1].append(
                    f"BT /{font} {size * (0.7 if up else 1):g} Tf {x:.2f} {y + 0.36 * size * up:.2f} Td "
                    f"<{bytes(codes).hex()}> Tj ET"
                )
                x += width(piece, size)
            x += space or size / 4
        return self

    def finish(self):
        def stream(text, keys=""):
            packed = zlib.compress(text.encode()).decode("latin-1")
            return f"<< {keys} /Filter /FlateDecode /Length {len(packed)} >>\nstream\n{packed}\nendstream"

        def font(name, characters, keys):
            widths = " ".join(str(WIDTHS.get(c, 560)) for c in characters)
            return (
                f"<< /Type /Font /Subtype /Type1 /BaseFont /{name} /FirstChar 1 /LastChar {len(characters)} "
                f"/Widths [{widths}] {keys} >>"
            )

        pairs = "".join(
            f"1 beginbfchar\n<{n:02x}> <{c.encode('utf-16-be').hex()}>\nendbfchar\n"
            for c, n in self.codes.items()
        )
        kids = " ".join(f"{7 + 2 * n} 0 R" for n in range(len(self.pages)))
        objects = [
            "<< /Type /Catalog /Pages 2 0 R >>",
            f"<< /Type /Pages /Kids [{kids}] /Count {len(self.pages)} /MediaBox [0 0 612 792] >>",
            font("Serif", self.codes, "/ToUnicode 5 0 R"),
            font(
                "MathematicalPi-One", SIGNS, f"/Encoding << /Differences [1 /{' /'.join(SIGNS.values())}] >>"
            ),
            stream(f"begincmap\n1 begincodespacerange\n<00> <ff>\nendcodespacerange\n{pairs}endcmap"),
            stream("x", "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8"),
        ]
        resources = "/Font << /Text 3 0 R /Signs 4 0 R >> /XObject << /Picture 6 0 R >>"
        for page in self.pages:
            contents = f"/Contents {len(objects) + 2} 0 R"
            objects += [f"<< /Type /Page /Parent 2 0 R /Resources << {resources} >> {contents} >>"]
            objects += [stream("\n".join(page))]
        body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
        for n, content in enumerate(objects, 1):
            table += f"{len(body):010} 00000 n \n"
            body += f"{n} 0 obj\n{content}\nendobj\n"
        count = len(objects) + 1
        trailer = f"trailer\n<< /Size {count} /Root 1 0 R >>"
        end = f"xref\n0 {count}\n{table}{trailer}\nstartxref\n{len(body)}\n%%EOF\n"
        return (body + end).encode("latin-1")


class Typesetter:
    def __init__(self, columns, title):
        self.pdf, self.columns = Pdf(), columns
        self.wide = (WIDE - GUTTER * (columns - 1)) / columns
        self._turn()
        if title:
            self.pdf.write(LEFT + (WIDE - width(title, 18)) / 2, TOP, title, 18)
            self.y = self.top = TOP - 36

    def _turn(self):
        self.pdf.page()
        self.column, self.y, self.top = 0, TOP, TOP
        if len(self.pdf.pages) > 1:
            self.pdf.write(LEFT, 750, "Journal of Invented Results, Vol. 12", 8)
        self.pdf.write(303, 40, str(len(self.pdf.pages)), 8)

    def _place(self, lines=1):
        """The start of the next line, in a column that has room for so many."""
        if self.y - LEADING * (lines - 1) < BOTTOM:
            self.column, self.y = self.column + 1, self.top
            if self.column == self.columns:
                self._turn()
        self.y -= LEADING
        return LEFT + self.column * (self.wide + GUTTER), self.y + LEADING

    def _lines(self, text, indent, size):
        line, room = [], self.wide - indent
        for word in text.split():
            if line and width(" ".join([*line, word]), size) > room:
                cuts = [
                    m.end()
                    for m in re.finditer(r"(?<=[a-z]{2})[aeiou](?=[bcdglmnprstv][aeiou][a-z]{2})", word)
                ]
                fitting = [n for n in cuts if width(" ".join([*line, word[:n] + "-"]), size) <= room]
                if fitting and re.fullmatch("[A-Za-zﬁﬂ]+[.,]?", word):
                    line, word = [*line, word[: fitting[-1]] + "-"], word[fitting[-1] :]
                yield line
                line, room = [], self.wide
            line.append(word)
        yield line

    def paragraph(self, text):
        lines = list(self._lines(text.replace("fi", "ﬁ").replace("fl", "ﬂ"), SIZE, SIZE))
        for n, words in enumerate(lines):
            x, y = self._place()
            indent = SIZE * (n == 0)
            spare = self.wide - indent - width("".join(words))
            space = spare / (len(words) - 1) if n < len(lines) - 1 and len(words) > 1 else None
            self.pdf.write(x + indent, y, " ".join(words), space=space)

    def heading(self, text):
        self.y -= LEADING
        for words in self._lines(text, 0, 12):
            self.pdf.write(*self._place(3), " ".join(words), 12)
        self.y -= 4

    def table(self, rows):
        rows = [[str(cell) for cell in row] for row in rows]
        widths = [max(width(row[n]) for row in rows if n < len(row)) + 16 for n in range(max(map(len, rows)))]
        scale = min(1, self.wide / sum(widths))
        self.y -= LEADING
        for n, row in enumerate(rows):
            x, y = self._place(1 if n else min(len(rows), 20))
            for at, cell in enumerate(row):
                self.pdf.write(x + scale * sum(widths[:at]), y, cell, SIZE * scale)
        self.y -= LEADING

    def finish(self):
        return self.pdf.finish()
