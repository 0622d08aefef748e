"""The Python API's result in the form that JavaScript gives, so that one test can read both."""

import wearer


def wear_as_json(options):
    """It adds the model's reasoning, from the events."""
    events = []
    result = wearer.wear(**options, on_event=events.append)
    notes = [event["private"] for event in events if event["type"] == "step" and "private" in event]
    ended = {name: value for name, value in vars(result).items() if name not in ("run", "held")}
    reasoning = [each["reasoning"] for each in notes if "reasoning" in each]
    return ended | {"reasoning": reasoning} | ({"held": result.held} if result.held else {})
