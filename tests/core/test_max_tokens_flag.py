import pytest

from support.model import MockModel
from wearer.cli import main


def test_the_command_sets_a_limit_on_a_reply(capfd):
    with MockModel() as model:
        run = ["run", "hello", "Hi", "--no-keep", "--url", model.brain["url"], "--model", "mock"]
        assert main([*run, "--max-tokens", "90000"]) == 0
        with pytest.raises(SystemExit):
            main([*run, "--max-tokens", "0"])
    assert [seen.json["max_tokens"] for seen in model.requests] == [90_000]
    assert "above 0" in capfd.readouterr().err
