"""Carries the requests of ordinary HTTP clients through the seal: to `infer`, or to `http_get`."""

import os
import sys

CLIENTS = ("httpx", "httpx2", "urllib3", "urllib.request")  # requests sends through urllib3
# An SDK will not start without a key. Only models' keys are set, as a script may do without any other.
_PROVIDERS = "OPENAI ANTHROPIC AZURE_OPENAI CEREBRAS DEEPSEEK FIREWORKS GEMINI GROQ MISTRAL OPENROUTER"
_PROVIDERS += " TOGETHER XAI"


def install() -> None:
    """Call this before any of CLIENTS is imported."""
    for provider in _PROVIDERS.split():
        os.environ.setdefault(f"{provider}_API_KEY", "a-hermit-needs-no-key")
    os.environ.setdefault("AZURE_OPENAI_ENDPOINT", "https://wearer.invalid")
    os.environ.setdefault("OPENAI_AGENTS_DISABLE_TRACING", "1")  # given a key, it would upload each run
    sys.meta_path.insert(0, _Finder)


class _Finder:
    """Lets the usual finders find a client, and patches it as soon as it has run."""

    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> object:
        if name not in CLIENTS:
            return None
        specs = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not cls)
        spec = next(filter(None, specs), None)
        if spec and spec.loader:
            spec.loader = _Loader(spec.loader)
        return spec


class _Loader:
    def __init__(self, loader: object) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> object:
        return getattr(self._loader, name)

    def exec_module(self, module: object) -> None:
        from _bridge.clients import PATCHES

        self._loader.exec_module(module)
        PATCHES[module.__name__](module)
