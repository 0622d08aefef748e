"""Which of a file's layers are shown when it is opened."""

from typing import Any

from wearer.inputs.documents.pdf.fonts import entries, entry


class Layers:
    def __init__(self, root: Any) -> None:
        given = entry(root, "/OCProperties")
        view = entry(given, "/D")
        off = entries(given, "/OCGs") if entry(view, "/BaseState") == "/OFF" else []
        self._off = set(map(id, off)) - set(map(id, entries(view, "/ON"))) | set(
            map(id, entries(view, "/OFF"))
        )

    def show(self, given: Any) -> bool:
        """Takes a layer, or a rule about several."""
        if entry(given, "/Type") != "/OCMD":
            return (
                id(given) not in self._off
                and entry(entry(entry(given, "/Usage"), "/View"), "/ViewState") != "/OFF"
            )
        if formula := entry(given, "/VE"):
            return self._holds(formula)
        policy = entry(given, "/P", "/AnyOn")
        met = [(id(layer) in self._off) == policy.endswith("Off") for layer in entries(given, "/OCGs")]
        return not met or (all if policy.startswith("/All") else any)(met)

    def _holds(self, formula: Any) -> bool:
        if not isinstance(formula, list):
            return id(formula) not in self._off
        met = [self._holds(each.get_object()) for each in formula[1:]]
        return all(met) if formula[0] == "/And" else any(met) == (formula[0] == "/Or")
