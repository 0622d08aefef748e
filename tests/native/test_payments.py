"""Paying for a 402 from a terminal and from Python, with the official x402 middleware as the seller."""

import base64
import json
import shlex
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from multiprocessing import get_context

import pytest

import wearer
from support.l402_seller import L402Seller
from support.loopback import HANG_UP, Reply, redirect
from support.x402_seller import KEY, PAYEE, PAYER, X402Seller
from wearer.core.imports import payer
from wearer.errors import WearerError
from wearer.native.store.history import Store

# Kills its own process just before, or just after, the nth thing that the wallet or the ledger is asked.
KILLED = """
import os, signal, sys
from wearer.cli import main
from wearer.native.net.wallet import Wallet
ask, moments = Wallet.__call__, iter(range(1, 99))
def moment():
    if next(moments) == int(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)
def dying(wallet, need):
    moment()
    answer = ask(wallet, need)
    moment()
    return answer
Wallet.__call__ = dying
main(sys.argv[2:])
"""


@pytest.fixture(autouse=True)
def surroundings(guest_in_index, monkeypatch, publisher):
    monkeypatch.setenv("WEARER_WALLET_KEY", KEY)
    monkeypatch.setenv("WEARER_URL", publisher.url)  # a model that is never asked
    monkeypatch.setenv("WEARER_MODEL", "none")
    monkeypatch.delenv("WEARER_LIGHTNING_COMMAND", raising=False)


@pytest.fixture
def seller():
    with X402Seller() as seller:
        yield seller


@pytest.fixture
def lightning(monkeypatch):
    with L402Seller() as seller:
        monkeypatch.setenv("WEARER_LIGHTNING_COMMAND", seller.command)
        yield seller


@pytest.fixture
def cli(cli):
    def as_json(command, *words, status=0):
        printed = cli(command, "--json", *words, status=status)
        result = {**json.loads(printed.out), "said": printed.err}
        if result.get("run"):
            with Store() as store:
                result["proof"] = store.read(result["run"]).proof
        return result

    return as_json


def pages(seller, names):
    return [f"get:{seller.url}/page/{name}" for name in names]


def buy(seller, names, pay, **options):
    options = {"grants": {"http_get": [seller.url]}, "brain": str, **options}
    return wearer.wear("guest", args=pages(seller, names), pay=pay, **options)


def notes(proof, name):
    return [step["notes"].get(name) for step in proof["steps"]]


def only_run(home):
    with closing(sqlite3.connect(home / "runs.sqlite")) as db:
        [(run,)] = db.execute("SELECT id FROM runs")
    return run


def assert_nothing_spendable(seller, home, *texts):
    kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file()) + repr(texts).encode()
    assert seller.url.encode() in kept
    assert not [secret for secret in seller.spendable if secret.encode() in kept]


def test_five_pages_at_a_cent_under_two_and_a_half_make_two_payments(cli, seller, home):
    words = ["guest", *pages(seller, "abcde"), "--allow", seller.url, "--record", "run.json"]
    result = cli("run", *words, "--pay", "0.025")
    assert (
        result["stdout"].splitlines()
        == ["The page a.", "The page b."] + ["ERROR: HTTP 402 payment required {}"] * 3
    )
    assert [each[:3] for each in seller.chain.transfers] == [(PAYER, PAYEE, 10_000)] * 2
    assert len(seller.authorizations) == 2
    first = result["proof"]["steps"][0]["notes"]
    assert first == {
        "status": 200,
        "payment": "paid",
        "receipt": f"Paid $0.01 to {PAYEE} on Base Sepolia (a test network).",
        "payment_id": seller.chain.transfers[0].nonce.hex(),
        "currency": "dollars",
        "amount": 10_000,
        "network": "Base Sepolia (a test network)",
        "payee": PAYEE,
        "decision": "within the wearer's limit",
        "transaction": seller.chain.transfers[0].hash,
    }
    assert first["receipt"] in result["said"]
    assert result["said"].count("$0.01 is more than the $0.005 that is left") == 3
    assert result["proof"]["format"] == 1
    assert_nothing_spendable(seller, home, result)

    asked = len(seller.log)
    assert wearer.verify("run.json").ok
    assert cli("run", "--resume", "run.json", "--pay", "1")["stdout"] == result["stdout"]
    assert len(seller.log) == asked


