"""The terminal's wallets. Both come from the environment, so that no run, card or proof can name one."""

import hmac
import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wearer.core.policy.money import Limit
from wearer.core.ports import Json
from wearer.core.shapes.needs import Failure, NeedJson
from wearer.core.shapes.payments import InvoicePaid, Signed
from wearer.errors import Code, Refused, quoted
from wearer.native.command_lines import words_of
from wearer.native.places import LIGHTNING_VARIABLE, WALLET_VARIABLE, pip_command
from wearer.native.store import ledger

_INVOICE_SECONDS = 120


class Wallet:
    """Meets the needs of paying, and passes on the others. Making one raises Refused if it could not pay."""

    def __init__(self, limit: Limit, home: Path, others: Callable[[NeedJson], Any]) -> None:
        self._signer = _signer() if "dollars" in limit.most else None
        self._command = _command() if "sats" in limit.most else []
        self._home = home
        self._others = others

    def __call__(self, need: NeedJson) -> Any:
        if need["kind"] == "ledger":
            return ledger.exchange(self._home, need)
        if need["kind"] == "payment":
            in_dollars = self._signer and need["purchase"]["currency"] == "dollars"
            return {"payer": self._signer.address if self._signer and in_dollars else "", "asked": False}
        if need["kind"] == "signature":
            return self._sign(need["typed_data"])
        return self._pay(need["invoice"]) if need["kind"] == "invoice" else self._others(need)

    def _sign(self, data: Json) -> Signed | Failure:
        if not self._signer or data["message"]["from"] != self._signer.address:
            return {"failure": f"{WALLET_VARIABLE} must be the key of {data['message']['from']}, as before"}
        types = {data["primaryType"]: data["types"][data["primaryType"]]}
        signature = self._signer.sign_typed_data(data["domain"], types, data["primaryType"], data["message"])
        return {"signature": f"0x{bytes(signature).hex()}"}

    def _pay(self, invoice: str) -> InvoicePaid | Failure:
        """There is no shell, and an invoice is only letters and digits."""
        withheld = (WALLET_VARIABLE, "WEARER_KEY")
        try:
            done = subprocess.run(
                [*self._command, invoice],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_INVOICE_SECONDS,
                env={name: value for name, value in os.environ.items() if name not in withheld},
                check=False,
            )
        except subprocess.TimeoutExpired:
            return {"failure": f"its command took over {_INVOICE_SECONDS} s"}
        except OSError as error:
            return {"failure": f"its command cannot be started: {error.strerror}"}
        printed = done.stdout.decode(errors="replace")
        # What it said on stderr would go into the proof, and may hold a credential.
        return (
            {"failure": f"its command ended with status {done.returncode}"}
            if done.returncode
            else {"preimage": printed}
        )


def seal(pay: Json) -> str:
    """Ties a limit to the wallets that it was set for, so that a history from elsewhere cannot bring one."""
    variables = {"dollars": WALLET_VARIABLE, "sats": LIGHTNING_VARIABLE}
    wallets = [os.environ.get(name, "").strip() for currency, name in variables.items() if currency in pay]
    return hmac.new(
        json.dumps(wallets).encode(), json.dumps(pay, sort_keys=True).encode(), "sha256"
    ).hexdigest()


def _signer() -> Any:
    key = os.environ.get(WALLET_VARIABLE, "").strip()
    unusable = Refused(
        Code.BAD_WALLET,
        f"Paying in dollars needs a private key of 64 hex digits in {WALLET_VARIABLE}. Export it first.",
    )
    if not re.fullmatch(r"(0x)?[0-9a-fA-F]{64}", key):
        raise unusable
    try:
        from eth_account import Account
        from x402.mechanisms.evm.signers import EthAccountSigner
    except ImportError:
        raise Refused(
            Code.BAD_WALLET, f"Paying in dollars needs x402: {pip_command('hermit-wearer[pay]')}"
        ) from None
    try:
        return EthAccountSigner(Account.from_key(key))
    except Exception:  # its words may hold the key
        raise unusable from None


def _command() -> list[str]:
    try:
        words = words_of(os.environ.get(LIGHTNING_VARIABLE, ""))
    except ValueError:
        words = []
    if not words:
        raise Refused(
            Code.BAD_WALLET,
            f"Paying in sats needs a command in {LIGHTNING_VARIABLE}, with its quotes closed. It is given an "
            "invoice as its last argument, pays it, and prints the preimage. Export it first.",
        )
    if not (program := shutil.which(words[0])):
        raise Refused(
            Code.BAD_WALLET, f"There is no program {quoted(words[0])}. Correct {LIGHTNING_VARIABLE}."
        )
    return [program, *words[1:]]  # Windows starts a .cmd only by its full name
