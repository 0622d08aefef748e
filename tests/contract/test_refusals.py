import base64
import gzip
import json

import pytest

from support.hermits import INFER, MEMORY, guest, module, sha256
from support.loopback import Reply

START = '(func (export "_start"))'
THINKER = guest("(call $print (i32.const 16) (call $infer (i32.const 16) (i32.const 0)))")


def refusal(result):
    assert (result["status"], result["stdout"], result["proof"]) == ("refused", "", None)
    return result["error"]


def test_a_hash_mismatch_shows_both_digests(wear, publisher, model):
    error = refusal(wear(publisher.publish(THINKER, content_hash="ab" * 32)))
    assert error["code"] == "hash_mismatch"
    assert "ab" * 32 in error["message"] and sha256(THINKER) in error["message"]
    assert not model.log


@pytest.mark.parametrize(
    ("text", "code", "named"),
    [
        (
            f'(import "env" "query" (func (param i32 i32) (result i32))) {MEMORY} {START}',
            "undeclared_import",
            "query",
        ),
        (f'(import "env" "system" (func)) {MEMORY} {START}', "unknown_import", "env.system"),
        (
            f'(import "wasi_snapshot_preview1" "sock_open" (func)) {MEMORY} {START}',
            "unknown_import",
            "sock_open",
        ),
        (f'(import "__proto__" "infer" (func)) {MEMORY} {START}', "unknown_import", "__proto__"),
        (
            f'(import "env" "infer" (memory 1)) (export "memory" (memory 0)) {START}',
            "unknown_import",
            "memory",
        ),
        (f'(import "env" "infer" (func (param i64))) {MEMORY} {START}', "bad_signature", "(i64) -> ()"),
        (f"{INFER} {MEMORY}", "no_start", "_start"),
        (f'{MEMORY} (func (export "_start") (param i32))', "no_start", "_start"),
        (f"{INFER} (memory 1) {START}", "no_memory", "memory"),
        (f'(memory (export "memory") 1 1 shared) {START}', "unsupported_shell", "shared"),
        (f"(type (array i8)) {MEMORY} {START}", "unsupported_shell", "garbage"),
        (f'{MEMORY} (func (export "_start") i32.add)', "bad_shell", "not a valid"),
    ],
)
def test_a_shell_that_breaks_the_contract(wear, publisher, text, code, named):
    error = refusal(wear(publisher.publish(module(text), required_capabilities=["infer"])))
    assert error["code"] == code
    assert named in error["message"]


@pytest.mark.parametrize("data", [b"", b"<!doctype html>", THINKER[:-3], b"\0asm\x0d\0\x01\0"])
def test_something_that_is_no_module(wear, publisher, data):
    assert refusal(wear(publisher.publish(data)))["code"] == "bad_shell"


LFS = f"version https://git-lfs.github.com/spec/v1\noid sha256:{sha256(THINKER)}\nsize {len(THINKER)}\n"
INSTEAD = {
    "a Git LFS pointer. Run `git lfs pull`": LFS.encode(),
    "a git-annex pointer. Run `git annex get`": b"/annex/objects/SHA256E-s90--ab.wasm\n",
    "git-annex": b"../../.git/annex/objects/Xk/9f/SHA256E-s90--ab.wasm/SHA256E-s90--ab.wasm",
    "a web page. Point": b"\xef\xbb\xbf\n<!doctype html><title>Sign in</title>",
    "an XML document": b'<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>',
    "JSON": b'{"message": "Not Found"}',
    "(application/gzip). Unpack": gzip.compress(THINKER),
    "(application/zip). Unpack": b"PK\x03\x04\x14\0",
    "Base64": base64.b64encode(THINKER),
    "it is empty": b"",
    "cut short": THINKER[:-3],
    "9 bytes of something else": b"Not Found",
}


def test_what_came_instead_of_the_shell_is_named(wear, publisher):
    for named, data in INSTEAD.items():
        error = refusal(wear(publisher.publish(data, content_hash=sha256(THINKER))))
        assert error["code"] == "hash_mismatch" and named in error["message"]
    error = refusal(wear(publisher.publish(LFS.encode())))  # a card that was made from the pointer
    assert error["code"] == "bad_shell" and "Git LFS pointer" in error["message"]


def test_an_unknown_id_may_be_pending(wear, publisher):
    publisher.publish(THINKER, id="other")
    error = refusal(wear("absent", index=publisher.url))
    assert error["code"] == "unknown_card"
    assert "curator" in error["message"]


def test_an_index_or_shell_that_is_down_offers_other_routes(wear, publisher, serve):
    down = serve({"*": Reply("", 503)})
    assert "paste" in refusal(wear("guest", index=down.url))["message"]
    error = refusal(wear(publisher.publish(THINKER, url=f"{down.url}/x.wasm")))
    assert error["code"] == "shell_unreachable"
    assert "503" in error["message"] and ".wasm file" in error["message"] and "paste" not in error["message"]
    error = refusal(wear(publisher.publish(THINKER, url="beside.wasm")))
    assert error["code"] == "shell_unreachable"
    assert "Give the card's address" in error["message"] and "paste" not in error["message"]


def test_a_remote_card_cannot_name_a_local_file(wear, publisher, tmp_path):
    (tmp_path / "x.wasm").write_bytes(THINKER)
    publisher.publish(THINKER, url=(tmp_path / "x.wasm").as_uri())
    assert refusal(wear("guest", index=publisher.url))["code"] == "shell_unreachable"


def test_every_way_to_name_a_card(wear, publisher):
    card = publisher.publish(THINKER)
    publisher.routes["/cards/one.json"] = {"function": {**card, "url": f"../{sha256(THINKER)}.wasm"}}
    publisher.publish(guest(""), id="another")
    by_query = f"{publisher.url}/api/functions?id=guest"
    for name in (card, json.dumps(card), "guest", f"{publisher.url}/cards/one.json", by_query):
        assert wear(name, index=publisher.url)["stdout"] == "echo "
    assert all("Mozilla" in seen.headers["user-agent"] for seen in publisher.requests)
