import ast
import re
from graphlib import TopologicalSorter

from support.hermits import ROOT

PACKAGE = ROOT / "py/wearer"
HOMES = {"js": "browser", "pyodide": "browser", "wasmtime": "native", "httpx": "native", "mcp": "mcp"}


def test_only_the_adapters_import_an_engine_or_a_network_library():
    found = set()
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for name in (
                    [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
                ):
                    if name.partition(".")[0] in HOMES:
                        found.add((name.partition(".")[0], path.relative_to(PACKAGE).parts[0]))
    assert found == set(HOMES.items())


# A module imports from its own layer and those above it in this list, and never in a circle.
PYTHON_LAYERS = [
    {
        "errors",
        "nesting",
        "text",
        "urls",
        "shapes",
        "ports",
        "fetch",
        "file_types",
        "signatures",
        "core",
        "inputs",
    },
    {"cards", "shells", "encoding"},
    {"policy"},
    {"wasi", "imports", "models", "datasets", "packing"},
    {"runs", "steps", "documents", "notes"},
    {"evaluations", "reviews", "track_record"},
    {"browser", "native"},
    {"batches"},
    {"api", "cli", "mcp", "site", "companion", "docs", "__main__", "__init__"},
]
WEB_LAYERS = [
    {"shapes", "types", "errors", "settings", "site", "browser", "addresses", "crypto", "files", "missing"},
    {"storage", "net"},
    {"worker", "needs"},
    {"perform"},
    {"documents"},
    {"runs", "notes", "inspect", "steps", "pack"},
    {"roster", "track-record", "offline"},
]


def python_imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("wearer"):
            base = PACKAGE.parent / node.module.replace(".", "/")
            for name in node.names:
                places = (base / f"{name.name}.py", base / name.name / "__init__.py", base.with_suffix(".py"))
                yield next((place for place in places if place.is_file()), base / "__init__.py")


def web_imports(path):
    for name in re.findall(r'(?:from |import |import\()"(\.[^"]+)"', path.read_text()):
        yield (path.parent / f"{name}.ts").resolve()


def against_the_layers(graph, root, layers):
    rank = {name: n for n, layer in enumerate(layers) for name in layer}

    def layer_of(path):
        first, *rest = path.relative_to(root).with_suffix("").parts
        # The parts of these two are layers of their own.
        return rank[rest[0] if first in ("core", "inputs") and rest != ["__init__"] else first]

    TopologicalSorter(graph).prepare()  # raises on a circle
    return [
        f"{path.relative_to(root)} imports {other.relative_to(root)}"
        for path, imported in graph.items()
        for other in imported
        if other.is_relative_to(root) and layer_of(other) > layer_of(path)
    ]


def test_python_imports_run_one_way():
    graph = {path: set(python_imports(path)) for path in PACKAGE.rglob("*.py")}
    assert against_the_layers(graph, PACKAGE, PYTHON_LAYERS) == []


def test_imports_in_the_web_api_run_one_way():
    graph = {path: set(web_imports(path)) for path in (ROOT / "web/api").rglob("*.ts")}
    assert against_the_layers(graph, ROOT / "web/api", WEB_LAYERS) == []


def test_the_page_and_the_frame_use_the_api_through_its_entry_alone():
    users = [path for folder in ("page", "frame") for path in (ROOT / "web" / folder).rglob("*.ts")]
    imported = {other for path in users for other in web_imports(path)}
    assert ROOT / "web/wearer.ts" in imported
    assert [path for path in imported if path.is_relative_to(ROOT / "web/api")] == []
