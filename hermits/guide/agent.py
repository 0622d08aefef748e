# /// script
# dependencies = []
# [tool.hermit]
# id = "guide"
# version = "1.1.0"
# publisher = "hermit-wearer"
# skill = "Answers questions about hermits and this wearer from its docs, with links to the sections it used."
# invocation = "Give your question, in English, as the first argument."
# example_task = "Can a hermit read my files or steal my API key?"
# recording_note = "The passages and links were found in this site's docs by the hermit's own code."
# keywords = ["help", "manual", "documentation", "FAQ", "getting started"]
# capabilities = ["infer"]
# budget = { infer_calls = 4 }
# data = ["sections.json", "everyday.txt"]
# ///
"""Code finds passages and writes the links. The model chooses sections, and words the answer."""

import sys

import contents
from answering import NO_ANSWER, SOURCES, leads, report
from passages import everyday_phrases, load
from ranking import Index
from reading import Reading

import hermit

DOCTRINE = f"""You answer questions about hermits and about hermit-wearer, the program that runs them.
Use only the passages from its docs that you are shown, and keep to their words.
If they do not settle the question, search with other words, or read on from a passage.
Answer in a few whole sentences. Write no links or passage numbers, as the sources are added for you.
If the docs do not answer the question, reply with only: {NO_ANSWER}"""
MAX_TURNS = 3  # after the choice of sections
PER_CHOICE = 2  # passages
SHOWN_FIRST = 8  # passages, which leaves room for a search
MAX_QUESTION = 1000  # characters
MAX_EARLIER_ANSWER = 500


def context(earlier: list[tuple[str, str]]) -> tuple[str, str]:
    """The question before a follow-up, and the start of its answer without the links."""
    question, answer = earlier[-1] if earlier else ("", "")
    return question[:MAX_QUESTION], answer.partition(SOURCES)[0].strip()[:MAX_EARLIER_ANSWER]


def main() -> None:
    given = hermit.read_task(" ".join(sys.argv[1:]))
    question = f"{given.text}\n\n{given.notes}".strip()
    earlier, answer = context(given.earlier)
    if not question:
        sys.exit("There is no question. Ask one, such as: How do I publish a hermit?")
    if len(question) > MAX_QUESTION:
        sys.exit(f"The question is over {MAX_QUESTION:,} characters long. Ask a shorter one.")
    before = f"Earlier question: {earlier}\nEarlier answer: {answer}\n" if earlier else ""
    asked = f"{before}Question: {question}"
    index = Index(load(), everyday_phrases())
    best = index.search(question, earlier)
    sections = contents.chosen(index.sections, hermit.infer(contents.request(index.sections, asked)))
    chosen = [each for section in sections for each in index.within(section, question, earlier)[:PER_CHOICE]]
    reading = Reading(index)
    task = f"{reading.show(list(dict.fromkeys(chosen + best))[:SHOWN_FIRST])}\n\n{asked}"
    try:
        reply = hermit.run(DOCTRINE, task, [reading.search, reading.read], max_turns=MAX_TURNS)
    except hermit.Error:
        print(f"The model gave no answer in {MAX_TURNS} turns.", file=sys.stderr)
        reply = ""
    models = reading.sought + chosen
    is_covered = bool(models) or index.covers(best, question, earlier)
    print(report(question, reply, reading.shown, leads(best, models), is_covered))


if __name__ == "__main__":
    main()
