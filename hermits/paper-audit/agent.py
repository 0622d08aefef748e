# /// script
# dependencies = []
# [tool.hermit]
# id = "paper-audit"
# version = "1.1.0"
# featured = true
# publisher = "hermit-wearer"
# skill = """Reads a scientific paper and recomputes its statistics: p-values, confidence intervals, \
# coefficients, means, percentages, table totals and sample sizes."""
# invocation = """Give the paper itself, and no host is reached. Or give its DOI, PMCID or title, to fetch \
# the open full text from Europe PMC. End the task with --json to print JSON."""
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

import json
import re
import sys
from typing import Annotated, NoReturn

from audit import audit
from paper import Paper
from report import CHECKS_FILE, as_data, as_markdown
from review import review
from spreadsheet import as_csv
from task import Unavailable, lookup_in

import hermit

USAGE = "Give a paper, or its DOI, PMCID or title. Only --json may follow it."


class Report(dict[str, object]):
    """Programs get its keys, and people its text."""

    text = ""

    def __str__(self) -> str:
        return self.text


def read(task: str) -> Paper:
    if lookup := lookup_in(task):
        import europe_pmc  # a document needs no XML parser

        return europe_pmc.fetch(lookup)
    return Paper(task, "the document that was given")


def stop(message: str, status: int) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(status)


@hermit.main
def main(
    paper: Annotated[hermit.Document | None, "The paper's file"] = None,
    task: Annotated[str, {"title": "Or its DOI, PMCID, title or text"}] = "",
) -> Report:
    given = hermit.read_task(task)
    if given.earlier or given.notes:
        # They may quote a report, whose mistakes would be laid on this paper.
        print("Only the paper is audited. Notes and earlier answers are left out.", file=sys.stderr)
    # Our wearer joins further words to the task. Another host passes them on as arguments.
    words, options = given.text.strip(), sys.argv[2:]
    if option := re.search(r"(?<!\S)--[a-z]{1,20}\Z", words):
        words, options = words[: option.start()].strip(), [option[0], *options]
    text = paper.text if paper else words
    if not text.strip() or options not in ([], ["--json"]):
        stop(USAGE, 2)
    if paper and words:  # the form may still hold the example
        print("Only the file is audited. The words beside it are left out.", file=sys.stderr)
    try:
        done = audit(read(text))
    except Unavailable as error:
        stop(f"{error} If you have the paper, give its file as the task.", 1)
    hermit.save(CHECKS_FILE, as_csv(done.checks))
    reviewed = review(done)
    report = Report(as_data(done, reviewed))
    report.text = json.dumps(report, ensure_ascii=False, indent=1) if options else as_markdown(done, reviewed)
    return report
