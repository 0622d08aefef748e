"""Writing the files that a hermit handed back."""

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
    for copy in count(1):
        path = folder / plain_name(name, copy)
        try:
            with path.open("xb") as file:  # which follows no link
                file.write(data)
            break
        except FileExistsError:
            if (
                path.is_file()
                and not path.is_symlink()
                and path.stat().st_size == len(data)
                and path.read_bytes() == data
            ):
                break
    return path
