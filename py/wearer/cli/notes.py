"""Keep a run's answer as a note, or list, search, show or delete notes."""

import argparse
import json

import wearer
from wearer.cli.terminal import inert, say, write_output
from wearer.core.shapes.notes import Note
from wearer.errors import WrongCall, quoted

_USAGE = (
    "Use `wearer notes`, alone or with `keep RUN [PASSAGE]`, `search WORDS`, `show ID…` or `delete ID`. "
    "--step, --until and --replaces go with `keep`."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action", nargs="?", default="list", choices=("list", "keep", "search", "show", "delete")
    )
    parser.add_argument(
        "words",
        metavar="WORD",
        nargs="*",
        default=[],
        help="keep: a run's id, and a passage if not all of it; search: words or a task; else notes' ids",
    )
    parser.add_argument("--step", metavar="N", type=int, help="keep from this step, and not from the answer")
    parser.add_argument("--until", metavar="YYYY-MM-DD", help="the last day on which the note holds")
    parser.add_argument("--replaces", metavar="ID", help="an older note, which is then flagged")
    parser.add_argument("--json", action="store_true", help="print the note, or the list, as JSON")


def perform(options: argparse.Namespace) -> int:
    keeping = {name: getattr(options, name) for name in ("step", "until", "replaces")}
    if options.action != "keep" and any(value is not None for value in keeping.values()):
        raise WrongCall(_USAGE)
    match options.action, options.words:
        case "keep", [run, *passage]:
            note = wearer.keep_note(run, " ".join(passage) if passage else None, **keeping)
            say(f"wearer: Kept. To give it to a task: wearer run CARD TASK --note {note['id']}")
            for remark in _remarks(note):
                say(f"wearer: {remark}")
            text = f"{json.dumps(note) if options.json else note['id']}\n"
        case "list", []:
            text = _listing(wearer.list_notes(), options.json, "No notes are kept.")
        case "search", [_, *_]:
            found = wearer.search_notes(" ".join(options.words))
            text = _listing(found, options.json, "No note that still holds has those words.")
        case "show", [_, *_]:
            shown = wearer.notes_text(options.words)
            text = f"{json.dumps(shown) if options.json else shown}\n"
        case "delete", [name]:
            wearer.delete_note(name)
            return 0
        case _:
            raise WrongCall(_USAGE)
    return 0 if write_output("stdout", text) else 1


def line(note: Note) -> str:
    return f"{note['id']}  {quoted(note['card'], 40)[1:-1]}  {quoted(note['text'], 70)}"


def _remarks(note: Note) -> list[str]:
    edited = ["It rests on a person's edit."] if note["edited"] else []
    return [
        *edited,
        *(f"Warning: {each}" for each in note["warnings"]),
        *(f"Flagged: {flag['message']}" for flag in note["flags"]),
    ]


def _listing(notes: list[Note], as_json: bool, if_none: str) -> str:
    if as_json:
        return json.dumps(notes) + "\n"
    if not notes:
        say(f"wearer: {if_none}")
    return inert("".join("\n    ".join([line(note), *_remarks(note)]) + "\n" for note in notes))