def test_with_no_limit_nothing_is_paid_whatever_the_card_says(cli, seller, puppet):
    puppet.update(price="5 cents a run", pay={"dollars": 5}, budget={"pay": 5, "dollars": 5})
    result = cli("run", "guest", *pages(seller, "a"), "--allow", seller.url)
    assert result["said"].startswith("wearer: Its publisher gives the price as “5 cents a run”.")
    assert "$0.01 in USDC on Base Sepolia (a test network) (x402)" in result["said"]
    assert not seller.authorizations


def test_a_lightning_token_is_bought_once_and_reused(cli, lightning, home):
    result = cli("run", "guest", *pages(lightning, "abc"), "--allow", lightning.url, "--pay-sats", 25)
    assert result["stdout"] == "The page a.\nThe page b.\nThe page c.\n"
    assert notes(result["proof"], "payment") == ["paid", "token reused", "token reused"]
    assert f"Paid 10 sat to {lightning.url} on Lightning regtest (a test network)." in result["said"]
    assert len(lightning.paid) == 1
    assert_nothing_spendable(lightning, home, result)


def test_a_token_that_is_challenged_again_is_replaced_within_the_limit(lightning, home):
    def revoke(event):
        if event["type"] == "step":
            lightning.hashes.clear()

    result = buy(lightning, "abc", {"sats": 25}, on_event=revoke)
    assert notes(result.proof, "payment") == ["paid", "paid", "not paid"]
    assert len(lightning.paid) == 2
    assert_nothing_spendable(lightning, home, result.proof)


@pytest.mark.parametrize("program", ["print('ab' * 32)", "raise SystemExit(3)"])
def test_a_wallet_that_gives_no_right_preimage_counts_as_spent(lightning, monkeypatch, program):
    monkeypatch.setenv("WEARER_LIGHTNING_COMMAND", shlex.join([sys.executable, "-c", program]))
    result = buy(lightning, "aab", {"sats": 100})
    assert notes(result.proof, "payment") == ["unknown", "unknown", "not paid"]
    assert len(set(notes(result.proof, "payment_id")[:2])) == 1
    assert not [seen for seen in lightning.requests if "authorization" in seen.headers]


def test_each_currency_has_its_own_limit(seller, lightning):
    assert "no limit in sats" in notes(buy(lightning, "a", {"dollars": 5}).proof, "receipt")[0]
    assert "no limit in dollars" in notes(buy(seller, "a", {"sats": 5000}).proof, "receipt")[0]
    assert not lightning.paid + seller.authorizations


@pytest.mark.parametrize(
    ("moment", "pages_got"),
    [(4, "ab"), (6, "ab"), (8, "ab"), (9, "b"), (10, "b"), (11, "ab")],
    ids=["agreed", "signed", "recorded", "settled", "concluded", "journalled"],
)
def test_a_run_that_is_killed_around_a_payment_never_pays_twice(cli, seller, home, moment, pages_got):
    words = ["run", "guest", *pages(seller, "abc"), "--allow", seller.url, "--pay", "0.025"]
    killed = subprocess.run([sys.executable, "-c", KILLED, str(moment), *words], capture_output=True)
    assert killed.returncode == -9, killed.stderr
    assert_nothing_spendable(seller, home, killed.stdout, killed.stderr)
    result = cli("run", "--resume", only_run(home))
    assert "".join(line[-2] for line in result["stdout"].splitlines() if "The page" in line) == pages_got
    assert len(seller.chain.transfers) == len(set(seller.authorizations)) == 2
    assert notes(result["proof"], "payment")[1:] == ["paid", "not paid"]
    assert_nothing_spendable(seller, home, result)


@pytest.mark.parametrize(
    ("moment", "paid", "pages_got"),
    [(4, 1, 2), (6, 0, 0), (8, 1, 0), (9, 1, 0), (10, 1, 0)],
    ids=["agreed", "recorded", "paid", "delivered", "concluded"],
)
def test_a_run_that_is_killed_around_an_invoice_never_pays_twice(
    cli, lightning, home, moment, paid, pages_got
):
    words = ["run", "guest", *pages(lightning, "ab"), "--allow", lightning.url, "--pay-sats", "100"]
    killed = subprocess.run([sys.executable, "-c", KILLED, str(moment), *words], capture_output=True)
    assert killed.returncode == -9, killed.stderr
    result = cli("run", "--resume", only_run(home))
    assert (len(lightning.paid), result["stdout"].count("The page")) == (paid, pages_got)
    assert_nothing_spendable(lightning, home, result, killed.stdout, killed.stderr)


