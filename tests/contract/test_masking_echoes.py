import json

from support.echoes import ESCAPES, WIDE
from support.loopback import Reply

SECRET = "whelk/9+x&Z="
ECHOES = " ".join(escape(SECRET) for escape in ESCAPES)


def masks(mask):
    return " ".join([mask] * len(ESCAPES))


def test_a_hosts_echo_is_masked(puppet, serve):
    bodies = [ECHOES.encode(), *((bom + ECHOES).encode(order) for bom, order in WIDE)]
    host = serve({f"/{n}": Reply(body) for n, body in enumerate(bodies)})
    result = puppet(
        *(f"get:{host.url}/{n}" for n in range(len(bodies))),
        card={"allowed_domains": [host.url]},
        grants={"http_get": [host.url]},
        secrets=[{"host": host.url, "param": "key", "value": SECRET}],
    )
    replies = [step["reply"].replace("\0", "").lstrip("\ufffd") for step in result["proof"]["steps"]]
    assert replies == [masks("[secret]")] * len(bodies)


def test_a_models_echo_is_masked_in_text_reasoning_and_calls(puppet, model):
    model.script(f"<think>{ECHOES}</think>{ECHOES}", ("look", {SECRET: ECHOES}))
    request = json.dumps({"messages": [{"role": "user", "content": "Go."}], "tools": [{"name": "look"}]})
    result = puppet("infer:hi", f"infer:{request}", brain={**model.brain, "key": SECRET})
    said, called = result["proof"]["steps"]
    assert said["reply"] == result["reasoning"][0] == masks("[key]")
    assert json.loads(called["reply"])["function_call"]["args"] == {"[key]": masks("[key]")}
    assert "whelk" not in json.dumps(result)


def test_a_models_echo_is_masked_in_errors(puppet, model):
    for body in {"error": {"message": ECHOES}}, ECHOES, ECHOES.encode("utf-16"):
        model.script(Reply(body, 401))
        error = puppet("infer:hi", brain={**model.brain, "key": SECRET})["error"]
        assert error["code"] == "wrong_key"
        assert "".join(filter(str.isalpha, error["message"].replace("\\x00", ""))).count("key" * 12) == 1
