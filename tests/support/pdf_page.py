"""A PDF of one page, written out in the format's own words."""

HELVETICA = "<< /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
PICTURE = "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8"


def stream(content, keys=""):
    return f"<< {keys} /Length {len(content)} >>\nstream\n{content}\nendstream"


def shown(text, x=72, y=700, size=10):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET "


def one_page(content, *more, resources="", page="", root="", font=HELVETICA):
    """`more` are objects 6 and up. The page has Helvetica as /F, `font` as /G, and a /Picture."""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {root} >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 /MediaBox [0 0 612 792] >>",
        f"<< /Type /Page /Parent 2 0 R /Contents 4 0 R {page} /Resources << {resources} "
        f"/Font << /F {HELVETICA} /G {font} >> /XObject << /Picture 5 0 R >> >> >>",
        stream(content),
        stream("x", PICTURE),
        *more,
    ]
    body, table = "%PDF-1.7\n", "0000000000 65535 f \n"
    for n, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{n} 0 obj\n{each}\nendobj\n"
    count = len(objects) + 1
    end = f"xref\n0 {count}\n{table}trailer\n<< /Size {count} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + end).encode("latin-1")
