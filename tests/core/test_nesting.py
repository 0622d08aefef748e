import json
import random

from wearer.core import nesting


def test_the_depth_of_text_and_value_is_exact_wherever_a_chunk_ends(monkeypatch):
    pick = random.Random(1)
    for _ in range(300):
        monkeypatch.setattr(nesting, "_CHUNK", pick.randint(1, 9))
        value, depth = 0, pick.randint(1, 8)
        for _ in range(depth):
            noise = "".join(pick.choices('\\"[]{}é', k=5))
            value = pick.choice([[noise, value, noise], {noise: value}])
        for limit in depth - 1, depth:
            assert nesting.text_is_too_deep(json.dumps(value), limit) == (limit < depth)
            assert nesting.value_is_too_deep(value, limit) == (limit < depth)


def test_a_message_keeps_all_but_its_deep_part():
    deep = '[{"]":' * 5000 + "1" + "}]" * 5000
    message = nesting.parse_message(f'{{"a": {deep}, "b": "[", "c": {deep}, "d": [2]}}')
    assert (message["b"], message["d"]) == ("[", [2])
    assert nesting.value_is_too_deep(message, nesting.MAX_OUTER_DEPTH)
