"""Windows' conventions, through the parts of Python that know them on any system."""

import io
import nturl2path
import sys
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from wearer.cli import main
from wearer.core.cards.index import Indexes
from wearer.core.policy.money import read_limit
from wearer.core.ports import Response
from wearer.native import command_lines, places
from wearer.native.net.wallet import Wallet


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(command_lines, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(places, "url2pathname", nturl2path.url2pathname)
    monkeypatch.setattr(places, "Path", PureWindowsPath)


@pytest.mark.parametrize(
    "path", [r"\\nas\team\my hermits\card.json", r"\\wsl$\Debian\a.py", r"C:\a b\é.json"]
)
def test_a_path_comes_back_from_its_url(windows, path):
    assert places.path_of(PureWindowsPath(path).as_uri()) == PureWindowsPath(path)


def test_a_file_on_another_host_is_not_the_local_one(tmp_path):
    assert (
        places.path_of(f"file://localhost{tmp_path}") == tmp_path != places.path_of(f"file://nas{tmp_path}")
    )


def test_a_drive_is_not_looked_for_on_the_working_folders_server():
    asked = []
    disk = SimpleNamespace(send=lambda request: asked.append(request.url) or Response(200, "", {}, b"[]"))
    Indexes(disk, ["file:///C:/site"], "file://nas/team/").by_id("a")
    assert asked == ["file:///C:/site/api/functions?id=a"]


def test_a_typed_command_keeps_its_backslashes_and_loses_its_quotes(windows):
    words = command_lines.words_of(r'"C:\Program Files\pay.exe" --dir="\\nas\a b" C:\O' + "'Neil#1")
    assert words == [r"C:\Program Files\pay.exe", r"--dir=\\nas\a b", r"C:\O'Neil#1"]


def test_a_quoted_wallet_program_pays(windows, monkeypatch, tmp_path, home):
    program = tmp_path / "my wallet"
    program.write_text('#!/bin/sh\nprintf "%s %s" "$1" "$2"')
    program.chmod(0o700)
    monkeypatch.setenv("WEARER_LIGHTNING_COMMAND", rf'"{program}" C:\node')
    wallet = Wallet(read_limit({"sats": 1}), home, None)
    assert wallet({"kind": "invoice", "invoice": "lnbcrt1"}) == {"preimage": r"C:\node lnbcrt1"}


@pytest.mark.parametrize(
    ("python", "line"),
    [
        (r"C:\env\python.exe", r'C:\env\python.exe -m pip install "a[b]" "c>=2"'),
        (
            r"C:\my env\py.exe",
            r'"C:\my env\py.exe" -m pip install "a[b]" "c>=2"   (in PowerShell, put & before it)',
        ),
    ],
)
def test_the_pip_line_is_quoted_for_windows(windows, monkeypatch, python, line):
    monkeypatch.setattr(sys, "executable", python)
    assert places.pip_command("a[b]", "c>=2") == line


def test_a_last_backslash_does_not_swallow_the_closing_quote(windows):
    assert command_lines.command_line(["wearer", "C:\\a b\\"]) == 'wearer "C:\\a b\\\\"'


def test_piped_output_is_the_hermits_own_bytes(guest_in_index, model, monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n")  # as Python opens one there
    monkeypatch.setattr(sys, "stdout", pipe)
    model.script("é\nb\r\nc")
    assert main(["run", "guest", "infer:Hi", "--url", model.brain["url"], "--model", "m"]) == 0
    assert pipe.buffer.getvalue() == "é\nb\r\nc\n".encode()
