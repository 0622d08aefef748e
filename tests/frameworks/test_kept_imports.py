"""Nothing that a framework does as it is imported may stand in the way of keeping its memory."""

from pathlib import Path

import pytest

import wearer

SCRIPT = Path(__file__).parent / "scripts/on_pydantic_ai.py"
IMPORTS = """
import genai_prices.data, openai.resources.chat, pydantic_ai.models.openai, pydantic_ai.providers.openai
import last
"""


@pytest.mark.frameworks
def test_pydantic_ai_and_openai_are_imported_without_a_call_to_the_wearer(tmp_path, model):
    header, end, _ = SCRIPT.read_text().partition("# ///\n")
    (tmp_path / "agent.py").write_text(header + end + IMPORTS)
    (tmp_path / "last.py").write_text("import _hermit\nprint(_hermit.asleep())")
    run = wearer.wear(tmp_path / "agent.py", "", brain=model.brain)
    assert run.stdout == "True\n", run.stderr
