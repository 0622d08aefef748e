"""Words an uncaught exception, in terms of the author's own files."""

import sys
import traceback

from _limits import C_EXTENSIONS, UNAVAILABLE, USELESS

OURS = ("_amendments_", "_boot.py", "_limits.py", "_opening.py", "_in_place.py")


def describe(error, home):
    if isinstance(error, ModuleNotFoundError) and error.name:
        error.add_note(_advice(error.name))
    report = traceback.TracebackException.from_exception(error, compact=True)
    pending = [report]
    for each in pending:
        each.stack[:] = [frame for frame in each.stack if not frame.filename.startswith(OURS)]
        pending += filter(None, [each.__cause__, each.__context__, *(each.exceptions or ())])
    return "".join(report.format()).replace(f'File "{home}/', 'File "')


def _advice(name):
    top = name.partition(".")[0]
    if known := UNAVAILABLE.get(name) or UNAVAILABLE.get(top) or USELESS.get(name):
        return known
    packed = f"Only what an import statement names is packed: add `import {name}` to the script."
    return packed if top in sys.stdlib_module_names else f"{packed} {C_EXTENSIONS}"
