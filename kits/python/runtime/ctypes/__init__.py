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


def __getattr__(name):
    # What only Windows has is how libraries tell that they are there.
    if name.lower().startswith(("win", "ole")):
        raise AttributeError(name)
    return globals().setdefault(name, _named(name))


POINTER = ARRAY = CFUNCTYPE = PYFUNCTYPE = _combined
_Pointer, _SimpleCData, _CFuncPtr = map(_named, ("Pointer", "SimpleCData", "CFuncPtr"))
_TYPES = "bool byte char char_p double float int long longlong short size_t ssize_t ubyte uint ulong"
_TYPES += " ulonglong ushort void_p wchar wchar_p int8 int16 int32 int64 uint8 uint16 uint32 uint64"
_OTHERS = "ARRAY ArgumentError Array CDLL CFUNCTYPE POINTER Structure Union addressof byref cast cdll"
_OTHERS += " create_string_buffer memmove pointer py_object pythonapi sizeof string_at"
__all__ = [*(f"c_{name}" for name in _TYPES.split()), *_OTHERS.split()]
