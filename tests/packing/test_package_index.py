"""Fetching dependencies in a terminal, by pip's settings, from indexes on loopback."""

import time
from base64 import b64encode

import pytest

import wearer
from support.loopback import Loopback, Reply, redirect
from support.scripts import PackageIndex, script, wheel, write
from wearer.native.authoring.last_packing import LIFETIME
from wearer.native.authoring.packer import pack_script


def release(version):
    return wheel("a", version, {"a.py": f"V = {version}"})


@pytest.fixture
def index(monkeypatch, tmp_path):
    monkeypatch.setenv("WEARER_CACHE", str(tmp_path / "cache"))
    with PackageIndex() as index:
        index.make_the_only_one(monkeypatch)
        index.add(*release("1"))
        yield index


@pytest.fixture
def agent(tmp_path):
    return write(tmp_path / "hermit", {"agent.py": script("import a", dependencies=["a"])})


def refusal(agent):
    with pytest.raises(wearer.WearerError) as caught:
        wearer.pack(agent)
    assert caught.value.code == "bad_dependency"
    return caught.value.message


def test_pips_file_its_further_indexes_and_its_folders_are_used(index, agent, tmp_path, monkeypatch):
    with PackageIndex() as extra:
        extra.add(*release("2"))
        write(
            tmp_path, {"pip.conf": f"[global]\nextra-index-url =\n  {extra.url}/simple\n  {index.url}/none"}
        )
        monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
        assert wearer.pack(agent).dependencies == ("a==2",)
    write(tmp_path / "wheels", dict([release("0")]))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "wheels"))
    before = pack_script(agent, reuse=True)
    assert before.dependencies == ("a==0",)
    write(tmp_path / "wheels", dict([wheel("a", "0", {"a.py": "V = 'built again'"})]))
    assert pack_script(agent, reuse=True).shell != before.shell


@pytest.mark.parametrize("kept_in", ["address", "netrc"])
def test_a_login_goes_to_its_index_alone(index, agent, tmp_path, monkeypatch, kept_in):
    name, content = release("1")
    if kept_in == "address":
        monkeypatch.setenv("PIP_INDEX_URL", f"{index.url.replace('//', '//me:pa%40ss@')}/simple")
    else:
        write(tmp_path, {"netrc": "machine 127.0.0.1 login me password pa@ss"})
        monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    with Loopback({"/a": Reply(status=403)}) as storage:
        index.routes[f"/files/{name}"] = redirect(f"http://localhost:{storage.port}/a")
        message = refusal(agent)
        assert "HTTP 403" in message and "me:" not in message
        storage.routes["/a"] = content
        assert wearer.pack(agent).dependencies == ("a==1",)
    assert {seen.headers["authorization"] for seen in index.requests} == {
        f"Basic {b64encode(b'me:pa@ss').decode()}"
    }
    assert not any("authorization" in seen.headers for seen in storage.requests)


def test_a_bad_index_is_named(index, agent, tmp_path):
    name, content = release("1")
    index.routes[f"/files/{name}"] = content + b" "
    assert "not what it lists" in refusal(agent)
    index.routes["/simple/a/"] = Reply("[]", headers={"content-type": "application/json"})
    assert "damaged" in refusal(agent)
    local = write(tmp_path, {name: content}).with_name(name)
    index.routes["/simple/a/"] = Reply(f'<a href="{local.as_uri()}">')
    assert "has no “a”" in refusal(agent)
    index.closed.set()
    assert f"127.0.0.1:{index.port}” cannot be reached" in refusal(agent)


def test_a_source_archive_is_never_fetched(index, tmp_path):
    index.add("source-1.0.tar.gz", b"")
    agent = write(tmp_path / "hermit", {"agent.py": script("", dependencies=["source"])})
    assert "agent.py:2: source 1.0 has no wheel, and packing builds nothing" in refusal(agent)
    assert index.downloads == []


def test_a_run_keeps_its_versions_for_a_day_and_packing_chooses_afresh(index, agent, monkeypatch):
    def run():
        return wearer.wear(agent, "", brain=str).stdout

    write(agent.parent, {"agent.py": script("import a\nprint(a.V)", dependencies=["a"])})
    assert run() == "1\n"
    index.add(*release("2"))
    index.log.clear()
    write(agent.parent, {"agent.py": script("import a\nprint(-a.V)", dependencies=["a"])})
    assert (run(), index.log) == ("-1\n", [])
    assert wearer.pack(agent).dependencies == ("a==2",)
    assert run() == "-2\n"
    index.add(*release("3"))
    tomorrow = time.time() + LIFETIME
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert pack_script(agent, reuse=True).dependencies == ("a==3",)


def test_an_unchanged_script_is_not_packed_again_and_any_change_is_seen(index, agent, monkeypatch):
    body = "import a, b\ntry:\n    import c\nexcept ImportError:\n    pass"
    files = {"agent.py": script(body, 'data = ["notes"]', dependencies=["a"]), "b.py": "", "notes/1": ""}
    shells = []
    for change in (files, {"b.py": "1"}, {"c.py": ""}, {"notes/2": ""}, {"notes/1": "x"}):
        shells.append(pack_script(write(agent.parent, change), reuse=True).shell)
    assert len(set(shells)) == 5
    fresh = pack_script(agent)
    monkeypatch.delattr("wearer.native.authoring.packer.pack")
    assert pack_script(agent, reuse=True) == fresh
    assert (fresh.shell, len(index.downloads)) == (shells[-1], 1)


def test_a_damaged_cache_changes_nothing(index, agent, tmp_path):
    first = pack_script(agent, reuse=True)
    entries = list((tmp_path / "cache/packing").iterdir())
    assert {path.suffix for path in entries} == {".wheel", ".scan", ".shell", ".listings"}
    for path in entries:
        path.write_bytes(path.read_bytes()[:-1])
    assert pack_script(agent, reuse=True) == first
