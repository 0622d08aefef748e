"""Find, or install, the programs that building and testing need."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

# Exact, because another compiler gives other bytes and the cards pin their hashes.
GO_VERSION = "1.26.3"
# Exact too: they make the Python runtime, whose bytes are in every Python hermit.
RUNTIME_CLANG_VERSION = "19.1.7"
RUNTIME_RUST_VERSION = "1.96.0"
GUEST_PYTHON_VERSION = "3.13.5"
LOCK_WAIT_SECONDS = 3600

T = TypeVar("T")
Command = list[str]


class ToolMissing(RuntimeError):
    """A program is neither present nor installable here. The message says what to install."""


def cache(name: str) -> Path:
    """Return the place of `name` in this project's cache folder."""
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hermit-wearer"
    root.mkdir(parents=True, exist_ok=True)
    return root / name


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Hold a lock across processes. SQLite's works on every OS and dies with its holder."""
    with closing(sqlite3.connect(cache(f"{name}.lock"), timeout=LOCK_WAIT_SECONDS)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


def go() -> Path:
    """Return Go, at exactly GO_VERSION."""

    def find() -> Path | None:
        for program in _on_path("go") + _in_cache("go"):
            if _output([str(program), "env", "GOVERSION"]) == f"go{GO_VERSION}":
                return program
        return None

    advice = f"Install Go {GO_VERSION} (that exact version), or micromamba, and put it on PATH."
    return _obtain("go", find, lambda: _conda("go", f"go-nocgo={GO_VERSION}"), advice)


def ollama() -> Path:
    """Return Ollama, preferring our own CPU build to the user's."""

    def find() -> Path | None:
        programs = _in_cache("ollama") + _on_path("ollama")
        return next((program for program in programs if _output([str(program), "--help"])), None)

    advice = "Install Ollama, or micromamba, and put it on PATH."
    return _obtain("ollama", find, lambda: _conda("ollama", "ollama=*=cpu*"), advice)


def llama_server() -> Path:
    """Return llama.cpp's server."""

    def find() -> Path | None:
        return _first("llama-server", str(cache("llama") / "bin/llama-server"))

    advice = "Install llama.cpp, or micromamba, and put it on PATH."
    return _obtain("llama", find, lambda: _conda("llama", "llama.cpp=*=cpu*"), advice)


def chromium() -> Path:
    """Return a browser of the Chromium family."""
    if chosen := os.environ.get("WEARER_CHROMIUM"):
        if found := _on_path(chosen):
            return found[0]
        raise ToolMissing(f"WEARER_CHROMIUM is {chosen}, which is not a program. Correct it or unset it.")

    def install() -> Iterator[Command]:
        yield from _apt("chromium")
        if not _system_chromium():
            yield [sys.executable, "-m", "playwright", "install", "chromium"]

    advice = "Install Chromium, Chrome or Edge, or set WEARER_CHROMIUM to the path of one."
    return _obtain("chromium", lambda: _system_chromium() or _playwright_chromium(), install, advice)


def firefox() -> Path:
    """Return Firefox."""
    advice = "Install Firefox and put it on PATH. On Debian: apt-get install firefox-esr"
    return _obtain("firefox", lambda: _first("firefox-esr", "firefox"), lambda: _apt("firefox-esr"), advice)


def geckodriver() -> Path:
    """Return Firefox's WebDriver server, which Debian does not package."""

    def find() -> Path | None:
        return _first("geckodriver", str(cache("geckodriver") / "bin/geckodriver"))

    advice = "Install geckodriver, or micromamba, and put it on PATH."
    return _obtain("geckodriver", find, lambda: _conda("geckodriver", "geckodriver"), advice)


def webkit_driver() -> Path:
    """Return WebKitGTK's WebDriver server, which knows where its own browser is."""
    advice = "Install WebKitGTK's WebDriver, on Linux. On Debian: apt-get install webkit2gtk-driver"
    return _obtain("webkit", lambda: _first("WebKitWebDriver"), lambda: _apt("webkit2gtk-driver"), advice)


def xvfb() -> Path:
    """Return an X server that needs no screen."""
    advice = "Install Xvfb. On Debian: apt-get install xvfb"
    return _obtain("xvfb", lambda: _first("Xvfb"), lambda: _apt("xvfb"), advice)


def ssh_keygen() -> Path:
    """Return OpenSSH's key tool, which our signatures are checked against."""
    advice = "Install OpenSSH's client. On Debian: apt-get install openssh-client"
    return _obtain("ssh-keygen", lambda: _first("ssh-keygen"), lambda: _apt("openssh-client"), advice)


def wasi_cc() -> Command:
    """Return the start of a command that compiles and links C for WASI."""
    packages = ("clang", "lld", "wasi-libc", "libclang-rt-dev-wasm32")

    def find() -> Command | None:
        commands = (
            [str(program), "--target=wasm32-wasi", *sysroot]
            for program in _on_path("clang")
            for sysroot in ([], ["--sysroot=/usr"])
        )
        source = "#include <stdio.h>\nint main(void) { return puts(__FILE__); }\n"
        return next((command for command in commands if _builds(command, "probe.c", source)), None)

    advice = f"Install a clang that targets WASI. On Debian: apt-get install {' '.join(packages)}"
    return _obtain("clang", find, lambda: _apt(*packages), advice)


def runtime_clang() -> Path:
    """Return the clang that compiles the Python runtime. SQLite generates its source with gcc and Tcl."""
    packages = ("clang-19", "lld-19", "llvm-19", "libclang-rt-19-dev-wasm32", "make", "gcc", "tcl")

    def find() -> Path | None:
        program = _first("clang-19")
        if not (program and all(map(_first, ("wasm-ld-19", "llvm-ar-19", "make", "gcc", "tclsh")))):
            return None
        builtins = _output([str(program), "--target=wasm32-wasi", "-print-libgcc-file-name"])
        exact = _output([str(program), "-dumpversion"]) == RUNTIME_CLANG_VERSION
        return program if exact and builtins and Path(builtins).is_file() else None

    advice = f"It must be {RUNTIME_CLANG_VERSION}. On Debian 12: apt-get install {' '.join(packages)}"
    return _obtain("clang-19", find, lambda: _apt(*packages), advice)


def runtime_cargo() -> Path:
    """Return the cargo that compiles the Python runtime's Rust, with the source of Rust's own library."""
    specs = (f"rust={RUNTIME_RUST_VERSION}", f"rust-src={RUNTIME_RUST_VERSION}")

    def find() -> Path | None:
        version = _output([str(cache("rust") / "bin/rustc"), "-V"]) or ""
        return cache("rust") / "bin/cargo" if version.startswith(f"rustc {RUNTIME_RUST_VERSION} ") else None

    return _obtain("rust", find, lambda: _conda("rust", *specs), "Install micromamba, and put it on PATH.")


def guest_python() -> Path:
    """Return a native Python of the runtime's version, which writes its bytecode."""
    name = "python-3.13"

    def find() -> Path | None:
        program = cache(name) / "bin/python3.13"
        return program if _output([str(program), "-V"]) == f"Python {GUEST_PYTHON_VERSION}" else None

    advice = "Install micromamba, and put it on PATH."
    return _obtain(name, find, lambda: _conda(name, f"python={GUEST_PYTHON_VERSION}"), advice)


def wasi_rustc() -> Command:
    """Return the start of a command that compiles and links Rust for WASI."""
    packages = ("rustc", "libstd-rust-dev-wasm32", "lld")

    def find() -> Command | None:
        # A rustup compiler without the target can hide Debian's. Older ones use the shorter name.
        commands = (
            [str(program), f"--target={target}"]
            for program in _on_path("rustc", "/usr/bin/rustc")
            for target in ("wasm32-wasip1", "wasm32-wasi")
        )
        return next((command for command in commands if _builds(command, "probe.rs", "fn main() {}")), None)

    advice = f"Run `rustup target add wasm32-wasip1`, or on Debian: apt-get install {' '.join(packages)}"
    return _obtain("rustc", find, lambda: _apt(*packages), advice)


def _obtain(
    name: str, find: Callable[[], T | None], install: Callable[[], Iterator[Command]], advice: str
) -> T:
    # Looking is locked too, so that nobody finds a half-installed tool.
    with locked(name):
        if (found := find()) is not None:
            return found
        for command in install():
            print(f"Installing {name}: {' '.join(command)}", file=sys.stderr, flush=True)
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
            if done.returncode:
                print((done.stdout + done.stderr).decode(errors="replace")[-2000:], file=sys.stderr)
        if (found := find()) is not None:
            return found
    raise ToolMissing(f"No usable {name} was found, and none could be installed. {advice}")


def _conda(name: str, *specs: str) -> Iterator[Command]:
    if micromamba := shutil.which("micromamba"):
        prefix = cache(name)
        # Whatever is there is of another version, or was interrupted.
        shutil.rmtree(prefix, ignore_errors=True)
        yield [micromamba, "create", "-y", "-p", str(prefix), "-c", "conda-forge", *specs]


def _apt(*packages: str) -> Iterator[Command]:
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if sudo and _output([*sudo, "true"]) is None:
        return
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=600"]
    with locked("apt"):
        yield [*apt, "update"]
        yield [*apt, "install", "-y", "--no-install-recommends", *packages]


def _system_chromium() -> Path | None:
    names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"]
    for folder in ("/Applications", Path.home() / "Applications"):
        for app in ("Chromium", "Google Chrome", "Microsoft Edge"):
            names.append(f"{folder}/{app}.app/Contents/MacOS/{app}")
    for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
        if base := os.environ.get(variable):
            names.append(rf"{base}\Chromium\Application\chrome.exe")
            names.append(rf"{base}\Google\Chrome\Application\chrome.exe")
            names.append(rf"{base}\Microsoft\Edge\Application\msedge.exe")
    for program in _on_path(*names):
        # Ubuntu's chromium-browser can be a stub that only names a snap. On Windows, asking opens a window.
        if sys.platform != "linux" or _output([str(program), "--version"]):
            return program
    return None


def _playwright_chromium() -> Path | None:
    # In a process of its own: Playwright cannot be started inside a test that already runs it.
    ask = (
        "from playwright.sync_api import sync_playwright\n"
        "with sync_playwright() as p: print(p.chromium.executable_path)"
    )
    path = _output([sys.executable, "-c", ask])
    return Path(path) if path and Path(path).is_file() else None


def _on_path(*names: str) -> list[Path]:
    return [Path(found) for name in names if (found := shutil.which(name))]


def _first(*names: str) -> Path | None:
    return next(iter(_on_path(*names)), None)


def _in_cache(name: str) -> list[Path]:
    folders = os.pathsep.join(str(cache(name) / folder) for folder in ("bin", "Library/bin"))
    return [Path(found)] if (found := shutil.which(name, path=folders)) else []


def _builds(compiler: Command, filename: str, source: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, filename)
        path.write_text(source, encoding="utf-8")
        return _output([*compiler, str(path), "-o", str(path.with_suffix(".wasm"))]) is not None


def _output(command: Command) -> str | None:
    """Return what a command prints, or None if it fails."""
    # Left alone, Go would answer for whichever toolchain a nearby go.mod asks for.
    env = {**os.environ, "GOTOOLCHAIN": "local"}
    try:
        done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return done.stdout.decode(errors="replace").strip()
