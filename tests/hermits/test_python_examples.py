"""How our own Python hermits are packed and recorded for the site."""

import json

import pytest

import wearer
from scripts.python_examples import Misfit, gather
from wearer.site.catalogue import read_catalogue

SCRIPT = """import random, sys
import hermit
print(hermit.infer(sys.argv[1]), random.random())
"""


@pytest.fixture
def build(tmp_path):
    folder = tmp_path / "hermits/echo"
    folder.mkdir(parents=True)
    (folder / "agent.py").write_text(SCRIPT)
    (folder / "sample.txt").write_text("An invented paper.")

    def built(example, out="out", cache="cache"):
        (folder / "example.toml").write_text(f'task_file = "sample.txt"\n{example}')
        gather(folder.parent, tmp_path / out, tmp_path / cache, "")
        return read_catalogue(tmp_path / out)[0].files

    return built


def test_a_recording_is_a_real_run_with_the_same_bytes_in_each_build(build):
    files = build('replies = ["Read."]')
    proof = json.loads(files["recording"].content)
    assert proof["steps"][0]["request"].strip() == "An invented paper."
    assert proof["steps"][0]["by"] == "a script of model-written replies"
    assert wearer.verify(proof, shell=files["url"].content).ok
    assert build('replies = ["Read."]', "again", "empty-cache") == files
    assert b"Changed." in build('replies = ["Changed."]', "edited")["recording"].content


@pytest.mark.parametrize(
    ("example", "why"),
    [
        ("replies = []", "no reply left"),
        ('replies = ["One.", "Two."]', "before it asked for 'Two.'"),
        ('replies = ["One."]\nexpect = ["Two."]', "'Two.' is not in the output"),
    ],
)
def test_replies_that_no_longer_fit_fail_the_build(build, example, why):
    with pytest.raises(Misfit, match=f"example.toml no longer fits.*{why}"):
        build(example)
