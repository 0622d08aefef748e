"""A guest that asks, and then hands back pictures, a table, and files with scripts and addresses."""

import base64
import struct
import zlib

from support.talker import ask, mark, stderr, stdout, talker

CSV = "month,sales\nMay,12\nJune,<b>30</b>\n"
ANSWER = """Sales rose.

![Sales by month](chart.svg)

See [the table](sales.csv) and [the report](report.html). ![A dot](./out/dot.png)"""
# The colour at the middle of a picture, once it is drawn.
MIDDLE = """(picture) => {
  const pen = document.createElement("canvas").getContext("2d");
  pen.drawImage(picture, 0, 0, 20, 20);
  return [...pen.getImageData(10, 10, 1, 1).data];
}"""
GREEN = [0, 128, 0, 255]


def svg(url):
    return f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 160" onload="fetch('{url}/onload')">
<style>@import url({url}/style); text {{ font: 16px sans-serif }}</style>
<script>document.title = "ran"; fetch("{url}/script")</script><image href="{url}/image" width="1" height="1"/>
<foreignObject width="1" height="1">
<iframe xmlns="http://www.w3.org/1999/xhtml" src="{url}/frame"/></foreignObject>
<rect x="60" y="100" width="80" height="50" fill="teal"/>
<rect x="160" y="30" width="80" height="120" fill="green"/>
<text x="10" y="20">Sales</text></svg>"""


def report(url):
    return f'<!doctype html><script>fetch("{url}/html-script")</script><img src="{url}/html-image">'


def png():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    head, rows = struct.pack(">IIBBBBB", 16, 16, 8, 2, 0, 0, 0), (b"\0" + b"\0\x80\0" * 16) * 16
    parts = chunk(b"IHDR", head), chunk(b"IDAT", zlib.compress(rows)), chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(parts)


def saver(url):
    """Its card must have `asks`. Every address in its files is under `url`."""
    return talker(
        ask("Which year?"),
        mark("file", {"name": "chart.svg", "text": svg(url)}),
        mark("file", {"name": "out/dot.png", "base64": base64.b64encode(png()).decode()}),
        mark("file", {"name": "sales.csv", "text": CSV}),
        mark("file", {"name": "report.html", "text": report(url)}),
        stderr("A plain note.\n"),
        stdout(f"\n{ANSWER} ![Outside]({url}/markdown)"),
    )
