"""Paying for a 402: the wearer's limit, what the wallet is asked, and what the ledger keeps."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict, final

# Amounts are whole numbers: millionths of a dollar, and thousandths of a sat.
Currency = Literal["dollars", "sats"]
Paying = Literal["paid", "unknown", "token reused", "not paid"]


class PayJson(TypedDict, total=False):
    """The most that may be spent. Only the wearer sets it: never a card, a proof, a link or a caller."""

    dollars: Annotated[str | float, "In USDC, by x402."]
    sats: Annotated[str | float, "Over Lightning, by L402."]
    account: Annotated[str, "Runs that name the same account share the limit. By default a run has its own."]


class Purchase(TypedDict):
    """A payment, in the words that the wearer is shown."""

    currency: Currency
    amount: str
    network: Annotated[str, "A test network's name says so."]
    test: bool
    chain_id: Annotated[int | None, "Null for Lightning."]
    payee: str
    url: str
    spent: Annotated[str, "Before this payment."]
    left: Annotated[str, "Before this payment."]


class PaymentNeed(TypedDict):
    """May this be bought? Nothing has been signed or recorded. A failure pauses the run."""

    kind: Literal["payment"]
    purchase: Purchase


@final
class Agreed(TypedDict):
    payer: Annotated[str, "The wallet's address. Empty for Lightning."]
    asked: Annotated[bool, "A person approved this very payment."]


@final
class Declined(TypedDict):
    declined: Literal[True]


class SignatureNeed(TypedDict):
    """Sign as `typed_data.message.from`. The signature must not be stored. A failure pauses the run."""

    kind: Literal["signature"]
    purchase: Purchase
    typed_data: Annotated[dict[str, Any], "EIP-712, as `eth_signTypedData_v4` takes it."]
    again: Annotated[bool, "It has the nonce of an earlier one, so it cannot be charged as well."]


@final
class Signed(TypedDict):
    signature: str


class InvoiceNeed(TypedDict):
    """Pay this Lightning invoice. It already counts as spent, even if this fails."""

    kind: Literal["invoice"]
    purchase: Purchase
    invoice: str


@final
class InvoicePaid(TypedDict):
    preimage: Annotated[str, "In hex, alone or within other text. It must not be stored."]


class Intent(TypedDict):
    """A payment that was about to be sent. It holds nothing that could be spent."""

    id: Annotated[str, "The authorization's nonce, or the invoice's payment hash."]
    currency: Currency
    amount: int
    network: str
    payee: str
    payer: str
    origin: str
    url_hash: str
    valid_before: int
    decision: str
    transaction: Annotated[str, "Empty until the payment is known to have been made."]
    delivered: Annotated[int | None, "The step that got what was paid for."]


class LedgerWrite(TypedDict):
    version: Annotated[int, "Write nothing unless the account is still at this version. Then add 1 to it."]
    spent: Annotated[dict[Currency, int], "Replaces the account's."]
    intent: Annotated[Intent, "Replaces the run's intent with this id, or else comes after its others."]


class LedgerNeed(TypedDict):
    """One transaction, on disk before it is answered: write if asked to, and then read."""

    kind: Literal["ledger"]
    account: str
    run: str
    write: NotRequired[LedgerWrite]


@final
class LedgerState(TypedDict):
    version: Annotated[int, "0 for a new account."]
    spent: Annotated[dict[Currency, int], "Empty for a new account."]
    intents: Annotated[list[Intent], "The run's, oldest first."]
    written: bool
