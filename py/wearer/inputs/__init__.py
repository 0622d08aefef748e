"""Reading the wearer's files: documents as a task, and data as tables."""
