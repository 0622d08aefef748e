"""Rewrites shells/doctrine/known.py: `python scripts/known_strings.py GO [GO ...]`, one for each version.

It links all that some common packages export into shells, and fingerprints the strings found there.
"""

import os
import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from wearer.core.shells import doctrine

PACKAGES = """
    bufio bytes compress/gzip context crypto/rand crypto/sha256 encoding/base64 encoding/binary encoding/csv
    encoding/hex encoding/json encoding/xml errors flag fmt html io log log/slog math math/big math/rand
    math/rand/v2 net/http net/url os path path/filepath reflect regexp runtime sort strconv strings sync
    text/tabwriter text/template time unicode unicode/utf8
"""
# Which strings can be told apart depends on what else is linked, so smaller shells are read too.
SHELLS = (PACKAGES, "errors", "fmt", "encoding/json fmt", "encoding/json encoding/xml fmt net/url regexp")
# Looking a method up by a name unknown to the linker makes it keep them all.
MAIN = "func main() { for _, v := range all { reflect.ValueOf(v).MethodByName(os.Args[0]).Call(nil) } }"
HEADER = '"""Fingerprints of the strings in Go {}. Written by scripts/known_strings.py."""\n'


def run(go: str, *args: str, cwd: str | None = None) -> str:
    env = {**os.environ, "GOOS": "wasip1", "GOARCH": "wasm", "GOTOOLCHAIN": "local"}
    env["PATH"] = f"{Path(go).parent}{os.pathsep}{env['PATH']}"  # `go doc` runs `go`
    return subprocess.check_output([go, *args], cwd=cwd, env=env, text=True)


def build(go: str, packages: str) -> bytes:
    imports, values = ['"os"', '"reflect"'], []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "go.mod").write_text("module known\ngo 1.24\n")
        for number, package in enumerate(packages.split()):
            doc = run(go, "doc", "-all", package, cwd=folder)
            imports.append(f'p{number} "{package}"')
            values += [f"p{number}.{name}" for name in re.findall(r"^func ([A-Z]\w*)\(", doc, re.M)]
            values += [f"new(p{number}.{name})" for name in re.findall(r"^type ([A-Z]\w*) ", doc, re.M)]
        source = f"package main\nimport ({';'.join(imports)})\nvar all = []any{{{','.join(values)}}}\n{MAIN}"
        Path(folder, "main.go").write_text(source)
        run(go, "build", "-trimpath", "-ldflags=-s -w", "-o", "known.wasm", cwd=folder)
        return Path(folder, "known.wasm").read_bytes()


def main(toolchains: list[str]) -> None:
    prints = {
        doctrine.fingerprint(text)
        for go in toolchains
        for packages in SHELLS
        for text, constant in doctrine.texts(build(go, packages))
        if constant or not doctrine.is_symbol(text)
    }
    source = HEADER.format(", ".join(run(go, "env", "GOVERSION").strip()[2:] for go in toolchains))
    for name, width in ("SHORT", doctrine.SHORT_PRINT), ("LONG", doctrine.LONG_PRINT):
        lines = textwrap.wrap("".join(sorted(p for p in prints if len(p) == width)), 100)
        source += "\n".join([f'\n{name} = """', *lines, '"""\n'])
    Path(doctrine.__file__).with_name("known.py").write_text(source)


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
