"""Record the hashes of a released Python runtime, so that its shells still show their source."""

import argparse
import gzip
import io
import json
import subprocess
from itertools import combinations
from zipfile import ZipFile

from scripts.build_runtime import BUILT
from wearer.packing.linking import CAPABILITIES, empty_shell
from wearer.packing.runtime import EARLIER, LIBRARY, sha256


def record(commit: str) -> dict[str, object]:
    library = ZipFile(io.BytesIO(_git("show", f"{commit}:./{LIBRARY}")))
    index = json.loads(library.read("index.json"))
    names = _git("ls-tree", "--name-only", commit).decode().split()
    interpreters = [gzip.decompress(_git("show", f"{commit}:./{n}")) for n in names if n.endswith(".wasm.gz")]
    choices = [each for count in range(len(CAPABILITIES) + 1) for each in combinations(CAPABILITIES, count)]
    return {
        "empty_shells": {sha256(empty_shell(one, each)): each for one in interpreters for each in choices},
        "hashes": {path: sha256(library.read(path)) for path in index["paths"].values()},
        "modules": index["modules"],
        "paths": index["paths"],
    }


def _git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=BUILT, stdout=subprocess.PIPE, check=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    commit = parser.parse_args().commit
    records = json.loads((BUILT / EARLIER).read_bytes()) | {commit: record(commit)}
    (BUILT / EARLIER).write_text(json.dumps(records, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
