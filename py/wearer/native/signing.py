"""Signing with the SSH key that a person has."""

import base64
import re
import subprocess
import tempfile
from pathlib import Path

from wearer.core.signatures import KEY_TYPE, armoured, signer_of, to_sign, unpacked
from wearer.errors import Code, Refused, quoted

_MAKE_ONE = "Give an Ed25519 key, such as ~/.ssh/id_ed25519. `ssh-keygen -t ed25519` makes one."
_PRIVATE = re.compile(r"-----BEGIN OPENSSH PRIVATE KEY-----([^-]+)-----END")
_PUBLIC = re.compile(r"\s*((?:ssh|ecdsa|sk)-\S+) AAAA")


def sign(message: bytes, key: Path, namespace: str) -> str:
    """A key with no passphrase, as in CI, needs no other program. OpenSSH unlocks any other."""
    key = key.expanduser()
    try:
        with key.open("rb") as file:
            text = file.read(1 << 16).decode("utf-8-sig", errors="replace")
    except OSError as error:
        raise Refused(Code.BAD_KEY, f"The key {key} cannot be read: {error.strerror}. {_MAKE_ONE}") from None
    if public := _PUBLIC.match(text):
        _require_ed25519(key, public[1].encode())
        advice = "That is a public key. Give the private one, without .pub, or add it to ssh-agent."
        signature = _by_openssh(message, key, namespace, advice)
    elif seed := _seed_in(text, key):
        signature = _by_library(message, seed, namespace)
    else:
        advice = "It has a passphrase. Type that in a terminal, or unlock the key first with ssh-add."
        signature = _by_openssh(message, key, namespace, advice)
    signer_of(message, signature, namespace)
    return signature


def _seed_in(text: str, key: Path) -> bytes | None:
    """The secret in a private key's file (OpenSSH's PROTOCOL.key), or None if it has a passphrase."""
    try:
        armour = _PRIVATE.search(text)
        data = base64.b64decode(armour[1] if armour else "").removeprefix(b"openssh-key-v1\0")
        cipher, kdf, options = unpacked(data, 3, whole=False)
        keys = data[12 + len(cipher + kdf + options) + 4 :]  # after those three, and the number of keys
        public, private = unpacked(keys, 2, whole=False)
        _require_ed25519(key, unpacked(public, 1, whole=False)[0])
        if cipher != b"none":
            return None
        _, point, pair = unpacked(private[8:], 3, whole=False)  # after two check numbers
        if len(pair) != 64 or pair[32:] != point:
            raise ValueError
    except ValueError:
        raise Refused(Code.BAD_KEY, f"{key} is not a private key in OpenSSH's format. {_MAKE_ONE}") from None
    return pair[:32]


def _require_ed25519(key: Path, key_type: bytes) -> None:
    if key_type != KEY_TYPE:
        named = quoted(key_type.decode(errors="replace"))
        raise Refused(Code.BAD_KEY, f"{key} is a key of the type {named}. {_MAKE_ONE}")


def _by_library(message: bytes, seed: bytes, namespace: str) -> str:
    from ecdsa import Ed25519, SigningKey

    # Not constant-time, which would matter to a service that signs on request. A command signs once.
    secret = SigningKey.from_string(seed, Ed25519)
    return armoured(secret.verifying_key.to_string(), secret.sign(to_sign(message, namespace)), namespace)


def _by_openssh(message: bytes, key: Path, namespace: str, advice: str) -> str:
    """It asks ssh-agent, and then the person, so that we never see a passphrase."""
    with tempfile.TemporaryDirectory() as folder:
        signed = Path(folder, "message")  # not on stdin, which the passphrase needs
        signed.write_bytes(message)
        command = ["ssh-keygen", "-q", "-Y", "sign", "-n", namespace, "-f", str(key.absolute()), str(signed)]
        try:
            done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        except FileNotFoundError:
            raise Refused(
                Code.BAD_KEY,
                f"{key} is a public key or has a passphrase, and only ssh-keygen can sign with those. "
                "Install OpenSSH, or give a private key with no passphrase.",
            ) from None
        if done.returncode:
            said = quoted(done.stderr.strip().rpartition("\n")[2], 300)
            raise Refused(Code.BAD_KEY, f"ssh-keygen could not sign with {key}: {said}. {advice}")
        return signed.with_suffix(".sig").read_text()
