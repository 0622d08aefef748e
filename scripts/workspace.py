"""Sets up what a checkout lacks, and builds the site into the package. Needs only Python and Node.

`python -m scripts.workspace` does the build alone.
"""

import hashlib
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / ".cache"
PACKAGE = ROOT / "py/wearer"
STATIC = PACKAGE / "site/static"
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
NOT_FOR_BROWSERS = {"api", "batches", "native", "cli", "mcp", "site", "docs", "companion", "__main__.py"}
# Pure Python, and named in pyproject.toml. They ship in our own zip, so a visit needs no package index.
LIBRARIES = (
    "chardet",
    "et-xmlfile",
    "micropip",
    "openpyxl",
    "packaging",
    "pyodide-http",
    "resolvelib",
    "w3lib",
    "xlrd",
)
# Fetched only to read a document: our folder, and the library behind each module that it imports.
DOCUMENTS = PACKAGE / "inputs/documents"
DOCUMENT_LIBRARIES = {
    "cobble": "cobble",
    "justhtml": "justhtml",
    "mammoth": "mammoth",
    "markdown_it": "markdown-it-py",
    "mdurl": "mdurl",
    "pypdf": "pypdf",
}
SIGNATURE_LIBRARIES = ("ecdsa", "rfc8785", "six")  # fetched only to check a signature
SECTIONS = ROOT / "hermits/guide/sections.json"  # written from the docs by scripts/docs.mjs
PYODIDE = ROOT / "node_modules/pyodide"
KIT = sorted(ROOT.glob("py/hermit/_*.py"))
RUNTIME = PACKAGE / "packing/runtime"
LARGE = "python-large.wasm.gz"


def run(doing: str, *command: str | Path) -> None:
    print(f"{doing}...", file=sys.stderr, flush=True)
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        sys.exit(f"{done.stdout.decode(errors='replace')}\n{doing} failed. The lines above say why.")


def digest(paths: Iterable[Path]) -> str:
    total = hashlib.sha256()
    for path in sorted(paths):
        total.update(path.relative_to(ROOT).as_posix().encode() + path.read_bytes())
    return total.hexdigest()


def is_current(stamp: Path, wanted: str) -> bool:
    return stamp.is_file() and stamp.read_text() == wanted


def files_in(*folders: str) -> list[Path]:
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    return [path for path in paths if path.is_file() and "__pycache__" not in path.parts]


def ensure_venv(dev: bool = False) -> None:
    wanted = digest([ROOT / "pyproject.toml"])
    stamp = ROOT / ".venv" / ("installed-dev" if dev else "installed")
    if is_current(stamp, wanted) or is_current(ROOT / ".venv/installed-dev", wanted):
        return
    run("Making a virtual environment in .venv", sys.executable, "-m", "venv", ".venv")
    run("Installing Python packages", PYTHON, "-m", "pip", "install", "-e", ".[dev]" if dev else ".")
    stamp.write_text(wanted)


def find_node() -> tuple[str, str]:
    node, npm = shutil.which("node"), shutil.which("npm")
    version = subprocess.run([node, "--version"], capture_output=True, text=True).stdout if node else "v0."
    if not (node and npm) or int(version[1:].partition(".")[0]) < 20:
        sys.exit("Building the site needs Node 20 or later, with npm. Install it, then try again.")
    return node, npm


def ensure_node_modules(dev: bool = False) -> None:
    wanted = digest([ROOT / "package-lock.json"])
    stamp = ROOT / "node_modules" / (".installed-dev" if dev else ".installed")
    if not (is_current(stamp, wanted) or is_current(ROOT / "node_modules/.installed-dev", wanted)):
        scope = "--include=dev" if dev else "--omit=dev"
        run("Installing npm packages", find_node()[1], "ci", "--ignore-scripts", scope)
        stamp.write_text(wanted)


def browser_sources() -> list[Path]:
    ours = PACKAGE.rglob("*.py")
    return [*KIT, *(path for path in ours if path.relative_to(PACKAGE).parts[0] not in NOT_FOR_BROWSERS)]


