"""The memory of hermits that have started. The latest is at hand, since a batch wants it for each task."""

from wearer.native.engine import cache

_latest: tuple[str, bytes] | None = None


def keep(key: str, image: bytes) -> None:
    global _latest
    _latest = key, image
    cache.write(f"{key}.started", image)


def recall(key: str) -> bytes | None:
    global _latest
    if (latest := _latest) and latest[0] == key:
        return latest[1]
    if image := cache.read(f"{key}.started"):
        _latest = key, image
    return image
