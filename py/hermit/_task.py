"""Taking the first argument apart."""


class Task:
    """The first argument, taken apart by `read_task`."""

    def __init__(self, text: str, notes: str, earlier: list[tuple[str, str]]) -> None:
        self.text = text  # what the user gave this time
        self.notes = notes  # as the wearer worded them
        self.earlier = earlier  # each question and answer that it follows up, oldest first


def read_task(argument: str) -> Task:
    """Tells the user's newest words from the conversation before them and the notes after them."""
    text = _without_notes(argument)
    notes = argument[len(text) :].strip()
    *turns, newest = text.removeprefix("Earlier question:\n").split("\n\nFollow-up question:\n")
    if not (turns and text.startswith("Earlier question:\n")):
        return Task(text, notes, [])
    return Task(newest, notes, [turn.partition("\n\nEarlier answer:\n")[::2] for turn in turns])


def _without_notes(text: str) -> str:
    """From the end, because a note may quote anything but its own fence."""
    while True:
        fence = text.rpartition("\n")[2]
        before, _, heading = text.rpartition(f":\n{fence}\n")[0].rpartition("\n")
        if len(fence) < 3 or fence.strip('"') or not heading.startswith("Note from "):
            return text
        text = before.removesuffix("\n")
