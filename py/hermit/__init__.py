"""All that a Python hermit can ask of its wearer, and an agent loop on top of that.

    hermit.infer(text)                    the wearer's model answers
    hermit.http_get(url)                  a page, from a host that the wearer allows
    hermit.query(sql)                     rows of the data that the wearer attached
    hermit.run(doctrine, task, tools=[])  the model calls your functions until it has an answer

    @hermit.main                          a function's parameters are the hermit's inputs
    hermit.ask(question)                  the person answers
    hermit.progress(text)                 says what the hermit is doing
    hermit.save(name, content)            hands back a file

Whatever this package imports is packed into every shell that uses it. So it imports next to nothing, and
knows a dataclass, a date or a pydantic model by its attributes.
"""

from hermit._agent import INTERFACE as INTERFACE
from hermit._agent import run
from hermit._calls import BUFFER_BYTES as BUFFER_BYTES
from hermit._calls import Error, http_get, infer, query
from hermit._document import Document
from hermit._entry import main
from hermit._person import ask, progress, save
from hermit._task import Task, read_task

__all__ = [
    "Document",
    "Error",
    "Task",
    "ask",
    "http_get",
    "infer",
    "main",
    "progress",
    "query",
    "read_task",
    "run",
    "save",
]
