"""A host of the site that can be stopped, started at the same address, and given another release."""

import base64
import hashlib
import json
import mimetypes
import re
import socket

from support.loopback import Loopback, Reply


def next_release(files):
    """As after a change to every script, to the worker and to the reader of documents."""

    def renamed(text):
        text = re.sub(rb"(-[A-Z0-9]{8})\.(js|css)", rb"\1-next.\2", text)
        return re.sub(rb"(runtime/(?:worker|bundle-documents)-\w+)\.bin", rb"\1-next.bin", text)

    files = {
        renamed(path.encode()).decode(): renamed(data)
        if path.endswith((".js", ".html", "release.json"))
        else data
        for path, data in files.items()
    }
    release = json.loads(files["release.json"])
    for path, said in release["files"].items():
        said["integrity"] = f"sha256-{base64.b64encode(hashlib.sha256(files[path]).digest()).decode()}"
    return files | {"release.json": json.dumps(release).encode()}


class Deployment:
    """`files` has the bytes, or a whole reply, for each path. Nothing may enter the browser's own cache."""

    def __init__(self, folder):
        paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".whl")
        self.files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
        self.asked, self._port = [], 0
        self.start()

    def start(self):
        with socket.create_server(("127.0.0.1", self._port)) as listener:
            self._server = Loopback({"*": self._file}, listener)
        self._port, self.url = self._server.port, f"{self._server.url}/site"

    def stop(self):
        self._server.close()

    def _file(self, seen):
        path = seen.path.removeprefix("/site/") or "index.html"
        self.asked.append(path)
        found = self.files.get(path, Reply(status=404))
        kind = mimetypes.guess_type(path)[0] or "text/plain"
        return found if isinstance(found, Reply) else Reply(found, headers={"content-type": kind})
