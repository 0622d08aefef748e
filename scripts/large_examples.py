"""Examples with dependencies, which need the package index and take long to pack and record.

So every clone on a computer shares what was built, and only a change to what decides the shell or the
recording builds it again. Without the index, the site is built without them.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from scripts import toolchains
from wearer.core.runs.journal import FORMAT
from wearer.errors import Code, WearerError
from wearer.packing.script import MAIN, read_script

ROOT = Path(__file__).resolve().parent.parent
MAKERS = (
    "py/hermit",
    "py/wearer/packing",
    "py/wearer/native/authoring",
    "py/wearer/core/shells",
    "py/wearer/core/cards/card.py",
    "py/wearer/core/cards/inputs.py",
    "scripts/python_examples.py",
)
MOST_KEPT = 8

Build = Callable[[Path, Path], None]  # from an example's folder, into a new one


def is_large(folder: Path) -> bool:
    return (folder / MAIN).is_file() and bool(read_script((folder / MAIN).read_bytes()).dependencies)


def digest(path: Path) -> str:
    """Of a file, or of all in a folder."""
    total = hashlib.sha256()
    for each in sorted([path, *path.rglob("*")]):
        if each.is_file() and "__pycache__" not in each.parts:
            total.update(each.relative_to(path).as_posix().encode() + each.read_bytes())
    return total.hexdigest()


def copy(folder: Path, out: Path, build: Build) -> None:
    try:
        shutil.copytree(prepare(folder, build), out)
    except WearerError as error:
        if error.code != Code.BAD_DEPENDENCY:
            raise
        again = "To try again, delete .cache/site and build the site."
        print(f"The example {folder.name} is left out. {error.message} {again}", file=sys.stderr)


def prepare(folder: Path, build: Build) -> Path:
    kept = _place(folder)
    if not kept.is_dir():
        with toolchains.locked("examples"), tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
            if not kept.is_dir():  # another build may have made it meanwhile
                build(folder, Path(scratch, "built"))
                for old in sorted(kept.parent.iterdir(), key=os.path.getmtime)[:-MOST_KEPT]:
                    shutil.rmtree(old, ignore_errors=True)
                Path(scratch, "built").rename(kept)
    os.utime(kept)
    return kept


@contextmanager
def building(hermits: Path, cache: Path) -> Iterator[None]:
    """Gives them a head start on another core. `copy` waits for that, and reports whatever is wrong."""
    command = [sys.executable, "-m", "scripts.python_examples"]
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT / "py"), os.environ.get("PYTHONPATH", "")])}
    children = [
        subprocess.Popen([*command, folder, cache], cwd=ROOT, env=env, stderr=subprocess.DEVNULL)
        for folder in hermits.iterdir()
        if is_large(folder) and not _place(folder).is_dir()
    ]
    try:
        yield
    finally:
        for child in children:
            child.terminate()
            child.wait()


def _place(folder: Path) -> Path:
    # A recording holds for as long as its format does, whatever else changes in the wearer.
    parts = [str(FORMAT), digest(folder), *(digest(ROOT / name) for name in MAKERS)]
    toolchains.cache("examples").mkdir(exist_ok=True)
    return toolchains.cache("examples") / hashlib.sha256("".join(parts).encode()).hexdigest()[:32]
