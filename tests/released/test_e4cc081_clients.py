"""Runs the programs in e4cc081/clients as they are. They check their results; these tests check the mocks.

They get the folder `relay`, `prices.csv`, and the addresses of an index, a model, a host and a seller.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from released.e4cc081.materials import HERE, RELAY, answer, write_files
from support import x402_seller
from support.pages import open_api
from support.wallets import EthereumWallet

CLIENTS = HERE / "clients"


@pytest.fixture
def world(publisher, model, serve):
    host = serve({"*": "high water"})
    publisher.publish(RELAY, "listed")
    model.answer = answer
    with x402_seller.X402Seller() as seller:
        yield {"index": publisher.url, "model": model.brain["url"], "host": host.url, "seller": seller.url}
    assert "Bearer model-key" in [seen.headers.get("authorization") for seen in model.requests]
    assert [seen.headers["x-key"] for seen in host.requests] == ["hush-hush"]
    assert len(seller.chain.transfers) == 1


def test_the_javascript_client(context, site, site_folder, world):
    EthereumWallet(context)
    shutil.copy(CLIENTS / "client.js", site_folder / "e4cc081-client.js")
    run = "async (world) => (await import('./e4cc081-client.js')).default(world)"
    assert open_api(context.new_page(), site).evaluate(run, world) == "all checked"


@pytest.mark.parametrize(
    ("program", "client"), [(sys.executable, "client.py"), ("sh", "client.sh")], ids=["py", "sh"]
)
def test_a_client_in_a_terminal(world, tmp_path, program, client):
    write_files(tmp_path)
    variables = os.environ | {name.upper(): url for name, url in world.items()}
    variables["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables["WEARER_WALLET_KEY"] = x402_seller.KEY
    done = subprocess.run(
        [program, CLIENTS / client], cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=600
    )
    assert (done.returncode, done.stdout.splitlines()[-1:]) == (0, ["all checked"]), done.stdout + done.stderr
