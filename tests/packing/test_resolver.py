"""Which versions and which wheels are chosen."""

from itertools import permutations

import pytest

from support.scripts import Shelf, script, wheel
from wearer.packing import releases
from wearer.packing.problems import ScriptError
from wearer.packing.releases import MOST_TRIES, Releases
from wearer.packing.resolver import resolve
from wearer.packing.script import read_script


def release(name, version, *requires, **options):
    return wheel(name, version, {}, *(f"Requires-Dist: {each}" for each in requires), **options)


def chosen(shelf, *dependencies, **built_in):
    found = resolve(read_script(script("", dependencies=dependencies)), Releases(shelf, built_in))
    return ", ".join(str(each.release) for each in found)


def refusal(shelf, *dependencies, **built_in):
    with pytest.raises(ScriptError) as caught:
        chosen(shelf, *dependencies, **built_in)
    assert (caught.value.code, caught.value.line) == ("bad_dependency", 2)
    return caught.value.reason


def test_markers_extras_and_versions_are_for_the_guest():
    requires = [
        "b; sys_platform == 'wasi' and python_version == '3.13'",
        "c; extra == 'some-more'",
        "absent; sys_platform != 'wasi' or python_version < '3.13' or extra == 'other'",
    ]
    shelf = Shelf(
        release("a", "1", *requires),
        release("a", "2rc1"),
        release("a", "3", tag="py2-none-any"),
        release("b", "1"),
        wheel("b", "2", {}, "Requires-Python: >=3.14"),
        release("c", "1b1"),
    )
    assert chosen(shelf, "A[Some_More]", "absent; os_name == 'nt'") == "a 1, b 1, c 1b1"
    assert chosen(shelf, "a>=2rc1") == "a 2rc1"


def test_an_older_version_is_taken_to_settle_a_conflict():
    shelf = Shelf(release("a", "2", "c>=2"), release("a", "1", "c"), release("b", "1", "c<2"))
    shelf = Shelf(*shelf.wheels.items(), release("c", "1"), release("c", "2"))
    assert chosen(shelf, "a[x]", "b") == chosen(shelf, "b", "a") == "a 1, b 1, c 1"


def test_one_wheel_is_taken_however_the_index_lists_them():
    tags = ["cp313-cp313-manylinux_2_17_x86_64", "cp312-cp312-manylinux_2_17_x86_64", "cp313-cp313-win_amd64"]
    for wheels in permutations(release("a", "1", tag=tag) for tag in tags):
        chosen(shelf := Shelf(*wheels), "a")
        assert shelf.downloads == [f"a-1-{tags[0]}.whl"]
    chosen(shelf := Shelf(*wheels, release("a", "1")), "a")
    assert shelf.downloads == ["a-1-py3-none-any.whl"]


def test_a_large_compiled_wheel_matters_only_if_the_script_names_it(monkeypatch):
    monkeypatch.setattr(releases, "MAX_COMPILED", 100)
    shelf = Shelf(release("a", "1", "big"), release("big", "1", "absent", tag="cp313-abi3-linux_x86_64"))
    assert chosen(shelf, "a") == "a 1, big 1"
    assert "of compiled code" in refusal(shelf, "big")


def test_what_cannot_work_is_named_with_who_needs_it_after_a_few_tries():
    shelf = Shelf(release("a", "1", "b"), *(release("b", f"1.{n}", f"gone>={n}") for n in range(300)))
    assert refusal(shelf, "a").startswith(
        "The script needs a 1, which needs b 1.299, which needs “gone>=299”. The package index has no “gone”."
    )
    assert len(shelf.downloads) == 1 + MOST_TRIES


def test_a_conflict_names_both_sides():
    shelf = Shelf(release("a", "1", "c>=2"), release("c", "1"), release("c", "2"))
    assert refusal(shelf, "a", "c==1").startswith(
        "The script needs “c==1”. The script needs a 1, which needs “c>=2”. No version"
    )
    assert "Its newest is 2." in refusal(shelf, "c==3")


def test_a_package_that_is_named_by_its_address_is_not_fetched():
    shelf = Shelf(release("a", "1", "b @ https://example.invalid/b-1.tar.gz"))
    assert "a 1 needs “b” from an address" in refusal(shelf, "a")


@pytest.fixture
def models():
    """A package whose second major version pins a compiled one."""
    pinning = [release("model", f"2.{n}", f"core=={n}") for n in range(200)]
    return Shelf(release("model", "1.9"), *pinning, *(release("core", str(n)) for n in range(200)))


def test_the_version_that_goes_with_the_runtime_is_found_in_a_few_downloads(models):
    assert chosen(models, "model", core="37") == "core 37, model 2.37"
    assert len(models.downloads) <= 11


@pytest.mark.parametrize("wanted", ["model<2.30", "model==2.50", "model>2.40"])
def test_another_major_version_never_stands_in(models, wanted):
    assert refusal(models, wanted, core="37").endswith(
        "compiled into its runtime, and is 37. Allow model 2.37."
    )


def test_an_older_major_version_can_be_asked_for(models):
    assert chosen(models, "model<2", core="37") == "model 1.9"
    assert "is 37. Allow that version" in refusal(models, "core==38", core="37")
