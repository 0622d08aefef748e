"""What `serve.py` does in a clone that has never been built."""

import contextlib

import pytest

from scripts import large_examples, workspace


def test_the_first_build_makes_its_own_cache(tmp_path, monkeypatch):
    def stop(node):
        raise InterruptedError  # the rest takes minutes

    monkeypatch.setattr(workspace, "CACHE", tmp_path / "cache")
    monkeypatch.setattr(workspace, "ensure_node_modules", lambda: None)
    monkeypatch.setattr(workspace, "ensure_snapshot", stop)
    monkeypatch.setattr(large_examples, "building", lambda *folders: contextlib.nullcontext())
    with pytest.raises(InterruptedError):
        workspace.ensure_site()
    assert workspace.CACHE.is_dir()
