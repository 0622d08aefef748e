"""`wearer search`, `mount`, `unmount` and `roster`, and what a mount does to `run` and `inspect`."""

import json
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import wearer
from support.hermits import Publisher, built, guest, sha256
from support.loopback import Reply

OTHER = guest(
    "(call $print (i32.const 16) (i32.const 3))",
    extra='(memory (export "memory") 8) (data (i32.const 16) "new")',
)
TOKEN = "s3cr3t_value_1234"

pytestmark = pytest.mark.usefixtures("terminal", "puppet")


def stored_shells(home):
    with closing(sqlite3.connect(home / "runs.sqlite")) as db:
        return {digest for (digest,) in db.execute("SELECT hash FROM shells")}


def test_a_mount_outlives_its_process_and_its_publisher(publisher, puppet):
    def command(*words):
        return subprocess.run(
            [sys.executable, "-m", "wearer", *words], capture_output=True, text=True, check=True
        ).stdout

    assert puppet["content_hash"] in command("mount", "guest")
    publisher.close()
    assert command("run", "guest", "infer:a") == "echo a\n"
    assert [row["id"] for row in json.loads(command("roster", "--json"))] == ["guest"]


def test_a_mounted_id_asks_nobody_and_comes_before_a_folder(cli, publisher, puppet):
    cli("mount", "guest")
    Path("guest").mkdir()
    Path("guest/card.json").write_text(json.dumps(publisher.publish(OTHER)))
    publisher.log.clear()
    assert cli("run", "guest", "say:a").out == "a\n"
    assert puppet["content_hash"] in cli("inspect", "guest").out
    cli("inspect", "guest", "--doctrine")
    cli("roster")
    assert publisher.log == []
    assert "Nothing was run" in cli("run", "guest", "--hash", sha256(OTHER), status=1).err


def test_search_lists_matches_on_one_line_each(cli, publisher):
    publisher.publish(OTHER, id="zebra-count", skill="Counts striped\nforged  animals \x1b[2J")
    assert cli("search", "striped", "animals").out.split("  ")[0] == "zebra-count"
    assert cli("search", "striped").out.count("\n") == 1 and "\x1b" not in cli("search", "striped").out
    assert [each["card"]["id"] for each in json.loads(cli("search", "--json", "striped").out)["cards"]] == [
        "zebra-count"
    ]
    for words in (["qqqq"], ["qqqq", "wwww"]):
        assert json.loads(cli("search", "--json", *words).out)["cards"] == []
    publisher.close()
    assert "could not be fetched" in cli("search", "qqqq", status=1).err


def test_a_mount_brings_its_hosts_files_readings_secrets_and_budgets(cli, serve, monkeypatch, home):
    api = serve({"/a": "from the api"})
    monkeypatch.setenv("API_TOKEN", "at-mount-" + TOKEN)
    Path("t.csv").write_text("a title\nn\n007\n")
    secret = "--secret", api.url, "header:X-Key", "API_TOKEN"
    data = "--data", "t.csv", "--header-row", "2", "--type", "n=number"
    shown = cli("mount", "guest", "--allow", api.url, *secret, *data, "--infer-calls", "1").out
    assert all(
        fact in shown for fact in (api.url, str(Path("t.csv").absolute()), "$API_TOKEN", "infer_calls 1")
    )
    monkeypatch.chdir(home)
    monkeypatch.setenv("API_TOKEN", TOKEN)
    assert "from the api" in cli("run", "guest", f"get:{api.url}/a").out
    assert api.requests[0].headers["x-key"] == TOKEN
    assert "integer" in cli("run", "guest", "query:SELECT typeof(n) FROM t").out
    assert "budget of 1 infer" in cli("run", "guest", "infer:a", "infer:b", status=1).err
    assert cli("run", "guest", "infer:a", "infer:b", "--infer-calls", "2").out == "echo a\necho b\n"
    assert TOKEN not in cli("roster", "--json").out
    assert not any(TOKEN.encode() in path.read_bytes() for path in home.glob("runs.sqlite*"))
    monkeypatch.delenv("API_TOKEN")
    assert "“API_TOKEN”, which is not set" in cli("run", "guest", "say:a", status=1).err


def test_a_resumed_run_gets_its_secret_only_while_it_is_mounted(cli, serve, monkeypatch):
    api = serve({"/a": "from the api"})
    monkeypatch.setenv("API_TOKEN", TOKEN)
    cli("mount", "guest", "--allow", api.url, "--secret", api.url, "param:key", "API_TOKEN")
    task = "infer:a", f"get:{api.url}/a", "--infer-calls", "0", "--json"
    first, second = (json.loads(cli("run", "guest", *task, status=1).out)["run"] for _ in range(2))
    cli("run", "--resume", first, "--infer-calls", "1")
    cli("unmount", "guest")
    refused = json.loads(cli("run", "--resume", second, "--infer-calls", "1", "--json", status=1).out)
    assert refused["error"]["code"] == "secret_needed"
    assert [seen.query for seen in api.requests] == [{"key": TOKEN}]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--secret", "api.example.org", "basic", TOKEN], "is not set"),
        (["--data", "missing.csv"], "missing.csv"),
        (["--data", "t.csv", "--type", "nope=text"], "nope"),
        (["--seconds", "0"], "seconds"),
        (["--allow", "example.org/path"], "path"),
        (["--hash", "0" * 64], "The pin is"),
    ],
)
def test_a_bad_mount_is_refused_and_the_earlier_one_stays(cli, words, cause):
    Path("t.csv").write_text("n\n1\n")
    cli("mount", "guest", "--infer-calls", "3")
    before = wearer.mounted()
    error = cli("mount", "guest", *words, status=1).err
    assert cause in error and TOKEN not in error
    assert wearer.mounted() == before


