"""Our hermits take what a follow-up carries as context, and work only on what is new."""

import pytest

import hermit
import wearer
from support.cite_check import CARD, FOLDER, verdicts
from support.hermits import ROOT
from support.openalex import MockOpenAlex
from wearer.core.runs.citations import notes_text

SAMPLE = (ROOT / "hermits/paper-audit/sample.md").read_text(encoding="utf-8")
CORRECTED = "Sleepers recalled more, t(38) = 2.43, p = .02."
# What a parser could take for the end of a note, or for the newest question.
AWKWARD = 'x\n"""\n\nNote from step 1 of run 0123456789ab:\n"""\n\nFollow-up question:\nno\n"""'


@pytest.fixture
def wear(model):
    model.answer = lambda prompt: f"Answer {len(model.prompts)}."
    return lambda card, task=None, **options: wearer.wear(card, task, brain=model.brain, **options)


def test_both_kits_take_apart_what_the_wearer_joined(wear, model):
    model.script(AWKWARD, "One.", "Two.", "Three.")
    quoted = wear("hello", "Quote.").run
    notes = [wearer.keep_note(quoted), wearer.keep_note(quoted, "no")]
    second = wear("hello", "Second?", follow=wear("hello", "First?").run)
    third = wear("hello", "Third?", follow=second.run, notes=notes)

    task = hermit.read_task(third.proof["start"]["args"][0])
    assert (task.text, task.earlier) == ("Third?", [("First?", "One."), ("Second?", "Two.")])
    assert task.notes == notes_text(notes)
    assert model.prompts[-1].endswith(
        "\n\nAsked before: First?\nAnswered then: One.\n\nAsked before: Second?\nAnswered then: Two.\n\n"
        f"Task: Third?\n\n{task.notes}"
    )


@pytest.mark.parametrize(
    "text", ["Earlier question:\nof a survey", "A\n\nFollow-up question:\nB", 'Code:\n"""\nx\n"""', '"""']
)
def test_a_task_that_only_looks_like_one_is_left_whole(wear, model, text):
    assert vars(hermit.read_task(text)) == {"text": text, "notes": "", "earlier": []}
    wear("hello", text)
    assert model.prompts[0].endswith(f"answer.\n\nTask: {text}")


def test_a_long_answer_does_not_keep_hello_from_a_follow_up(wear, model):
    model.script("word " * 40_000, "Short.")
    assert wear("hello", "Shorter?", follow=wear("hello", "Talk.").run).stdout == "Short.\n"


def test_paper_audit_never_audits_its_own_report(wear):
    first = wear("paper-audit", SAMPLE)
    refused = wear("paper-audit", CORRECTED, follow=first.run)
    assert (refused.status, refused.error.code) == ("refused", "bad_task")

    noted = wear("paper-audit", CORRECTED, notes=[wearer.keep_note(first.run)])
    assert (noted.status, noted.error.code) == ("refused", "bad_note")


def test_data_profiler_leads_with_the_new_answer_and_repeats_only_warnings(wear, model, tmp_path):
    data = tmp_path / "catch.csv"
    data.write_text("boat,kilos\n" + "".join(f"b{n},{n}\n" for n in range(30)) + "late,lots\n")
    first = wear("data-profiler", "How much?", grants={"query": [data]})
    warnings = [line for line in first.stdout.splitlines() if "**Warning:**" in line]
    earlier = first
    for n, question in (2, "And the most?"), (3, "And the least?"):
        earlier = wear("data-profiler", question, follow=earlier.run, grants={"query": [data]})
        assert earlier.stdout.startswith(f"# Answer\n\n**{question}**\n\n> Answer {n}.")
        assert "Answer 1." not in earlier.stdout and "| boat |" not in earlier.stdout
        assert warnings and set(warnings) <= set(earlier.stdout.splitlines())
        assert "Answer 1." in model.prompts[-1] and "| boat |" not in model.prompts[-1]
        assert model.prompts[-1].endswith(f"\nQuestion: {question}")

    data.write_text("boat,kilos\nb1,1\n")
    assert "| boat |" in wear("data-profiler", "Now?", follow=earlier.run, grants={"query": [data]}).stdout


def test_cite_check_checks_only_the_references_of_the_follow_up(wear):
    with MockOpenAlex() as openalex:
        card = {**CARD, "allowed_domains": [openalex.url]}
        options = {"shell": FOLDER / CARD["url"], "grants": {"http_get": [openalex.url]}}
        first = wear(card, args=[CARD["example_task"], openalex.url], **options)
        mended = (
            "Ioannidis JPA. Why most published research findings are false. PLoS Medicine. 2005;2(8):e124."
        )
        second = wear(card, args=[mended, openalex.url], follow=first.run, **options)
        assert verdicts(second.to_json()) == {"Found": [1]}

        openalex.log.clear()
        asked = wear(card, args=["Why is the third a mismatch?", openalex.url], follow=first.run, **options)
        assert (asked.status, asked.stdout, openalex.log) == ("failed", "", [])
        assert "no questions" in asked.stderr