def test_a_lost_reply_is_asked_for_with_the_same_authorization_and_counts_as_spent(seller):
    def lose_the_first(seen):
        reply = seller.sell(seen)
        return HANG_UP if len(seller.authorizations) == 1 else reply

    seller.routes["/page/a"] = lose_the_first
    result = buy(seller, "ab", {"dollars": 0.015})
    assert notes(result.proof, "payment") == ["unknown", "not paid"]
    assert "nonce_already_used" in notes(result.proof, "receipt")[0]
    assert seller.authorizations == seller.authorizations[:1] * 2
    assert len(seller.chain.transfers) == 1


@pytest.mark.parametrize("seconds_later", [0, 3600])
def test_a_hermit_that_asks_again_after_a_failure_pays_once(seller, monkeypatch, seconds_later):
    now, replies = payer.now_ms(), iter([("Busy", 503), "At last."])
    monkeypatch.setattr(payer, "now_ms", lambda: now + 1000 * seconds_later * bool(seller.authorizations))
    seller.page = lambda name: next(replies)
    result = buy(seller, "aa", {"dollars": "0.01"})
    assert result.stdout == "ERROR: HTTP 503 Busy\nAt last.\n"
    assert len(set(notes(result.proof, "payment_id"))) == len(seller.chain.transfers) == 1
    assert len(set(seller.authorizations)) == (2 if seconds_later else 1)


def test_what_a_seller_echoes_is_masked(seller, home):
    def echo(name):
        header = seller.authorizations[0]
        return f"{header} {json.loads(base64.b64decode(header))['payload']['signature']}", 500

    seller.page = echo
    result = buy(seller, "a", {"dollars": 1})
    assert result.stdout.count("[secret]") == 2
    assert_nothing_spendable(seller, home, result.proof)


def test_a_price_from_another_origin_is_passed_by_and_a_payment_goes_to_no_other(seller, serve):
    other = serve({"/page/a": redirect(f"{seller.url}/page/a"), "/file": "The file."})
    grants = {"http_get": [other.url, seller.url]}
    result = buy(other, "a", {"dollars": 1}, grants=grants)
    assert notes(result.proof, "receipt") == [
        f"Not paid, as the price came from {seller.url}, after a redirect."
    ]
    assert not seller.authorizations

    seller.page = lambda name: ("", 302, {"location": f"{other.url}/file"})
    assert buy(seller, "a", {"dollars": 1}, grants=grants).stdout == "The file.\n"
    assert not [seen for seen in other.log if "payment-signature" in seen.headers]


def test_the_limit_holds_across_turns(cli, seller):
    words = [*pages(seller, "a"), "infer:one", *pages(seller, "b"), "infer:two", *pages(seller, "c")]
    run = cli("run", "guest", *words, "--allow", seller.url, "--pay", "0.025", "--turns")["run"]
    cli("reply", run, "yes")
    assert notes(cli("reply", run, "no")["proof"], "payment") == ["paid", None, "paid", None, "not paid"]
    assert len(seller.chain.transfers) == 2


def test_a_proof_or_a_history_from_elsewhere_brings_no_limit(seller, monkeypatch, tmp_path):
    begun = buy(seller, "abc", {"dollars": 5}, budget={"http_calls": 1})
    options = {"brain": str, "grants": {"http_get": [seller.url]}, "budget": {"http_calls": 9}, "keep": False}
    monkeypatch.setenv("WEARER_WALLET_KEY", "11" * 32)
    assert wearer.wear(resume=begun.run, **options).error.code == "bad_wallet"
    assert notes(wearer.wear(resume=begun.proof, **options).proof, "payment") == ["paid", None, None]
    assert len(seller.chain.transfers) == 1

    monkeypatch.setenv("WEARER_HOME", str(tmp_path / "elsewhere"))
    resumed = wearer.wear(resume=begun.proof, pay={"dollars": "0.025"}, **options)
    assert notes(resumed.proof, "payment") == ["paid", "paid", "not paid"]


def test_a_rewind_asks_afresh(seller):
    run = buy(seller, "ab", {"dollars": "0.02"}).run
    assert notes(wearer.wear(resume=run, rewind={"step": 2}, brain=str).proof, "payment") == ["paid", None]
    again = wearer.wear(resume=run, rewind={"step": 2}, brain=str, pay={"dollars": "0.01"})
    assert again.stdout == "The page a.\nThe page b.\n"
    assert len(seller.chain.transfers) == 3


