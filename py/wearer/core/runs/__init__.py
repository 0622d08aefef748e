"""What happened: running a shell, its journal, and proofs."""
