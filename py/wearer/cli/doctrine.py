"""A hermit's doctrine in a terminal: a Python hermit's source, or else the prose in the shell."""

import re
import textwrap
from collections.abc import Iterator

from wearer.core.shapes.sources import SourceFile, SourceJson
from wearer.core.shells.doctrine import passages
from wearer.core.shells.python import looks_like_python
from wearer.errors import Code, Refused, quoted

_WIDTH = 110


def doctrine_text(shell: bytes, dependency: str | None) -> str:
    source = _source(shell) if looks_like_python(shell) else None
    if dependency is not None:
        return "\n\n".join(_dependency(source, dependency))
    if source and source["runtime"] == "recognised":
        return "\n\n".join(_overview(source))
    prose = [text for text, runtime in passages(shell) if not runtime]
    # Again at the end, which is what a terminal leaves in view.
    return "\n\n".join([source["summary"], *prose, source["summary"]] if source else prose)


def _source(shell: bytes) -> SourceJson:
    from wearer.native.authoring.packer import shipped_runtime
    from wearer.packing.doctrine import read_source
    from wearer.packing.packer import shipped_library

    return read_source(shipped_runtime(), shipped_library(), shell)


def _overview(source: SourceJson) -> Iterator[str]:
    yield _wrapped(source["summary"])
    yield from map(_listing, source["files"])
    if source["hermit_module"]:
        yield "It has our hermit module, unchanged. Read it with --dependency hermit."
    rows = [
        f"  {each['name']} {each['version']} ({len(each['files'])} files)" for each in source["dependencies"]
    ]
    heading = "Dependencies. Read one with --dependency NAME. " if rows else "Dependencies. "
    yield "\n".join([_wrapped(heading + source["about_dependencies"]), *rows])


def _dependency(source: SourceJson | None, name: str) -> Iterator[str]:
    held = [(each["name"], each["files"]) for each in source["dependencies"]] if source else []
    held += [("hermit", [source["hermit_module"]])] if source and source["hermit_module"] else []
    matching = [files for each, files in held if _plain(each) == _plain(name)]
    if not (source and matching):
        message = (
            f"It has no dependency {quoted(name)} that can be read. `--doctrine` alone lists what it has."
        )
        raise Refused(Code.BAD_OPTION, message)
    yield from (_listing(file) for files in matching for file in files)


def _plain(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _listing(file: SourceFile) -> str:
    """Every row of a file has a margin, and is too short to wrap, so that none can pass for one of ours."""
    rows = [_wrapped(f"==> {file['path']} ({file['size']:,} bytes)")]
    rows += [_wrapped(f"Caution: {caution}") for caution in file["cautions"]]
    for number, line in file["lines"]:
        text = line.expandtabs()
        for at in range(0, len(text) or 1, _WIDTH):
            rows.append(f"{number if number and not at else '':>5} | {text[at : at + _WIDTH]}")
    return "\n".join(rows)


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _WIDTH, subsequent_indent="    ")