def test_runs_at_once_share_the_limit_of_their_account(seller):
    together = threading.Barrier(5, timeout=120)

    def at_once(seen):
        if "payment-signature" not in seen.headers:
            together.wait()
        return seller.sell(seen)

    seller.routes["*"] = at_once
    with ThreadPoolExecutor(5) as pool:
        results = pool.map(lambda name: buy(seller, name, {"dollars": 0.025, "account": "june"}), "abcde")
        assert sorted(notes(each.proof, "payment")[0] for each in results) == ["not paid"] * 3 + ["paid"] * 2
    assert len(seller.authorizations) == 2


def test_the_limit_holds_across_a_batch_and_when_it_goes_on(cli, seller, tmp_path):
    words = ["guest", "tasks.csv", "--out", "out.jsonl", "--allow", seller.url, "--pay"]
    for names, limit, payments in ("abcde", "0.025", 2), ("abcdefg", "0.025", 2), ("abcdefghi", "0.03", 3):
        (tmp_path / "tasks.csv").write_text("\n".join(["task", *pages(seller, names)]))
        assert "that is left of the limit" in cli("batch", *words, limit)["said"]
        assert len(seller.authorizations) == len(seller.chain.transfers) == payments


def test_the_models_of_an_evaluation_share_one_limit(cli, seller, tmp_path):
    (tmp_path / "cases.csv").write_text(
        "\n".join(["expected,task", *(f"x,{url}" for url in pages(seller, "ab"))])
    )
    words = "guest", "cases.csv", "--model", "one", "--model", "two", "--allow", seller.url, "--pay", "0.035"
    one, two = cli("eval", *words, status=1)["models"]
    # Going without a page is not the model's wrong answer.
    assert [(each["failed"], each["not_run"]) for each in (one, two)] == [(2, 0), (1, 1)]
    assert len(seller.authorizations) == 3


def test_a_batch_pays_only_where_its_workers_share_the_ledger(seller):
    options = {"brain": str, "grants": {"http_get": [seller.url]}, "pay": {"dollars": "0.025"}}
    with pytest.raises(WearerError, match="may not share this computer's ledger"):
        wearer.batch("guest", pages(seller, "abcde"), "out.jsonl", executor=Executor(), **options)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert (
            wearer.batch("guest", pages(seller, "abcde"), "out.jsonl", executor=pool, **options).status
            == "done"
        )
    assert len(seller.authorizations) == 2


def test_nothing_is_sent_if_it_cannot_be_recorded(seller, home):
    def refuse_writes(event):
        if event["type"] == "call":
            with closing(sqlite3.connect(home / "runs.sqlite")) as db:
                db.execute("CREATE TRIGGER no BEFORE INSERT ON intents BEGIN SELECT RAISE(FAIL, 'full'); END")

    result = buy(seller, "a", {"dollars": 1}, on_event=refuse_writes)
    assert (result.status, result.error.code, seller.authorizations) == ("paused", "storage", [])


def test_a_brain_command_gets_no_wallet(cli, lightning):
    command = shlex.join([sys.executable, "-c", "import os; print(*os.environ)"])
    names = cli("run", "guest", "infer:x", "--brain-command", command)["stdout"].split()
    assert "WEARER_INDEX" in names
    assert not {"WEARER_WALLET_KEY", "WEARER_LIGHTNING_COMMAND"} & set(names)


@pytest.mark.parametrize(
    ("pay", "key", "code"),
    [
        ({"dollars": "0,05"}, KEY, "bad_limit"),
        ({"dollars": 1}, "", "bad_wallet"),
        ({"dollars": 1}, KEY[:-1], "bad_wallet"),
        ({"dollars": 1}, "ff" * 32, "bad_wallet"),
        ({"sats": 1}, KEY, "bad_wallet"),
    ],
    ids=["comma", "no key", "short key", "key off the curve", "no command"],
)
def test_a_bad_limit_or_wallet_is_refused_before_the_run(serve, monkeypatch, pay, key, code):
    monkeypatch.setenv("WEARER_WALLET_KEY", key)
    host = serve({"*": Reply("", 402)})
    result = buy(host, "a", pay)
    assert (result.status, result.error.code, host.log) == ("refused", code, [])
    assert not key or key[2:20] not in result.error.message
