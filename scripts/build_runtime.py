"""Build the runtime of Python hermits into py/wearer/packing/runtime. It needs Debian 12 on x86-64.

With --check, build it afresh in a temporary folder and compare.
"""

import argparse
import gzip
import io
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

from scripts import toolchains
from scripts.runtime import crates, interpreter, licences, sources, sqlite

ROOT = Path(__file__).resolve().parent.parent
OURS = ROOT / "kits/python/runtime"
BUILT = ROOT / "py/wearer/packing/runtime"


def build(tree: Path) -> dict[str, bytes]:
    """Return the runtime's files. What `tree` holds of an earlier build is used again."""
    sources.unpack(tree)
    interpreter.compile_upstream(tree)
    sqlite.compile_sqlite(tree)
    crates.compile_extensions(tree)
    library = tree / "library.zip"
    script = ROOT / "scripts/runtime/library.py"
    arguments = [tree / "cpython", tree / "cpython-build/Modules/config.c", OURS, library]
    versions = json.dumps({source.package: source.version for source in sources.DISTRIBUTIONS})
    # Columns serve only to underline source in a traceback, and the library comes without its source.
    python = [str(toolchains.guest_python()), "-BPs", "-Wignore", "-Xno_debug_ranges"]
    subprocess.run([*python, script, versions, *arguments], env={"PYTHONHASHSEED": "0"}, check=True)
    both, large = sorted(OURS.glob("*.c")), [OURS / "large/extensions.c", crates.write_seeds(tree)]
    extensions = [f"../{sqlite.LIBRARY}", f"../{crates.LIBRARY}", "-Wl,--wrap=sqlite3_step"]
    return {
        "python.wasm.gz": gzip.compress(interpreter.link(tree, both), mtime=0),
        "python-large.wasm.gz": gzip.compress(interpreter.link(tree, both + large, extensions), mtime=0),
        "library.zip": library.read_bytes(),
        "LICENSES.txt": licences.collect(tree).encode(),
    }


def stale(files: dict[str, bytes]) -> list[str]:
    """Name the files whose committed content is different."""
    return [
        name
        for name, data in files.items()
        if not (BUILT / name).exists() or _content(name, (BUILT / name).read_bytes()) != _content(name, data)
    ]


def _content(name: str, data: bytes) -> object:
    # Versions of zlib compress differently, and only what comes out reaches a shell.
    if name.endswith(".zip"):
        with ZipFile(io.BytesIO(data)) as archive:
            return {member: archive.read(member) for member in archive.namelist()}
    return gzip.decompress(data) if name.endswith(".gz") else data


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    if parser.parse_args().check:
        with tempfile.TemporaryDirectory() as tree:
            if names := stale(build(Path(tree))):
                sys.exit(f"Not what the sources build: {', '.join(names)}. See scripts/runtime/README.md.")
        return
    with toolchains.locked("runtime-build"):
        files = build(toolchains.cache("runtime-build"))
    for name in stale(files):
        (BUILT / name).write_bytes(files[name])
        print(f"Wrote {name}: {len(files[name]):,} bytes")


if __name__ == "__main__":
    main()