def test_mounting_says_what_it_did_not_grant(cli, publisher):
    publisher.publish(built("puppet"), allowed_domains=["a.example"])
    printed = cli("mount", "guest", "--allow", "a.example", "--allow", "b.example", "--json")
    assert json.loads(printed.out)["grants"]["http_get"] == ["https://a.example"]
    assert "https://b.example was not granted" in printed.err


@pytest.mark.parametrize("card_id", ["./guest", "https://example.org/card.json", "a.wasm", "a; b"])
def test_an_id_that_could_pass_for_a_path_or_an_address_is_not_mounted(cli, puppet, card_id):
    assert "cannot be a hermit's id" in cli("mount", json.dumps(puppet | {"id": card_id}), status=1).err


def test_a_changed_shell_waits_for_the_command_that_the_refusal_gives(cli, publisher):
    cli("mount", "guest", "--allow", "a.example")
    assert "unchanged" in cli("roster", "--refresh").out
    publisher.publish(OTHER)
    assert cli("run", "guest", "say:old").out == "old\n"
    refusal = json.loads(cli("run", f"{publisher.url}/api/functions?id=guest", "--json", status=1).out)[
        "error"
    ]
    assert refusal["code"] == "mount_changed"
    command = re.search("`(wearer mount .*?)`", refusal["message"])[1]
    assert command in cli("roster", "--refresh").out
    assert "content_hash went from" in cli(*shlex.split(command)[1:]).err
    assert cli("run", "guest").out == "new"
    assert wearer.mounted()[0].grants["http_get"] == []


def test_a_refresh_changes_no_mount(cli, publisher, puppet, monkeypatch, home):
    def checks():
        return [row["check"] for row in json.loads(cli("roster", "--refresh", "--json").out)]

    cli("mount", "guest")
    cli("mount", json.dumps(puppet | {"id": "pasted"}))
    monkeypatch.chdir(home)
    publisher.cards.clear()
    assert checks()[0]["result"] == "delisted" and "pasted" in checks()[1]["why"]
    publisher.routes["/api/functions"] = Reply(status=503)
    assert checks()[0]["result"] == "unreachable"
    assert cli("run", "guest", "say:a").out == "a\n"


def test_mounting_an_id_again_asks_its_own_index_or_with_its_hash_nobody(cli, puppet):
    with Publisher() as own:
        own.publish(OTHER)
        cli("mount", "guest", "--index", own.url)
        assert sha256(OTHER) in cli("mount", "guest").out
    assert "seconds 5" in cli("mount", "guest", "--hash", sha256(OTHER), "--seconds", "5").out


def test_an_example_and_a_bare_shell_can_be_mounted_again(cli):
    Path("bare.wasm").write_bytes(OTHER)
    for name in ("hello", "hello", "bare.wasm", "bare"):
        cli("mount", name)
    Path("bare.wasm").unlink()
    assert cli("run", "bare").out == "new"
    assert [wearer.recheck(mount.id)["result"] for mount in wearer.mounted()] == ["unchanged", "unreachable"]
    assert not wearer.inspect("bare")["provenance"]


def test_a_shell_stays_while_a_run_or_a_mount_has_it(cli, publisher, puppet, home):
    cli("mount", "guest")
    publisher.close()
    wearer.delete_run(wearer.wear("guest", "say:a", brain=str).run)
    run = wearer.wear("guest", "say:a", brain=str).run
    cli("unmount", "guest")
    assert stored_shells(home) == {puppet["content_hash"]}
    cli("verify", run)
    cli("runs", "delete", run)
    assert stored_shells(home) == set()
    assert "is not mounted" in cli("unmount", "guest", status=1).err


def test_a_batch_has_a_mounts_bytes_and_terms(cli, publisher, serve, monkeypatch):
    api = serve({"/a": "from the api"})
    monkeypatch.setenv("API_TOKEN", TOKEN)
    cli("mount", "guest", "--allow", api.url, "--secret", api.url, "param:key", "API_TOKEN")
    publisher.close()
    Path("tasks.csv").write_text(f"task\nget:{api.url}/a\n")
    cli("batch", "guest", "tasks.csv", "--out", "results.jsonl")
    assert [seen.query for seen in api.requests] == [{"key": TOKEN}]


def test_turns_go_on_with_a_mounts_secret(cli, serve, monkeypatch):
    api = serve({"/a": "from the api"})
    monkeypatch.setenv("API_TOKEN", TOKEN)
    cli("mount", "guest", "--allow", api.url, "--secret", api.url, "param:key", "API_TOKEN")
    run = json.loads(cli("run", "guest", "infer:a", f"get:{api.url}/a", "--turns", "--json").out)["run"]
    assert "from the api" in cli("reply", run, "b").out
    assert [seen.query for seen in api.requests] == [{"key": TOKEN}]


def test_an_empty_roster_creates_nothing(cli, home):
    assert cli("roster", "--json").out == "[]\n"
    assert "No hermit is mounted" in cli("roster").err
    cli("unmount", "guest", status=1)
    assert not home.exists()
