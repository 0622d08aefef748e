"""Paying for a 402 in a browser, with the official x402 middleware as the seller."""

import base64
import json
import threading
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from support.hermits import built
from support.l402_seller import L402Seller
from support.loopback import HANG_UP, Reply
from support.pages import (
    WITHOUT_JSPI,
    by_key,
    eventually,
    export,
    open_api,
    open_card,
    output,
    status,
    try_it,
    wear_it,
)
from support.wallets import EthereumWallet, add_webln
from support.x402_seller import PAYEE, PAYER, X402Seller

WEAR = """async ([options, answers]) => {
  const asked = [];
  const approvePayment = answers ? ({left}) => (asked.push(left), answers.shift()) : undefined;
  const result = await wearer.wear({...options, brain: async () => "", approvePayment});
  return {...result, asked, receipts: result.proof?.steps.map(({notes}) => notes.receipt)};
}"""
EVERYTHING_STORED = """async () => {
  const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result) });
  const db = await done(indexedDB.open("hermit-wearer")), found = [{...localStorage}, {...sessionStorage}];
  for (const name of db.objectStoreNames)
    found.push(await done(db.transaction(name).objectStore(name).getAll()));
  db.close();
  for await (const folder of (await navigator.storage.getDirectory()).values())
    for await (const log of folder.values())
      found.push(await log.getFile().then((file) => file.text(), String));
  return JSON.stringify(found);
}"""


@pytest.fixture
def seller():
    with X402Seller() as seller:
        yield seller


@pytest.fixture
def lightning(context):
    with L402Seller() as seller:
        add_webln(context, seller)
        yield seller


@pytest.fixture
def wallet(context):
    return EthereumWallet(context)


def order(card, seller, names, **pay):
    args = [f"get:{seller.url}/page/{name}" for name in names]
    return {"card": card, "args": args, "grants": {"http_get": [seller.url]}, "pay": pay}


def fill_form(page, site, card, seller, **limits):
    open_card(page, site, card, f"get:{seller.url}/page/tides")
    page.get_by_label("Hosts to allow").fill(seller.url)
    page.get_by_text("Payments: off").click()
    for currency, most in limits.items():
        page.get_by_label(f"Limit in {currency}").press_sequentially(most)


def assert_nothing_spendable(page, seller, *texts):
    kept = page.evaluate(EVERYTHING_STORED) + repr(texts)
    assert "url_hash" in kept
    assert not [secret for secret in seller.spendable if secret in kept]


def test_a_page_is_bought_by_x402_after_the_wearer_has_seen_the_price(
    page, site, publisher, seller, wallet, look
):
    card = publisher.publish(built("puppet"), price="about $0.01 a run")
    loaded = []
    page.on("request", lambda request: "/assets/wallet-" in request.url and loaded.append(request.url))
    fill_form(page, site, card, seller, dollars="0.025")
    expect(page.get_by_text("Its publisher gives the price as")).to_contain_text("about $0.01 a run")
    expect(page.locator(".reach")).to_contain_text("ask you to pay up to $0.025")
    look("payment-form")
    assert not loaded
    wear_it(page)
    question = page.get_by_role("group", name="Pay $0.01 for this address?")
    facts = "Base Sepolia (a test network)", PAYEE, f"{seller.url}/page/tides", "$0.00 spent, $0.025 left"
    for fact in facts:
        expect(question).to_contain_text(fact)
    look("payment-question")
    assert loaded and wallet.asked == []
    question.get_by_role("button", name="Pay with Stand-in").click()
    expect(status(page)).to_have_text("Done")
    expect(output(page)).to_contain_text("The page tides.")
    expect(page.locator("step-row")).to_contain_text(
        f"Paid $0.01 to {PAYEE} on Base Sepolia (a test network)."
    )
    [transfer] = seller.chain.transfers
    page.locator("step-row summary").first.click()
    expect(page.locator("step-row")).to_contain_text(f"approved by the wearer. Transaction: {transfer.hash}")
    look("payment-receipt")
    assert (transfer.payer.lower(), transfer.payee, transfer.amount) == (PAYER.lower(), PAYEE, 10_000)
    proof = export(page).read_text()
    assert transfer.hash in proof
    assert_nothing_spendable(page, seller, proof)


