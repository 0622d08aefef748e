"""A proof as it may be handed to others: without a model's hidden reasoning.

Runs keep that beside their chain. Earlier releases wrote it into the chain, which must then be made anew.
"""

from wearer.core.runs.evidence import to_bundle
from wearer.core.runs.journal import Journal, public_notes, with_evidence
from wearer.core.shapes.records import Bundle


def exportable(run: Journal) -> Bundle:
    """An earlier run with reasoning in its chain is left out, as it is cited by that very chain."""
    public = Journal(run.start, [])
    for step in run.steps:
        public.append({**step, "notes": public_notes(step["notes"])})
    if run.end:
        public.close(run.end)
    earlier = {each.fingerprint: each for _, each in run.evidence if not _holds_reasoning(each)}
    kept = to_bundle(run.given, lambda name: earlier[name].given if name in earlier else None)
    return with_evidence(public.proof(), [earlier[name].proof() for name in kept])


def _holds_reasoning(run: Journal) -> bool:
    return any(step["notes"] != public_notes(step["notes"]) for step in run.steps)
