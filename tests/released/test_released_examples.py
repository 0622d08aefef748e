"""`e4cc081/examples/` holds the recordings that the release published. Each needs a shell in `earlier/`."""

from pathlib import Path

import pytest

from wearer.cli import main


@pytest.mark.parametrize("hermit", ["hello", "cite-check", "data-profiler", "paper-audit", "guide"])
def test_a_proof_still_verifies_on_both_hosts(api, hermit):
    path = Path(__file__).parent / f"e4cc081/examples/{hermit}.run.json"
    assert main(["verify", str(path)]) == 0
    assert api.evaluate("(text) => wearer.verify(text)", path.read_text(encoding="utf-8"))["ok"]
