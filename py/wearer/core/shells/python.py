"""What can be said about Python hermits without their runtime, which is fetched only to read one."""

from wearer.core.shapes.hermits import PassageJson
from wearer.core.shapes.sources import SourceJson

UNRECOGNISED = (
    "Unrecognised runtime. This looks like a Python hermit, but it is not exactly our runtime and a set of "
    "files: it was altered, or packed by a later release. These are only the strings in it, and any source "
    "among them may not be what runs. It is sealed all the same."
)
_SIGNS = (b"hermit/agent.py", b"Fatal Python error")


def looks_like_python(shell: bytes) -> bool:
    """Proves nothing: packing/doctrine.py does that."""
    return all(sign in shell for sign in _SIGNS)


def without_source(is_alike: bool) -> SourceJson:
    return {
        "runtime": "unrecognised" if is_alike else "other",
        "summary": UNRECOGNISED if is_alike else "This is not a Python hermit, so it holds no source.",
        "files": [],
        "hermit_module": None,
        "dependencies": [],
        "about_dependencies": "",
    }


def as_passages(source: SourceJson) -> list[PassageJson]:
    """One for each file. Only our `hermit` module counts as the runtime's."""
    files = [(file, False) for file in source["files"]]
    files += [(file, False) for each in source["dependencies"] for file in each["files"]]
    files += [(source["hermit_module"], True)] if source["hermit_module"] else []
    return [
        {
            "text": "\n".join([file["path"], *file["cautions"], *(text for _, text in file["lines"])]),
            "runtime": ours,
        }
        for file, ours in files
    ]
