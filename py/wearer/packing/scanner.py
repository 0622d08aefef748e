"""Reads what a Python file imports and uses, without running it.

It and `signature` import nothing else of ours, as a packer whose Python is older than the guest's runs them
in the guest.
"""

import ast
import re
import warnings
from typing import Any, NamedTuple

from wearer.packing.signature import Signature, bound_name, read_signature

GUEST_SYNTAX = (3, 13)
INPUT = "builtins.input"  # where a file has a variable of that name, only a call is taken to mean this
_IMPORTERS = ("importlib.import_module", "__import__")
_FINDERS = (
    "importlib.util.find_spec",
    "pkgutil.iter_modules",
    "pkgutil.walk_packages",
    "pkgutil.resolve_name",
)
_PACKAGE_READERS = ("importlib.resources.", "pkgutil.get_data")
_METADATA_READERS = ("importlib.metadata.", "importlib_metadata.")
_IMPORTS_BY_CALL = re.compile(rb"importlib|__import__|pkgutil")
# A module's own __getattr__ may import anything, through a helper that lies in another package.
_LAZY = re.compile(rb"^ *def __getattr__\(\s*\w+\s*(?::[^,)]+)?\)|^__getattr__\b", re.M)
_MODULE_NAME = re.compile(r"[A-Za-z_]\w*(?:\.\w+)*", re.A)
_SENDERS = ("urllib.request.urlopen", "urllib.request.Request")
_PLATFORM_TESTS = ("sys.platform", "sys.version", "sys.implementation", "os.name", "platform.")
_MAY_NOT_RUN = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.For, ast.While, ast.Match, ast.IfExp)
_EXPECTED = {
    "Exception",
    "BaseException",
    "ImportError",
    "ModuleNotFoundError",
    "OSError",
    "FileNotFoundError",
}


class Mention(NamedTuple):
    """`kind` is one of these, and decides what `name` is.

    import: a module, with leading dots if relative. from: the same, then a colon and one name taken from it.
    use, call: a dotted name in an imported module. read, write: a file. metadata: a distribution.
    dynamic: nothing, as a module's name is computed. text: a text in such a file, which may be that name.
    send: nothing, as urllib is given a body to send.
    """

    kind: str
    name: str
    line: int
    guarded: bool  # the code expects that this may fail, or does it only on some platforms
    deferred: bool  # it does not happen merely because the file is imported


class Scan(NamedTuple):
    mentions: list[Mention]
    error: str = ""
    line: int = 0
    signature: Signature | None = None  # of the function under @hermit.main


def scan_from_json(fields: list[Any]) -> Scan:
    mentions, error, line, signature = fields
    return Scan([Mention(*each) for each in mentions], error, line, signature and Signature(*signature))


