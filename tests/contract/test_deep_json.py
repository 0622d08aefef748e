"""JSON that is nested thousands deep is refused by name, and the next run works."""

import json

import pytest

from support.hermits import built
from support.loopback import Reply
from support.wearing import wear_as_json

DEEP = "[" * 20_000 + "]" * 20_000
ASKING = '{"messages": [{"role": "user", "content": %s}], "tools": [{"name": "look"}]}'
CALL = '{"function_call": {"name": "look", "args": {"a": %s}}}'


def nested(depth):
    return '{"a":' * depth + "1" + "}" * depth


def assert_refused(result, code, named):
    assert result["error"]["code"] == code, result["error"]
    assert named in result["error"]["message"] and "nested too deeply" in result["error"]["message"]


def test_a_models_reply(puppet, model, wear, verify):
    model.script(Reply(f'{{"choices": {DEEP}}}'), "fine")
    result = puppet("infer:hi")
    assert_refused(result, "model_error", "The reply of mock")
    assert verify(wear(None, resume=result["proof"])["proof"])["ok"]


def test_a_call_written_as_text(puppet, model):
    model.script(CALL % DEEP)
    assert_refused(puppet("infer:" + ASKING % '"Go."'), "model_error", "The model's call")


def test_a_hermits_request(puppet, model):
    assert_refused(puppet("infer:" + ASKING % DEEP), "model_error", "The hermit's request")
    assert model.prompts == []
    assert puppet("infer:" + ASKING % ("[" * 125 + '"Go."' + "]" * 125))["status"] == "done"
    assert model.prompts == ["Go."]


@pytest.mark.parametrize("name", ["deep.json", "deep.jsonl"])
def test_a_dataset(puppet, tmp_path, name):
    (tmp_path / name).write_text(nested(20_000))
    assert_refused(puppet("query:SELECT 1", grants={"query": [tmp_path / name]}), "bad_dataset", name)
    (tmp_path / name).write_text(nested(128))
    assert puppet("query:SELECT 1", grants={"query": [tmp_path / name]})["status"] == "done"


def test_a_proof(verify):
    verdict = verify(f'{{"format": 1, "start": {DEEP}}}')
    assert not verdict["ok"] and "not a proof: it is nested too deeply" in verdict["reason"]


def test_a_card(wear, serve):
    assert_refused(wear(nested(20_000)), "bad_card", "The card")
    server = serve({"/card.json": Reply(DEEP)})
    assert_refused(wear(f"{server.url}/card.json"), "bad_card", server.url)


@pytest.mark.parametrize(
    ("option", "code", "named"), [("card", "bad_card", "card"), ("resume", "bad_proof", "proof")]
)
def test_an_object_from_a_program(engine, warm_page, model, option, code, named):
    if engine == "native":
        value = {}
        for _ in range(3000):
            value = {"format": 1, "id": "deep", "a": value}
        result = wear_as_json({"brain": model.brain, option: value})
    else:
        script = """async ([option, brain]) => {
          let value = {};
          for (let n = 0; n < 3000; n++) value = {format: 1, id: "deep", a: value};
          return JSON.stringify(await wearer.wear({brain, [option]: value}));
        }"""
        result = json.loads(warm_page.evaluate(script, [option, model.brain]))
    assert_refused(result, code, named)


def test_a_function_brains_reply(warm_page, publisher):
    script = """async (card) => {
      let deep = {};
      for (let n = 0; n < 3000; n++) deep = {a: deep};
      const replies = [{text: "fine", tokens_in: deep}, {text: deep}];
      const brain = async () => replies.shift();
      return JSON.stringify(await wearer.wear({card, brain, args: ["infer:a", "infer:b"]}));
    }"""
    result = json.loads(warm_page.evaluate(script, publisher.publish(built("puppet"))))
    assert [step["reply"] for step in result["proof"]["steps"]] == ["fine"]
    assert result["status"] == "paused" and "did not return text" in result["error"]["message"]
