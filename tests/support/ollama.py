"""Real Ollama on a loopback port, serving a real, tiny model."""

import hashlib
import os
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from scripts import toolchains

SOURCE = "https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main"
FILES = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "model.safetensors",
)

# The model rambles, so replies are capped. top_k turns sampling off, as the /v1 API overrides a
# temperature set here. A penalty on repeats would stop the model from copying a number.
MODELFILE = '''FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER stop <|im_start|>
PARAMETER num_predict 64
PARAMETER top_k 1
PARAMETER repeat_penalty 1
'''
# Tagged by its recipe, so that a changed recipe is never served from an old import.
MODEL = f"smollm2-135m:{hashlib.sha256(MODELFILE.encode()).hexdigest()[:8]}"
START_SECONDS = 60


@dataclass(frozen=True)
class Ollama:
    url: str
    model: str
    gguf: Path


@contextmanager
def real_ollama(origins: str | Iterable[str] | None = None, context: int = 0) -> Iterator[Ollama]:
    """Serve SmolLM2. Pages on loopback may always call it, and so may those on `origins`.

    A `context` of 0 leaves Ollama its default.
    """
    program = toolchains.ollama()
    address = f"127.0.0.1:{free_port()}"
    with tempfile.TemporaryDirectory() as home:
        env = {
            **{name: value for name, value in os.environ.items() if not name.startswith("OLLAMA_")},
            # Ollama keeps a key and settings in the home folder; the user's stay out of it.
            "HOME": home,
            "USERPROFILE": home,
            "OLLAMA_HOST": address,
            "OLLAMA_MODELS": str(toolchains.cache("ollama-models")),
            "OLLAMA_ORIGINS": origins if isinstance(origins, str) else ",".join(origins or ()),
            "OLLAMA_CONTEXT_LENGTH": str(context),
            "OLLAMA_NO_CLOUD": "1",
            # Pruning at start would delete the blobs of an import under way in another process.
            "OLLAMA_NOPRUNE": "1",
        }
        with (
            httpx.Client(base_url=f"http://{address}", trust_env=False, timeout=30) as api,
            _serving(program, env, api, Path(home, "server.log")),
        ):
            with toolchains.locked("ollama-models"):
                if api.post("/api/show", json={"model": MODEL}).is_error:
                    _import_model(program, env)
            yield Ollama(f"http://{address}/v1", MODEL, _gguf(api))


@contextmanager
def _serving(program: Path, env: dict[str, str], api: httpx.Client, log: Path) -> Iterator[None]:
    with log.open("wb") as sink:
        server = subprocess.Popen([program, "serve"], env=env, stdout=sink, stderr=sink)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not _answers(api):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"Ollama did not start:\n{log.read_text(errors='replace')[-2000:]}")
            time.sleep(0.1)
        yield
    finally:
        # Asked politely, it also stops the process that runs the model.
        server.terminate()
        try:
            server.wait(15)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()


def _answers(api: httpx.Client) -> bool:
    try:
        return api.get("/api/version").is_success
    except httpx.TransportError:
        return False


def _import_model(program: Path, env: dict[str, str]) -> None:
    # Beside the models, because the system's temporary folder may be held in memory.
    with tempfile.TemporaryDirectory(dir=env["OLLAMA_MODELS"]) as folder:
        for name in FILES:
            _download(f"{SOURCE}/{name}", Path(folder, name))
        Path(folder, "Modelfile").write_text(MODELFILE, encoding="utf-8", newline="\n")
        done = subprocess.run(
            [program, "create", MODEL], cwd=folder, env=env, capture_output=True, check=False
        )
    if done.returncode:
        raise RuntimeError(
            f"Ollama could not import {MODEL}:\n{done.stderr.decode(errors='replace')[-2000:]}"
        )


def _download(url: str, path: Path) -> None:
    with httpx.stream("GET", url, follow_redirects=True, timeout=300) as response, path.open("wb") as file:
        response.raise_for_status()
        file.writelines(response.iter_bytes())


def _gguf(api: httpx.Client) -> Path:
    modelfile = api.post("/api/show", json={"model": MODEL}).raise_for_status().json()["modelfile"]
    return Path(re.findall(r"^FROM (.+)$", modelfile, re.MULTILINE)[0])


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
