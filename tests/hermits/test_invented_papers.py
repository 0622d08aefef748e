"""Generated papers with planted errors, written in each format and read back. -s prints the counts."""

from collections import Counter
from difflib import SequenceMatcher

import pytest
from consistency import check_paper

from support import documents
from support.invented_papers import Paper
from wearer.inputs.documents import read_document

WRITERS = {
    "txt": documents.as_text,
    "html": documents.as_html,
    "docx": documents.as_word,
    "pdf": documents.as_pdf,
}


def score(paper, text):
    found = check_paper(text).tests
    keys = [[(test.type, test.statistic) for test in tests] for tests in (paper.planted, found)]
    runs = SequenceMatcher(None, *keys, autojunk=False).get_matching_blocks()
    pairs = [(paper.planted[run.a + n], found[run.b + n]) for run in runs for n in range(run.size)]
    caught = [(planted, test) for planted, test in pairs if planted.wrong and not test.consistent]
    return Counter(
        tests=len(paper.planted),
        found=len(pairs),
        invented=len(found) - len(pairs),
        errors=sum(planted.wrong for planted in paper.planted),
        caught=len(caught),
        falsely_flagged=sum(not test.consistent for test in found) - len(caught),
        wrong_decision=sum(planted.changes_decision != test.changes_decision for planted, test in caught),
    )


@pytest.mark.parametrize("suffix", WRITERS)
def test_tests_are_found_and_no_correct_one_is_flagged(suffix):
    total = Counter()
    for seed in range(25):
        paper = Paper(seed)
        total += score(paper, read_document(WRITERS[suffix](paper.blocks), f"paper.{suffix}")["text"])
    print(suffix, dict(total))
    assert total["found"] >= 0.97 * total["tests"]
    assert total["caught"] >= 0.95 * total["errors"]
    assert total["falsely_flagged"] == total["invented"] == total["wrong_decision"] == 0
