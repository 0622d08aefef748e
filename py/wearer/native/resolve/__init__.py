"""From a name, which may be a path or a mounted id, to a card and its shell."""
