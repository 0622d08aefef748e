"""Compiles each module once, for all processes."""

import contextlib
import hashlib

import wasmtime

from wearer.native.engine import cache

MIN_MODULE = 64 << 10  # anything smaller compiles at once


def compile_once(engine: wasmtime.Engine, module: bytes) -> wasmtime.Module:
    if len(module) < MIN_MODULE:
        return wasmtime.Module(engine, module)
    name = f"{hashlib.sha256(module).hexdigest()}.compiled"
    if code := cache.read(name):
        # wasmtime itself refuses what another version or processor compiled.
        with contextlib.suppress(wasmtime.WasmtimeError):
            return wasmtime.Module.deserialize(engine, code)
    compiled = wasmtime.Module(engine, module)
    cache.write(name, compiled.serialize())
    return compiled
