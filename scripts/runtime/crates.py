"""Compile the Rust extension modules for WASI, as one static library."""

import os
import re
import subprocess
import tomllib
from collections.abc import Iterator
from pathlib import Path

from scripts import toolchains
from scripts.runtime.compiler import run

TARGET = "wasm32-wasip1"
LIBRARY = f"rust/target/{TARGET}/release/libextensions.a"
PROJECTS = ("pydantic-core", "jiter", "rpds-py")
WORKSPACE = {
    "Cargo.toml": """
[package]
name = "extensions"
edition = "2024"

[lib]
path = "lib.rs"
crate-type = ["staticlib"]

[dependencies]
pydantic-core = { path = "pydantic-core" }
jiter-python = { path = "jiter/crates/jiter-python" }
rpds-py = { path = "rpds-py" }

[workspace]
exclude = ["pydantic-core", "jiter", "rpds-py"]

[profile.release]
opt-level = "s"
panic = "abort"
lto = "fat"
codegen-units = 1
""",
    "lib.rs": "extern crate _pydantic_core;\nextern crate jiter_python;\nextern crate rpds_py;\n",
    "pyo3.cfg": """implementation=CPython
version=3.13
shared=false
abi3=false
pointer_width=32
suppress_build_script_link_lines=true
""",
}


def compile_extensions(tree: Path) -> None:
    """Build LIBRARY. It takes minutes, so a tree that has it is left alone."""
    if (tree / LIBRARY).exists():
        return
    folder = tree / "rust"
    for name, text in WORKSPACE.items():
        (folder / name).write_text(text, encoding="utf-8")
    _pin(folder)
    _cargo(folder, "build", "--release", f"--target={TARGET}", "-Zbuild-std=std,panic_abort")


def write_seeds(tree: Path) -> Path:
    """Return a C file that answers Rust's calls of random_get, whose symbols only the library can tell."""
    symbols = run(tree, "llvm-nm-19", "--undefined-only", "--just-symbol-name", LIBRARY).split()
    lines = ["int hash_seed(char *, unsigned);"]
    for name in sorted({name for name in symbols if name.endswith("random_get")}):
        lines.append(f"int {name}(char *seed, unsigned size) {{ return hash_seed(seed, size); }}")
    (tree / "rust/seeds.c").write_text("\n".join(lines), encoding="utf-8")
    return tree / "rust/seeds.c"


def compiled_sources(tree: Path) -> Iterator[Path]:
    """The first source file of each crate that was compiled for WASI."""
    for rule in (tree / LIBRARY).parent.glob("deps/*.d"):
        yield tree / "rust" / re.split(r"(?<!\\)\s", rule.read_text(encoding="utf-8"))[1].replace("\\ ", " ")


def _pin(folder: Path) -> None:
    """Take each crate at a version and hash that one of the projects locks."""
    allowed = {pin for project in PROJECTS for pin in _locked(folder / project)}
    # Cargo takes one version from each compatible series.
    ordered = sorted(allowed, key=lambda pin: [int(number) for number in re.findall(r"\d+", pin[1])])
    newest = {(pin[0], *re.findall(r"^[0.]*\d+", pin[1])): pin for pin in ordered}
    del newest["getrandom", "0.3"]  # ahash would be given both this and 0.4, under one name
    entries = (
        f'[[package]]\nname = "{name}"\nversion = "{version}"\nsource = "{source}"\nchecksum = "{sha256}"\n'
        for name, version, source, sha256 in newest.values()
    )
    (folder / "Cargo.lock").write_text("\n".join(["version = 4\n", *entries]), encoding="utf-8")
    _cargo(folder, "fetch", f"--target={TARGET}")
    if loose := {*_locked(folder)} - allowed:
        raise RuntimeError(f"No project locks these crates: {sorted(pin[:2] for pin in loose)}")


def _locked(folder: Path) -> Iterator[tuple[str, str, str, str]]:
    for crate in tomllib.loads((folder / "Cargo.lock").read_text(encoding="utf-8"))["package"]:
        if "checksum" in crate:
            yield crate["name"], crate["version"], crate["source"], crate["checksum"]


def _cargo(folder: Path, *arguments: str) -> None:
    programs = toolchains.runtime_cargo().parent
    # The way to the registry is the caller's. Nothing else of theirs may change the output.
    theirs = ("RUST", "CARGO_PROFILE", "CARGO_BUILD", "CARGO_TARGET", "CARGO_INCREMENTAL", "PYO3")
    env = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
    env |= {
        "PATH": f"{programs}{os.pathsep}{env['PATH']}",
        "PYO3_CONFIG_FILE": str(folder / "pyo3.cfg"),
        "RUSTC_BOOTSTRAP": "1",  # to compile Rust's own library, which conda-forge has not built for WASI
        "CARGO_ENCODED_RUSTFLAGS": "-Zlocation-detail=none",  # or each panic would hold a path of the machine
    }
    subprocess.run([programs / "cargo", *arguments], cwd=folder, env=env, check=True)
