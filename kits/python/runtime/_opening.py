"""Runs a script's opening, up to its last import, ahead of the rest, so that a host can keep the memory.

Every statement runs once, and in its place. One that needs the task, the time of day or entropy gets the real
thing, which wakes the run (sleep.c). The host then keeps the memory of the pause before.
"""

import _ast
import atexit
import gc
import itertools
import os
import sys

import _hermit

PAUSE = None
# A pause costs the host a copy of the memory.
MODULES_FOR_A_PAUSE = 10
# What these import only at their first call, and is safe to import sooner. It changes nothing but speed.
LATE = {
    "hermit": "json",
    "pydantic": "pydantic.main pydantic.fields pydantic.type_adapter",
    "pydantic_ai": "pydantic_ai.models.openai pydantic_ai.providers.openai "
    "pydantic_ai.models.anthropic pydantic_ai.providers.anthropic",
    "genai_prices": "genai_prices.data",
    "openai": "openai.resources.chat.chat openai.resources.responses.responses",
    "anthropic": "anthropic.resources.messages.messages",
    "anyio": "anyio._backends._asyncio",
}
# These draw entropy as they are imported, only to tell things apart in one process. A count will do.
NEED_NO_ENTROPY = {
    ("opentelemetry.context", "create_key"),
    ("openai.lib.bedrock", "<module>"),
    ("multiprocessing.process", "__init__"),
}
FUTURE_ANNOTATIONS = 0x1000000


def parts(source, path):
    """Yield code to run in __main__, and pauses."""
    *opening, rest = compiled(source, path)
    del sys.argv, sys.orig_argv
    sys.__getattr__ = missing_from_sys
    os.urandom = staticmethod(sparing(os.urandom))  # which, like a built-in, is never bound
    atexit.register(release_globals, path.rpartition("/")[0])  # the first, so it runs last
    _hermit.afterwards = []  # where @hermit.main leaves its function
    known = 0
    for code in opening:
        if len(sys.modules) >= known + MODULES_FOR_A_PAUSE and _hermit.asleep():
            known = len(sys.modules)
            yield PAUSE
        yield code
    if _hermit.asleep():
        if len(sys.modules) >= known + MODULES_FOR_A_PAUSE:
            yield PAUSE
        import_late()
        gc.collect()
        gc.freeze()  # later collections then skip all that was imported
        yield PAUSE
    read_arguments()
    yield rest
    for function in _hermit.afterwards:
        function()


def compiled(source, path):
    """The script, cut after each import at its top level."""
    groups = [[]]
    for statement in compile(source, path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True).body:
        groups[-1].append(statement)
        if is_import(statement) and getattr(statement, "module", "") != "__future__":
            # Led by this, no later string is taken for the docstring.
            groups.append([_ast.Pass(lineno=statement.end_lineno, col_offset=0)])
    codes, flags = [], 0
    for group in groups:
        codes.append(compile(_ast.Module(group, []), path, "exec", flags, dont_inherit=True))
        flags |= codes[-1].co_flags & FUTURE_ANNOTATIONS
    return codes


def is_import(statement):
    if isinstance(statement, _ast.Try):
        *before, last = statement.body  # as in `import yaml; HAS_YAML = True`
        return all(map(is_import, before)) and (is_import(last) or (before and isinstance(last, _ast.Assign)))
    return isinstance(statement, (_ast.Import, _ast.ImportFrom))


def import_late():
    for package, names in LATE.items():
        for name in names.split() if package in sys.modules else ():
            try:
                __import__(name)
            except Exception:  # if the script needs it, it meets this error itself
                continue


def release_globals(home):
    """Finalise the author's objects, such as open files, which their frozen modules would hold for ever.

    Thawing all would have Python take each library apart, which for a framework takes a second.
    """
    for module in [*sys.modules.values()]:
        names = vars(module) if type(module) is type(sys) else {}
        path = names.get("__file__") or ""
        if path.startswith(f"{home}/") and not path.startswith(f"{home}/site/"):
            for name in reversed([*names]):
                if name[:2] != "__" and is_instance(names.get(name)):
                    del names[name]
    gc.collect()


def is_instance(value):
    """Modules, classes, functions and constants stay, since a finaliser may use them."""
    return gc.is_tracked(value) and not isinstance(value, (type, type(sys), type(len), type(is_instance)))


def sparing(real):
    counts = itertools.count()

    def urandom(size, /):
        if _hermit.asleep():
            caller = sys._getframe(2 if sys._getframemodulename(1) == "uuid" else 1)
            if (caller.f_globals.get("__name__"), caller.f_code.co_name) in NEED_NO_ENTROPY:
                return next(counts).to_bytes(size)
        return real(size)

    return urandom


def missing_from_sys(name):
    if name not in ("argv", "orig_argv"):
        raise AttributeError(f"module 'sys' has no attribute {name!r}")
    read_arguments()
    return getattr(sys, name)


def read_arguments():
    if vars(sys).pop("__getattr__", None):
        given = _hermit.arguments().decode(errors="surrogateescape").split("\0")[:-1]
        vars(sys).setdefault("orig_argv", given)
        vars(sys).setdefault("argv", ["agent.py", *given[1:]])
