"""The docs' snippets, run as written. Only the model's address and SITE are filled in."""

import re

import pytest

from support.hermits import ROOT
from support.pages import eventually, try_it, wear_it
from wearer.core.cards.card import read_card, rows_in


def snippets(name, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / name).read_text(encoding="utf-8"), re.M | re.S
    )


@pytest.fixture
def printed(page):
    lines = []
    page.on("console", lambda message: lines.append(message.text))
    return lambda words: eventually(page, lambda: any(words in line for line in lines))


@pytest.mark.parametrize(
    ("script", "words"),
    list(
        zip(
            snippets("api.md", "js"),
            ["follows from this shell", "from a file", "from a function", "verified too", "from a tool"],
            strict=True,
        )
    ),
    ids=["wear", "document", "function", "notes", "tools"],
)
def test_the_api(api, model, printed, script, words):
    api.add_script_tag(content=script.replace("http://localhost:11434", model.url), type="module")
    printed(words)


def test_embedding(page, site, serve, model, printed):
    model.answer = lambda prompt: "Plenty."
    markup, listener = snippets("embedding.md", "html")[0], snippets("embedding.md", "js")[0]
    page.goto(serve({"/": f"<!doctype html>{markup.replace('SITE', site)}<script>{listener}</script>"}).url)
    wear_it(try_it(page))
    printed("hello done Plenty.")


def test_the_card():
    (row,) = rows_in(snippets("formats.md", "json")[0], "The card")
    assert read_card(row).extras == {}
