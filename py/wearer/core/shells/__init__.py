"""What is in a hermit's .wasm file."""
