"""What stands in for a disk and for threads in a Python hermit."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from support.python_shells import FILES, obedient
from wearer.native.authoring.packer import shipped_runtime
from wearer.packing.linking import link

# Seeded changes to a few names, printing each outcome. A real file system must print the same.
SHUFFLE = """
import os, random, tempfile
os.chdir(tempfile.mkdtemp())
draw, held = random.Random(7), []
def name(): return "/".join(draw.choices("ab", k=draw.choice([1, 1, 2, 2, 3])))
def keep(mode): held.append(open(name(), mode, buffering=0)); held[:-4] and held.pop(0).close()
def some(): return draw.choice(held)
steps = [
    lambda: os.mkdir(name()), lambda: os.rmdir(name()), lambda: os.remove(name()),
    lambda: os.replace(name(), name()), lambda: sorted(os.listdir(name())), lambda: os.path.isfile(name()),
    lambda: keep(draw.choice(["rb", "wb", "ab", "xb", "r+b", "w+b"])),
    lambda: some().write(draw.randbytes(draw.randrange(1, 9))), lambda: some().read(9),
    lambda: some().seek(draw.randrange(20)), lambda: some().truncate(draw.randrange(20)),
    lambda: os.fstat(some().fileno()).st_size, lambda: open(name(), "rb").read(),
]
for n in range(4000):
    step = draw.randrange(len(steps))
    try: print(n, step, steps[step]())
    except (OSError, IndexError): print(n, step, "refused")
"""
EVERYDAY = """
import os, pathlib, shelve, shutil, tempfile, time, zipfile
print(os.listdir("/tmp"))
with tempfile.TemporaryDirectory() as folder:
    shutil.copytree("many", f"{folder}/many")
    for entry in os.scandir(f"{folder}/many"):
        os.remove(entry)
    print(os.listdir(f"{folder}/many"))
    note = pathlib.Path(folder, "note")
    note.write_text("één")
    print(abs(note.stat().st_mtime - time.time()) < 60)
    with zipfile.ZipFile(f"{folder}/a.zip", "w") as archive:
        archive.write(note, "note"), archive.write("helpers.py")
    print(zipfile.ZipFile(f"{folder}/a.zip").read("note").decode())
    with shelve.open(f"{folder}/shelf") as shelf:
        shelf["a"] = [1]
    with shelve.open(f"{folder}/shelf") as shelf:
        print(shelf["a"], file=open(os.devnull, "w")), print(shelf["a"])
with tempfile.TemporaryFile() as file:
    file.write(b"unnamed"), file.seek(2), print(file.read(), os.listdir("/tmp"))
open("/tmp/left", "w").close()
"""
FILLING = """
import os
piece = bytes(1 << 20)
for _ in range(2):
    try:
        for n in range(999):
            with open(f"/tmp/{n}", "wb") as file:
                file.write(piece)
    except OSError as error:
        for name in os.listdir("/tmp"):
            os.remove(f"/tmp/{name}")
        print(n, error)
"""
POOLS = """
import asyncio, contextvars, multiprocessing.dummy
from concurrent.futures import ThreadPoolExecutor, as_completed
with ThreadPoolExecutor(2, initializer=print, initargs=["ready"]) as pool:
    print(list(pool.map(abs, [-1, -2])), repr(pool.submit(divmod, 1, 0).exception())[:17])
    print([job.result() for job in as_completed([pool.submit(lambda: pool.submit(abs, -3).result())])])
with multiprocessing.dummy.Pool(2) as pool:
    print(pool.map(abs, [-1, -2]), list(pool.imap(abs, [-3])), pool.apply(abs, [-4]))
who = contextvars.ContextVar("who")
async def main():
    who.set("me")
    loop = asyncio.get_running_loop()
    print(await asyncio.to_thread(who.get), await loop.run_in_executor(None, who.get, "nobody"))
    inner = await asyncio.to_thread(asyncio.run, asyncio.sleep(0.001, "inner"))
    print(inner, asyncio.get_event_loop() is loop)
asyncio.run(main())
"""
WORKERS = """
import anyio
async def main(depth):
    if not depth:
        return await anyio.to_thread.run_sync(abs, -1) + await anyio.to_thread.run_sync(abs, -2)
    try:
        await anyio.to_thread.run_sync(divmod, 1, 0)
    except ZeroDivisionError:
        return await anyio.to_thread.run_sync(anyio.run, main, depth - 1)
print(anyio.run(main, 1))
"""
DATABASE = """
import sqlite3
with sqlite3.connect("/tmp/a.db") as database:
    database.execute("create virtual table notes using fts5(text)")
    database.executemany("insert into notes values (?)", [("a crab",), ("a shell",)])
database.execute("delete from notes"), database.rollback(), database.execute("vacuum"), database.close()
database = sqlite3.connect("/tmp/a.db")
database.create_function("shout", 1, str.upper)
print(database.execute("select shout(text), sqrt(4), '[7]' ->> 0 from notes('crab')").fetchall())
try: database.execute("select " + "-(" * 5000 + "1" + ")" * 5000)
except sqlite3.Error: print("too deep")
database.create_function("again", 0, lambda: database.execute("select again()").fetchone()[0])
try: database.execute("select again()")
except sqlite3.Error: print("endless")
"""


@pytest.fixture
def printed(wear, publisher):
    def run(script, shell=None, **options):
        card = publisher.publish(shell or obedient(), required_capabilities=["infer"])
        result = wear(card, args=[script], **options)
        assert (result["status"], result["stderr"]) == ("done", "")
        return result["stdout"].splitlines()

    return run


@pytest.mark.skipif(sys.platform != "linux", reason="compares with Linux's file system")
def test_tmp_behaves_like_a_real_folder(printed, tmp_path):
    real = subprocess.check_output([sys.executable, "-c", SHUFFLE], env={"TMPDIR": str(tmp_path)}, text=True)
    assert printed(SHUFFLE) == real.splitlines()


def test_everyday_work_with_files_leaves_nothing_for_the_next_run(printed):
    assert printed(EVERYDAY) == printed(EVERYDAY) == ["[]", "[]", "True", "één", "[1]", "b'named' []"]


def test_tmp_ends_at_the_memory_budget_and_gives_its_room_back(printed):
    first, second = (line.split(maxsplit=1) for line in printed(FILLING, budget={"memory_mb": 96}))
    assert 20 < int(first[0]) <= int(second[0]) + 1 < 96
    assert "raise its memory budget" in first[1]


def test_thread_pools_do_their_work_in_place(printed):
    assert printed(POOLS) == [
        "ready",
        "[1, 2] ZeroDivisionError",
        "[3]",
        "[1, 2] [3] 4",
        "me nobody",
        "inner True",
    ]


def test_anyios_workers_do_their_work_in_place(printed):
    site = Path(find_spec("anyio").origin).parent.parent
    sources = [*site.glob("anyio/**/*.py"), site / "typing_extensions.py"]
    files = {f"site/{path.relative_to(site).as_posix()}": path.read_bytes() for path in sources}
    runtime = shipped_runtime()
    shell = link(runtime, runtime.modules.keys() - runtime.large_only, FILES | files, ["infer"])
    assert printed(WORKERS, shell) == ["3"]


def test_sqlite_keeps_a_database_in_tmp(printed):
    assert printed(DATABASE, obedient(large=True)) == ["[('A CRAB', 2.0, 7)]", "too deep", "endless"]
