"""Each HTTP client, with the bridge beneath it."""

import asyncio
import json
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import httpx2
import pytest
import requests
import urllib3

URL = "https://127.0.0.1:9"


def with_module(module, method, url, headers, body):
    sent = {"data" if module is requests else "content": body}
    response = module.request(method, url, headers=headers, **sent)
    return response.status_code, response.headers["content-type"], response.text


def with_async_httpx(method, url, headers, body):
    async def send():
        async with httpx.AsyncClient() as client:
            return await client.request(method, url, headers=headers, content=body)

    with ThreadPoolExecutor() as thread:  # Playwright may have a loop running in this one
        response = thread.submit(asyncio.run, send()).result()
    return response.status_code, response.headers["content-type"], response.text


def with_urllib3(method, url, headers, body):
    response = urllib3.request(method, url, headers=headers, body=body)
    return response.status, response.headers["content-type"], response.data.decode()


def with_urllib(method, url, headers, body):
    try:
        response = urllib.request.urlopen(urllib.request.Request(url, body, headers, method=method))
        assert response.status == 200
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.headers["content-type"], response.read().decode()


CLIENTS = {
    "httpx": (partial(with_module, httpx), httpx.RequestError),
    "httpx2": (partial(with_module, httpx2), httpx2.RequestError),
    "async httpx": (with_async_httpx, httpx.RequestError),
    "requests": (partial(with_module, requests), requests.RequestException),
    "urllib3": (with_urllib3, urllib3.exceptions.HTTPError),
    "urllib": (with_urllib, urllib.error.URLError),
}


class Client:
    def __init__(self, send, error):
        self._send, self.error = send, error

    def __call__(self, path="/", method="GET", headers=None, body=None):
        return self._send(method, URL + path, headers or {}, body and json.dumps(body).encode())


@pytest.fixture(params=CLIENTS)
def client(request, wearer):
    return Client(*CLIENTS[request.param])


@pytest.mark.parametrize(
    ("reply", "status", "kind", "text"),
    [
        ('{"a": "é"}', 200, "application/json", '{"a": "é"}'),
        ("<!DOCTYPE html>é", 200, "text/html", "<!DOCTYPE html>é"),
        ("", 200, "text/plain", ""),
        ('ERROR: HTTP 404 {"a": 1}', 404, "application/json", '{"a": 1}'),
        ("ERROR: HTTP Error 503: Busy", 503, "text/plain", "Busy"),
    ],
)
def test_a_get_is_http_get(wearer, client, capsys, reply, status, kind, text):
    wearer.says(reply)
    assert client("/a%20b?c=d#part") == (status, f"{kind}; charset=utf-8", text)
    assert wearer.fetched == [f"{URL}/a%20b?c=d"]
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("ERROR: not granted: that host", "not granted: that host"),
        ("ERROR: no reply from it", "no reply from it"),
        ("ERROR: the body is not text: PNG", "not text: PNG"),
        pytest.param("a" * 262_142, "cut short at 262,142 bytes", id="cut"),
    ],
)
def test_what_no_server_said_is_the_clients_own_exception(wearer, client, reply, said):
    wearer.says(reply)
    with pytest.raises(client.error, match=said):
        client()


@pytest.mark.parametrize("header", ["Authorization", "Cookie", "X-Tenant"])
def test_a_header_that_may_change_the_answer_is_refused(wearer, client, header):
    with pytest.raises(client.error, match=f"header {header.lower()}") as caught:
        client(headers={header: "private"})
    assert "private" not in str(caught.value)
    assert wearer.fetched == []


def test_a_header_that_a_server_may_ignore_is_mentioned(wearer, client, capsys):
    wearer.says("whole")
    assert client(headers={"Range": "bytes=0-1", "User-Agent": "mine"})[::2] == (200, "whole")
    assert capsys.readouterr().err == "hermit: the header range is not sent, as a GET carries only its URL.\n"


def test_a_model_call_needs_no_sdk(wearer, client):
    wearer.says({"text": "Hei"})
    messages = [{"role": "user", "content": "Hello"}]
    sent = {"headers": {"Authorization": "Bearer private"}, "body": {"model": "m", "messages": messages}}
    _, _, text = client("/any/chat/completions?key=private", "POST", **sent)
    assert json.loads(text)["choices"][0]["message"]["content"] == "Hei"
    assert wearer.asked == [{"system": "", "messages": messages, "tools": []}]


@pytest.mark.parametrize(
    ("method", "path"), [("POST", "/channels/1/messages"), ("POST", "/survey/responses"), ("DELETE", "/a")]
)
def test_anything_else_raises_even_if_nobody_reads_the_status(wearer, client, method, path):
    with pytest.raises(client.error, match=f"cannot send {method} 127.0.0.1{path}. It can only"):
        client(f"{path}?key=private", method, body={"messages": [{"text": "Hello"}], "input": "Hello"})
    assert wearer.asked == wearer.fetched == []


def test_requests_follows_its_own_ways_above_the_bridge(wearer):
    wearer.says("a\nb", "ERROR: HTTP 404")
    with requests.Session() as session:
        lines = session.get("https://localhost/x", params={"q": "é"}, stream=True).iter_lines()
        assert list(lines) == [b"a", b"b"]
        with pytest.raises(requests.HTTPError, match="404 Client Error: Not Found"):
            session.get("http://[::1]:9/").raise_for_status()
    assert wearer.fetched == ["https://localhost/x?q=%C3%A9", "http://[::1]:9/"]
