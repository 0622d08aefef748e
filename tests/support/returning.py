"""One browser profile for many tests: that of a visitor who has Python already, and nothing else of ours.

Fetching and compiling Python costs more than most tests do. Here its files stay in Cache Storage, and all
pages of the site share a process, where one open page keeps its compiled code alive.
"""

import contextlib

import pytest

from support import pages

_ALL_BUT_THE_CACHE = "file_systems,indexeddb,local_storage"
# So that a test can still see whether anything more is fetched.
_KEEP_ONLY_THE_FIRST_LOAD = """async () => {
  for (const name of await caches.keys()) {
    const cache = await caches.open(name);
    for (const {url} of await cache.keys())
      if (!/runtime.(worker|unpacker|python|snapshot)-/.test(url)) await cache.delete(url);
  }
}"""


def _origin(url):
    return "/".join(url.split("/")[:3])


class ReturningVisitor:
    def __init__(self, browser, site):
        self.context = browser.new_context(service_workers="block")
        self._keeper = pages.open_api(self.context.new_page(), site)
        self._keeper.evaluate("wearer.pythonRuntime().then(() => {})")
        self._devtools = self.context.new_cdp_session(self._keeper)

    @contextlib.contextmanager
    def visit(self):
        """The context, which is afterwards as it was."""
        context, origins = self.context, set()

        def watch(page):
            page.on("framenavigated", lambda frame: origins.add(_origin(frame.url)))

        def undone_later(add):
            return lambda *args, **options: undo.enter_context(add(*args, **options))

        def listen(event, listener, on=context.on):
            on(event, listener)
            undo.callback(context.remove_listener, event, listener)

        with contextlib.ExitStack() as undo, pytest.MonkeyPatch.context() as patch:
            for name in "add_init_script", "expose_function":
                patch.setattr(context, name, undone_later(getattr(context, name)))
            patch.setattr(context, "on", listen)
            context.on("page", watch)
            yield context
            for page in context.pages:
                if page is not self._keeper:
                    page.close()
        context.unroute_all(behavior="ignoreErrors")
        context.clear_permissions()
        context.clear_cookies()
        self._forget(origin for origin in origins if origin.startswith("http"))

    def _forget(self, origins):
        for origin in origins:
            kinds = _ALL_BUT_THE_CACHE if origin == _origin(self._keeper.url) else "all"
            self._devtools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": kinds})
        self._keeper.evaluate(_KEEP_ONLY_THE_FIRST_LOAD)
        self._devtools.send("Network.clearBrowserCache")
