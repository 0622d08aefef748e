"""All of the hermit that needs no framework."""
