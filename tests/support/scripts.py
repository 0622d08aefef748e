"""Python hermits' source, wheels, and a package index that serves them."""

import hashlib
import io
import os
import zipfile
from importlib import metadata

from support.loopback import Loopback, Reply
from wearer.packing.index import Listed


def script(body, *card, dependencies=()):
    """The card's lines begin at line 4, and the body at line 5 + len(card)."""
    lines = ["/// script", f"dependencies = {list(dependencies)!r}", "[tool.hermit]", *card, "///"]
    return "".join(f"# {line}\n" for line in lines) + body + "\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / "agent.py"


def wheel(name, version, files, *headers, tag="py3-none-any"):
    """Its file's name, and its bytes."""
    info, content = f"{name}-{version}.dist-info", io.BytesIO()
    about = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *headers, ""]
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(f"{info}/METADATA", "\n".join(about))
        archive.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
        archive.writestr(f"{info}/RECORD", "")
        for path, text in files.items():
            archive.writestr(path, text)
    return f"{name}-{version}-{tag}.whl", content.getvalue()


def installed_wheel(name):
    """A real package's wheel, made again from what it installed."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in metadata.files(name):
            if file.suffix not in (".pyc", ".so", ".pyd") and ".." not in file.parts:
                archive.writestr(file.as_posix(), file.read_binary())
    return f"{name.replace('-', '_')}-{metadata.version(name)}-py3-none-any.whl", content.getvalue()


class Shelf:
    """An index with no server."""

    def __init__(self, *wheels):
        self.wheels, self.downloads = dict(wheels), []

    def files(self, project):
        return [Listed(name, "") for name in self.wheels]

    def download(self, file, limit):
        self.downloads.append(file.name)
        return self.wheels[file.name] if len(self.wheels[file.name]) <= limit else None


class PackageIndex(Loopback):
    def add(self, file, content):
        self.routes[f"/files/{file}"] = content
        path = f"/simple/{file.partition('-')[0].replace('_', '-')}/"
        link = f'<a href="/files/{file}#sha256={hashlib.sha256(content).hexdigest()}">{file}</a>'
        earlier = self.routes[path].body if path in self.routes else ""
        self.routes[path] = Reply(earlier + link, headers={"content-type": "text/html"})

    @property
    def downloads(self):
        return [
            seen.path.removeprefix("/files/") for seen in self.requests if seen.path.startswith("/files/")
        ]

    def make_the_only_one(self, monkeypatch):
        for name in [name for name in os.environ if name.startswith("PIP_")]:
            monkeypatch.delenv(name)
        settings = {"CONFIG_FILE": os.devnull, "INDEX_URL": f"{self.url}/simple"}
        for name, value in settings.items():
            monkeypatch.setenv(f"PIP_{name}", value)
