"""A batch for each model, whose answers are judged. docs/evidence.md describes it."""
