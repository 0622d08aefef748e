"""Both hosts, as a test of kept memory sees them. A result's `first` is that of its `starting` event."""

import threading
from contextlib import contextmanager

import wearer
from support import pages
from wearer.core.policy import budget
from wearer.native.engine import started

WEAR = """async ([options, stopAt]) => {
  const [firsts, stop] = [[], new AbortController()];
  const onEvent = (event) => {
    if (event.type === "starting") firsts.push(event.first);
    if (event.type === stopAt) stop.abort();
  };
  return { ...(await wearer.wear({ ...options, onEvent, signal: stop.signal })), first: firsts[0] ?? null };
}"""
CACHE = "await caches.open(`hermit-wearer:started:${new URL('.', location)}`)"
STORED = f"""async (count) => {{
  while ((await ({CACHE}).keys()).length < count) await new Promise((resolve) => setTimeout(resolve));
}}"""
EMPTY = (
    f"async () => {{ const cache = {CACHE}; for (const key of await cache.keys()) await cache.delete(key) }}"
)
SPOIL = f"""async (how) => {{
  const cache = {CACHE};
  const keys = await cache.keys();
  const entries = await Promise.all(keys.map((key) => cache.match(key)));
  const bodies = await Promise.all(entries.map((entry) => entry.blob()));
  for (const [n, key] of keys.entries()) {{
    const from = how === "swapped" ? 1 - n : n;
    const parts = {{ cut: [bodies[n].slice(0, -9)], changed: [bodies[n].slice(0, -1), "!"] }}[how];
    await cache.put(key, new Response(new Blob(parts ?? [bodies[from]]), entries[from]));
  }}
}}"""
HURRY = """() => {
  const real = (window.realTimeout = setTimeout);
  window.setTimeout = (work, ms) => real(work, ms > 120_000 && ms < 121_000 ? ms - 120_000 : ms);
}"""


class Terminal:
    def __init__(self, folder, monkeypatch):
        self._folder, self._monkeypatch = folder, monkeypatch

    def wear(self, stop_at=None, **options):
        firsts, stop = [], threading.Event()

        def hear(event):
            if event["type"] == "starting":
                firsts.append(event["first"])
            if event["type"] == stop_at:
                stop.set()

        return vars(wearer.wear(**options, on_event=hear, signal=stop)) | {"first": next(iter(firsts), None)}

    def use_empty_storage(self):
        self._monkeypatch.setenv("WEARER_CACHE", str(self._folder))

    def come_back(self, entries):
        assert len(list(self._folder.glob("*.started"))) == entries
        self._monkeypatch.setattr(started, "_latest", None)

    def spoil(self, how):
        first, second = self._folder.glob("*.started")
        one, other = first.read_bytes(), second.read_bytes()
        for path, own, foreign in (first, one, other), (second, other, one):
            path.write_bytes({"cut": own[:-9], "changed": own[:-1] + b"!", "swapped": foreign}[how])

    @contextmanager
    def hurried(self):
        self._monkeypatch.setattr(budget, "START_SECONDS", 0)
        yield


class Page:
    def __init__(self, page, site):
        self._page, self._site = page, site

    def wear(self, stop_at=None, **options):
        return self._page.evaluate(WEAR, [options, stop_at])

    def use_empty_storage(self):
        self.come_back(0)  # so that nothing is still being written
        self._page.evaluate(EMPTY)

    def come_back(self, entries):
        self._page.evaluate(STORED, entries)
        pages.open_api(self._page, self._site)

    def spoil(self, how):
        self._page.evaluate(SPOIL, how)

    @contextmanager
    def hurried(self):
        self._page.evaluate(HURRY)
        yield
        self._page.evaluate("() => { window.setTimeout = realTimeout }")
