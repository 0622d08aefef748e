"""Signatures in OpenSSH's format (PROTOCOL.sshsig) with Ed25519 keys, over canonical JSON (RFC 8785).

The libraries are imported on first use, which is when a page fetches them.
"""

import base64
import hashlib
import json
import re
from functools import lru_cache

from wearer.errors import Code, Refused, quoted

CARD, REVIEW = "hermit-card", "hermit-review"  # namespaces: a signature for one is none for another
KEY_TYPE = b"ssh-ed25519"
_MAGIC = b"SSHSIG"
_OPENING = _MAGIC + (1).to_bytes(4)  # with the format's version
_ARMOUR = re.compile(r"\s*-----BEGIN SSH SIGNATURE-----([^-]{,8192})-----END SSH SIGNATURE-----\s*")


def canonical(value: object) -> bytes:
    """The same bytes however the JSON was laid out, and whichever language has read and written it."""
    import rfc8785

    try:
        # Every number becomes a double, as it does in JavaScript, which writes 1e20 as a whole number.
        return rfc8785.dumps(json.loads(json.dumps(value), parse_int=float))
    except ValueError:
        raise Refused(
            Code.BROKEN_SIGNATURE,
            "No signature can cover an infinite number, NaN or half of a Unicode character. Take it out.",
        ) from None


@lru_cache(maxsize=64)  # a card is read several times on its way to a run
def signer_of(message: bytes, signature: str, namespace: str) -> str:
    """The fingerprint of the key that signed `message`, as `ssh-keygen -l` prints it."""
    from ecdsa import BadSignatureError, Ed25519, MalformedPointError, VerifyingKey

    try:
        key, signed_for, _, algorithm, sealed = unpacked(_unarmoured(signature), 5)
        if (key_type := unpacked(key, 1, whole=False)[0]) != KEY_TYPE:
            raise _broken(f"was made with a key of the type {quoted(key_type.decode())}, not Ed25519")
        if signed_for != namespace.encode():
            raise _broken(f"was made for {quoted(signed_for.decode())}, not for {quoted(namespace)}")
        sealed_by, mark = unpacked(sealed, 2)
        if sealed_by != KEY_TYPE or algorithm not in (b"sha256", b"sha512"):
            raise ValueError
        public = VerifyingKey.from_string(unpacked(key, 2)[1], Ed25519)
        public.verify(mark, to_sign(message, namespace, algorithm.decode()))
    except BadSignatureError:
        raise _broken("does not fit: something was changed after signing") from None
    except (ValueError, MalformedPointError):
        raise _broken("is damaged, or is not an SSH signature") from None
    return "SHA256:" + base64.b64encode(hashlib.sha256(key).digest()).decode().rstrip("=")


def to_sign(message: bytes, namespace: str, algorithm: str = "sha512") -> bytes:
    """What Ed25519 itself is given."""
    digest = hashlib.new(algorithm, message).digest()
    return _MAGIC + _packed(namespace.encode(), b"", algorithm.encode(), digest)


def armoured(public: bytes, mark: bytes, namespace: str) -> str:
    """Ed25519's `mark` on what `to_sign` gave, as `ssh-keygen -Y sign` writes it."""
    fields = _packed(KEY_TYPE, public), namespace.encode(), b"", b"sha512", _packed(KEY_TYPE, mark)
    lines = re.findall(".{1,70}", base64.b64encode(_OPENING + _packed(*fields)).decode())
    return "\n".join(["-----BEGIN SSH SIGNATURE-----", *lines, "-----END SSH SIGNATURE-----", ""])


def unpacked(data: bytes, count: int, whole: bool = True) -> list[bytes]:
    """The first `count` of SSH's strings, each of which follows its length. `whole` allows nothing more."""
    strings = []
    for _ in range(count):
        end = 4 + int.from_bytes(data[:4])
        if end > len(data):
            raise ValueError("cut short")
        strings.append(data[4:end])
        data = data[end:]
    if whole and data:
        raise ValueError("too long")
    return strings


def _packed(*strings: bytes) -> bytes:
    return b"".join(len(string).to_bytes(4) + string for string in strings)


def _unarmoured(signature: str) -> bytes:
    armour = _ARMOUR.fullmatch(signature)
    data = base64.b64decode("".join(armour[1].split()), validate=True) if armour else b""
    if not data.startswith(_OPENING):
        raise ValueError
    return data.removeprefix(_OPENING)


def _broken(why: str) -> Refused:
    """A caller adds what was signed, and who can mend it."""
    return Refused(Code.BROKEN_SIGNATURE, f"The signature {why}.")