def test_a_page_is_bought_by_l402_and_the_token_is_reused(page, site, puppet, lightning):
    fill_form(page, site, puppet, lightning, sats="15")
    wear_it(page)
    question = page.get_by_role("group", name="Pay 10 sat for this address?")
    expect(question).to_contain_text("Lightning regtest (a test network)")
    assert lightning.paid == []
    question.get_by_role("button", name="Pay with your Lightning wallet").click()
    expect(output(page)).to_contain_text("The page tides.")
    result = open_api(page, site).evaluate(WEAR, [order(puppet, lightning, "ab", sats=15), None])
    assert "The page a." in result["stdout"] and "The page b." in result["stdout"]
    assert result["receipts"][1] == "Used the token that this run had bought."
    assert len(lightning.paid) == 2  # one for each run
    assert_nothing_spendable(page, lightning, result)


def test_stopping_while_an_invoice_is_paid_buys_no_second_token(page, site, puppet, lightning):
    stop_once_paid = """(options) => {
      const stop = new AbortController();
      const sendPayment = (invoice) => payInvoice(invoice).then(() => new Promise(() => stop.abort()));
      const approvePayment = () => ({provider: {enable() {}, sendPayment}});
      return wearer.wear({...options, brain: async () => "", signal: stop.signal, approvePayment});
    }"""
    api, options = open_api(page, site), order(puppet, lightning, "a", sats=100)
    stopped = api.evaluate(stop_once_paid, options)
    result = api.evaluate(WEAR, [{**options, "resume": stopped["proof"]}, None])
    assert "nothing more was paid" in result["receipts"][0]
    assert len(lightning.paid) == 1


def test_two_runs_at_once_cannot_both_take_the_last_of_a_limit(page, site, puppet, seller, wallet):
    together = """(options) => {
      const waiting = [];
      const approvePayment = () =>
        new Promise((agree) => waiting.push(agree) === 2 && waiting.forEach((each) => each(true)));
      const wear = () => wearer.wear({...options, brain: async () => "", approvePayment});
      return Promise.all([wear(), wear()]);
    }"""
    results = open_api(page, site).evaluate(
        together, order(puppet, seller, "a", dollars=0.015, account="both")
    )
    assert sorted(each["proof"]["steps"][0]["notes"]["payment"] for each in results) == ["not paid", "paid"]
    assert len(seller.authorizations) == len(seller.chain.transfers) == 1


@pytest.mark.parametrize("settled", [False, True])
def test_a_reload_in_mid_payment_never_pays_twice(page, site, puppet, seller, wallet, settled):
    arrived, reloaded = threading.Event(), threading.Event()

    def lose_the_reply(seen):
        if reloaded.is_set() or not seen.headers.get("payment-signature"):
            return seller.sell(seen)
        if settled:
            seller.sell(seen)
        arrived.set()
        reloaded.wait(120)
        return HANG_UP

    seller.routes["*"] = lose_the_reply
    fill_form(page, site, puppet, seller, dollars="0.05")
    wear_it(page)
    page.get_by_role("button", name="Pay with Stand-in").click()
    eventually(page, arrived.is_set)
    assert_nothing_spendable(page, seller)
    page.reload()
    reloaded.set()
    page.get_by_role("button", name="Resume", exact=True).click()
    question = page.get_by_role("group", name="Send the payment of $0.01 again?")
    expect(question).to_contain_text("$0.01 spent, $0.04 left")
    question.get_by_role("button", name="Sign again with Stand-in").click()
    expect(status(page)).to_have_text("Done")
    expect(output(page)).to_contain_text("HTTP 402" if settled else "The page tides.")
    sent = [json.loads(base64.b64decode(each))["payload"]["authorization"] for each in seller.authorizations]
    assert len(sent) > 1 and len({each["nonce"] for each in sent}) == len(seller.chain.transfers) == 1


