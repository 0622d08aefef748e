"""The notes that are likely to bear on a task."""

import math
from collections import Counter

from wearer.core.cards.words import COMMON, matches, stems
from wearer.core.notes.flags import reviewed
from wearer.core.shapes.notes import Note, Notebook

MOST_OFFERED = 10
_TASK_READ = 10_000


def offered(task: str, book: Notebook) -> list[Note]:
    """Best first, and never a flagged one. A word counts for more, the fewer notes have it."""
    task = task[:_TASK_READ]
    wanted = stems(task) - COMMON
    notes = [note for note in reviewed(book) if not note["flags"]]
    texts = [f"{note['text']} {note['task']} {note['card']}" for note in notes]
    shared = [wanted & stems(text) for text in texts]
    holders = Counter(word for words in shared for word in words)
    scored = [
        (math.fsum(math.log(1 + len(notes) / holders[word]) for word in words), note)
        for note, text, words in zip(notes, texts, shared, strict=True)
        # Part of a word counts too, which is all that a script without spaces has.
        if words or (wanted and matches(task, text))
    ]
    return [note for _, note in sorted(scored, key=lambda pair: -pair[0])[:MOST_OFFERED]]
