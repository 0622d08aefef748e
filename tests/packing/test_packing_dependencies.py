"""What is packed of a script's dependencies, and which of their faults stop it."""

import pytest

import wearer
from support.scripts import Shelf, script, wheel
from wearer.native.authoring.cache import Cache
from wearer.native.authoring.packer import shipped_runtime
from wearer.native.authoring.scans import Scans
from wearer.packing.packer import pack
from wearer.packing.releases import Releases

LINUX = "cp313-cp313-manylinux2014_x86_64"
SPEEDUPS = "_speedups.cpython-313-x86_64-linux-gnu.so"


def packed_with(body, *wheels, dependencies=("a",)):
    project = {"agent.py": script(body, dependencies=dependencies).encode()}
    return pack(
        shipped_runtime(), project, Releases(Shelf(*wheels), {}), scanner=Scans(shipped_runtime(), Cache())
    )


def output(packed):
    result = wearer.wear(packed.card, "", shell=packed.shell, brain=str)
    assert result.status == "done", result.stderr
    return result.stdout


def compiled(name, source, version="1"):
    return wheel(name, version, {f"{name}/__init__.py": source, f"{name}/{SPEEDUPS}": "\x7fELF"}, tag=LINUX)


def test_only_what_is_used_is_packed():
    files = {
        "a/__init__.py": "from importlib.resources import files\nfrom b import B\n"
        "W = files('a').joinpath('w.txt').read_text()",
        "a/w.txt": "word",
        "a/cli.py": "import socket",
        "a/__init__.pyi": "",
        "a/tests/big.bin": "",
    }
    a = wheel("a", "1", files, "Requires-Dist: b", "Requires-Dist: c")
    b, c = wheel("b", "2", {"b.py": "type B = int"}), wheel("c", "1", {"c.py": ""})
    packed = packed_with("import a\nprint(a.W, a.B)", a, b, c)
    assert packed.dependencies == ("a==1", "b==2")
    site = ["a-1.dist-info/METADATA", "a-1.dist-info/RECORD", "a/__init__.py", "a/w.txt"]
    site += ["b-2.dist-info/METADATA", "b-2.dist-info/RECORD", "b.py"]
    assert packed.files == ("agent.py", *(f"site/{name}" for name in site))
    assert output(packed) == "word B\n"


def test_what_is_imported_by_a_computed_name_is_packed():
    loader = "import importlib\ndef load(name): return importlib.import_module(name)\n"
    a = {
        "a/__init__.py": f"{loader}MOVED = {{'old': 'colorsys'}}",
        "a/late.py": "import fractions\nX = fractions.Fraction(1, 2)",
    }
    b = {
        "b/__init__.py": "import a\ndef __getattr__(name: str):\n    return a.load(f'b.{name}')",
        "b/lazy.py": "Y = 3",
    }
    body = "import a, b\nprint(a.load('a.late').X, b.lazy.Y, a.load(a.MOVED['old']).ONE_SIXTH < 1)"
    packed = packed_with(body, wheel("a", "1", a), wheel("b", "1", b), dependencies=["a", "b"])
    assert output(packed) == "1/2 3 True\n"


def test_a_text_in_a_dependency_gets_no_file_of_the_authors_packed():
    a = wheel("a", "1", {"a.py": "def load(name='settings'): return __import__(name)"})
    project = {"agent.py": script("import a", dependencies=["a"]).encode(), "settings.py": b"KEY = 1"}
    assert "settings.py" not in pack(shipped_runtime(), project, Releases(Shelf(a), {})).files


def test_plugins_and_metadata_that_are_asked_for_are_packed():
    source = "from importlib.metadata import entry_points, version\n"
    source += "print([each.load() for each in entry_points(group='a.plugins')], version('c'))"
    a = wheel("a", "1", {"a.py": source}, "Requires-Dist: b", "Requires-Dist: c")
    points = "[a.plugins]\none = b:ONE\n[pytest11]\nb = b_pytest"
    b = wheel("b", "1", {"b.py": "ONE = 1", "b_pytest.py": "", "b-1.dist-info/entry_points.txt": points})
    packed = packed_with("import a", a, b, wheel("c", "7", {"c.py": ""}))
    assert output(packed) == "[1] 7\n"
    assert not {"site/b_pytest.py", "site/c.py"} & {*packed.files}


