"""Fetch and unpack the upstream sources of the Python runtime, each pinned by its hash."""

import hashlib
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from scripts import toolchains
from scripts.runtime import patches

SUITE = "trixie"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


@dataclass(frozen=True)
class Source:
    folder: str
    package: str
    sha256: str
    binary: bool = False
    version: str = ""  # of a Python distribution, which comes from the package index


# Debian's source packages carry the upstream tarballs, which outlive Debian's own revisions.
FROM_DEBIAN = (
    Source("cpython", "python3.13", "93e583f243454e6e9e4588ca2c2662206ad961659863277afcdb96801647d640"),
    Source("zlib", "zlib", "60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb"),
    Source("bzip2", "bzip2", "ab5a03176ee106d3f0fa90e381da478ddae405918153cca248e682cd0c4a2269"),
    Source("xz", "xz-utils", "0b54f79df85912504de0b14aec7971e3f964491af1812d83447005807513cd9e"),
    Source("sqlite", "sqlite3", "d0cdd2ece271b29e7ce18095745d892517ee26d0f270065b3a25c2e9eb11639c"),
    Source("libc", "wasi-libc", "b7716260051d289248b7667f81fa2792c125d888ff51da3fa09c6272cc0bd11d", True),
)
DISTRIBUTIONS = tuple(
    Source(f"rust/{name}", name, sha256, version=version)
    for name, version, sha256 in (
        ("pydantic-core", "2.50.5", "1e740886083ff95530d694e6a3f09ed914bcf92a496d16acd307c6c3484fc36d"),
        ("jiter", "0.21.0", "7c16b3907517644790b72a5c1616096caf355a018ef4431273b15493ce0b1eb8"),
        ("rpds-py", "2026.9.1", "4793ef7f78268b124b73fa933440f01d258bbae01de9fa53e9080c9ab0425a12"),
    )
)


def unpack(tree: Path) -> None:
    """Give each source its folder in `tree`, with our patches, unless it has one."""
    for source in (*FROM_DEBIAN, *DISTRIBUTIONS):
        folder = tree / source.folder
        if folder.exists():
            continue
        archive = _obtain(source)
        partial = tree / "partial"
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        if source.binary:
            subprocess.run(["dpkg-deb", "--extract", archive, partial], check=True)
        else:
            subprocess.run(["tar", "-xf", archive, "--strip-components=1", "-C", partial], check=True)
        patches.apply(source.folder, partial)
        folder.parent.mkdir(exist_ok=True)
        partial.rename(folder)


def _obtain(source: Source) -> Path:
    downloads = toolchains.cache("runtime-downloads")
    downloads.mkdir(exist_ok=True)

    def find() -> Path | None:
        files = (path for path in downloads.iterdir() if path.is_file())
        return next((p for p in files if hashlib.sha256(p.read_bytes()).hexdigest() == source.sha256), None)

    if not find():
        (_from_index if source.version else _from_debian)(source, downloads)
    if found := find():
        return found
    raise toolchains.ToolMissing(
        f"The download of {source.package} gave no file with SHA-256 {source.sha256}. "
        f"Put that file in {downloads}, or pin a newer one in {__name__}."
    )


def _from_debian(source: Source, downloads: Path) -> None:
    apt = _private_apt(downloads / "apt")
    fetch = ["download"] if source.binary else ["source", "--download-only"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, *fetch, source.package], cwd=downloads, check=True)


def _from_index(source: Source, downloads: Path) -> None:
    # pip runs the package's build backend to read its name. So it checks the hash first, and needs cargo.
    wanted = downloads / "requirements.txt"
    wanted.write_text(f"{source.package}=={source.version} --hash=sha256:{source.sha256}", encoding="utf-8")
    pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", f"--no-binary={source.package}"]
    path = f"{toolchains.runtime_cargo().parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run([*pip, "-r", wanted], cwd=downloads, env={**os.environ, "PATH": path}, check=True)


def _private_apt(state: Path) -> list[str]:
    """Return apt-get for SUITE, at the mirror that this machine uses. The machine's lists are left alone."""
    ask = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    mirrors = subprocess.run(ask, capture_output=True, text=True, check=True).stdout.split()
    if not mirrors:
        raise toolchains.ToolMissing("apt knows no Debian mirror. On Debian 12, run: apt-get update")
    (state / "lists/partial").mkdir(parents=True, exist_ok=True)
    lines = (f"{kind} [signed-by={KEYRING}] {mirrors[0]} {SUITE} main\n" for kind in ("deb", "deb-src"))
    (state / "sources.list").write_text("".join(lines), encoding="utf-8")
    options = {
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": "/dev/null",
        "Dir::State::Lists": state / "lists",
        "Dir::Cache": state,
    }
    return ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in options.items())]
