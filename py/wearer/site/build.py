"""Writes the site into a folder, replacing only what an earlier build put there."""

import json
import shutil
import tempfile
from pathlib import Path

from wearer.core.cards.card import Card, read_card
from wearer.errors import Code, Refused
from wearer.site import STARTER, STATIC
from wearer.site.catalogue import read_catalogue, write_catalogue
from wearer.site.llms import write_llms_txt

MANIFEST = "wearer-site.json"


def build_site(out: Path, hermits: Path | None = None) -> None:
    """Without `hermits`, the site lists the examples."""
    _require_site()
    earlier = _earlier_files(out)
    with tempfile.TemporaryDirectory() as scratch:
        # Staged first, so that a bad card leaves `out` as it was.
        staged = Path(scratch) / "site"
        left_out = (STARTER.name, "hermits", "api") if hermits else (STARTER.name,)
        shutil.copytree(STATIC, staged, ignore=shutil.ignore_patterns(*left_out))
        if hermits:
            write_catalogue(hermits, staged)
            write_llms_txt(staged)
        files = sorted(path.relative_to(staged).as_posix() for path in staged.rglob("*") if path.is_file())
        (staged / MANIFEST).write_text(json.dumps({"files": files}, indent=1), encoding="utf-8")
        shutil.copytree(staged, out, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for name in earlier.difference(files):
        if (out / name).resolve().is_relative_to(out.resolve()):
            (out / name).unlink(missing_ok=True)


def listed_cards(hermits: Path | None = None) -> list[Card]:
    """The cards that `build_site` would list."""
    _require_site()
    if hermits:
        return [read_card(listed.row) for listed in read_catalogue(hermits)]
    return [read_card(row) for row in json.loads((STATIC / "api/functions").read_bytes())]


def _require_site() -> None:
    if not (STATIC / "index.html").is_file():
        raise Refused(
            Code.NO_SITE,
            "This copy of wearer has no built site. In a clone, run `python3 serve.py` once. "
            "Otherwise install the whole package, from its repository.",
        )


def _earlier_files(out: Path) -> set[str]:
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return set()
    try:
        return set(json.loads((out / MANIFEST).read_bytes())["files"])
    except (OSError, ValueError, LookupError, TypeError):
        raise Refused(
            Code.FOREIGN_FOLDER,
            f"{out} holds files that `wearer build` did not make. Name a new or empty folder.",
        ) from None
