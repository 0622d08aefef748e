"""Files and data, which a hermit hands back in marked lines."""

import base64

from support.proofs import rechained
from support.talker import mark, stderr, stdout, talker

OTHER = {"native": "browser", "browser": "native"}
BYTES = base64.b64encode(bytes(range(256))).decode()


def test_files_and_data_are_in_the_result_and_covered_by_the_proof(wear, publisher, engine, verify_on):
    shell = talker(
        stderr("half a line"),
        mark("progress", {"text": "Working"}),
        mark("file", {"name": "../a.txt", "text": "draft"}),
        mark("file", {"name": "../a.txt", "text": "final"}),
        mark("file", {"name": "b.bin", "base64": BYTES}),
        mark("data", {"total": 1.5}),
        stdout("The answer"),
    )
    result = wear(publisher.publish(shell))
    assert (result["stdout"], result["stderr"], result["data"]) == (
        "The answer",
        "half a line",
        {"total": 1.5},
    )
    assert result["files"] == {"a.txt": base64.b64encode(b"final").decode(), "b.bin": BYTES}
    assert result["proof"]["format"] == 1
    assert verify_on(OTHER[engine], result["proof"])["ok"]
    end = result["proof"]["end"]
    end["stderr"] = end["stderr"].replace("final", "false")
    assert verify_on(OTHER[engine], rechained(result["proof"]))["code"] == "diverged"


def test_files_count_against_the_output_budget(wear, publisher):
    shell = talker(mark("file", {"name": "big.txt", "text": "x" * 5000}))
    result = wear(publisher.publish(shell), budget={"output_mb": 0.002})
    assert (result["error"]["code"], result["files"]) == ("budget_output", {})
