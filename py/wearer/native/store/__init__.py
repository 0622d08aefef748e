"""What is kept under WEARER_HOME, and proofs as files."""
