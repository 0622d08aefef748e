"""Reads what a Python file imports and uses, without running it.

It imports nothing of ours, as a packer whose Python is older than the guest's runs this file in the guest.
"""

import ast
import re
import warnings
from typing import NamedTuple

GUEST_SYNTAX = (3, 13)
_IMPORTERS = ("importlib.import_module", "__import__")
_PACKAGE_READERS = ("importlib.resources.", "pkgutil.get_data")
_IMPORTS_BY_CALL = re.compile(rb"import_module|__import__|resources|get_data")
_PLATFORM_TESTS = ("sys.platform", "sys.version", "sys.implementation", "os.name", "platform.")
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
    use: a dotted name in an imported module. read, write: a file. dynamic: nothing, as a name is computed.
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
    return Scan(_Reader(tree, thorough or bool(_IMPORTS_BY_CALL.search(source))).mentions)


class _Reader:
    def __init__(self, tree: ast.Module, expressions: bool) -> None:
        self._skipped = () if expressions else (ast.expr,)
        self._names: dict[str, str] = {}
        found: list[tuple[ast.AST, bool, bool]] = []
        waiting: list[tuple[ast.AST, bool, bool]] = [(tree, False, False)]
        while waiting:  # not by recursion, whose limit differs from host to host
            node, guarded, deferred = waiting.pop()
            found.append((node, guarded, deferred))
            self._bind(node)
            waiting += reversed([(part, guarded or g, deferred or d) for part, g, d in self._parts(node)])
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

    def _dotted(self, node: ast.AST) -> str:
        """The full name of something that comes from an import, or of a built-in that matters here."""
        parts = []
        while isinstance(node, ast.Attribute):
            parts.append(node.attr)
            node = node.value
        root = node.id if isinstance(node, ast.Name) else ""
        known = self._names.get(root, root if root in ("open", "__import__") else "")
        return ".".join([known, *reversed(parts)]) if known else ""

    def _parts(self, node: ast.AST) -> list[tuple[ast.AST, bool, bool]]:
        """Each child that can run, and whether it is guarded and deferred."""
        children = [child for child in ast.iter_child_nodes(node) if not isinstance(child, self._skipped)]
        if isinstance(node, ast.If):
            if _last_name(node.test) == "TYPE_CHECKING":
                return [(child, False, False) for child in node.orelse]
            by_platform = any(self._dotted(part).startswith(_PLATFORM_TESTS) for part in ast.walk(node.test))
            return [(child, by_platform, True) for child in children]
        if isinstance(node, ast.Try):
            catches = any(_catches(handler.type) for handler in node.handlers)
            return [(child, catches and child not in node.finalbody, False) for child in children]
        if isinstance(node, ast.With):
            quiet = any(
                _last_name(getattr(item.context_expr, "func", None)) == "suppress" for item in node.items
            )
            return [(child, quiet, False) for child in children]
        deferred = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
        return [(child, False, deferred) for child in children]

    def _mentioned(self, node: ast.AST) -> list[tuple[str, str, bool]]:
        if isinstance(node, ast.Import):
            return [("import", each.name, False) for each in node.names]
        if isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            return [("from", f"{module}:{each.name}", False) for each in node.names]
        if isinstance(node, ast.Attribute | ast.Name) and (name := self._dotted(node)):
            return [("use", name, False)]
        if not isinstance(node, ast.Call):
            return []
        called, first = self._dotted(node.func), _text(node.args[:1])
        if called in _IMPORTERS:
            return [("import", first, False) if first and first[0] != "." else ("dynamic", "", False)]
        if called.startswith(_PACKAGE_READERS) and first and re.fullmatch(r"\w[\w.]*", first):
            return [("import", first, True)]
        if called == "open":
            mode = _text([*node.args[1:2], *(each.value for each in node.keywords if each.arg == "mode")])
            return [("write" if set(mode) & set("wax+") else "read", first, False)] if first else []
        return []


def _text(nodes: list[ast.expr]) -> str:
    value = nodes[0].value if nodes and isinstance(nodes[0], ast.Constant) else ""
    return value if isinstance(value, str) else ""


def _last_name(node: ast.AST | None) -> str:
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def _catches(kind: ast.expr | None) -> bool:
    kinds = kind.elts if isinstance(kind, ast.Tuple) else [kind]
    return kind is None or any(_last_name(each) in _EXPECTED for each in kinds)
