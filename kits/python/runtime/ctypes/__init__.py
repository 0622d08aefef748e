"""Stands in for `ctypes`. C types can be named, combined and subclassed, but not made or called."""

from _limits import C_EXTENSIONS, refusing


class ArgumentError(Exception):
    pass


class _Type(type):
    __call__ = refusing(OSError, C_EXTENSIONS)

    def __mul__(cls, length):
        return cls

    def __getattr__(cls, name):
        return _named(name)

    __rmul__ = __mul__


def _named(name):
    if name.startswith("_"):
        raise AttributeError(name)
    return _Type(name, (), {})


def _combined(*types, **options):
    return _named("type")


def sizeof(kind):
    """Libraries work out the limits of numbers from this."""
    for size, names in _SIZES.items():
        if getattr(kind, "__name__", "").removeprefix("c_") in names.split():
            return size
    raise OSError(C_EXTENSIONS)


def __getattr__(name):
    # What only Windows has is how libraries tell that they are there.
    if name.lower().startswith(("win", "ole")):
        raise AttributeError(name)
    return globals().setdefault(name, _named(name))


POINTER = ARRAY = CFUNCTYPE = PYFUNCTYPE = _combined
_Pointer, _SimpleCData, _CFuncPtr = map(_named, ("Pointer", "SimpleCData", "CFuncPtr"))
_SIZES = {
    1: "bool byte ubyte char int8 uint8",
    2: "short ushort int16 uint16",
    4: "int uint long ulong float size_t ssize_t void_p char_p wchar wchar_p int32 uint32",
    8: "longlong ulonglong double int64 uint64",
}
_TYPES = " ".join(_SIZES.values())
_OTHERS = "ARRAY ArgumentError Array CDLL CFUNCTYPE POINTER Structure Union addressof byref cast cdll"
_OTHERS += " create_string_buffer memmove pointer py_object pythonapi sizeof string_at"
__all__ = [*(f"c_{name}" for name in _TYPES.split()), *_OTHERS.split()]
