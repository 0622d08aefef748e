"""Keys and signatures made by OpenSSH itself."""

import subprocess

from scripts.toolchains import ssh_keygen
from wearer.core.cards.card import read_card


def keygen(*arguments, message=b""):
    command = [ssh_keygen(), *map(str, arguments)]
    return subprocess.run(command, input=message, capture_output=True, check=True).stdout.decode()


def new_key(path, kind="ed25519", passphrase=""):
    keygen("-q", "-t", kind, "-N", passphrase, "-a", 1, "-f", path)
    return path


def fingerprint(key):
    return keygen("-l", "-f", key).split()[1]


def openssh_signature(message, key, namespace, *options):
    return keygen("-Y", "sign", "-n", namespace, "-f", key, *options, message=message)


def openssh_verifies(message, signature, key, namespace):
    allowed, file = key.with_name("allowed_signers"), key.with_name("message.sig")
    allowed.write_text(f"author {key.with_suffix('.pub').read_text()}")
    file.write_text(signature)
    try:
        keygen("-Y", "verify", "-f", allowed, "-I", "author", "-n", namespace, "-s", file, message=message)
    except subprocess.CalledProcessError:
        return False
    return True


def sign_in_place(card, key):
    card.pop("signature", None)
    card["signature"] = openssh_signature(read_card(card).signed_bytes(), key, "hermit-card")
    return card


FIELDS = {
    "version": "1.0",
    "world": "hermit-agent",
    "interface": "Plain text.",
    "invocation": "Ask naïvely 🦀",
    "allowed_domains": ["example.org"],
    "required_secrets": [{"name": "Key", "host": "example.org", "header": "X-Key", "optional": True}],
    "buffer_bytes": 4096,
    "budget": {"seconds": 5.0},
    "asks": True,
    "publisher": "An invented author",
    "price": "",
    "Ratings": {"b": 1e20, "a": None},
}


def tampered(card):
    """Each signed field of a card that has FIELDS, changed and removed, and a field added."""
    others = {
        "content_hash": "0" * 64,
        "required_capabilities": ["infer"],
        "allowed_domains": ["example.org", "example.com"],
        "required_secrets": [{**FIELDS["required_secrets"][0], "host": "example.com"}],
        "buffer_bytes": 4097,
        "budget": {"seconds": 6},
        "asks": False,
    }
    signed = sorted(card.keys() - {"url", "signature"})
    changed = [{**card, key: others.get(key, "other")} for key in signed]
    removed = [
        {k: v for k, v in card.items() if k != key} for key in signed if key not in ("id", "content_hash")
    ]
    return [*changed, *removed, {**card, "follow_ups": False}, {**card, "PRICE": ""}]