def scan(source: bytes, thorough: bool = True) -> Scan:
    """Unless `thorough`, it is sure to find only imports, which is several times quicker."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, feature_version=GUEST_SYNTAX)
            if thorough:  # finds more, such as `return` outside a function
                compile(source, "", "exec", dont_inherit=True)
    except SyntaxError as error:
        return Scan([], f"{type(error).__name__}: {error.msg}", error.lineno or 1)
    except (ValueError, RecursionError, MemoryError) as error:
        return Scan([], f"Python cannot compile this file ({type(error).__name__}). Simplify it", 1)
    lazy = bool(_LAZY.search(source))
    reader = _Reader(tree, thorough, thorough or lazy or bool(_IMPORTS_BY_CALL.search(source)))
    mentions = reader.mentions + [Mention("dynamic", "", 1, True, True)] * lazy
    unwanted = set() if thorough else {"use", "call", "read", "write", "send"}
    if thorough or not any(each.kind == "dynamic" for each in mentions):
        unwanted.add("text")
    signature = read_signature(tree, reader.dotted) if thorough else None
    return Scan([each for each in mentions if each.kind not in unwanted], signature=signature)


class _Reader:
    def __init__(self, tree: ast.Module, may_be_main: bool, expressions: bool) -> None:
        self._may_be_main, self._statements = may_be_main, len(tree.body)
        self._skipped = () if expressions else (ast.expr,)
        self._names = {"input": INPUT}
        self._has_own_input = False
        found: list[tuple[ast.AST, bool, bool]] = []
        waiting: list[tuple[ast.AST, bool, bool]] = [(tree, False, False)]
        while waiting:  # not by recursion, whose limit differs from host to host
            node, guarded, deferred = waiting.pop()
            found.append((node, guarded, deferred))
            self._bind(node)
            parts = self._parts(node, deferred)
            waiting += reversed([(part, guarded or g, deferred or d) for part, g, d in parts])
        self.mentions = [
            Mention(kind, name, getattr(node, "lineno", 1), guarded or optional, deferred)
            for node, guarded, deferred in found
            for kind, name, optional in self._mentioned(node)
        ]

    def _bind(self, node: ast.AST) -> None:
        if isinstance(node, ast.Import):
            for each in node.names:
                top = each.name.partition(".")[0]
                self._names[each.asname or top] = each.name if each.asname else top
        elif isinstance(node, ast.ImportFrom) and not node.level:
            self._names |= {each.asname or each.name: f"{node.module}.{each.name}" for each in node.names}
        elif bound_name(node) == "input":
            self._has_own_input = True

    def dotted(self, node: ast.AST) -> str:
        """The full name of something that comes from an import, or of a built-in that matters here."""
        parts = []
        while isinstance(node, ast.Attribute):
            parts.append(node.attr)
            node = node.value
        root = node.id if isinstance(node, ast.Name) else ""
        known = self._names.get(root, root if root in ("open", "__import__") else "")
        return ".".join([known, *reversed(parts)]) if known else ""

    def _parts(self, node: ast.AST, deferred: bool) -> list[tuple[ast.AST, bool, bool]]:
        """Each child that can run, and whether it is guarded and deferred."""
        children = [child for child in ast.iter_child_nodes(node) if not isinstance(child, self._skipped)]
        if isinstance(node, ast.If):
            if _last_name(node.test) == "TYPE_CHECKING" or (
                _asks_if_main(node.test) and not self._may_be_main
            ):
                return [(child, False, False) for child in node.orelse]
            by_platform = any(self.dotted(part).startswith(_PLATFORM_TESTS) for part in ast.walk(node.test))
            # Where the first branch only complains, and the second is most of the module, that one runs.
            complains = all(isinstance(each, ast.Expr | ast.Raise) for each in node.body)
            usual = node.orelse if complains and len(node.orelse) > self._statements else []
            return [(child, by_platform, child not in usual) for child in children]
        if isinstance(node, ast.Try):
            # To raise a clearer error is no way round the failure.
            ways_round = [
                each for each in node.handlers if deferred or not isinstance(each.body[-1], ast.Raise)
            ]
            catches = any(_catches(handler.type) for handler in ways_round)
            return [
                (child, catches and child not in node.finalbody, child in node.handlers) for child in children
            ]
        if isinstance(node, ast.With):
            quiet = any(
                _last_name(getattr(item.context_expr, "func", None)) == "suppress" for item in node.items
            )
            return [(child, quiet, False) for child in children]
        return [(child, False, isinstance(node, _MAY_NOT_RUN)) for child in children]

    def _mentioned(self, node: ast.AST) -> list[tuple[str, str, bool]]:
        if isinstance(node, ast.Import):
            return [("import", each.name, False) for each in node.names]
        if isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            return [("from", f"{module}:{each.name}", False) for each in node.names]
        if isinstance(node, ast.Attribute | ast.Name) and (name := self.dotted(node)):
            return [] if name == INPUT and self._has_own_input else [("use", name, False)]
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            name = node.value.partition(":")[0]
            return [("text", name, True)] if _MODULE_NAME.fullmatch(name) else []
        if not isinstance(node, ast.Call):
            return []
        called, first = self.dotted(node.func), _text(node.args[:1])
        if called in _IMPORTERS:
            return [("import", first, False) if first and first[0] != "." else ("dynamic", "", False)]
        if called in _FINDERS:
            return [("import", first, True) if first and first[0] != "." else ("dynamic", "", False)]
        if called in _SENDERS and (node.args[1:] or {"data", None} & {each.arg for each in node.keywords}):
            return [("send", "", False)]
        if called.startswith(_METADATA_READERS) and first:
            return [("metadata", first, True)]
        if called.startswith(_PACKAGE_READERS) and first and re.fullmatch(r"\w[\w.]*", first):
            return [("import", first, True)]
        if called == "open":
            mode = _text([*node.args[1:2], *(each.value for each in node.keywords if each.arg == "mode")])
            return [("write" if set(mode) & set("wax+") else "read", first, False)] if first else []
        return [("call", called, False)] if called else []


def _text(nodes: list[ast.expr]) -> str:
    value = nodes[0].value if nodes and isinstance(nodes[0], ast.Constant) else ""
    return value if isinstance(value, str) else ""


def _last_name(node: ast.AST | None) -> str:
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def _asks_if_main(test: ast.expr) -> bool:
    return (
        isinstance(test, ast.Compare)
        and isinstance(test.ops[0], ast.Eq)
        and (_last_name(test.left), _text(test.comparators)) == ("__name__", "__main__")
    )


def _catches(kind: ast.expr | None) -> bool:
    kinds = kind.elts if isinstance(kind, ast.Tuple) else [kind]
    return kind is None or any(_last_name(each) in _EXPECTED for each in kinds)
