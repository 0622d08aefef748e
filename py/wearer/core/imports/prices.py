"""Reads the price from an HTTP 402, for the timeline. `paying.py` pays it, and loads only under a limit."""

import base64
import re

from wearer.core.policy.money import LIGHTNING, PICO_BITCOIN, in_words, known_usdc
from wearer.core.ports import Json, Response
from wearer.core.text import parse_json

# An invoice's network, and its amount with a multiplier.
INVOICE_START = re.compile(r"ln([a-z]{2,8}?)(?:([0-9]{1,18})([munp]?))?1(?=[^1]*$)")
_INVOICE = re.compile(r'\binvoice="?([a-z0-9]+)')


def price(response: Response) -> str:
    """Empty where there is none, or where a browser hides the header that holds it."""
    invoice = _INVOICE.search(response.headers.get("www-authenticate", "").lower())
    if start := invoice and INVOICE_START.match(invoice[1]):
        amount = in_words(int(start[2]) * PICO_BITCOIN[start[3]] // 10, "sats") if start[2] else "any amount"
        network = "" if start[1] == "bc" else f" on {LIGHTNING.get(start[1], 'an unknown network')}"
        return f"{amount}{network} (L402)"
    try:
        offer = x402_challenge(response)["accepts"][0]
        amount = offer["amount"] if "amount" in offer else offer["maxAmountRequired"]
        if (usdc := known_usdc(offer["network"], offer["asset"])) and str(amount).isdecimal():
            return f"{in_words(int(amount), 'dollars')} in USDC on {usdc.network} (x402)"
        return f"{amount} of the smallest unit of {offer['asset']} on {offer['network']} (x402)"
    except (ValueError, LookupError, TypeError):
        return ""


def x402_challenge(response: Response) -> Json:
    """Version 2 has it in a header, and version 1 in the body."""
    header = response.headers.get("payment-required")
    return decoded_header(header) if header else _json_object(response.text)


def decoded_header(value: str) -> Json:
    try:
        return _json_object(base64.b64decode(value).decode())
    except ValueError:
        return {}


def _json_object(text: str) -> Json:
    try:
        value = parse_json(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}
