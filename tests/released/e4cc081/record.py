"""Wrote recorded/. Copy tests/released into a checkout of e4cc081, build its site, and run from its root:

PYTHONPATH=py:tests .venv/bin/python -m released.e4cc081.record OUT
"""

import json
import os
import sqlite3
import sys
import tempfile
import time
from contextlib import chdir, closing
from pathlib import Path

from playwright.sync_api import sync_playwright

import wearer
from released.e4cc081 import views
from released.e4cc081.materials import COMMA, DRAFT, GONE, PRICES, RELAY, SUM, answer, write_files
from released.profiles import dump
from released.record import BRAIN, INDEX, KEY, MODEL, save
from scripts import toolchains
from support import pages, x402_seller
from support.hermits import ROOT, Publisher
from support.loopback import StaticHost
from support.model import MockModel
from support.wallets import EthereumWallet
from wearer.api import turns
from wearer.site.build import build_site

PAY = {"dollars": "0.015", "account": "ours"}
WEAR = """async ([options, csv]) => {
  let id;
  if (csv) options.grants = {query: [new File([csv], "prices.csv")]};
  if (options.follows) options.follow = (await wearer.openRun(options.follows)).proof;
  const onEvent = (event) => { if (event.type === "kept") id = event.id };
  await wearer.wear({...options, approve: () => "remember", onEvent});
  return id;
}"""


def record_terminal(folder, model, seller, out):
    def wear(*args, **options):
        return wearer.wear("relay", args=list(args), brain=model.brain, **options).run

    write_files(folder)
    data = {"grants": {"query": ["prices.csv"]}, "reading": COMMA}
    wearer.mount("relay/card.json", **data, budget={"infer_calls": 2})
    ids = {
        "finished": wear("Grüße 🦀", "two"),
        "paused": wear("one", "fail", SUM),
        "data": wear(SUM),
        "reasoned": wear("think"),
        "turns": turns.reply(turns.start("relay", args=["one", "two", SUM]).run, "first").run,
        "paid": wear(f"{seller.url}/page/a", grants={"http_get": [seller.url]}, pay=PAY),
    }
    old = wearer.keep_note(ids["finished"], "echo two", step=2)
    notes = [wearer.keep_note(ids["data"], "11575"), wearer.keep_note(ids["finished"], replaces=old)]
    ids["cites"] = wear("And so?", notes=notes, follow=ids["finished"])
    ids["cites_reasoned"] = wear("And then?", notes=[wearer.keep_note(ids["reasoned"])])
    for name in "cites", "paused", "reasoned":
        save(out / f"{name}.run.json", wearer.export_run(ids[name], evidence=True))
    with closing(sqlite3.connect(folder / "runs.sqlite")) as store:
        version = store.execute("PRAGMA user_version").fetchone()[0]
        store_text = "\n".join([*store.iterdump(), f"PRAGMA user_version = {version};\n"])
    expected = json.dumps({"ids": ids, "view": views.of_terminal()}, separators=(",", ":"))
    for name, text in ("runs.sql", store_text), ("terminal.json", f"{expected}\n"):
        (out / name).write_text(text.replace(str(folder), GONE), encoding="utf-8")


def record_settings(page, site, card):
    pages.open_card(page, site, card)
    pages.use_model(page, BRAIN)
    pages.key_field(page).fill(KEY)
    page.get_by_label("Remember this key").check()
    page.get_by_label("Switch between light and dark").click()
    page.get_by_text("Approvals:").click()
    page.get_by_label("Each query").select_option("deny")
    page.goto(f"{site}/#workshop")
    page.get_by_role("textbox", name="agent.py").press("ControlOrMeta+a")
    page.keyboard.insert_text(DRAFT)
    pages.eventually(page, lambda: "drafted" in json.dumps(dump(page, "hermit-wearer-workshop")))


def record_profile(context, site, card, seller):
    def wear(*args, csv=None, **options):
        return api.evaluate(WEAR, [{"card": "relay", "args": args, "brain": BRAIN, **options}, csv])

    def keep_note(run, **options):
        return api.evaluate("([run, options]) => wearer.keepNote(run, options)", [run, options])

    EthereumWallet(context)
    record_settings(context.new_page(), site, card)
    api = pages.open_api(context.new_page(), site)
    api.evaluate("(index) => wearer.mount({card: 'relay', index})", INDEX)
    ids = {
        "finished": wear("Grüße 🦀", "two", approvals={"infer": "ask"}),
        "paused": wear("one", "fail"),
        "data": wear(SUM, csv=PRICES, reading=COMMA),
        "reasoned": wear("think"),
        "paid": wear(f"{seller.url}/page/a", grants={"http_get": [seller.url]}, pay=PAY),
    }
    ids["cites"] = wear("And so?", notes=[keep_note(ids["data"], passage="11575")], follows=ids["finished"])
    profile = {
        "recorded_ms": int(time.time() * 1000),
        "database": dump(api),
        "workshop": dump(api, "hermit-wearer-workshop"),
        "local_storage": api.evaluate("({...localStorage})"),
    }
    del profile["local_storage"]["hermit-wearer:remote-index"]  # the tests point it at their own mock
    settings = {"url": BRAIN["url"], "model": BRAIN["model"], "key": KEY}
    return {**profile, "expected": {"ids": ids, "view": api.evaluate(views.OF_BROWSER), "settings": settings}}


def record(out):
    with (
        tempfile.TemporaryDirectory() as scratch,
        chdir(scratch),
        StaticHost(Path(scratch, "site")) as site,
        Publisher() as publisher,
        MockModel() as model,
        x402_seller.X402Seller() as seller,
    ):
        os.environ.update(WEARER_HOME=scratch, WEARER_INDEX="", WEARER_WALLET_KEY=x402_seller.KEY)
        model.answer = answer
        record_terminal(Path(scratch), model, seller, out)
        save(out / "paper-audit.card.json", wearer.pack(ROOT / "hermits/paper-audit/agent.py").card)
        build_site(Path(scratch, "site"))
        Path(scratch, "site/blank.html").write_text("<!doctype html><title>Blank</title>")
        rules = f"MAP {INDEX[7:]} 127.0.0.1:{publisher.port}, MAP {MODEL[7:]} 127.0.0.1:{model.port}, "
        args = [arg.replace("-rules=", f"-rules={rules}") for arg in pages.BROWSER_ARGS]
        publisher.url = INDEX
        card = publisher.publish(RELAY, "relay", version="3")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=toolchains.chromium(), args=args)
            context = browser.new_context()
            pages.preset(context, remote_index=INDEX)
            save(out / "profile.json", record_profile(context, site.url, card, seller))
        assert len(seller.chain.transfers) == 2


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
