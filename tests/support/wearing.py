"""The Python API's result in the form that JavaScript gives, so that one test can read both."""

import base64

import wearer


def wear_as_json(options):
    """It adds the model's reasoning, and what was `asked` of the `answers`, which are given in turn."""
    events, asked, options = [], [], dict(options)
    more = {"asked": asked} if "answers" in options else {}
    answers = iter(options.pop("answers", ()))

    def ask(question):
        asked.append(question.to_json())
        return next(answers, None)

    result = wearer.wear(**options, on_event=events.append, ask=ask)
    notes = [event["private"] for event in events if event["type"] == "step" and "private" in event]
    ended = {name: value for name, value in vars(result).items() if name not in ("run", "held", "question")}
    more["reasoning"] = [each["reasoning"] for each in notes if "reasoning" in each]
    more["files"] = {name: base64.b64encode(data).decode() for name, data in result.files.items()}
    if result.question is not None:
        more["question"] = result.question.to_json()
    return ended | more | ({"held": result.held} if result.held else {})


def files_of(result):
    return {name: base64.b64decode(data) for name, data in result["files"].items()}
