import json

import pytest

import wearer
from support.hermits import guest, sha256
from support.keys import (
    FIELDS,
    fingerprint,
    new_key,
    openssh_signature,
    openssh_verifies,
    sign_in_place,
    tampered,
)
from wearer.core.cards.card import read_card
from wearer.mcp import lookup
from wearer.site.catalogue import write_catalogue

SHELL, NEWER = guest(""), guest("nop")
SCRIPT = '# /// script\n# [tool.hermit]\n# id = "mine"\n# capabilities = []\n# ///\nprint({})\n'


@pytest.fixture
def key(tmp_path):
    return new_key(tmp_path / "key")


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (folder / "mine.wasm").write_bytes(SHELL)
    (folder / "sample.csv").write_text("a\n1\n")
    pins = {"url": "mine.wasm", "content_hash": sha256(SHELL), "required_capabilities": "infer, query"}
    (folder / "card.json").write_text(
        json.dumps({"name": "mine", **pins, **FIELDS, "example_dataset": "sample.csv"})
    )
    return folder


def card_in(folder):
    return json.loads((folder / "card.json").read_bytes())


def refusal(call, *arguments, **options):
    with pytest.raises(wearer.WearerError) as caught:
        call(*arguments, **options)
    return caught.value


def test_openssh_and_the_wearer_accept_each_others_signatures(cli, folder, key, tmp_path):
    before = card_in(folder)
    assert fingerprint(key) in cli("sign", folder, "--key", key).out
    message, signature = cli("sign", folder, "--bytes").out.encode(), card_in(folder)["signature"]
    assert card_in(folder) == {**before, "signature": signature}
    assert openssh_verifies(message, signature, key, "hermit-card")

    other, file = new_key(tmp_path / "other"), tmp_path / "card.sig"
    for wrong in openssh_signature(message, other, "git"), "words":
        file.write_text(wrong)
        cli("sign", folder, "--signature", file, status=1)
        assert card_in(folder)["signature"] == signature
    file.write_text(openssh_signature(message, other, "hermit-card"))
    cli("sign", folder, "--signature", file)
    assert json.loads(cli("inspect", folder, "--json").out)["signer"] == fingerprint(other)
    assert f"signed by    {fingerprint(other)}" in cli("inspect", folder).out


def test_the_signed_bytes_are_those_that_published_cards_were_signed_with():
    card = read_card({"id": "a", "content_hash": "F" * 64, "url": "a.wasm", "featured": True, "é": 1.0})
    assert card.signed_bytes().decode() == (
        f'{{"allowed_domains":null,"budget":null,"buffer_bytes":262144,"content_hash":"{"f" * 64}","id":"a",'
        '"interface":"","invocation":"","required_capabilities":[],"required_secrets":[],"skill":"",'
        '"version":"","world":"","é":1}'
    )


def test_a_signature_outlasts_adding_featuring_building_and_adding_again(cli, folder, key, tmp_path):
    cli("sign", folder, "--key", key)
    cli("add", folder, "--hermits", tmp_path / "curated")
    copy = tmp_path / "curated/mine"
    (copy / "card.json").write_text(json.dumps({**card_in(copy), "featured": "Said by the curator"}))
    write_catalogue(tmp_path / "curated", tmp_path / "site")
    cli("add", "mine", "--index", tmp_path / "site", "--hermits", tmp_path / "again")
    sheet = wearer.inspect(tmp_path / "again/mine")
    assert sheet["signer"] == fingerprint(key)
    assert sheet["extras"].keys() == {"name", "publisher", "price", "Ratings"}

    (copy / "card.json").write_text(json.dumps({**card_in(copy), "skill": "Said by the curator"}))
    assert refusal(write_catalogue, tmp_path / "curated", tmp_path / "site").code == "broken_signature"


def test_a_change_to_any_signed_field_is_refused(publisher, key):
    card = sign_in_place(publisher.publish(SHELL, **FIELDS), key)
    assert wearer.inspect(card)["signer"] == fingerprint(key)
    assert {refusal(wearer.inspect, each).code for each in tampered(card)} == {"broken_signature"}


