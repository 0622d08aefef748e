import base64
import json
import subprocess
import time

import pytest

from scripts.toolchains import ssh_keygen
from support.keys import fingerprint, new_key, openssh_signature, openssh_verifies
from wearer.core.signatures import CARD, REVIEW, canonical, signer_of
from wearer.errors import WearerError
from wearer.native.signing import sign

MESSAGE = "naïve 🦀\n".encode()


@pytest.fixture
def key(tmp_path):
    return new_key(tmp_path / "key")


def refusal(call, *arguments):
    with pytest.raises(WearerError) as caught:
        call(*arguments)
    return f"{caught.value.code}: {caught.value.message}"


def test_what_we_sign_is_what_openssh_signs_and_verifies(key):
    signature = sign(MESSAGE, key, CARD)
    assert signature == openssh_signature(MESSAGE, key, CARD)
    assert openssh_verifies(MESSAGE, signature, key, CARD)
    assert not openssh_verifies(MESSAGE + b" ", signature, key, CARD)


@pytest.mark.parametrize("algorithm", ["sha256", "sha512"])
def test_what_openssh_signs_verifies_for_its_message_and_namespace_alone(key, algorithm):
    signature = openssh_signature(MESSAGE, key, CARD, "-O", f"hashalg={algorithm}")
    assert signer_of(MESSAGE, signature, CARD) == fingerprint(key)
    assert signer_of(MESSAGE, signature.replace("\n", "\r\n"), CARD) == fingerprint(key)
    assert "changed after signing" in refusal(signer_of, MESSAGE + b" ", signature, CARD)
    assert "not for “hermit-review”" in refusal(signer_of, MESSAGE, signature, REVIEW)


def test_a_signature_that_is_changed_or_cut_at_any_byte_is_refused(key):
    first, *lines, last = sign(MESSAGE, key, CARD).splitlines()
    data = base64.b64decode("".join(lines))
    changed = [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in range(len(data))]
    for each in [*changed, *(data[:at] for at in range(len(data))), data + b"\0"]:
        signature = f"{first}\n{base64.b64encode(each).decode()}\n{last}"
        assert refusal(signer_of, MESSAGE, signature, CARD).startswith("broken_signature")


@pytest.mark.parametrize("kind", ["rsa", "ecdsa"])
def test_another_type_of_key_is_named(tmp_path, kind):
    key = new_key(tmp_path / "key", kind)
    for file in key, key.with_suffix(".pub"):
        said = refusal(sign, MESSAGE, file, CARD)
        assert kind in said.partition("of the type")[2] and "ssh-keygen -t ed25519" in said
    assert "not Ed25519" in refusal(signer_of, MESSAGE, openssh_signature(MESSAGE, key, CARD), CARD)


def test_a_file_that_is_no_key_is_refused_without_being_quoted(key):
    assert "cannot be read" in refusal(sign, MESSAGE, key.with_name("absent"), CARD)
    lines = key.read_text().splitlines()
    for text in "", "secret words", "\n".join([*lines[:3], lines[-1]]):
        key.write_text(text)
        assert refusal(sign, MESSAGE, key, CARD).startswith(f"bad_key: {key} is not a private key in Open")


def test_a_key_saved_on_windows_signs_without_openssh(key, monkeypatch):
    expected = openssh_signature(MESSAGE, key, CARD)
    key.write_bytes(b"\xef\xbb\xbf" + key.read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.setenv("PATH", "")
    assert sign(MESSAGE, key, CARD) == expected
    assert "Install OpenSSH" in refusal(sign, MESSAGE, key.with_suffix(".pub"), CARD)


def test_openssh_asks_for_a_passphrase(tmp_path, monkeypatch):
    key, typist = new_key(tmp_path / "key", passphrase="right one"), tmp_path / "typist"
    typist.write_text('#!/bin/sh\necho "$TYPED"')
    typist.chmod(0o700)
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    monkeypatch.setenv("SSH_ASKPASS", str(typist))
    monkeypatch.setenv("SSH_ASKPASS_REQUIRE", "force")
    monkeypatch.setenv("TYPED", "wrong one")
    assert "It has a passphrase" in refusal(sign, MESSAGE, key, CARD)
    monkeypatch.setenv("TYPED", "right one")
    assert signer_of(MESSAGE, sign(MESSAGE, key, CARD), CARD) == fingerprint(key)


def test_a_public_key_signs_only_while_an_agent_holds_its_other_half(key, monkeypatch):
    socket, public = key.with_name("s"), key.with_suffix(".pub").rename(key.with_name("alone.pub"))
    monkeypatch.setenv("SSH_AUTH_SOCK", str(socket))
    assert "That is a public key" in refusal(sign, MESSAGE, public, CARD)
    with subprocess.Popen([ssh_keygen().with_name("ssh-agent"), "-D", "-a", socket]) as agent:
        try:
            while not socket.exists() and agent.poll() is None:
                time.sleep(0.01)
            subprocess.run([ssh_keygen().with_name("ssh-add"), "-q", key], check=True)
            assert signer_of(MESSAGE, sign(MESSAGE, public, CARD), CARD) == fingerprint(public)
        finally:
            agent.terminate()


def test_canonical_bytes_outlast_javascript():
    value = {
        "z": [1.0, -0.0, 1e20, 1e21, 1e-7, 0.1, 2**53 + 1],
        "🦀": "é\u2028\x7f\n",
        "\uff5a": None,
        "10": 1,
        "9": 2,
    }
    script = "process.stdout.write(JSON.stringify(JSON.parse(process.argv[1]), null, 3))"
    after = subprocess.run(["node", "-e", script, json.dumps(value)], capture_output=True, check=True).stdout
    numbers = "[1,0,100000000000000000000,1e+21,1e-7,0.1,9007199254740992]"
    expected = f'{{"10":1,"9":2,"z":{numbers},"🦀":"é\u2028\x7f\\n","\uff5a":null}}'
    assert canonical(value) == canonical(json.loads(after)) == expected.encode()


@pytest.mark.parametrize("value", [float("nan"), [10**400], "\ud83e", {"\ud83e": 1}])
def test_what_json_cannot_carry_is_refused(value):
    assert refusal(canonical, value).startswith("broken_signature")
