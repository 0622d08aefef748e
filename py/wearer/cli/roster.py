"""List the mounted hermits, and what each may use."""

import argparse
import json

import wearer
from wearer.cli.terminal import inert, say, write_output
from wearer.core.cards.card import read_card
from wearer.core.shapes.hermits import Recheck
from wearer.errors import quoted
from wearer.native.store.mount import Mount


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--refresh", action="store_true", help="ask where each came from if it has changed")
    parser.add_argument("--json", action="store_true", help="print the list as JSON")


def perform(options: argparse.Namespace) -> int:
    rows = [(mount, wearer.recheck(mount.id) if options.refresh else None) for mount in wearer.mounted()]
    if options.json:
        text = (
            json.dumps([{**mount.to_json(), "signer": mount.signer, "check": check} for mount, check in rows])
            + "\n"
        )
    else:
        text = "\n".join(described(mount, check) for mount, check in rows)
    if not text:
        say("wearer: No hermit is mounted. To mount one: wearer mount CARD")
    return 0 if write_output("stdout", text) else 1


def described(mount: Mount, check: Recheck | None = None) -> str:
    rows = [
        ("sha256", mount.hash),
        *([("signed by", mount.signer)] if mount.signer else []),
        ("from", mount.source or "a shell with no card"),
        *(("host", host) for host in mount.grants["http_get"]),
        *(("file", path) for path in mount.grants["query"]),
        *(("secret", f"${secret['variable']}, for {secret['host']}") for secret in mount.secrets),
        *(("budget", f"{name} {figure}") for name, figure in mount.budget.items()),
    ]
    if not any(mount.grants.values()):
        rows.append(("grants", "no hosts and no files"))
    lines = [f"  {label:<11} {value}" for label, value in rows + (_checked(check) if check else [])]
    return inert("\n".join([f"{mount.id}  {quoted(mount.card['skill'], 200)}", *lines, ""]))


def _checked(check: Recheck) -> list[tuple[str, str]]:
    from wearer.api.roster import in_words
    from wearer.native.resolve.roster import mount_command

    if not (update := check["update"]):
        return [("check", f"{check['result']}. {check['why']}".strip())]
    command = mount_command(read_card(update["card"], update["source"]))
    changes = [("changed", in_words(change)) for change in update["changes"]]
    warning = [("warning", update["warning"])] if update["warning"] else []
    return [*warning, *changes, ("to take it", command)]
