"""The guide hermit: its ranking and its script as plain Python, and then its shell from the site."""

import json
import random
import re
import sys

import pytest
from markdown_it import MarkdownIt

import wearer
from hermit.testing import call, scripted
from support.guide_questions import ANSWERED, HELD_OUT, UNANSWERED
from support.hermits import ROOT
from wearer.site import STATIC

FOLDER = ROOT / "hermits/guide"
QUESTION = "Where is the lantern kept?"
ANSWER = "The lantern hangs in the boathouse, behind the green door."
SOURCE = "docs/a.html#lantern"
SECTIONS = [
    {"title": "A › Lantern", "link": SOURCE, "blocks": [ANSWER, "Filler. " * 90, "Its wick burns paraffin."]},
    {"title": "A › Oil", "link": "docs/a.html#oil", "blocks": ["Never fill a lantern near a stove."]},
    {"title": "B", "link": "docs/b.html#b", "blocks": ["The ferry leaves the north pier at dawn."]},
    *({"title": "C", "link": f"docs/c.html#c{n}", "blocks": [f"topic{n % 4} " * 170]} for n in range(20)),
]


@pytest.fixture(autouse=True)
def own_modules(monkeypatch):
    """Other hermits may have modules of the same names."""
    names = [path.stem for path in FOLDER.glob("*.py")]
    for name in names:
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.syspath_prepend(FOLDER)
    yield
    for name in names:
        sys.modules.pop(name, None)


@pytest.fixture
def ask(tmp_path):
    """Runs the script on invented docs."""
    (tmp_path / "agent.py").write_bytes((FOLDER / "agent.py").read_bytes())
    (tmp_path / "sections.json").write_text(json.dumps(SECTIONS))

    def asked(model, question=QUESTION):
        with scripted(model) as host:
            return host.run(tmp_path / "agent.py", question), host

    return asked


def links(output):
    return re.findall(r'<a href="(.*?)"', MarkdownIt().render(output))


def test_the_ranking_finds_an_answer_to_most_model_written_questions():
    from passages import Index, load

    index = Index(load(FOLDER / "sections.json"))
    for questions in ANSWERED, HELD_OUT:
        missed = [
            question
            for question, wanted in questions.items()
            if not any(re.search(wanted, found.text, re.I) for found in index.search(question))
        ]
        assert len(missed) <= 0.35 * len(questions), missed
    assert sum(bool(index.search(question)) for question in UNANSWERED) <= 2


def test_its_sections_are_the_headings_of_the_built_docs():
    built = {
        f"docs/{page.name}#{anchor}"
        for page in STATIC.glob("docs/*.html")
        for anchor in re.findall(r'<h\d id="(.*?)"', page.read_text(encoding="utf-8"))
    }
    assert built and {each["link"] for each in json.loads((FOLDER / "sections.json").read_bytes())} == built


def test_only_a_section_that_the_answer_draws_on_is_linked(ask):
    output, host = ask([ANSWER])
    assert "near a stove" in host.prompts[0]
    assert output.startswith(ANSWER) and links(output) == [SOURCE]


def test_the_model_can_search_and_read_on(ask):
    answer = "Its wick burns paraffin. The ferry leaves at dawn."
    model = [call("search", words="ferry"), call("read", passage=0), call("read", passage=1), answer]
    output, host = ask(model, "boathouse")
    assert (
        "north pier" in host.results[0] and "no passage 0" in host.results[1] and "Filler" in host.results[2]
    )
    assert links(output) == [SOURCE, "docs/b.html#b"]


def test_a_model_that_only_searches_stays_within_a_small_context(ask):
    output, host = ask([call("search", words=f"topic{n}") for n in range(4)])
    assert "no room" in host.results[-1] and max(map(len, host.prompts)) < 12_000
    assert f"> {ANSWER}" in output


@pytest.mark.parametrize(
    "invented",
    [
        "[Lantern](docs/b.html#b)",
        "[a [b] c](https://made.test/(x))",
        "<https://made.test> <<ftp://made.test>> <a@made.test>",
        "[[x](y)](docs/b.html)",
        "[x]\n\n[x]: docs/b.html",
        '<a href="docs/b.html">',
        "\n```sh\nlantern",
    ],
)
def test_the_model_can_neither_add_a_link_nor_hide_ours(ask, invented):
    output, _ = ask([f"{ANSWER}\n{ANSWER}\n{invented}"])
    assert output.startswith(ANSWER) and links(output) == [SOURCE] and "https://" not in output


@pytest.mark.parametrize(
    "reply", ["Bananas ripen quickly.", QUESTION, ANSWER.replace("the green", "42"), "{}"]
)
def test_an_unsupported_reply_gives_way_to_the_best_passages(ask, reply):
    output, _ = ask([reply])
    assert output.startswith("The model gave no answer that the docs support") and f"> {ANSWER}" in output


def test_it_says_when_the_docs_do_not_answer(ask):
    assert ask(["NOT IN THE DOCS"])[0].startswith("The docs do not answer")
    output, _ = ask(["Canberra is the capital."], UNANSWERED[0])
    assert output.startswith("The docs do not seem to answer") and "Canberra" not in output


def test_a_follow_up_is_searched_with_the_question_before_it(ask):
    task = f"Earlier question:\n{QUESTION}\n\nEarlier answer:\n{'ferry ' * 400}\n\nFollow-up question:\nWhy?"
    prompt = ask([ANSWER], task)[1].prompts[0]
    assert "boathouse" in prompt and "north pier" not in prompt
    assert "Earlier answer: ferry" in prompt and prompt.count("ferry") < 100 and "Question: Why?" in prompt


@pytest.mark.parametrize(
    ("task", "why"), [(" ", "no question"), ("why " * 300, "over 1,000")], ids=["none", "long"]
)
def test_a_task_that_is_no_question_is_refused(ask, task, why):
    with pytest.raises(SystemExit, match=why):
        ask([], task)


def test_the_shell_finishes_with_a_model_that_answers_rubbish():
    chance = random.Random(15)
    replies = iter(
        [call("fly", to=1), call("read", passage="x"), call("search"), chance.randbytes(200).hex(" ")]
    )
    result = wearer.wear("guide", task="How do I use Ollama?", brain=lambda prompt: next(replies))
    assert result.status == "done" and result.stdout.startswith("The model gave no answer")
    assert re.search(r"^> .*Ollama", result.stdout, re.M) and links(result.stdout)
