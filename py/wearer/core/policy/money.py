"""The assets that we know, amounts in words, and the wearer's spending limit."""

import re
from typing import NamedTuple

from wearer.core.shapes.payments import Currency
from wearer.errors import Code, Refused, WrongCall, quoted

PLACES: dict[Currency, int] = {"dollars": 6, "sats": 3}
_HIGHEST_LIMIT = {"dollars": 1_000_000, "sats": 100_000_000}
_EXAMPLE = {"dollars": "0.25", "sats": "500"}
_TEST = " (a test network)"


class Usdc(NamedTuple):
    chain_id: int
    chain: str
    v1_name: str
    address: str
    signing_name: str  # in its EIP-712 domain
    test: bool = False

    @property
    def network(self) -> str:
        return self.chain + _TEST * self.test


USDC = (
    Usdc(8453, "Base", "base", "0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913", "USD Coin"),
    Usdc(1, "Ethereum", "ethereum", "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48", "USD Coin"),
    Usdc(137, "Polygon", "polygon", "0x3c499c542cEF5E3811e1192ce70d8cC03d5c3359", "USD Coin"),
    Usdc(42161, "Arbitrum One", "arbitrum", "0xaf88d065e77c8cC2239327C5EDb3A432268e5831", "USD Coin"),
    Usdc(43114, "Avalanche", "avalanche", "0xB97EF9Ef8734C71904D8002F8b6Bc66Dd9c48a6E", "USD Coin"),
    Usdc(84532, "Base Sepolia", "base-sepolia", "0x036CbD53842c5426634e7929541eC2318f3dCF7e", "USDC", True),
)
# By an invoice's prefix.
LIGHTNING = {
    "bc": "Lightning",
    "tb": f"Lightning testnet{_TEST}",
    "tbs": f"Lightning signet{_TEST}",
    "bcrt": f"Lightning regtest{_TEST}",
}
PICO_BITCOIN = {"": 10**12, "m": 10**9, "u": 10**6, "n": 10**3, "p": 1}


class Limit(NamedTuple):
    most: dict[Currency, int]
    account: str | None


def known_usdc(network: object, address: object) -> Usdc | None:
    on_network = (each for each in USDC if network in (f"eip155:{each.chain_id}", each.v1_name))
    return next((each for each in on_network if each.address.lower() == str(address).lower()), None)


def in_words(amount: int, currency: Currency) -> str:
    whole, part = divmod(amount, 10 ** PLACES[currency])
    decimals = f"{part:0{PLACES[currency]}}".rstrip("0")
    if currency == "dollars":
        return f"${whole:,}.{decimals:0<2}"
    return f"{whole:,}.{decimals}".rstrip(".") + " sat"


def read_limit(given: object) -> Limit | None:
    """None if nothing may be paid."""
    if given is None:
        return None
    if not isinstance(given, dict) or given.keys() - {*PLACES, "account"}:
        raise WrongCall('`pay` must be an object with `dollars`, `sats` or both, such as {dollars: "0.25"}.')
    if not isinstance(account := given.get("account"), str | None):
        raise WrongCall("`pay.account` must be text.")
    named = {each: _amount(given[each], each) for each in PLACES if given.get(each) is not None}
    most = {currency: amount for currency, amount in named.items() if amount}
    return Limit(most, account) if most else None


def _amount(value: object, currency: Currency) -> int:
    """Rounded down to the smallest unit."""
    text = f"{value:.9f}" if isinstance(value, float) else str(value).strip()
    text = text.removeprefix("$") if currency == "dollars" else text
    parts, places = re.fullmatch(r"(?=\.?[0-9])([0-9]{0,12})(?:\.([0-9]*))?", text), PLACES[currency]
    amount = int(parts[1] + (parts[2] or "").ljust(places, "0")[:places]) if parts else -1
    if not 0 <= amount <= _HIGHEST_LIMIT[currency] * 10**places:
        raise Refused(
            Code.BAD_LIMIT,
            f"{quoted(value)} is not a spending limit. Give a number of {currency} from 0 to "
            f"{_HIGHEST_LIMIT[currency]}, with no comma, such as {_EXAMPLE[currency]}.",
        )
    return amount
