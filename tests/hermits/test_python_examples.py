"""How our own Python hermits are packed and recorded for the site."""

import json
from contextlib import nullcontext

import pytest

import wearer
from scripts.python_examples import Misfit, gather
from support.scripts import write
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


FORM = """# /// script
# [tool.hermit]
# capabilities = ["infer", "query"]
# example_dataset = "bank.csv"
# example_inputs = { rate = 2 }
# ///
import hermit
@hermit.main
def main(rate: int, fee: float, slips: list[hermit.Document]):
    [[total]] = hermit.query("SELECT sum(amount) FROM bank")["rows"]
    return [total * rate + fee, hermit.infer(slips[0].text), slips[0].name, input("Right?")]
"""


@pytest.mark.parametrize(
    ("answers", "why"), [(["Yes"], ""), ([], "has a question.*Right"), (["Yes", "No"], "asked for 'No'")]
)
def test_a_recording_with_inputs_answers_and_data(tmp_path, answers, why):
    example = f"replies = ['Read.']\nanswers = {answers}\ninputs.fee = 0.5\ndocuments.slips = ['slip.txt']"
    files = {"agent.py": FORM, "bank.csv": "amount\n3\n4\n", "slip.txt": "A slip.", "example.toml": example}
    write(tmp_path / "hermits/form", files)
    with pytest.raises(Misfit, match=why) if why else nullcontext():
        gather(tmp_path / "hermits", tmp_path / "out", tmp_path / "cache", "")
    if not why:
        proof = json.loads((tmp_path / "out/form/example.run.json").read_bytes())
        assert proof["end"]["stdout"] == "- 14.5\n- Read.\n- slip.txt\n- Yes\n"
        card = json.loads((tmp_path / "out/form/card.json").read_bytes())
        assert card["example_inputs"] == {
            "rate": 2,
            "fee": 0.5,
            "slips": [{"name": "slip.txt", "text": "A slip."}],
        }


@pytest.fixture
def large(tmp_path, monkeypatch):
    """An example with a dependency, and a package index that has nothing."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "shared"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    script = '# /// script\n# dependencies = ["absent==1"]\n# ///\nimport absent\n'
    for clone in ("one", "two"):
        write(tmp_path / clone / "large", {"agent.py": script})
    return tmp_path


def test_without_the_index_an_example_with_dependencies_is_left_out(large, capsys):
    gather(large / "one", large / "out", large / "cache", "")
    assert "The example large is left out" in capsys.readouterr().err
    assert not (large / "out/large").exists()


def test_clones_share_an_example_with_dependencies_until_it_changes(large, monkeypatch):
    built = []
    monkeypatch.setattr(
        "scripts.python_examples._build", lambda folder, out: (built.append(folder), out.mkdir())
    )
    gather(large / "one", large / "a", large / "a-cache", "one wearer")
    gather(large / "two", large / "b", large / "b-cache", "another")
    assert built == [large / "one/large"] and (large / "b/large").is_dir()
    write(large / "two/large", {"more.py": ""})
    gather(large / "two", large / "c", large / "b-cache", "another")
    assert len(built) == 2
