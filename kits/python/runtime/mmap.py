"""Stands in for `mmap`, which WASI lacks."""

from _limits import MAPPING, refusing

ACCESS_DEFAULT, ACCESS_READ, ACCESS_WRITE, ACCESS_COPY = range(4)
MAP_SHARED, MAP_PRIVATE, PROT_READ, PROT_WRITE = 1, 2, 1, 2
PAGESIZE = ALLOCATIONGRANULARITY = 65536
error = OSError


class mmap:
    __init__ = refusing(OSError, MAPPING)
