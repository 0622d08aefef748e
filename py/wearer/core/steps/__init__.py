"""A step in words, and a reply from a form, so that nobody has to read or type JSON."""
