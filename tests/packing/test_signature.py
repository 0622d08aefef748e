"""What packing adds to the card from the author's code: `inputs` and `asks`."""

import re

import pytest

import wearer
from support import cv_check
from support.scripts import script, write
from wearer.packing.entry import card_fields
from wearer.packing.problems import ScriptError
from wearer.packing.scanner import scan
from wearer.packing.script import read_script

TEXT, NUMBER = {"type": "string"}, {"type": "number"}
DOCUMENT = {
    "type": "object",
    "format": "document",
    "properties": {"name": TEXT, "text": TEXT},
    "required": ["text"],
}
PRELUDE = """import datetime as dt, enum, typing as t, hermit
from decimal import Decimal
from hermit import Document
Pounds = t.Annotated[Decimal, {"minimum": 0}]
LIMIT = -3
TWICE = 1
TWICE += 1
Loop = Loop
class Region(enum.Enum):
    WALES = "Wales"
    ELSEWHERE = enum.auto()
@hermit.main
"""


def fields(source, *card, **others):
    source = script(source, *card) if card else source
    files = {"agent.py": source, **{f"{name}.py": text for name, text in others.items()}}
    return card_fields(read_script(source), {path: scan(text.encode()) for path, text in files.items()})


def test_the_cv_checkers_card():
    card = cv_check.packed().card
    assert card["asks"] is True
    assert card["inputs"]["required"] == ["cv", "advert"]
    assert list(card["inputs"]["properties"].items()) == [
        ("cv", DOCUMENT),
        ("advert", DOCUMENT),
        ("tone", {"enum": ["kind", "blunt"], "default": "kind"}),
    ]


@pytest.mark.parametrize(
    ("parameter", "schema", "required"),
    [
        ("x", TEXT, True),
        ("x=2", {"type": "integer", "default": 2}, False),
        ("x: str = ''", TEXT | {"default": ""}, False),
        ("*, x: int = LIMIT", {"type": "integer", "default": -3}, False),
        ("x: float", NUMBER, True),
        ("x: bool = False", {"type": "boolean", "default": False}, False),
        ("x: Decimal = Decimal('0.5')", NUMBER | {"default": 0.5}, False),
        ("x: Pounds = 0", NUMBER | {"minimum": 0, "default": 0}, False),
        ("x: t.Annotated[Pounds | None, 'Pay.']", NUMBER | {"minimum": 0, "description": "Pay."}, False),
        ("x: dt.date = dt.date(2026, 4, day=5)", TEXT | {"format": "date", "default": "2026-04-05"}, False),
        ("x: t.Literal[1, 2, None]", {"enum": [1, 2]}, False),
        ("x: Region = Region.WALES", {"enum": ["Wales", "ELSEWHERE"], "default": "Wales"}, False),
        ("x: t.Optional['Document'] = None", DOCUMENT, False),
        ("x: t.Union[None, str]", TEXT, False),
        ("x: list[hermit.Document]", {"type": "array", "items": DOCUMENT}, True),
        ("x: t.List[Document] = []", {"type": "array", "items": DOCUMENT}, False),
    ],
)
def test_a_parameter(parameter, schema, required):
    assert fields(f"{PRELUDE}def main({parameter}): pass")["inputs"] == {
        "type": "object",
        "properties": {"x": schema},
        "required": ["x"] * required,
    }


def test_the_docstring_describes_what_the_hint_does_not():
    source = f'''{PRELUDE}async def judge(a: str, b: t.Annotated[str, "From the hint."], c: str):
    """Judges.

    Args:
        a (str): The first, as in
            c: this one.
        b: From the docstring.

    Returns:
        c: No input.
    """'''
    described = [each.get("description") for each in fields(source)["inputs"]["properties"].values()]
    assert described == ["The first, as in c: this one.", "From the hint.", None]


