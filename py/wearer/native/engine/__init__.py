"""Running a guest on wasmtime."""
