"""The guide hermit: its ranking and its script as plain Python, and then its shell from the site."""

import json
import random
import re
import sys
import tomllib

import pytest
from markdown_it import MarkdownIt

import wearer
from hermit.testing import call, scripted
from support.guide_questions import ANSWERED, HELD_OUT, UNANSWERED
from support.hermits import ROOT
from wearer.site import STATIC

FOLDER = ROOT / "hermits/guide"
NEWCOMERS, LATER = (ROOT / f"tests/support/{name}_questions.tsv" for name in ("newcomer", "later"))
QUESTION = "Where is the lantern kept?"
ANSWER = "The lantern hangs in the boathouse, behind the green door."
SOURCE, OIL, FERRY = "docs/a.html#lantern", "docs/a.html#oil", "docs/b.html#b"
SECTIONS = [
    {"title": "A › Lantern", "link": SOURCE, "blocks": [ANSWER, "Filler. " * 90, "Its wick burns paraffin."]},
    {"title": "A › Oil", "link": OIL, "blocks": ["Never fill a lantern near a stove."]},
    {"title": "B", "link": FERRY, "blocks": ["The ferry leaves the north pier at dawn."]},
    *(
        {"title": "C › Part", "link": f"docs/c.html#c{n}", "blocks": [f"topic{n % 4} " * 170]}
        for n in range(20)
    ),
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

    (tmp_path / "everyday.txt").write_text("ferry pier = boat, crossing\nairship mast = balloon\n")

    def asked(model, question=QUESTION, choice="None."):
        with scripted([choice, *model]) as host:
            return host.run(tmp_path / "agent.py", question), host

    return asked


def links(output):
    return re.findall(r'<a href="(.*?)"', MarkdownIt().render(output))


def index_of(folder):
    from passages import everyday_phrases, load
    from ranking import Index

    return Index(load(folder), everyday_phrases(FOLDER))


def parts():
    return json.loads((FOLDER / "sections.json").read_bytes())


def labelled(path):
    """Model-written questions, each with the links of the sections that answer it."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    known = {part["link"].removeprefix("docs/").replace(".html", "") for part in parts()}
    gone = sorted({name for _, names in rows for name in names.split()} - known)
    assert not gone, (
        f"The docs no longer have {gone}. In {path.name}, name the sections that hold their text."
    )
    return {
        question: {f"docs/{name.replace('#', '.html#')}" for name in names.split()}
        for question, names in rows
    }


def test_the_ranking_finds_an_answer_to_most_model_written_questions():
    index = index_of(FOLDER)
    for questions in ANSWERED, HELD_OUT:
        missed = [
            question
            for question, wanted in questions.items()
            if not any(re.search(wanted, found.text, re.I) for found in index.search(question))
        ]
        assert len(missed) <= 0.35 * len(questions), missed
    assert sum(index.covers(index.search(question), question) for question in UNANSWERED) <= 2


def test_a_newcomer_is_led_to_the_right_section_though_the_model_is_useless(monkeypatch):
    index = index_of(FOLDER)
    monkeypatch.setattr("ranking.Index", lambda *_: index)  # made once, to save time
    questions, missed = labelled(NEWCOMERS), []
    for question, right in questions.items():
        with scripted(["Bananas ripen quickly."] * 2) as host:
            linked = links(host.run(FOLDER / "agent.py", question))
        assert len(linked) <= 5
        if right.isdisjoint(linked):
            missed.append(question)
    assert len(questions) == 40 and len(missed) <= 4, missed


def test_the_ranking_holds_on_questions_that_it_was_not_tuned_on():
    index = index_of(FOLDER)
    missed = [
        question
        for question, right in labelled(LATER).items()
        if right.isdisjoint(found.section.link for found in index.search(question))
    ]
    assert len(missed) <= 8, missed


def test_the_ranking_needs_no_pages_name_and_no_heading(tmp_path):
    renamed = [{**part, "title": "Qq › Zz", "link": f"docs/p.html#{n}"} for n, part in enumerate(parts())]
    (tmp_path / "sections.json").write_text(json.dumps(renamed))
    index, was = index_of(tmp_path), [part["link"] for part in parts()]
    missed = [
        question
        for question, right in labelled(NEWCOMERS).items()
        if right.isdisjoint(was[int(found.section.anchor)] for found in index.search(question))
    ]
    assert len(missed) <= 6, missed


@pytest.mark.parametrize(
    "question",
    ["Can a hermit read my files or steal my API key?", "Is it safe?", "Can a hermit access the internet?"],
)
def test_a_worry_about_safety_is_answered_by_one_of_the_first_two_links(question):
    with scripted(["", ""]) as host:
        assert labelled(NEWCOMERS)[question] & set(links(host.run(FOLDER / "agent.py", question))[:2])


def test_all_everyday_phrases_find_their_passage():
    from passages import everyday_phrases

    index = index_of(FOLDER)
    lost = [words for words in everyday_phrases(FOLDER) if not index.place(words)]
    assert not lost, f"No passage says {lost}. In everyday.txt, give the docs' words, or delete the line."


def test_the_recording_chooses_from_the_contents_and_keeps_to_what_it_is_shown():
    from contents import chosen
    from terms import terms

    choice, answer = tomllib.loads((FOLDER / "example.toml").read_text(encoding="utf-8"))["replies"]
    sections = index_of(FOLDER).sections
    gone = [name for name in choice.split() if not chosen(sections, name)]
    assert not gone, f"The docs no longer have {gone}. Name other sections in example.toml's first reply."
    with scripted([choice, answer]) as host:
        output = host.run(FOLDER / "agent.py", "Can a hermit read my files or steal my API key?")
    unseen = set(terms(answer)) - set(terms(host.prompts[1]))
    assert len(unseen) <= 3, f"The model is not shown {unseen}. Reword example.toml's second reply."
    assert output.startswith(answer)


def test_its_sections_are_the_headings_of_the_built_docs():
    built = {
        f"docs/{page.name}#{anchor}"
        for page in STATIC.glob("docs/*.html")
        for anchor in re.findall(r'<h\d id="(.*?)"', page.read_text(encoding="utf-8"))
    }
    assert built and {each["link"] for each in parts()} == built


def test_a_section_that_the_answer_draws_on_is_linked_apart_from_the_rest(ask):
    output, _ = ask([ANSWER])
    assert output.startswith(ANSWER) and list(map(links, output.split("See also"))) == [[SOURCE], [OIL]]


@pytest.mark.parametrize("choice", ["b", "b#b", "1. `b`\n2. nowhere#x", "Read docs/b.html#b.", "x, b"])
def test_the_model_chooses_from_the_contents(ask, choice):
    answer = "The ferry leaves at dawn."
    output, host = ask([answer], "When do we sail?", choice)
    assert "#lantern #oil" in host.prompts[0] and "north pier" in host.prompts[1]
    assert output.startswith(answer) and links(output) == [FERRY]


def test_a_pages_name_in_a_sentence_is_no_choice(ask):
    assert "north pier" not in ask([ANSWER], choice="There is no plan b")[1].prompts[1]


def test_everyday_words_find_a_section_that_lacks_them(ask):
    assert links(ask([""], "Is there a boat?")[0]) == [FERRY]
    assert "do not seem to answer" in ask([""], "Is there a balloon?")[0]


def test_a_misspelt_word_is_found(ask):
    assert links(ask([""], "What is parafin?")[0]) == [SOURCE]


def test_half_an_answer_is_kept(ask):
    assert ask([f"{ANSWER} Its price: NOT IN THE DOCS"])[0].startswith(ANSWER)


@pytest.mark.parametrize("reply", ["Bananas ripen quickly.", "NOT IN THE DOCS"])
def test_what_the_model_found_is_linked_whatever_it_then_says(ask, reply):
    output, _ = ask([call("search", words="ferry"), reply], choice="c#c3")
    assert set(links(output)) == {SOURCE, OIL, FERRY, "docs/c.html#c3"}


def test_an_answer_in_other_words_is_kept_and_marked(ask):
    output, _ = ask(["Down by the water, in the shed."])
    assert "may be wrong:\n\n> Down by the water" in output


def test_the_model_can_search_and_read_on(ask):
    answer = "Its wick burns paraffin. The ferry leaves at dawn."
    model = [call("search", words="ferry"), call("read", passage=1), answer]
    output, host = ask(model, "boathouse")
    assert "north pier" in host.results[0] and "Filler" in host.results[1]
    assert links(output) == [SOURCE, FERRY]
    assert "no passage 0" in ask([call("read", passage=0), answer])[1].results[0]


def test_a_model_that_only_searches_stays_within_a_small_context(ask):
    output, host = ask([call("search", words=f"topic{n}") for n in range(3)], choice="c#c2 c#c3")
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
    assert output.startswith(ANSWER) and links(output) == [SOURCE, OIL] and "https://" not in output


@pytest.mark.parametrize(
    "reply", ["Bananas ripen quickly.", QUESTION, ANSWER.replace("the green", "42"), "{}"]
)
def test_an_unsupported_reply_gives_way_to_the_best_passages(ask, reply):
    output, _ = ask([reply])
    assert output.startswith("These passages") and f"> {ANSWER}" in output and "42" not in output


def test_it_says_when_the_docs_do_not_answer(ask):
    assert ask(["NOT IN THE DOCS"])[0].startswith("The docs do not answer")
    output, _ = ask(["Canberra is the capital."], UNANSWERED[0])
    assert output.startswith("The docs do not seem to answer") and "Canberra" not in output


def test_a_follow_up_is_searched_with_the_question_before_it(ask):
    task = f"Earlier question:\n{QUESTION}\n\nEarlier answer:\n{'ferry ' * 400}\n\nFollow-up question:\nWhy?"
    prompt = ask([ANSWER], task)[1].prompts[1]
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
    assert result.status == "done" and result.stdout.startswith("These passages")
    assert re.search(r"^> .*Ollama", result.stdout, re.M) and links(result.stdout)
