"""The earlier runs behind a proof: which ones a bundle takes, and the verdict on the whole chain."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from wearer.core.cards.card import Card
from wearer.core.runs.journal import MAX_EVIDENCE, Journal
from wearer.core.runs.verification import EDITED
from wearer.core.runs.warnings import inherited
from wearer.core.shapes.records import Citation, VerdictJson
from wearer.core.text import listed
from wearer.errors import quoted

GivenTo = Callable[[str], Sequence[Citation] | None]  # by fingerprint; None for a run that is not at hand


def runs_behind(cited: Iterable[str], given_to: GivenTo) -> Iterator[str]:
    """The fingerprints of these runs and of all that they rest on, each once, nearest first."""
    waiting, seen = list(cited), set()
    for fingerprint in waiting:  # it grows on the way
        if fingerprint not in seen:
            seen.add(fingerprint)
            if (further := given_to(fingerprint)) is not None:
                yield fingerprint
                waiting += [each["fingerprint"] for each in further]


def to_bundle(given: Sequence[Citation], given_to: GivenTo) -> list[str]:
    return list(islice(runs_behind((each["fingerprint"] for each in given), given_to), MAX_EVIDENCE))


def absent(run: Journal) -> list[str]:
    """The runs that are cited somewhere in its chain, and not bundled."""
    runs = [run, *(earlier for _, earlier in run.evidence)]
    held = {each.fingerprint for each in runs}
    cited = dict.fromkeys(citation["fingerprint"] for each in runs for citation in each.given)
    return [fingerprint for fingerprint in cited if fingerprint not in held]


def chain_verdict(
    own: VerdictJson, run: Journal, replayed: Callable[[Card, Journal], VerdictJson]
) -> VerdictJson:
    """`own` is the verdict on `run` alone, and `replayed` gives that on an earlier run alone.

    `read_proof` has already held each citation against the task and the cited run.
    """
    if not (own["ok"] and run.given):
        return own
    by_hand, warnings = [], list(own["warnings"])
    for card, earlier in run.evidence:
        verdict = replayed(card, earlier)
        if not verdict["ok"]:
            name = f"the earlier run {earlier.fingerprint[:12]} of {quoted(card.id)}"
            how = "could not be checked" if "unchecked" in verdict else "does not verify"
            reason = f"This run follows from its shell, but it rests on {name}, which {how}."
            return {**verdict, "reason": f"{reason} {verdict['reason']}", "step": None}
        by_hand += [earlier.fingerprint] if verdict["by_hand"] else []
        warnings += inherited(earlier.fingerprint, verdict["warnings"])
    checked, unchecked = [earlier.fingerprint for _, earlier in run.evidence], absent(run)
    edited = list(dict.fromkeys(each["fingerprint"] for each in run.given if each["edited"]))
    sentences = {
        "What it was given really comes from the earlier {}, which verified too.": checked,
        "A person's edit lies behind what it was given from the {}.": edited,
        "A person typed replies by hand in the earlier {}.": by_hand,
        "Not checked: what it claims to have been given from the earlier {}. "
        "Ask its sender to export it with its evidence.": unchecked,
    }
    said = [sentence.format(_runs(runs)) for sentence, runs in sentences.items() if runs]
    return {
        **own,
        "headline": EDITED if edited else own["headline"],
        "reason": " ".join([own["reason"], *said]),
        "warnings": warnings,
        "checked_runs": checked,
        "unchecked_runs": unchecked,
    }


def _runs(fingerprints: list[str]) -> str:
    return f"run{'s' * (len(fingerprints) > 1)} {listed([each[:12] for each in fingerprints])}"
