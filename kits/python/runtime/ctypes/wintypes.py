from ctypes import _named as __getattr__  # noqa: F401
