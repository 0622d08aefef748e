"""White space in HTML, which mostly stands for one space."""

import re

# While the text is put together, these stand for the breaks that white space does not make,
# and JOIN for the one after a drop cap, which the rest of its word takes away.
LINE, PARAGRAPH, SPACE, JOIN = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
MARKS = re.compile("[\ufdd0-\ufdd3]")
_UNSPACED = "[\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003ffff]"  # Chinese, Japanese
_UNSPACED_LINE_END = re.compile(rf"(?<={_UNSPACED})[ \t]*+\n[ \t]*+(?={_UNSPACED})")
_AFTER_A_CAP = re.compile(f"{JOIN}[ {PARAGRAPH}]*+(?=(.?))")


def verbatim(text: str) -> str:
    return text.replace("\n", LINE).replace(" ", SPACE)


def unwrapped(text: str) -> str:
    """On one line. In a script without spaces, a line's end is not one."""
    return re.sub(r"[ \t\n\r\f\xa0]+", " ", _UNSPACED_LINE_END.sub("", text))


def finished(text: str) -> str:
    text = _AFTER_A_CAP.sub(lambda found: "" if found[1].islower() else PARAGRAPH, unwrapped(text))
    paragraphs = (
        "\n".join(line.strip(" ") for line in paragraph.split(LINE)).strip("\n")
        for paragraph in text.split(PARAGRAPH)
    )
    return "\n\n".join(filter(None, paragraphs)).replace(SPACE, " ")