@pytest.mark.parametrize(
    ("parameter", "why"),
    [
        ("x: list[str]", r"`list\[str\]` cannot be an input. Use str, int"),
        ("x: dt.datetime", "`dt.datetime` cannot be an input"),
        ("x: Imported", "`Imported` cannot be an input"),
        ("x: int | str", "An input has one type"),
        ("x: 'your name'", "'your name' is not a type"),
        ("x: t.Annotated[int, Field(ge=0)]", r"Packing cannot read `Field\(ge=0\)`"),
        ("x: t.Annotated[int, {'least': 0}]", "Packing cannot read"),
        ("x: t.Annotated[int, {'minimum': '0'}]", "Packing cannot read"),
        ("x: dt.date = dt.date.today()", r"Packing runs no code, so it cannot work out `dt.date.today\(\)`"),
        ("x: int = TWICE", "Packing runs no code"),
        ("x: float = 1e999", "Packing runs no code"),
        ("x: Region = Region.MARS", "Packing runs no code"),
        ("x: t.Literal['a'] = 'b'", "The default of `x` does not fit"),
        ("x: int = '3'", "The default of `x` does not fit"),
        ("x=Decimal(1)", "`x` needs a type hint"),
        ("*x", "`x` cannot be an input"),
    ],
)
def test_what_cannot_be_read_is_refused_at_its_line(parameter, why):
    with pytest.raises(ScriptError, match=f"^agent.py:15: {why}"):
        fields(f"{PRELUDE}def main(\n    first: str,\n    {parameter},\n): pass")


@pytest.mark.parametrize(
    ("rest", "why"),
    [
        ("def main(x: Loop): pass", "13: A hint or default here refers to itself"),
        ("def main(): pass\nif __name__ == '__main__':\n    main()", "15: @hermit.main calls `main` itself"),
        ("def one(): pass\n@hermit.main\ndef two(): pass", "14: Write @hermit.main once"),
        ("def one(): pass\nhermit.main(print)", "14: Write @hermit.main once"),
    ],
)
def test_a_misplaced_main_is_refused(rest, why):
    with pytest.raises(ScriptError, match=f"^agent.py:{re.escape(why)}"):
        fields(PRELUDE + rest)


def test_main_is_only_in_the_script_and_only_it_writes_the_inputs():
    with pytest.raises(ScriptError, match=r"^helper\.py:12: Write @hermit\.main once"):
        fields("import helper", helper=f"{PRELUDE}def main(): pass")
    with pytest.raises(ScriptError, match=r"^agent\.py:4: Packing writes `inputs`"):
        fields(f"{PRELUDE}def main(): pass", "inputs = {}")


@pytest.mark.parametrize(
    ("source", "asks"),
    [
        ("input()", True),
        ("import asyncio\nasync def chat(): await asyncio.to_thread(input, '> ')", True),
        ("def reply(input): return input\ninput('> ')", True),
        ("from hermit import ask as put\nput('Why?')", True),
        ("def reply(input): return input.upper()", False),
        ("from fileinput import input\ninput()", False),
        ("import hermit\nhermit.infer(dict(input=1).input)", False),
    ],
)
def test_a_card_asks_if_any_of_the_authors_files_does(source, asks):
    assert fields(source) == fields("import helper", helper=source) == ({"asks": True} if asks else {})


@pytest.mark.parametrize(
    ("line", "body", "why"),
    [
        ("example_inputs = { m = 1 }", f"{PRELUDE}def main(n: int): pass", "This hermit has no input .m"),
        ("inputs = { n = 'number' }", "pass", "`inputs` must be a JSON Schema"),
        ("asks = 'yes'", "pass", "`asks` must be true or false"),
    ],
)
def test_a_cards_comment_that_does_not_fit_is_refused(line, body, why):
    with pytest.raises(ScriptError, match=f"^agent.py:4: {why}"):
        fields(body, line)


def test_the_cards_comment_has_the_last_word(tmp_path):
    assert wearer.pack(write(tmp_path, {"agent.py": script("input()", "asks = false")})).card["asks"] is False
    packed = wearer.pack(write(tmp_path, {"agent.py": script("pass", "asks = true")}))
    assert packed.card["asks"] is True
    assert "hermit/_person.py" in packed.files


def test_an_alias_in_the_newest_syntax_is_read_by_any_python(tmp_path):
    source = "import hermit\ntype Count = int\n@hermit.main\ndef main(count: Count): return count + 1"
    path = write(tmp_path, {"agent.py": source})
    assert wearer.pack(path).card["inputs"]["properties"] == {"count": {"type": "integer"}}
    assert wearer.wear(path, '{"count": 2}', brain=str.upper).stdout == "3\n"
