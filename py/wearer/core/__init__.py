"""The rules, for both hosts. Nothing here does I/O: it calls the interfaces in `ports.py`."""
