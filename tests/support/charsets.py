"""Bodies as servers send them: the content type, the bytes, and the text that a hermit should get."""

JAPANESE = "日本語のページです。やどかりは貝殻を背負って暮らします。①"
RUSSIAN = "Раки-отшельники живут в пустых раковинах и меняют их, когда вырастают."


def _case(content_type, text, encoding):
    return content_type, text.encode(encoding), text


TEXTS = [
    _case("text/html; charset=iso-8859-1", "Café “€5”", "cp1252"),
    _case("text/html", f'<meta charset="Shift_JIS">{JAPANESE}', "cp932"),
    _case("text/html", '<meta http-equiv="Content-Type" content="text/html; charset=gb2312">寄居蟹', "gbk"),
    _case("application/xml", '<?xml version="1.0" encoding="EUC-KR"?><a>소라게</a>', "euc-kr"),
    _case('text/plain; charset="Big5"', "寄居蟹", "big5"),
    _case("text/plain; charset=EUC-JP", "やどかり", "euc-jp"),
    _case("text/plain; charset=ISO-2022-JP", "やどかり", "iso-2022-jp"),
    _case("text/html; charset=koi8-r", f'<meta charset="utf-8">{RUSSIAN}', "koi8-r"),
    _case("text/plain; charset=iso-8859-2", "Zażółć gęślą jaźń", "iso8859-2"),
    _case("text/html", "<meta charset=iso-8859-5>Раки", "iso8859-5"),
    ("text/html", "<meta charset=utf-8>Köln".encode() + b"\xff!", "<meta charset=utf-8>Köln\ufffd!"),
    _case("text/csv; charset=utf-8", "name,città\n", "utf-16"),
    _case("text/plain; charset=utf-16", "Little-endian, with no mark: é", "utf-16-le"),
    _case("application/json", '{"a": "é"}', "utf-8-sig"),
    _case("application/json", """{"html": "<meta charset='latin1'>é"}""", "utf-8"),
    _case("text/plain; charset=iso-8859-1", "UTF-8 under a default label: é", "utf-8"),
    _case("application/octet-stream", "a,b\n1,é\n", "utf-8"),
    _case("application/octet-stream", JAPANESE, "cp932"),
    _case("video/mp2t", "export const a = 1;", "utf-8"),
    _case("image/svg+xml", "<svg/>", "utf-8"),
    _case("text/plain", "\x1b[1ma stray \0 in é", "utf-8"),
    *(_case(f"text/plain; charset={label}", RUSSIAN, "cp1251") for label in ("none", "base64", "punycode")),
    ("text/plain", "Grüße aus Köln, Zürich ".encode() + b"\xc3", "Grüße aus Köln, Zürich \ufffd"),
]

# A secret, and an encoding in which its bytes are not those of UTF-8.
HIDDEN = [
    ("whelk-9x", "utf-32"),
    ("whelk-9x", "cp037"),
    ("whelk-貝殻", "shift_jis"),
    ("whelk-貝殻", "iso-2022-jp"),
]
