import pytest

import wearer
from support.batches import ASKS_TWICE, marked


@pytest.fixture
def notices():
    return []


@pytest.fixture
def batch(model, publisher, monkeypatch, tmp_path, notices):
    monkeypatch.chdir(tmp_path)
    model.answer = marked
    usual = {"brain": model.brain, "on_event": lambda event: notices.append(event["message"])}
    card = publisher.publish(ASKS_TWICE)
    return lambda tasks, out="out.jsonl", card=card, **more: wearer.batch(card, tasks, out, **usual | more)
