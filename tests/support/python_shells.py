"""Shells linked straight from the Python runtime, without the packer."""

from functools import cache

from wearer.native.authoring.packer import shipped_runtime
from wearer.packing.linking import link

FILES = {
    "agent.py": b"import sys\nexec(sys.argv[1])\n",
    "helpers.py": b"def halve(n):\n    return 1 / n\n",
    "data/words.txt": "één\ntwee\n".encode(),
    "data/empty": b"",
    "data-sheet.csv": b"a,b\n",
    "site/tiny/__init__.py": b"",
    "site/tiny/table.json": b"[1]",
    "site/tiny-1.2.dist-info/METADATA": b"Name: tiny\nVersion: 1.2\n",
    **{f"many/{n:04}.txt": b"" for n in range(1000)},
}


@cache
def obedient(large=False):
    """Has the whole library and `infer`, and runs its task as Python."""
    runtime = shipped_runtime()
    return link(runtime, runtime.modules.keys() - (() if large else runtime.large_only), FILES, ["infer"])
