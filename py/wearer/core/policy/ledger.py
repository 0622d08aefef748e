"""What an account has spent, and on what. The host only stores it, and refuses a stale write.

It keeps an authorization's nonce and not its signature: a retry can sign again, and a stolen ledger
buys nothing.
"""

from collections.abc import Callable, Sequence

from wearer.core.shapes.needs import Ask
from wearer.core.shapes.payments import Currency, Intent, LedgerNeed, LedgerState, LedgerWrite
from wearer.core.shapes.records import Notes
from wearer.errors import Code, Paused


class Ledger:
    """One run's view of its account, as last read. Its methods raise Paused."""

    def __init__(self, ask: Ask, account: str | None, run: str, receipts: Sequence[Notes]) -> None:
        """`receipts` are those in the run's steps, which may have been paid on another computer."""
        self._ask = ask
        self._need: LedgerNeed = {
            "kind": "ledger",
            "account": f"run {run}" if account is None else f"account {account}",
            "run": run,
        }
        self._receipts = receipts
        self._state = self._exchange(self._need)

    @property
    def intents(self) -> list[Intent]:
        return self._state["intents"]

    def spent(self, currency: Currency) -> int:
        """A receipt that the ledger does not know can only add to this."""
        known = {intent["id"] for intent in self.intents}
        elsewhere = {
            receipt["payment_id"]: receipt["amount"]
            for receipt in self._receipts
            if receipt.get("currency") == currency and type(receipt.get("amount")) is int
            if "payment_id" in receipt and receipt["payment_id"] not in known
        }
        return self._state["spent"].get(currency, 0) + sum(elsewhere.values())

    def add(self, intent: Intent, check: Callable[[], object]) -> None:
        """From now on it counts as spent. `check` may raise, and runs again if another run wrote first."""
        while True:
            check()
            spent, currency = dict(self._state["spent"]), intent["currency"]
            spent[currency] = spent.get(currency, 0) + intent["amount"]
            if self._write({"version": self._state["version"], "spent": spent, "intent": intent}):
                return

    def conclude(self, intent_id: str, transaction: str, delivered: int | None) -> None:
        """Adds what has been learnt, and forgets nothing."""
        while True:
            before = next(each for each in self.intents if each["id"] == intent_id)
            intent = before.copy()
            intent["transaction"] = before["transaction"] or transaction
            intent["delivered"] = before["delivered"] or delivered
            version, spent = self._state["version"], self._state["spent"]
            if intent == before or self._write({"version": version, "spent": spent, "intent": intent}):
                return

    def _write(self, write: LedgerWrite) -> bool:
        self._state = self._exchange({**self._need, "write": write})
        return self._state["written"]

    def _exchange(self, need: LedgerNeed) -> LedgerState:
        answer = self._ask(need)
        if "failure" in answer:
            why = answer["failure"].rstrip(".")
            raise Paused(Code.STORAGE, f"Nothing was paid, as no record of it could be kept. {why}.")
        return answer
