"""What a seller asks for in a 402, once it has been read and found payable."""

from dataclasses import dataclass

from wearer.core.shapes.payments import Currency


class PassedBy(Exception):
    """The message completes "Not paid, as …"."""


@dataclass(frozen=True)
class Offer:
    currency: Currency
    amount: int
    network: str
    test: bool
    payee: str
