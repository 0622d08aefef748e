"""What a publisher promises: cards, indexes, the roster, and the way from a name to a verified shell."""
