"""Writing the files that a hermit handed back."""

import os
import secrets
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from wearer.core.runs.files import plain_name
from wearer.errors import Code, Refused, quoted


def write_files(files: Mapping[str, bytes], folder: Path) -> dict[str, Path]:
    """Gives each one's path. Nothing is replaced: a name that other bytes have gains a number."""
    try:
        if files:
            folder.mkdir(parents=True, exist_ok=True)
        return {name: _write(name, data, folder) for name, data in files.items()}
    except OSError as error:
        raise Refused(
            Code.BAD_FILE,
            f"Files cannot be written to {quoted(folder)}: {error.strerror}. Name another folder.",
        ) from None


def _write(name: str, data: bytes, folder: Path) -> Path:
    """It gets its name only once it is whole, so a kill or a full disk leaves no part to pass for it."""
    whole = folder / f".wearer-{secrets.token_hex(8)}"
    try:
        with whole.open("xb") as file:
            file.write(data)
        paths = (folder / plain_name(name, copy) for copy in count(1))
        return next(path for path in paths if _named(whole, path) or _holds(path, data))
    finally:
        whole.unlink(missing_ok=True)


def _named(file: Path, path: Path) -> bool:
    """False if anything has that name, even a link to nothing."""
    try:
        try:
            os.link(file, path)
        except OSError:  # FAT and some shared folders have no hard links
            path.touch(exist_ok=False)
            file.replace(path)
    except FileExistsError:
        return False
    return True


def _holds(path: Path, data: bytes) -> bool:
    is_alike = path.is_file() and not path.is_symlink() and path.stat().st_size == len(data)
    return is_alike and path.read_bytes() == data
