# /// script
# dependencies = []
# [tool.hermit]
# id = "paper-audit"
# version = "1.1.0"
# featured = true
# publisher = "hermit-wearer"
# skill = """Reads a scientific paper and recomputes its statistics: p-values, means, percentages, \
# table totals and sample sizes."""
# invocation = """Give the paper itself, and no host is reached. Or give its DOI, PMCID or title, to fetch \
# the open full text from Europe PMC. A second argument of --json asks for JSON."""
# example_task = """An invented results section, with planted mistakes.
#
# The 40 participants (22 women, 18 men) slept or stayed awake. Sleepers recalled more, t(38) = 2.43, \
# p = .02, and answered faster, t(38) = 1.71, p = .04. Only 9 of 40 (32%) guessed the aim of the study."""
# keywords = ["check", "stats", "errors", "mistakes", "manuscript", "article", "thesis", "peer review"]
# capabilities = ["infer", "http_get"]
# allowed_domains = ["www.ebi.ac.uk"]
# follow_ups = false
# buffer_bytes = 4194304
# ///
"""Code checks the paper, the model may add to that, and code writes the report."""

import sys

from audit import audit
from paper import Paper
from report import as_json, as_markdown
from review import review
from task import Unavailable, lookup_in

import hermit

USAGE = "Give a paper, or its DOI, PMCID or title, as the first argument. Only --json may follow it."


def read(task: str) -> Paper:
    if lookup := lookup_in(task):
        import europe_pmc  # a document needs no XML parser

        return europe_pmc.fetch(lookup)
    return Paper(task, "the document that was given")


def main(args: list[str]) -> int:
    task = hermit.read_task(args[0] if args else "")
    if task.earlier or task.notes:
        # They may quote a report, whose mistakes would be laid on this paper.
        print("Only the paper is audited. Notes and earlier answers are left out.", file=sys.stderr)
    if not task.text.strip() or task.text == "--json" or args[1:] not in ([], ["--json"]):
        print(USAGE, file=sys.stderr)
        return 2
    try:
        paper = read(task.text)
    except Unavailable as error:
        print(f"{error} If you have the paper, give its file as the task.", file=sys.stderr)
        return 1
    done = audit(paper)
    write = as_json if args[1:] else as_markdown
    print(write(done, review(done)))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
