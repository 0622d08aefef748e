"""A hermit's files in a result: pictures as images, and others as resources, as far as there is room."""

from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

from mcp import types

from wearer.core.ports import Json
from wearer.core.runs.files import saved_file
from wearer.mcp.sizes import size

ATTACHED = "attached"  # the key under which they travel to the server, which sends them beside the JSON
_ROOM_FOR_PICTURES = 700_000  # bytes. As base64, that is within the megabyte that some clients stop at
ROOM_FOR_NAMES = 2500
_MOST_PICTURES = 10
_PICTURES = ("image/png", "image/jpeg")


class Files(NamedTuple):
    listed: Json  # by name. The last may be missing
    attached: list[Json]


def fitted(files: Mapping[str, bytes], run: str | None, room: int) -> Files:
    """`room` is for all but pictures, which clients do not count as text."""
    fit, picture_sizes = Files({}, []), list[int]()
    for name, data in files.items():
        if size([fit.listed, name]) > ROOM_FOR_NAMES:
            break
        block = _block(name, data, run) if len(data) <= _ROOM_FOR_PICTURES else None
        if block and block["type"] == "image":
            fits = len(picture_sizes) < _MOST_PICTURES and sum(picture_sizes, len(data)) <= _ROOM_FOR_PICTURES
            picture_sizes += [len(data)] * fits
        elif fits := block is not None and len(data) < room and size(block) <= room:
            room -= size(block)
        fit.listed[name] = {"size": len(data), "attached": fits}
        if block and fits:
            fit.attached.append(block)
    return fit


def as_block(block: Json) -> types.ImageContent | types.EmbeddedResource:
    return types.ImageContent(**block) if block["type"] == "image" else types.EmbeddedResource(**block)


def _block(name: str, data: bytes, run: str | None) -> Json:
    file = saved_file(name, data)
    kind = file["type"]
    if kind in _PICTURES:
        return {"type": "image", "data": file["base64"], "mime_type": kind}
    content = {"blob": file["base64"]} if kind == "application/octet-stream" else {"text": data.decode()}
    # Model APIs refuse an SVG as a picture, and a client that drew one might run its scripts.
    media_type = "text/plain" if kind == "image/svg+xml" else kind
    uri = f"hermit-wearer://runs/{run or 'unkept'}/{quote(name)}"
    return {"type": "resource", "resource": {"uri": uri, "mime_type": media_type, **content}}