def test_zoneinfo_gets_the_time_zones_that_the_script_depends_on():
    files = {"tzdata/__init__.py": "", "tzdata/zones": "Mars/Base"}
    body = "import zoneinfo\nprint(zoneinfo.available_timezones())"
    assert (
        output(packed_with(body, wheel("tzdata", "1", files), dependencies=["tzdata"])) == "{'Mars/Base'}\n"
    )


def test_a_compiled_package_gives_its_python_fallback():
    source = "try:\n    from ._speedups import HOW\nexcept ImportError:\n    HOW = 'in Python'"
    packed = packed_with("import a\nprint(a.HOW)", compiled("a", source))
    assert output(packed) == "in Python\n"
    assert b"\x7fELF" not in packed.shell


def test_a_compiled_package_with_no_fallback_is_absent_for_code_that_can_do_without():
    source = "import importlib.util\nprint(importlib.util.find_spec('b'))\ndef fast():\n    import b"
    a = wheel("a", "1", {"a.py": source}, "Requires-Dist: b", "Requires-Dist: source")
    packed = packed_with("import a", a, compiled("b", "from . import _speedups"), ("source-1.tar.gz", b""))
    assert (packed.dependencies, output(packed)) == (("a==1",), "None\n")


@pytest.mark.parametrize(
    "source",
    [
        "try:\n    import gone\nexcept ImportError:\n    pass",
        "def store():\n    import gone",
        "try:\n    set\nexcept NameError:\n    from sets import Set",
        "if __name__ == '__main__':\n    import gone",
        "if not False:\n    print('slow')\nelse:\n    import gone",
        "for each in ():\n    import gone",
        "__all__ = []\nfrom a import *",
    ],
)
def test_dead_code_in_a_dependency_does_not_stop_it(source):
    a = wheel("a", "1", {"a/__init__.py": source, "a/old.py": "import gone\nprint 'two'"})
    assert "site/a/__init__.py" in packed_with("import a", a).files


CLEARER = "try:\n    from . import _speedups\nexcept ImportError:\n    raise ImportError('Build it.')"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (
            [wheel("a", "1", {"a/__init__.py": "from . import ui", "a/ui.py": "\nimport tkinter"})],
            "agent.py:5: This import leads to “a/ui.py”, line 2. `tkinter` cannot work",
        ),
        ([wheel("a", "1", {"a.py": "import numpy"})], "agent.py:5: .* no module “numpy”"),
        (
            [wheel("a", "1", {"a.py": "import b"}, "Requires-Dist: b"), compiled("b", CLEARER)],
            "agent.py:5: .* b 1 needs its compiled module `b._speedups`.* a 1, which needs b 1. Do",
        ),
        (
            [
                compiled("a", "if 0:\n    print()\nelse:\n    import os\n    import a._speedups", "1.1"),
                wheel("a", "1.0", {}),
            ],
            "a 1.1 needs its compiled module .* last version in pure Python is 1.0: pin that",
        ),
        ([wheel("a", "1", {"a.abi3.so": ""}, tag=LINUX)], "agent.py:5: a 1 needs its compiled module `a`"),
        (
            [wheel("a", "1", {"a.py": "import b"}, "Requires-Dist: b"), ("b-2.tar.gz", b"")],
            "agent.py:5: .* needs a 1, which needs b 2. That has no wheel",
        ),
        ([wheel("a", "1", {}, "Requires-Python: <3.13")], "agent.py:2: .*does not run on Python 3.13"),
        ([wheel("a", "1", {"../agent.py": ""})], "agent.py:2: .*names a file outside itself"),
        ([("a-1-py3-none-any.whl", b"<html>")], "agent.py:2: .*damaged"),
        ([("a-1-py3-none-any.whl", wheel("b", "1", {})[1])], "agent.py:2: .*not what it lists"),
    ],
    ids=range(10),
)
def test_a_dependency_that_cannot_work_is_refused(given, expected):
    with pytest.raises(wearer.WearerError, match=expected) as caught:
        packed_with("import a", *given)
    assert caught.value.code == "bad_dependency"
