"""Scanning on this computer: each dependency's file once, and in the guest what this Python cannot parse."""

import hashlib
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from wearer.native.authoring.cache import Cache
from wearer.packing import scanner
from wearer.packing.runtime import Runtime
from wearer.packing.scanner import GUEST_SYNTAX, Scan, scan, scan_from_json


class Scans:
    def __init__(self, runtime: Runtime, cache: Cache) -> None:
        self._runtime, self._cache = runtime, cache
        self._edition = hashlib.sha256(Path(scanner.__file__).read_bytes()).hexdigest()

    def __call__(self, sources: Sequence[bytes], thorough: bool) -> list[Scan]:
        if thorough:  # the author's own files, which change
            return self._afresh(sources, thorough)
        keys = [self._edition + hashlib.sha256(source).hexdigest() for source in sources]
        known = {
            key: scan_from_json(json.loads(kept)) for key in keys if (kept := self._cache.get("scan", key))
        }
        unread = {key: source for key, source in zip(keys, sources, strict=True) if key not in known}
        for key, found in zip(unread, self._afresh(list(unread.values()), thorough), strict=True):
            known[key] = found
            if not found.error:
                self._cache.put("scan", key, json.dumps(found).encode())
        return [known[key] for key in keys]

    def _afresh(self, sources: Sequence[bytes], thorough: bool) -> list[Scan]:
        scans = [scan(source, thorough) for source in sources]
        doubted = [n for n, each in enumerate(scans) if each.error]
        if doubted and sys.version_info < GUEST_SYNTAX:
            from wearer.native.authoring.guest_scanner import scan_in_guest

            judged = scan_in_guest(self._runtime, [sources[n] for n in doubted], thorough)
            for n, each in zip(doubted, judged or [], strict=False):
                scans[n] = each
        return scans
