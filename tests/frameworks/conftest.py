"""The bridge is plain Python, so its quick tests run it here, under the official SDKs."""

import importlib
import json
import sys
import urllib.request

import httpx
import httpx2
import pytest
import urllib3

from support.hermits import ROOT

PATCHED = [
    *(httpx.HTTPTransport, httpx.AsyncHTTPTransport, httpx2.HTTPTransport, httpx2.AsyncHTTPTransport),
    *(urllib3.HTTPConnectionPool, urllib.request.HTTPHandler, urllib.request),
]


class Wearer:
    """Stands in for the module `_hermit`, with replies that a test has written."""

    def __init__(self):
        self.replies, self.asked, self.fetched = [], [], []

    def says(self, *replies):
        self.replies += [reply if isinstance(reply, str) else json.dumps(reply) for reply in replies]

    def infer(self, request):
        self.asked.append(json.loads(request))
        return self.replies.pop(0).encode()

    def http_get(self, url):
        self.fetched.append(url.decode())
        return self.replies.pop(0).encode()


@pytest.fixture
def wearer(monkeypatch):
    """While a test has this, no client in this process opens a socket."""
    monkeypatch.syspath_prepend(ROOT / "kits/python/runtime")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setitem(sys.modules, "_hermit", wearer := Wearer())
    before = [(owner, dict(vars(owner))) for owner in PATCHED]
    urllib.request.install_opener(None)
    for name, patch in importlib.import_module("_bridge.clients").PATCHES.items():
        patch(sys.modules[name])
    yield wearer
    for owner, attributes in before:
        for name, value in list(vars(owner).items()):
            if name not in attributes:
                delattr(owner, name)
            elif value is not attributes[name]:
                setattr(owner, name, attributes[name])
    for name in [name for name in sys.modules if name.partition(".")[0] == "_bridge"]:
        del sys.modules[name]
    assert not wearer.replies