def library_files(libraries: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """The installed libraries' sources, data and licences, without what was compiled for this machine."""
    for library in libraries:
        for file in sorted(metadata.files(library) or []):
            if ".." in file.parts:  # a command, which names this machine's Python
                continue
            if file.suffix in (".py", ".bin") or file.name.startswith(("LICEN", "AUTHORS")):
                yield file.as_posix(), file.read_binary()


def own_files(paths: Iterable[Path]) -> list[tuple[str, bytes]]:
    return [(path.relative_to(PACKAGE.parent).as_posix(), path.read_bytes()) for path in sorted(paths)]


def write_zip(target: Path, files: Iterable[tuple[str, bytes]]) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        for name, content in files:
            archive.writestr(zipfile.ZipInfo(name), content)


def ensure_bundles(node: str) -> list[Path]:
    """The zips that browser/documents.py and browser/library.py ask for."""
    sources, folder = list(DOCUMENTS.rglob("*.py")), CACHE / "bundles"
    inputs = [ROOT / "package-lock.json", ROOT / "pyproject.toml", *ROOT.glob("scripts/precompile.*")]
    wanted = digest([*sources, *inputs, Path(__file__).resolve()])
    bundles = [folder / f"{name}.zip" for name in ("documents", "signatures", *DOCUMENT_LIBRARIES)]
    if not is_current(folder / "stamp", wanted):
        folder.mkdir(parents=True, exist_ok=True)
        write_zip(bundles[0], own_files(sources))
        write_zip(
            bundles[1], (file for file in library_files(SIGNATURE_LIBRARIES) if "/test_" not in file[0])
        )
        for module, library in DOCUMENT_LIBRARIES.items():
            write_zip(folder / f"{module}.zip", library_files([library]))
        # Assertions decide what a reader makes of a damaged file, which must be as in a terminal.
        run("Compiling the document readers", node, "scripts/precompile.mjs", "--keep-assertions", *bundles)
        (folder / "stamp").write_text(wanted)
    return bundles


def ensure_xz(source: Path, target: Path) -> None:
    """Smaller than gzip, but slow to make and unpack, so it is only for what every first visit downloads."""
    content, stamp = source.read_bytes(), target.with_suffix(".stamp")
    wanted = hashlib.sha256(content).hexdigest()
    if not is_current(stamp, wanted):
        # Python's memory is mostly 32-bit words, which `lp` and `lc` tell xz to expect.
        filters = [{"id": lzma.FILTER_LZMA2, "lp": 2, "lc": 2}]
        target.write_bytes(lzma.compress(content, check=lzma.CHECK_CRC32, filters=filters))
        stamp.write_text(wanted)


def ensure_compiled_stdlib(node: str) -> Path:
    wanted = digest([ROOT / "package-lock.json", *ROOT.glob("scripts/precompile.*")])
    target, stamp = CACHE / "stdlib.zip", CACHE / "stdlib"
    if not is_current(stamp, wanted):
        shutil.copyfile(PYODIDE / "python_stdlib.zip", target)
        run("Compiling Python's standard library", node, "scripts/precompile.mjs", target)
        stamp.write_text(wanted)
    return target


def ensure_snapshot(node: str) -> Path:
    """A folder with our package as a zip, and Python's memory once it has imported it."""
    inputs = [ROOT / "package-lock.json", ROOT / "pyproject.toml", *ROOT.glob("worker/*.mjs")]
    inputs += [*ROOT.glob("scripts/precompile.*"), *ROOT.glob("scripts/snapshot.*"), Path(__file__).resolve()]
    sources = [path for path in browser_sources() if DOCUMENTS not in path.parents]
    wanted, folder = digest([*sources, *inputs]), CACHE / "python"
    if not is_current(folder / "stamp", wanted):
        folder.mkdir(parents=True, exist_ok=True)
        write_zip(folder / "wearer.zip", [*own_files(sources), *library_files(LIBRARIES)])
        run("Compiling Python's modules", node, "scripts/precompile.mjs", folder / "wearer.zip")
        archives = ensure_compiled_stdlib(node), folder / "wearer.zip"
        run("Making Python's snapshot", node, "scripts/snapshot.mjs", *archives, folder / "snapshot")
        (folder / "stamp").write_text(wanted)
    large = PYODIDE / "pyodide.asm.wasm", folder / "snapshot"
    with ThreadPoolExecutor() as threads:
        list(threads.map(ensure_xz, large, (folder / "python.xz", folder / "snapshot.xz")))
    return folder


def ensure_site() -> None:
    _ensure_page()
    _ensure_command()


def _ensure_command() -> None:
    """Apart from the page, which an edit to the terminal's code need not build again."""
    sources = [path for path in files_in("py/wearer", "py/hermit") if not path.is_relative_to(STATIC)]
    wanted = digest([*sources, ROOT / "pyproject.toml", ROOT / "scripts/command_wheel.py"])
    if (STATIC / "llms.txt").is_file() and is_current(CACHE / "command", wanted):
        return
    sys.path.insert(0, str(PACKAGE.parent))
    from scripts.command_wheel import write_wheel
    from wearer.site.llms import write_llms_txt

    write_wheel(ROOT, sources, STATIC)
    write_llms_txt(STATIC)
    (CACHE / "command").write_text(wanted)


def _ensure_page() -> None:
    sources = [
        *(path for path in files_in("web", "worker", "hermits", "kits/go") if path != SECTIONS),
        *browser_sources(),
        *(PACKAGE / "site").glob("*.py"),
    ]
    sources += [*files_in("docs"), ROOT / "mkdocs.yml", *files_in("py/wearer/packing/runtime")]
    wanted = digest(
        [*sources, *(ROOT / "scripts").glob("*.*"), ROOT / "package-lock.json", ROOT / "pyproject.toml"]
    )
    if STATIC.is_dir() and SECTIONS.is_file() and is_current(CACHE / "site", wanted):
        return
    ensure_node_modules()
    node = find_node()[0]
    # While a wheel is being built, the package is not installed yet.
    sys.path.insert(0, str(PACKAGE.parent))
    from scripts.large_examples import building

    CACHE.mkdir(exist_ok=True)
    with building(ROOT / "hermits", CACHE), tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        python = ensure_snapshot(node)
        out = Path(scratch) / "static"
        kit = _write_kit(Path(scratch))
        run("Building the site", node, "scripts/bundle.mjs", out, python, *kit, *ensure_bundles(node))
        _add_licences(out / "licences.txt")
        _write_examples(out)
        shutil.rmtree(STATIC, ignore_errors=True)
        out.rename(STATIC)
    (CACHE / "site").write_text(wanted)


def _write_kit(folder: Path) -> tuple[Path, Path]:
    """What packing needs besides our code: the hermits' runtime, and the source of their `hermit` module.

    The larger interpreter is a bundle of its own, as few scripts need it.
    """
    kit, large = folder / "kit.zip", folder / "large.zip"
    files = {path.name: path.read_bytes() for path in sorted(RUNTIME.iterdir()) if path.is_file()}
    write_zip(large, [(LARGE, files.pop(LARGE))])
    write_zip(kit, [*files.items(), *own_files(KIT)])
    return kit, large


def _add_licences(target: Path) -> None:
    files = library_files([*LIBRARIES, *SIGNATURE_LIBRARIES, *DOCUMENT_LIBRARIES.values()])
    texts = [(name, content) for name, content in files if "LICEN" in name]
    # cobble's wheel has no licence file, and states its author and licence in its description.
    texts.append(("cobble", (metadata.distribution("cobble").read_text("METADATA") or "").encode()))
    texts.append(("The runtime of Python hermits", (RUNTIME / "LICENSES.txt").read_bytes()))
    with target.open("ab") as file:
        file.writelines(f"==== {name}\n\n".encode() + content + b"\n" for name, content in texts)


def _write_examples(site: Path) -> None:
    from scripts.python_examples import Misfit, gather
    from wearer.errors import WearerError
    from wearer.site.catalogue import write_catalogue

    print("Packing the example hermits...", file=sys.stderr, flush=True)
    os.environ.setdefault("WEARER_CACHE", str(CACHE / "compiled"))  # runs are recorded and replayed
    hermits = site.with_name("hermits")
    code = [*PACKAGE.parent.rglob("*.py"), *files_in("py/wearer/packing/runtime"), ROOT / "pyproject.toml"]
    try:
        gather(ROOT / "hermits", hermits, CACHE, digest([*code, ROOT / "scripts/python_examples.py"]))
        write_catalogue(hermits, site)
    except (WearerError, Misfit) as error:
        sys.exit(str(error))
    _write_starter(site / "starter")


def _write_starter(starter: Path) -> None:
    """hello's source with the Go kit inside it, so that a fork builds anywhere, offline."""
    for source, folder in (ROOT / "hermits/hello", starter), (ROOT / "kits/go", starter / "hermit"):
        folder.mkdir()
        for path in (*source.glob("*.go"), *source.glob("card.json")):
            shutil.copyfile(path, folder / path.name)
        (folder / "go.mod").write_bytes(
            (source / "go.mod").read_bytes().replace(b"../../kits/go", b"./hermit")
        )


if __name__ == "__main__":
    ensure_site()
