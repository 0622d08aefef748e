"""What the author's code adds to the card: `inputs` from @hermit.main, and `asks`."""

from collections.abc import Mapping

from wearer.core.cards.inputs import MAX_INPUTS, read_fields
from wearer.core.ports import Json
from wearer.errors import quoted
from wearer.packing.problems import ScriptError
from wearer.packing.scanner import INPUT, Scan
from wearer.packing.script import MAIN, Script
from wearer.packing.signature import DECORATOR

_ASKERS = (INPUT, "hermit.ask")


def card_fields(script: Script, scans: Mapping[str, Scan]) -> Json:
    """`scans` are of the author's own files, by path."""
    signature = scans[MAIN].signature
    if signature and signature.error:
        raise ScriptError(MAIN, signature.line, signature.error)
    fields: Json = {}
    for path, scan in scans.items():
        for mention in scan.mentions:
            if mention.name == DECORATOR and not (
                signature and (path, mention.line) == (MAIN, signature.line)
            ):
                reason = "Write @hermit.main once, with no brackets, above a `def` at the script's top level."
                raise ScriptError(path, mention.line, reason)
            if mention.name in _ASKERS and "asks" not in script.card:
                fields["asks"] = True
    if signature and "inputs" in script.card:
        raise script.block.error("inputs", "Packing writes `inputs` from @hermit.main. Remove this line.")
    if signature and signature.inputs["properties"]:
        fields["inputs"] = signature.inputs
    _check_inputs(script, script.card | fields, signature.line if signature else 0)
    return fields


def _check_inputs(script: Script, card: Json, main_line: int) -> None:
    """As a wearer will read them."""
    inputs = read_fields(card.get("inputs"))
    if "inputs" in card and not inputs:
        reason = f'`inputs` must be a JSON Schema with type = "object" and 1 to {MAX_INPUTS} `properties`.'
        raise ScriptError(MAIN, main_line or script.block.line_of("inputs"), reason)
    for name in sorted(card.get("example_inputs", {}).keys() - {each["name"] for each in inputs}):
        raise script.block.error(
            "example_inputs", f"This hermit has no input {quoted(name)}. Rename or remove it."
        )
