"""A hermit's results and reviews, as rows of `wearer inspect`."""

from wearer.core.cards.card import read_card
from wearer.core.shapes.hermits import Sheet
from wearer.core.shapes.track_records import Entry
from wearer.errors import Refused, quoted

_MOST = 3  # of each kind


def rows(sheet: Sheet) -> list[tuple[str, object]]:
    if not (record := sheet.get("track_record")):
        return []
    if record["problem"]:
        return [("record", record["problem"]["message"])]
    earlier = record["earlier"] and f"{len(record['earlier'])} more, of earlier versions"
    return [
        (
            "record",
            f"{record['summary'] or 'No score for this version'} (the site's word; --verify checks it)",
        ),
        ("results", _lines(record["results"])),
        ("reviews", _lines(record["reviews"])),
        ("earlier", earlier),
    ]


def _lines(entries: list[Entry]) -> str:
    more = [f"and {len(entries) - _MOST} more, in --json"] if entries[_MOST:] else []
    return "\n".join([*map(_line, entries[:_MOST]), *more])


def _line(entry: Entry) -> str:
    text = entry["text"] and f": {quoted(entry['text'], 200)}"
    return f"{', '.join(entry['headlines'])}{text}. {quoted(entry['about'], 500)[1:-1]}".rstrip()


def verified(sheet: Sheet) -> tuple[list[str], bool]:
    """A few lines on each entry of this shell, and whether all held."""
    from wearer.core.runs.verification import failed_verdict
    from wearer.core.track_record.files import to_replay
    from wearer.native.net.transport import HttpxTransport
    from wearer.native.resolve.hermits import fetch_shell
    from wearer.native.track_record import require_replays

    record, card = sheet.get("track_record"), read_card(sheet["card"], sheet["source"])
    if record and record["problem"]:
        return [record["problem"]["message"]], False
    if not (record and (entries := [*record["results"], *record["reviews"]])):
        return ["No result or review is listed for this shell."], True
    lines, all_hold, shell = [], True, fetch_shell(card)
    for entry in entries:
        try:
            found = to_replay(card, entry["listed"], HttpxTransport())
            require_replays(found["runs"], shell.data)
            lines += [_line(entry), f"  Verified. {found['shown']}"]
        except Refused as error:
            lines += [_line(entry), f"  {failed_verdict(error)['headline']}. {error.message}"]
            all_hold = False
    return [*lines, record["limits"]], all_hold
