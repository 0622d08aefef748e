"""A shell that holds this module has the larger interpreter. Each module that needs that one imports this."""
