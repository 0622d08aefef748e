"""The arguments by which a command says what a hermit may use: hosts, files, secrets and budgets."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from wearer.cli.data import add_reading_arguments, readings
from wearer.core.policy.budget import RANGES, Budget
from wearer.core.shapes.options import SecretJson
from wearer.core.shapes.payments import PayJson
from wearer.errors import Code, Refused
from wearer.native.places import LIGHTNING_VARIABLE, WALLET_VARIABLE
from wearer.native.store.mount import NamedSecret, with_value


def add_grant_arguments(parser: argparse.ArgumentParser) -> None:
    grants = parser.add_argument_group("grants", "Nothing is granted unless it is named here.")
    grants.add_argument("--allow", metavar="HOST", action="append", default=[], help="a host for http_get")
    grants.add_argument(
        "--data",
        dest="attached",
        metavar="FILE",
        action="append",
        default=[],
        type=Path,
        help="a file for query",
    )
    add_secret_argument(grants)
    add_reading_arguments(parser)
    add_budget_arguments(parser)


def add_budget_arguments(parser: argparse.ArgumentParser) -> None:
    budgets = parser.add_argument_group("budgets")
    for name, default in Budget().to_json().items():
        budgets.add_argument(
            f"--{name.replace('_', '-')}", type=number, metavar="N", help=f"default {default}"
        )


def add_pay_arguments(parser: argparse.ArgumentParser) -> None:
    paying = parser.add_argument_group("payments", "Nothing is paid unless a limit is set here.")
    paying.add_argument(
        "--pay", metavar="LIMIT", help=f"the most dollars to spend by x402, with the key in {WALLET_VARIABLE}"
    )
    paying.add_argument(
        "--pay-sats", metavar="LIMIT", help=f"the most sats to spend by L402, through {LIGHTNING_VARIABLE}"
    )
    paying.add_argument("--pay-account", metavar="NAME", help="runs that name the same one share the limit")


def spending_limit(options: argparse.Namespace) -> PayJson | None:
    given = {"dollars": options.pay, "sats": options.pay_sats, "account": options.pay_account}
    return cast(PayJson, {name: value for name, value in given.items() if value is not None}) or None


def add_secret_argument(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--secret",
        nargs=3,
        metavar=("HOST", "HOW", "VARIABLE"),
        action="append",
        default=[],
        help="send an environment variable to HOST; HOW is header:NAME, param:NAME or basic",
    )


def granted(options: argparse.Namespace) -> dict[str, Any]:
    """The same, as options of `wear`."""
    return _options(options, secret_from_environment)


def granted_by_name(options: argparse.Namespace) -> dict[str, Any]:
    """As options of `mount`, whose secrets name their variables."""
    return _options(options, secret_named)


def _options(options: argparse.Namespace, secret_from: Callable[[str, str, str], object]) -> dict[str, Any]:
    grants = {"http_get": options.allow, "query": options.attached}
    return {
        "grants": {name: given for name, given in grants.items() if given},
        "reading": readings(options, options.attached),
        "secrets": [secret_from(*secret) for secret in options.secret],
        "budget": budget_of(options),
    }


def budget_of(options: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in RANGES if getattr(options, name) is not None}


def number(text: str) -> float:
    return int(text) if text.isdecimal() else float(text)


def secret_variables(options: argparse.Namespace) -> list[str]:
    return [variable for _, _, variable in options.secret]


def secret_from_environment(host: str, how: str, variable: str) -> SecretJson:
    return with_value(secret_named(host, how, variable))


def secret_named(host: str, how: str, variable: str) -> NamedSecret:
    place, _, name = how.partition(":")
    if not (how == "basic" or (place in ("header", "param") and name)):
        raise Refused(Code.BAD_SECRET, "A secret's HOW must be header:NAME, param:NAME or basic.")
    return cast(NamedSecret, {"host": host, place: name or True, "variable": variable})