def test_the_limit_holds_across_resumes_and_tabs(page, context, site, puppet, seller, wallet):
    context.add_init_script(WITHOUT_JSPI)
    options = order(puppet, seller, "abcde", dollars="0.025")
    stop_at_second = """(options) => {
      const stop = new AbortController();
      const approvePayment = ({url}) => url.endsWith("a") || (stop.abort(), true);
      return wearer.wear({...options, brain: async () => "", signal: stop.signal, approvePayment});
    }"""
    first = open_api(page, site).evaluate(stop_at_second, options)
    assert (first["status"], len(seller.chain.transfers)) == ("stopped", 1)
    other = open_api(context.new_page(), site)
    result = other.evaluate(WEAR, [{**options, "resume": first["proof"]}, [False, True]])
    assert result["asked"] == ["$0.015", "$0.015"]
    assert result["receipts"][1] == "Not paid, as the wearer declined."
    assert (result["stdout"].count("The page"), result["stdout"].count("ERROR: HTTP 402")) == (2, 3)
    # The first tab's proof knows nothing of the other's payment, but the ledger does.
    stale = page.evaluate(WEAR, [{**options, "resume": first["proof"]}, []])
    assert "more than the $0.005 that is left" in stale["receipts"][1]
    assert len(seller.chain.transfers) == 2


def test_nothing_is_spent_if_the_wallet_or_the_sellers_cors_says_no(
    page, site, puppet, seller, lightning, wallet
):
    api, options = open_api(page, site), order(puppet, seller, "a", dollars=1)
    wallet.errors = {"eth_signTypedData_v4": 4001}
    assert api.evaluate(WEAR, [options, None])["receipts"] == ["Not paid, as the wearer declined."]
    wallet.errors = {"wallet_switchEthereumChain": 4902}
    result = open_api(page, site).evaluate(WEAR, [options, None])
    assert result["error"]["code"] == "wallet_failed" and "Base Sepolia" in result["error"]["message"]
    lightning.preflight = lambda seen: Reply(status=204)
    [receipt] = api.evaluate(WEAR, [order(puppet, lightning, "a", sats=15), None])["receipts"]
    assert "CORS headers do not let a page send Authorization" in receipt
    seller.routes["*"] = Reply({}, 402, cors=False)
    assert "CORS" in api.evaluate(WEAR, [options, None])["stdout"]
    assert seller.authorizations == lightning.paid == []
    assert "url_hash" not in page.evaluate(EVERYTHING_STORED)


def test_no_link_card_or_framing_page_sets_a_limit(page, site, publisher, seller, wallet, serve):
    wishes = {"pay": {"dollars": 5}, "dollars": 5, "spending": {"dollars": 5}}
    card = publisher.publish(built("puppet"), **wishes, budget=wishes)
    link = {"card": json.dumps(card), "task": f"get:{seller.url}/page/a", "pay": 5, "dollars": 5}
    address = f"{site}/index.html?pay=5#{urlencode(link)}"
    seller.routes["*"] = lambda seen: Reply(
        {}, 402, {"payment-required": seller.sell(seen).headers["payment-required"]}
    )
    page.goto(address)
    page.get_by_label("Hosts to allow").fill(seller.url)
    expect(page.get_by_text("Payments: off")).to_be_visible()
    wear_it(page)
    expect(page.locator("step-row")).to_contain_text("CORS headers expose PAYMENT-REQUIRED")
    expect(page.locator("step-row")).to_contain_text("Nothing was paid.")
    assert wallet.asked == [] and len(seller.log) == 1
    widget = (
        f"<script src='{site}/embed.js'></script><hermit-wear card='guest' pay='5' dollars='5'></hermit-wear>"
    )
    page.goto(serve({"/": Reply(widget, headers={"content-type": "text/html"})}).url)
    frame = try_it(page)
    by_key(frame.locator("summary", has_text="Payments: off"))
    expect(frame.get_by_text("Nothing is paid from inside another page")).to_be_visible()
    expect(frame.get_by_label("Limit in dollars")).to_have_count(0)
