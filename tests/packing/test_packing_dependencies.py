"""Dependencies, fetched by the real pip from an index on loopback."""

import io
import tarfile

import pytest

import wearer
from support.scripts import PackageIndex, script, wheel, write
from wearer.native.authoring.packer import shipped_runtime
from wearer.packing.packer import pack


@pytest.fixture
def packages(monkeypatch):
    with PackageIndex() as index:
        index.make_the_only_one(monkeypatch)
        yield index


def packed_with(body, *wheels, dependencies=("a",)):
    project = {"agent.py": script(body, dependencies=dependencies).encode()}
    return pack(shipped_runtime(), project, [content for _, content in wheels])


def test_dependencies_are_resolved_for_the_guest_and_only_what_is_used_is_packed(tmp_path, packages):
    requires = [
        "Requires-Dist: b; sys_platform == 'wasi' and python_version == '3.13'",
        "Provides-Extra: more",
        "Requires-Dist: c; extra == 'more'",
        "Requires-Dist: absent; sys_platform != 'wasi' or python_version < '3.13'",
    ]
    files = {
        "a/__init__.py": "from importlib.resources import files\nfrom b import B\n"
        "W = files('a').joinpath('w.txt').read_text()",
        "a/w.txt": "word",
        "a/cli.py": "import socket",
        "a/__init__.pyi": "",
        "a/tests/big.bin": "",
    }
    for each in (
        wheel("a", "1.0", files, *requires),
        wheel("a", "2.0", {}, tag="cp313-cp313-manylinux2014_x86_64"),
        wheel("b", "1.0", {"b.py": "B = 'old'"}),
        wheel("b", "2.0", {"b.py": "type B = int"}, "Requires-Python: >=3.13"),
        wheel("b", "3.0", {"b.py": "B = 'new'"}, "Requires-Python: >=3.14"),
        wheel("c", "1.0", {"c.py": ""}),
    ):
        packages.add(*each)
    wanted = ["a[more]", "absent; os_name == 'nt'"]
    path = write(tmp_path, {"agent.py": script("import a\nprint(a.W, a.B)", dependencies=wanted)})
    packed = wearer.pack(path)
    assert packed.dependencies == ("a==1.0", "b==2.0")
    site = ["a-1.0.dist-info/METADATA", "a-1.0.dist-info/RECORD", "a/__init__.py", "a/w.txt"]
    site += ["b-2.0.dist-info/METADATA", "b-2.0.dist-info/RECORD", "b.py"]
    assert packed.files == ("agent.py", *(f"site/{name}" for name in site))
    assert wearer.wear(packed.card, "", shell=packed.shell, brain=str).stdout == "word B\n"
    assert any("/c-1.0" in seen.path for seen in packages.requests)


@pytest.mark.parametrize("wanted", ["source", "pointer"])
def test_a_source_archive_is_never_built(tmp_path, packages, wanted):
    # A backend inside the archive needs nothing from an index, so only the packer can be what stops it.
    files = {
        "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]',
        "backend.py": f"open({str(tmp_path / 'built')!r}, 'w')",
    }
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        archive.add(write(tmp_path / "source", files).parent, "source-1.0")
    packages.add("source-1.0.tar.gz", content.getvalue())
    packages.add(
        *wheel("pointer", "1.0", {}, f"Requires-Dist: source @ {packages.url}/files/source-1.0.tar.gz")
    )
    with pytest.raises(wearer.WearerError, match=r"agent\.py:2: .*only pure-Python wheels") as caught:
        wearer.pack(write(tmp_path / "hermit", {"agent.py": script("", dependencies=[wanted])}))
    assert caught.value.code == "bad_dependency"
    assert not (tmp_path / "built").exists()


def test_a_package_that_computes_its_imports_is_packed_whole():
    loader = "import importlib\ndef load(name): return importlib.import_module(f'a.{name}')"
    files = {"a/__init__.py": loader, "a/late.py": "import fractions\nX = fractions.Fraction(1, 2)"}
    packed = packed_with("import a\nprint(a.load('late').X)", wheel("a", "1", files))
    assert wearer.wear(packed.card, "", shell=packed.shell, brain=str).stdout == "1/2\n"


def test_zoneinfo_gets_the_time_zones_that_the_script_depends_on():
    files = {"tzdata/__init__.py": "", "tzdata/zones": "Mars/Base"}
    body = "import zoneinfo\nprint(zoneinfo.available_timezones())"
    packed = packed_with(body, wheel("tzdata", "1", files), dependencies=["tzdata"])
    assert wearer.wear(packed.card, "", shell=packed.shell, brain=str).stdout == "{'Mars/Base'}\n"


def test_the_order_of_wheels_and_spare_ones_do_not_change_the_bytes():
    a, b = wheel("a", "1", {"a.py": "import b"}, "Requires-Dist: b"), wheel("b", "1", {"b.py": ""})
    spare = wheel("spare", "1", {"b.py": "raise SystemExit"})
    assert packed_with("import a", a, b).shell == packed_with("import a", b, a, spare).shell


def test_what_a_dependency_may_never_import_does_not_stop_it():
    source = "try:\n    import _speedups\nexcept ImportError:\n    pass\ndef store():\n    import sqlite3"
    assert "site/a.py" in packed_with("import a", wheel("a", "1", {"a.py": source})).files


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (
            wheel("a", "1", {"a/__init__.py": "from . import db", "a/db.py": "\nimport sqlite3"}),
            "agent.py:5: This import leads to “a/db.py”, line 2. `sqlite3` cannot work",
        ),
        (wheel("a", "1", {"a.py": "import numpy"}), "agent.py:5: .* no module “numpy”"),
        (wheel("a", "1", {"a.py": ""}, "Requires-Dist: b>2"), "agent.py:2: No wheel was found for “b>2”"),
        (wheel("a", "1", {}, tag="cp313-cp313-linux_x86_64"), "has a C extension"),
        (wheel("a", "1", {}, "Requires-Python: <3.13"), "does not run on Python 3.13"),
        (wheel("a", "1", {"../agent.py": ""}), "names a file outside itself"),
        (("a.whl", b"<html>"), "damaged"),
    ],
    ids=range(7),
)
def test_a_dependency_that_cannot_work_is_refused(given, expected):
    with pytest.raises(wearer.WearerError, match=expected) as caught:
        packed_with("import a", given)
    assert caught.value.code == "bad_dependency"
