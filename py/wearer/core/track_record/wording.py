"""A listing's rows in words, which are the same on both hosts."""

import time

from wearer.core.cards.card import Card
from wearer.core.ports import Json
from wearer.core.shapes.track_records import Entry, TrackRecord
from wearer.core.text import counted
from wearer.errors import Problem, quoted

LIMITS = (
    "A replay does not prove that the named model gave those replies, and a signature does not prove that "
    "two keys are two people. Whoever made a result chose its cases, and the site chose what to list."
)
_IN_SUMMARY = 3


def worded(card: Card, rows: list[Json], problem: Problem | None = None) -> TrackRecord:
    own = [row for row in rows if row["shell"] == card.content_hash]
    earlier = [row for row in rows if row["shell"] != card.content_hash and card.address_of(row["shell"])]
    results = [_entry(row, card) for row in own if "scores" in row]
    scores = [row["score"] for row in own if "signer" in row and row["signer"] != card.signer]
    headlines = [headline for each in results for headline in each["headlines"]]
    if more := len(headlines[_IN_SUMMARY:]):
        headlines[_IN_SUMMARY:] = [f"{more} more"]
    if scores:
        headlines.append(f"{sum(scores) / len(scores):.1f} of 5 from {counted(len(scores), 'key')}")
    return {
        "summary": " · ".join(headlines),
        "results": results,
        "reviews": [_entry(row, card) for row in own if "signer" in row],
        "earlier": [_entry(row, card) for row in earlier],
        "limits": LIMITS,
        "problem": problem,
    }


def shown(row: Json, card: Card, runs: int) -> str:
    """What verifying this entry shows."""
    shell = "this shell" if row["shell"] == card.content_hash else "that earlier shell"
    if "scores" in row:
        judged = any(score["checked"] for score in row["scores"])
        return f"{counted(runs, 'run')} replayed on {shell}, and " + (
            "the passes were counted again, except those that the author's own check judged."
            if judged
            else "the passes were counted again from the outputs."
        )
    return f"That key signed this score and text, for {shell}. " + (
        "The run that it cites follows from the shell and the recorded replies."
        if runs
        else "The run was not disclosed, so nothing shows that it took place."
    )


def _entry(row: Json, card: Card) -> Entry:
    said = [] if row["shell"] == card.content_hash else [f"Of the earlier shell {quoted(row['shell'], 12)}."]
    if "scores" in row:
        headlines = list(map(_score, row["scores"]))
        if judged := sum(score["checked"] for score in row["scores"]):
            said.append(f"The author's own check judged {counted(judged, 'run')}, and is only their word.")
        return {"listed": row, "headlines": headlines, "text": "", "about": " ".join(said)}
    day = time.strftime("%Y-%m-%d", time.gmtime(row["signed_ms"] // 1000))
    said.append(f"Signed by {row['signer']} on {day}.")
    if row["signer"] == card.signer:
        said.append("That key also signed the card, so it is left out of the average.")
    if run := row["proof"]:
        model = run["model"] and f", with {quoted(run['model'], 60)}"
        said += [f"It comes with its {'run' if run['finished'] else 'unfinished run'}{model}.", run["caveat"]]
    else:
        said.append("Its run is not disclosed.")
    about = " ".join(said).strip()
    return {"listed": row, "headlines": [f"{row['score']} of 5"], "text": row["text"], "about": about}


def _score(score: Json) -> str:
    not_run = f" ({score['not_run']} not run)" if score["not_run"] else ""
    return f"{score['passed']} of {score['total']}{not_run} with {quoted(score['model'], 60)[1:-1]}"
