"""Runs and a batch that share one limit, killed at random, with sellers that misbehave."""

import base64
import json
import random
import threading
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest

import wearer
from support.batches import lines, table
from support.l402_seller import L402Seller
from support.loopback import HANG_UP, Reply
from support.soak import SCALE, after, check_store
from support.x402_seller import KEY, X402Seller
from wearer.native.store import ledger

pytestmark = [pytest.mark.soak, pytest.mark.usefixtures("puppet")]
CENT, PAGES = 10_000, 6


def misbehave(seller, header):
    """Before or after it takes the money, it may hang up, fail or ask again. Returns the faults' counts."""
    faults, tries, lock = Counter(), Counter(), threading.Lock()

    def sell(seen):
        if not seen.headers.get(header):
            return seller.sell(seen)
        with lock:
            tries[seen.path] += 1
            pick = random.Random(f"{seen.path} {tries[seen.path]}")
            fault = pick.choices([None, "hang up", "500", "402"], [14, 3, 1, 2])[0]
            takes = not fault or pick.random() < 0.5
            reply = takes and seller.sell(seen)
            if fault:
                faults[f"{fault} {'after' if takes else 'before'}"] += 1
        if fault == "402":
            return seller.sell(type(seen)(seen.method, seen.target, {}, b""))
        return {None: reply, "hang up": HANG_UP, "500": Reply("Sorry.", 500)}[fault]

    seller.routes["*"] = sell
    return faults


def finish(commands, seller, name, paths, flags):
    pick = random.Random(name)
    words = ["guest", f"say:{name}", *(f"get:{seller.url}{path}" for path in paths), "--allow", seller.url]
    while not (stored := wearer.history(name)) or stored[0].status != "done":
        asked = after(lambda: sum(name in seen.path for seen in seller.log), pick.randint(1, len(paths) + 1))
        given = ["--resume", stored[0].id] if stored else [*words, *flags]
        ended = commands.run("run", *given, kill_when=asked, delay=pick.random() ** 2 / 25)
        assert not ended or ended["status"] == "done", ended
    return wearer.open_run(stored[0].id).proof


def spent(home, currency):
    return ledger.exchange(home, {"kind": "ledger", "account": "account shared", "run": ""})["spent"][
        currency
    ]


def check_secrets(seller, home):
    kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert seller.url.encode() in kept and not [each for each in seller.spendable if each.encode() in kept]


def test_dollars_are_never_spent_twice_or_past_the_limit(commands, monkeypatch, home):
    monkeypatch.setenv("WEARER_WALLET_KEY", KEY)
    runs, tasks = 3 * SCALE, 18 * SCALE
    cents = (runs * PAGES + tasks) * 4 // 5
    flags = ["--pay", cents / 100, "--pay-account", "shared"]

    def run(number):
        paths = [f"/page/run{number}x{n}" for n in range(PAGES)]
        return finish(commands, seller, f"run{number}x", paths, flags)

    def batch():
        pick = random.Random(18)
        table([f"get:{seller.url}/page/task{n}" for n in range(tasks)])
        words = ["batch", "guest", "tasks.csv", "--out", "out.jsonl", "--allow", seller.url, *flags]
        while True:
            asked = after(lambda: sum("task" in seen.path for seen in seller.log), pick.randint(4, 30))
            if ended := commands.run(*words, kill_when=asked, delay=pick.random() / 25):
                assert ended["counts"] == {"done": tasks}
                return [wearer.open_run(line["run"]).proof for line in lines()]

    with X402Seller() as seller, ThreadPoolExecutor(3) as pool:
        faults, batched = misbehave(seller, "payment-signature"), pool.submit(batch)
        proofs = [*pool.map(run, range(runs)), *batched.result()]
    nonces = defaultdict(set)
    for seen in seller.requests:
        if header := seen.headers.get("payment-signature"):
            nonces[seen.path].add(
                json.loads(base64.b64decode(header))["payload"]["authorization"]["nonce"][2:]
            )
    receipts = [step["notes"] for proof in proofs for step in proof["steps"]]
    counted = {each["payment_id"] for each in receipts if each["payment"] in ("paid", "unknown")}
    paid = {each["payment_id"] for each in receipts if each["payment"] == "paid"}
    taken = {transfer.nonce.hex() for transfer in seller.chain.transfers}
    print(f"\n{len(receipts)} pages, {commands.kills} kills, {len(taken)} of {cents} cents taken,")
    print(f"faults {dict(faults)}")
    assert {len(each) for each in nonces.values()} == {1}
    assert set() < paid <= taken <= set().union(*nonces.values()) <= counted
    assert len(counted) * CENT == spent(home, "dollars") == cents * CENT
    assert check_store(home) == runs + tasks and commands.kills
    check_secrets(seller, home)


def test_no_invoice_is_paid_twice_or_past_the_limit(commands, monkeypatch, home):
    runs, invoices = 6 * SCALE, 5 * SCALE  # of 10 sats
    flags = ["--pay-sats", invoices * 10, "--pay-account", "shared"]

    def run(number):
        return finish(commands, seller, f"run{number}x", [f"/run{number}x{n}" for n in range(3)], flags)

    with L402Seller() as seller, ThreadPoolExecutor(3) as pool:
        monkeypatch.setenv("WEARER_LIGHTNING_COMMAND", seller.command)
        faults = misbehave(seller, "authorization")
        list(pool.map(run, range(runs)))
    print(f"\n{runs} runs, {commands.kills} kills, {len(seller.paid)} of {invoices} invoices, {dict(faults)}")
    assert 0 < len(set(seller.paid)) == len(seller.paid) <= spent(home, "sats") / 10_000 <= invoices
    assert check_store(home) == runs and commands.kills
    check_secrets(seller, home)
