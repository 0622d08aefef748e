"""x402, versions 1 and 2: exact amounts of USDC, by an EIP-3009 authorization."""

import base64
import json
import re
from dataclasses import dataclass

from wearer.core.imports.offers import Offer, PassedBy
from wearer.core.imports.prices import decoded_header, x402_challenge
from wearer.core.policy.money import Usdc, known_usdc
from wearer.core.ports import Json, Response
from wearer.core.shapes.payments import Intent
from wearer.errors import quoted

ADDRESS = re.compile(r"0x[0-9a-fA-F]{40}")
SIGNATURE = re.compile(r"0x(?:[0-9a-fA-F]{2}){65,4096}")  # a contract wallet's is longer than a key's
_TRANSACTION = re.compile(r"0x[0-9a-fA-F]{64}")
_MAX_OFFERS = 20
# The seller says how long an authorization lasts, within these.
_SHORTEST_SECONDS, LONGEST_SECONDS = 30, 600
_TYPES = {
    "EIP712Domain": "string name,string version,uint256 chainId,address verifyingContract",
    "TransferWithAuthorization": (
        "address from,address to,uint256 value,uint256 validAfter,uint256 validBefore,bytes32 nonce"
    ),
}


@dataclass(frozen=True)
class X402Offer(Offer):
    usdc: Usdc
    seconds: int
    challenge: Json
    as_sent: Json

    def typed_data(self, intent: Intent) -> Json:
        """The domain is from our own table, whatever the seller says."""
        fields = {name: [each.split() for each in listed.split(",")] for name, listed in _TYPES.items()}
        return {
            "types": {name: [{"name": n, "type": t} for t, n in pairs] for name, pairs in fields.items()},
            "primaryType": "TransferWithAuthorization",
            "domain": {
                "name": self.usdc.signing_name,
                "version": "2",
                "chainId": self.usdc.chain_id,
                "verifyingContract": self.usdc.address,
            },
            # In lower case, an address has no checksum that a wallet could find wrong.
            "message": {**_authorization(intent), "to": intent["payee"].lower()},
        }

    def header(self, intent: Intent, signature: str) -> dict[str, str]:
        answer: Json = {"payload": {"signature": signature, "authorization": _authorization(intent)}}
        if self.challenge["x402Version"] == 1:
            name = "X-PAYMENT"
            answer |= {"x402Version": 1, "scheme": "exact", "network": self.as_sent["network"]}
        else:
            name = "PAYMENT-SIGNATURE"
            answer |= {"x402Version": 2, "accepted": self.as_sent}
            answer |= {
                key: self.challenge[key] for key in ("resource", "extensions") if key in self.challenge
            }
        return {name: base64.b64encode(json.dumps(answer).encode()).decode()}


def _authorization(intent: Intent) -> Json:
    return {
        "from": intent["payer"],
        "to": intent["payee"],
        "value": str(intent["amount"]),
        "validAfter": "0",
        "validBefore": str(intent["valid_before"]),
        "nonce": f"0x{intent['id']}",
    }


def offers(response: Response) -> list[X402Offer | PassedBy]:
    challenge = x402_challenge(response)
    listed = challenge.get("accepts")
    listed = listed[:_MAX_OFFERS] if isinstance(listed, list) else []
    return [_offer(challenge, each) for each in listed if isinstance(each, dict)]


def _offer(challenge: Json, offer: Json) -> X402Offer | PassedBy:
    version, extra = challenge.get("x402Version"), offer.get("extra")
    method = extra.get("assetTransferMethod", "eip3009") if isinstance(extra, dict) else "eip3009"
    amount, payee = offer.get("maxAmountRequired" if version == 1 else "amount"), offer.get("payTo")
    if version not in (1, 2):
        return PassedBy("it is in neither version 1 nor version 2 of x402")
    if offer.get("scheme") != "exact":
        return PassedBy(f"the scheme {quoted(offer.get('scheme'), 30)} is not for an exact amount")
    if not (usdc := known_usdc(offer.get("network"), offer.get("asset"))):
        asset, network = quoted(offer.get("asset"), 50), quoted(offer.get("network"), 50)
        return PassedBy(f"{asset} on {network} is not an asset that this wearer knows")
    if method != "eip3009":
        return PassedBy(f"a transfer by {quoted(method, 30)} needs more than one payment's authorization")
    if not (isinstance(amount, str) and re.fullmatch(r"[1-9][0-9]{0,14}", amount)):
        return PassedBy(f"{quoted(amount, 30)} is not an amount that can be paid")
    if not (isinstance(payee, str) and ADDRESS.fullmatch(payee)):
        return PassedBy(f"the payee {quoted(payee, 50)} is not an address")
    wanted = offer.get("maxTimeoutSeconds")
    seconds = max(_SHORTEST_SECONDS, min(wanted if type(wanted) is int else 300, LONGEST_SECONDS))
    return X402Offer("dollars", int(amount), usdc.network, usdc.test, payee, usdc, seconds, challenge, offer)


def transaction(response: Response) -> str:
    """The seller's word that it was paid. Empty if it gives none."""
    receipt = _receipt(response)
    named = str(receipt.get("transaction"))
    return named if receipt.get("success") is True and _TRANSACTION.fullmatch(named) else ""


def objection(response: Response) -> str:
    """Why the seller did not take an authorization, if it says."""
    said = _receipt(response).get("errorReason")
    return str(said or (response.status == 402 and x402_challenge(response).get("error")) or "")


def _receipt(response: Response) -> Json:
    headers = response.headers
    return decoded_header(headers.get("payment-response") or headers.get("x-payment-response") or "")
