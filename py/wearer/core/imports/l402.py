"""L402: a token that becomes good once its Lightning invoice (BOLT 11) is paid."""

import hashlib
import re
from dataclasses import dataclass, field

from wearer.core.imports.offers import Offer, PassedBy
from wearer.core.imports.prices import INVOICE_START
from wearer.core.policy.money import LIGHTNING, PICO_BITCOIN
from wearer.core.ports import Response

_LONGEST_HEADER = 32_768
_CHALLENGE = re.compile(r'\b(L402|LSAT) +((?:\w+=(?:"[^"]*"|[^\s,"]*)[, ]*)+)', re.IGNORECASE | re.ASCII)
_PARAMETER = re.compile(r'\b(\w+)=(?:"([^"]*)"|([^\s,"]*))')
_TOKEN = re.compile(r"[A-Za-z0-9+/=_,.-]+")
_ALPHABET = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
_GENERATOR = (0x3B6A57B2, 0x26508E6D, 0x1EA119FA, 0x3D4233DD, 0x2A1462B3)
# Lengths in groups of five bits, and the types of fields.
_TIMESTAMP, _SIGNATURE, _CHECKSUM = 7, 104, 6
_HASH, _EXPIRY, _NODE = 1, 6, 19
_DEFAULT_EXPIRY = 3600
_DAMAGED = "its invoice is damaged"


@dataclass(frozen=True)
class L402Offer(Offer):
    invoice: str
    payment_hash: str
    expires: int
    scheme: str
    token: str = field(repr=False)

    def preimage_in(self, text: str) -> str | None:
        found = (each.lower() for each in re.findall(r"[0-9a-fA-F]{64}", text))
        return next((each for each in found if _hash_of(each) == self.payment_hash), None)

    def header(self, preimage: str) -> dict[str, str]:
        return {"Authorization": f"{self.scheme} {self.token}:{preimage}"}


def _hash_of(preimage: str) -> str:
    return hashlib.sha256(bytes.fromhex(preimage)).hexdigest()


def offers(response: Response, seller: str, now: int) -> list[L402Offer | PassedBy]:
    """A server may send the same challenge under both names of the scheme."""
    found = _CHALLENGE.findall(response.headers.get("www-authenticate", "")[:_LONGEST_HEADER])
    if not found:
        return []
    scheme, listed = min(found, key=lambda each: each[0].upper() != "L402")
    given = {name.lower(): quoted or bare for name, quoted, bare in _PARAMETER.findall(listed)}
    token = given.get("token") or given.get("macaroon", "")
    try:
        if given.get("version", "0") != "0" or not _TOKEN.fullmatch(token):
            raise PassedBy("its L402 challenge has no token of a version that this wearer knows")
        offer = _offer(given.get("invoice", "").lower(), scheme.upper(), token, seller)
    except PassedBy as why:
        return [why]
    return [offer if offer.expires > now else PassedBy("its invoice has expired")]


def _offer(invoice: str, scheme: str, token: str, seller: str) -> L402Offer:
    prefix, _, rest = invoice.rpartition("1")
    start, groups = INVOICE_START.fullmatch(f"{prefix}1"), [_ALPHABET.find(letter) for letter in rest]
    if not start or -1 in groups or not _checksum_holds(prefix, groups):
        raise PassedBy(_DAMAGED)
    if start[1] not in LIGHTNING:
        raise PassedBy("its invoice is for a network that this wearer does not know")
    if not start[2]:
        raise PassedBy("its invoice names no amount")
    amount, fraction = divmod(int(start[2]) * PICO_BITCOIN[start[3]], 10)
    fields = _fields(groups[_TIMESTAMP : -_SIGNATURE - _CHECKSUM])
    hashes = [_hex(data) for kind, data in fields if (kind, len(data)) == (_HASH, 52)]
    if fraction or not amount or len(hashes) != 1:
        raise PassedBy(_DAMAGED)
    nodes = (_hex(data) for kind, data in fields if (kind, len(data)) == (_NODE, 53))
    lasts = next((_number(data) for kind, data in fields if kind == _EXPIRY), _DEFAULT_EXPIRY)
    return L402Offer(
        currency="sats",
        amount=amount,
        network=LIGHTNING[start[1]],
        test=start[1] != "bc",
        payee=next(nodes, seller),
        invoice=invoice,
        payment_hash=hashes[0],
        expires=min(_number(groups[:_TIMESTAMP]) + lasts, 2**40),
        scheme=scheme,
        token=token,
    )


def _fields(groups: list[int]) -> list[tuple[int, list[int]]]:
    fields, at = [], 0
    while at < len(groups):
        end = at + 3 + _number(groups[at + 1 : at + 3])
        if end > len(groups):
            raise PassedBy(_DAMAGED)
        fields.append((groups[at], groups[at + 3 : end]))
        at = end
    return fields


def _number(groups: list[int]) -> int:
    return sum(group << 5 * place for place, group in enumerate(reversed(groups)))


def _hex(groups: list[int]) -> str:
    size, padding = divmod(5 * len(groups), 8)
    return (_number(groups) >> padding).to_bytes(size).hex()


def _checksum_holds(prefix: str, groups: list[int]) -> bool:
    check = 1
    for group in [*(ord(c) >> 5 for c in prefix), 0, *(ord(c) & 31 for c in prefix), *groups]:
        top, check = check >> 25, (check & 0x1FFFFFF) << 5 ^ group
        for bit, generator in enumerate(_GENERATOR):
            check ^= generator * (top >> bit & 1)
    return check == 1
