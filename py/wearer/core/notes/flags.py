"""Which notes no longer hold. Nothing is stored of this, so a flag goes when its cause does."""

from collections.abc import Collection
from graphlib import TopologicalSorter
from typing import NamedTuple, get_args

from wearer.core.notes.excerpts import note_id
from wearer.core.shapes.hermits import DataFile
from wearer.core.shapes.notes import Flag, FlagKind, KnownRun, Note, Notebook
from wearer.core.shapes.records import Excerpt
from wearer.errors import quoted


class _Fault(NamedTuple):
    kind: FlagKind
    of: str  # a run's fingerprint, or a note's id
    words: str


def reviewed(book: Notebook) -> list[Note]:
    """Each note with its flags and its run's warnings, newest first."""
    faults = _Faults(book)
    notes = sorted(book["notes"], key=lambda note: -note["kept_ms"])
    warnings = {run["fingerprint"]: run.get("warnings", []) for run in book["runs"]}
    return [
        {
            **note,
            "flags": _flags(note, faults.of_note(note)),
            "warnings": warnings.get(note["fingerprint"], []),
        }
        for note in notes
    ]


def resting_on(fingerprints: Collection[str], book: Notebook) -> list[Note]:
    """The notes that deleting these runs would flag: their own, and all that were derived from them."""
    deleted = set(map(_deleted, fingerprints))
    left = [run for run in book["runs"] if _deleted(run["fingerprint"]) not in deleted]
    faults = _Faults({**book, "runs": left})
    return [note for note in reviewed(book) if deleted & faults.of_note(note)]


class _Faults:
    def __init__(self, book: Notebook) -> None:
        self._today = book["today"]
        self._notes = {note["id"]: note for note in book["notes"]}
        self._newer: dict[str, str] = {}
        for note in sorted(book["notes"], key=lambda note: note["kept_ms"]):
            self._newer.pop(note["id"], None)  # it was kept again after it had been replaced
            self._newer |= dict.fromkeys(note["replaces"], note["id"])
        runs = {run["fingerprint"]: run for run in book["runs"]}
        # A record that does not verify may cite anything, even itself.
        cited = {
            name: [] if run.get("refuted") else [each["fingerprint"] for each in run["given"]]
            for name, run in runs.items()
        }
        self._of_run: dict[str, set[_Fault]] = {}
        for name in TopologicalSorter(cited).static_order():
            if name in runs:
                self._of_run[name] = self._found_in(runs[name])

    def of_note(self, cited: Excerpt) -> set[_Fault]:
        name = note_id(cited)
        kept = self._notes.get(name)
        # A note may well be derived from the one that it replaces.
        faults = {
            fault
            for fault in self._behind(cited["fingerprint"])
            if not (kept and fault.of in kept["replaces"])
        }
        if (until := (kept or cited)["until"]) and until < self._today:
            faults.add(_Fault("expired", name, f"note {name} held only until {until}"))
        if newer := self._newer.get(name):
            faults.add(_Fault("replaced", name, f"note {name} was replaced by {newer}"))
        return faults

    def _behind(self, fingerprint: str) -> set[_Fault]:
        return self._of_run.get(fingerprint, {_deleted(fingerprint)})

    def _found_in(self, run: KnownRun) -> set[_Fault]:
        name = run["fingerprint"]
        if run.get("refuted"):
            return {_Fault("unverified", name, f"run {name[:12]} no longer verifies")}
        changes = (_change(file, run.get("files_now", [])) for file in run["datasets"])
        faults = {_Fault("data_changed", name, words) for words in changes if words}
        for each in run["given"]:
            faults |= self.of_note(each) if each["kind"] == "note" else self._behind(each["fingerprint"])
        return faults


def _change(read: DataFile, now: list[DataFile]) -> str | None:
    if all(file["name"] != read["name"] for file in now):
        return None
    readings = [_chosen(file.get("reading", {})) for file in now if file["sha256"] == read["sha256"]]
    if _chosen(read.get("reading", {})) in readings:
        return None
    what = "has since been read in another way" if readings else "has changed since it was read"
    return f"file {quoted(read['name'])} {what}"


def _chosen(reading: object) -> object:
    """Without the empty groups that a choice leaves when it is taken back."""
    if not isinstance(reading, dict):
        return reading
    return {name: chosen for name, value in reading.items() if (chosen := _chosen(value)) != {}}


def _deleted(fingerprint: str) -> _Fault:
    return _Fault("run_deleted", fingerprint, f"run {fingerprint[:12]} was deleted")


def _flags(note: Note, faults: set[_Fault]) -> list[Flag]:
    """One of each kind, the note's own before any that it inherits."""
    flags: list[Flag] = []
    for kind in get_args(FlagKind):
        own = note["id"], note["fingerprint"]
        if found := [(fault.of not in own, fault.words) for fault in faults if fault.kind == kind]:
            inherited, words = min(found)
            opening = "It was derived from earlier work, and the" if inherited else "The"
            flags.append({"kind": kind, "inherited": inherited, "message": f"{opening} {words}."})
    return flags
