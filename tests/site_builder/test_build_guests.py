"""AssemblyScript stands for all the guests: its compiler comes with `npm ci`."""

from functools import cache

import pytest

from scripts import build_guests


def test_check_passes_on_the_committed_build_and_fails_on_a_changed_byte(tmp_path, monkeypatch):
    def check(*options):
        monkeypatch.setattr("sys.argv", ["build_guests", "--check", "assemblyscript", *options])
        build_guests.main()

    monkeypatch.setattr(build_guests, "_build", cache(build_guests._build))  # one build serves both checks
    check()
    changed = bytearray((build_guests.GUESTS / "built/assemblyscript.wasm").read_bytes())
    changed[-1] ^= 1
    (tmp_path / "assemblyscript.wasm").write_bytes(changed)
    with pytest.raises(SystemExit, match="build_guests assemblyscript"):
        check("--out", str(tmp_path))
    assert (tmp_path / "assemblyscript.wasm").read_bytes() == changed
