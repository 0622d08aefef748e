"""A --brain-file's process. It says whether the file loaded, then answers each prompt, in JSON lines."""

import json
import os
import queue
import sys
import threading
from importlib import metadata
from pathlib import Path
from typing import TextIO

from packaging.requirements import Requirement

from wearer.models.own_python import OwnPython
from wearer.native.places import pip_command
from wearer.packing.problems import ScriptError


def main(path: Path) -> None:
    requests, replies = _take_streams()
    prompts: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, prompts), daemon=True).start()

    def reply(outcome: object) -> None:
        print(json.dumps(outcome), file=replies, flush=True)

    own = OwnPython(path.read_bytes(), str(path), _advice)
    try:
        _require(own.dependencies(), path.name)
        sys.argv[:], sys.path[:0] = [str(path)], [str(path.parent)]  # as `python brain.py` has them
        own.load()
    except BaseException as error:
        return reply(own.fault(error))
    reply({})
    while True:
        prompt = prompts.get()
        try:
            reply({"text": own.answer(prompt)})
        except BaseException as error:
            reply(own.fault(error))


def _take_streams() -> tuple[TextIO, TextIO]:
    """Whatever the brain, its libraries and its children print then goes to stderr, and they read nothing."""
    ours = os.fdopen(os.dup(0), encoding="ascii"), os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return ours


def _listen(requests: TextIO, prompts: queue.SimpleQueue[str]) -> None:
    for line in requests:
        prompts.put(json.loads(line))
    os._exit(0)  # wearer has gone, and a brain that spins must not outlive it


def _require(dependencies: tuple[str, ...], file: str) -> None:
    if lacking := [each for each in dependencies if not _is_installed(Requirement(each))]:
        reason = f"It needs {', '.join(lacking)}, which wearer's Python lacks. Run: {pip_command(*lacking)}"
        raise ScriptError(file, 0, reason)


def _is_installed(wanted: Requirement) -> bool:
    try:
        return wanted.specifier.contains(metadata.version(wanted.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False


def _advice(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return f"Install its package for wearer's Python: {pip_command('PACKAGE')}"
    return ""


if __name__ == "__main__":
    main(Path(sys.argv[1]))
