"""Inputs, questions, files and results of the hermit module, through hermit.testing."""

import datetime
from decimal import Decimal

import pytest

import hermit
from hermit.testing import OutOfReplies, scripted
from support import cv_check
from support.scripts import write
from wearer import WearerError

PRELUDE = """from __future__ import annotations
import asyncio, dataclasses, enum, hermit, pydantic
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated
class Tide(enum.Enum):
    HIGH = "high water"
    LOW = 2
@dataclasses.dataclass
class Bill:
    due_on: date
    total: Decimal
class Model(pydantic.BaseModel):
    fit: int
class Worded(Model):
    def __str__(self): return f"A fit of {self.fit}."
@hermit.main
"""


@pytest.fixture
def run(tmp_path):
    def run(source, *args, inputs=None, **options):
        with scripted(**options) as wearer:
            wearer.printed = wearer.run(write(tmp_path, {"agent.py": PRELUDE + source}), *args, inputs=inputs)
        return wearer

    return run


def test_the_cv_checker(tmp_path):
    (tmp_path / "cv.txt").write_text("Ten years of Go.")
    inputs = {"cv": tmp_path / "cv.txt", "advert": hermit.Document("advert.md", "Rust wanted.")}
    with scripted([cv_check.REPLY], answers=["Four"]) as wearer:
        assert wearer.run(cv_check.SCRIPT, inputs=inputs) == cv_check.PRINTED
    assert (wearer.questions, wearer.progress) == ([cv_check.QUESTION], ["Reading cv.txt"])
    assert (wearer.data, wearer.files) == (cv_check.VERDICT, cv_check.FILES)
    assert "Be kind." in wearer.prompts[0]
    assert r"Ten years of Go.\nRust wanted.\nFour" in wearer.prompts[0]


def test_each_input_has_the_type_of_its_hint(run):
    source = """def main(a: Decimal, b: date, c: Tide, d: float, e: list[hermit.Document], f: int | None,
                g: str | None, h=True, *, i: Annotated[int, {"minimum": 0}] = 3):
    print([a, b, c, d, e, f, g, h, i])"""
    inputs = {"a": 1200.1, "b": datetime.date(2026, 4, 5), "c": "LOW", "d": Decimal(2), "g": "null"}
    wearer = run(source, inputs=inputs | {"e": [hermit.Document("a.txt", "One.")]})
    assert wearer.printed == (
        "[Decimal('1200.1'), datetime.date(2026, 4, 5), <Tide.LOW: 2>, 2.0, "
        "[<Document 'a.txt', 4 characters>], None, 'null', True, 3]\n"
    )
    assert wearer.data is None


@pytest.mark.parametrize("text", ["Plain words.", '{"other": 1}', "[1]"])
def test_other_text_goes_to_the_first_text_or_else_document(run, text):
    before = "n: int = 1, on: date | None = None, d: hermit.Document | None = None"
    assert run(f"def main({before}, t: str | None = None): return t", text).data == text
    assert run(f"def main({before}): return d.text", text).data == text


@pytest.mark.parametrize(
    ("argument", "why"),
    [("", "`n` is missing"), ("Words.", "takes no plain text"), ('{"n": 1.5}', "`n` must fit")],
)
def test_a_wrong_argument_ends_the_run_by_name(run, argument, why):
    with pytest.raises(SystemExit, match=why):
        run("def main(n: int): pass", argument)


def test_inputs_are_checked_as_in_a_real_run(run):
    assert run("def main(pay: Decimal): return pay", inputs={"pay": "£1,200.50"}).data == 1200.5
    with pytest.raises(WearerError, match=r"has no input .pya"):
        run("def main(pay: str = ''): pass", inputs={"pya": "1"})


def test_main_may_be_async_and_use_what_stands_below_it(run):
    source = "async def main():\n    await asyncio.sleep(0)\n    return below()\ndef below(): return 'Here.'"
    assert run(source).printed == "Here.\n"


def test_an_imported_main_is_a_plain_function():
    exec(f"{PRELUDE}def main(n: int): return 1 / n", names := {"__name__": __name__})
    assert names["main"](2) == 0.5


@pytest.mark.parametrize(
    ("value", "printed", "data"),
    [
        ("'a_b *c*'", "a_b *c*", "a_b *c*"),
        ("0", "0", 0),
        ("Tide.HIGH", "high water", "high water"),
        ("Decimal('1E+3')", "1000", 1000),
        ("float('nan')", "nan", "nan"),
        ("datetime(2026, 4, 5, 9)", "2026-04-05 09:00:00", "2026-04-05T09:00:00"),
        ("Model(fit=3)", "**Fit:** 3", {"fit": 3}),
        ("Worded(fit=3)", "A fit of 3.", {"fit": 3}),
        ("(n for n in (True, None, []))", "- yes\n- none\n- none", [True, None, []]),
        (
            "Bill(date(2027, 1, 31), Decimal('10.50'))",
            "**Due on:** 2027-01-31\n\n**Total:** 10.50",
            {"due_on": "2027-01-31", "total": 10.5},
        ),
        (
            "[{'A|B': 'x|y', 'n_1': 'p\\nq'}]",
            "| A\\|B | n_1 |\n| --- | --- |\n| x\\|y | p q |",
            [{"A|B": "x|y", "n_1": "p\nq"}],
        ),
        (
            "{'top': {'a': 1, 'b': [2]}, 'rest': [{'c': [3]}, 4]}",
            "**Top:**\n\n- **A:** 1\n- **B:**\n  - 2\n\n**Rest:**\n\n1. - **C:**\n     - 3\n2. 4",
            {"top": {"a": 1, "b": [2]}, "rest": [{"c": [3]}, 4]},
        ),
    ],
)
def test_a_result_is_markdown_for_people_and_data_for_programs(run, value, printed, data):
    wearer = run(f"def main(): return {value}")
    assert (wearer.printed, wearer.data) == (f"{printed}\n", data)


def test_a_choice_is_asked_for_until_it_is_one():
    with scripted(answers=["perhaps", " YES ", "two\u2028lines"]) as wearer:
        assert hermit.ask("Sure?", choices=["yes", "no"]) == "yes"
        assert input("Why?") == "two\nlines"
        with pytest.raises(OutOfReplies, match="this question: More"):
            hermit.ask("More?")
        with pytest.raises(ValueError, match="must list at least one"):
            hermit.ask("Which?", choices="yes")
    assert wearer.questions == ["Sure?", "Sure?", "Why?", "More?"]


def test_a_file_is_text_or_bytes_and_the_last_of_a_name_holds():
    with scripted() as wearer:
        hermit.save("a.bin", "First.")
        hermit.save("a.bin", b"\xff\x00")
        with pytest.raises(TypeError, match="a str or bytes, not list"):
            hermit.save("b.txt", [])
    assert wearer.files == {"a.bin": b"\xff\x00"}