def test_a_broken_signature_is_named_by_every_way_to_a_card(cli, publisher, key):
    card, index = sign_in_place(publisher.publish(SHELL), key), publisher.url
    assert lookup.inspect("guest", index)["signer"] == fingerprint(key)
    assert f"signed by {fingerprint(key)}" in cli("search", "--index", index).out
    card["skill"] = "Does something else."
    for name in "guest", json.dumps(card), index, f"{index}/api/functions", f"{index}/?card=guest":
        assert wearer.wear(name, "Hi", index=index, brain=str).error["code"] == "broken_signature"
    assert refusal(lookup.inspect, "guest", index).code == "broken_signature"
    publisher.publish(SHELL, id="sound")
    found = wearer.find(index=index)
    assert [each["card"]["id"] for each in found["cards"]] == ["sound"]
    assert [problem["code"] for problem in found["problems"]] == ["broken_signature"]


def test_an_unsigned_card_cannot_say_that_it_is_signed(cli, publisher):
    card = publisher.publish(SHELL, publisher="Anyone", signer="SHA256:x", signature="run(task) -> text")
    assert wearer.mount(card).signer is wearer.inspect(card)["signer"] is None
    printed = cli("inspect", "guest").out
    assert "“Anyone”: only a claim" in printed and "signed by" not in printed


@pytest.mark.parametrize("shell", [SHELL, NEWER], ids=["same shell", "new shell"])
@pytest.mark.parametrize("words", ["signed by another key", "not signed by any key"])
def test_a_mount_pins_its_key(cli, publisher, key, tmp_path, shell, words):
    sign_in_place(publisher.publish(SHELL), key)
    assert fingerprint(key) in cli("mount", "guest", "--index", publisher.url).out
    update = publisher.publish(shell)
    if "another" in words:
        sign_in_place(update, new_key(tmp_path / "other"))
    assert words in cli("roster", "--refresh").out
    assert words in cli("mount", "guest", status=1).err
    if shell is NEWER:
        assert words in wearer.wear(update, "Hi", brain=str).error["message"]
    assert (
        wearer.inspect("guest")["signer"]
        == json.loads(cli("roster", "--json").out)[0]["signer"]
        == fingerprint(key)
    )
    command = cli("roster", "--refresh").out.partition("to take it")[2].replace("'", "").split()
    assert words in cli(*command[1:]).err
    assert wearer.mounted()[0].signer != fingerprint(key)


def test_an_update_from_the_same_key_or_a_first_key_is_no_alarm(publisher, key):
    wearer.mount(publisher.publish(SHELL)["id"], index=publisher.url)
    for shell in SHELL, NEWER:
        sign_in_place(publisher.publish(shell), key)
        assert wearer.recheck("guest")["update"]["warning"] == ""
        assert wearer.mount("guest").signer == fingerprint(key)
    assert wearer.recheck("guest")["result"] == "unchanged"


def test_writing_the_card_again_keeps_its_signature_only_while_it_fits(cli, folder, key):
    cli("card", folder / "mine.wasm")
    cli("sign", folder, "--key", key)
    assert "signature" not in cli("card", folder / "mine.wasm").err
    assert wearer.inspect(folder)["signer"] == fingerprint(key)
    (folder / "mine.wasm").write_bytes(NEWER)
    assert "pins" in cli("sign", folder, "--key", key, status=1).err
    assert "signature was removed" in cli("card", folder / "mine.wasm").err
    assert "signature" not in card_in(folder)


def test_packing_again_keeps_each_signature_with_its_own_version(cli, key, tmp_path):
    script, out = tmp_path / "agent.py", tmp_path / "out"
    script.write_text(SCRIPT.format(1))
    assert "wearer pack" in cli("sign", tmp_path, "--key", key, status=1).err
    first = wearer.pack(script, out).card["content_hash"]
    cli("sign", out, "--key", key)
    assert "signature" not in cli("pack", script, "--out", out).err
    script.write_text(SCRIPT.format(2))
    assert "signature was removed" in cli("pack", script, "--out", out).err
    assert wearer.inspect(out)["signer"] is None
    assert wearer.inspect(out, hash=first)["signer"] == fingerprint(key)
