"""Ordinary Python in a sealed shell. Cases share a run where they can, as each run costs a start."""

import json

import pytest

from support.python_shells import FILES, obedient
from wearer.native.authoring.packer import shipped_runtime
from wearer.packing.linking import link

ORDINARY = {
    "re.sub(r'\\w+', lambda m: m[0].title(), 'één twee')": "Één Twee",
    "unicodedata.name('é')": "LATIN SMALL LETTER E WITH ACUTE",
    "['é'.encode('cp1252').hex(), '日'.encode('shift_jis').hex()]": ["e9", "93fa"],
    "html.unescape('&eacute;')": "é",
    "list(csv.reader(['a,\"b,c\"']))": [["a", "b,c"]],
    "tomllib.loads('a = 1')": {"a": 1},
    "xml.etree.ElementTree.fromstring('<a><b>c</b></a>').findtext('b')": "c",
    "pickle.loads(pickle.dumps({'a': [1]}))": {"a": [1]},
    "statistics.median([1, 4, 2])": 2,
    "format(decimal.Decimal('-0.001'), 'z.2f')": "0.00",
    "str(fractions.Fraction(1, 3) + fractions.Fraction(1, 6))": "1/2",
    "str(3**5000)[:6]": str(3**5000)[:6],
    "datetime.datetime.strptime('29 Feb 2024', '%d %b %Y').strftime('%A')": "Thursday",
    "hashlib.sha256(b'').hexdigest()[:8]": "e3b0c442",
    "uuid.uuid4().version": 4,
    "[str(inspect.signature(f)) for f in (dict.__init__, divmod, bytes.split, zlib.crc32)]": [
        "(self, /, *args, **kwargs)",
        "(x, y, /)",
        "(self, /, sep=None, maxsplit=-1)",
        "(data, value=0, /)",
    ],
    "[m.decompress(m.compress(b'ab' * 99)) == b'ab' * 99 for m in (zlib, gzip, bz2, lzma)]": [True] * 4,
    "asyncio.run(both())": ["slow", "quick"],
    "fibonacci(300) % 1000": 600,
    "[__name__, sys.argv[0], sys.stdout.isatty()]": ["__main__", "agent.py", False],
    "[os.path.expanduser('~'), 'PATH' in os.environ]": ["/tmp", False],
    "open('data/words.txt').read()": "één\ntwee\n",
    "(pathlib.Path(__file__).parent / 'data/../data/empty').read_text()": "",
    "sorted(os.listdir())": ["agent.py", "data", "data-sheet.csv", "helpers.py", "many", "site"],
    "os.listdir('many')": [f"{n:04}.txt" for n in range(1000)],
    "[os.path.exists(p) for p in ('dat', 'data/', 'agent.py/x', '/etc')]": [False, True, False, False],
    "[(f := open('data/words.txt', 'rb')).seek(-5, 2), f.read(2).decode(), f.tell()]": [6, "tw", 8],
    "importlib.resources.files('tiny').joinpath('table.json').read_text()": "[1]",
    "importlib.metadata.version('tiny')": "1.2",
}
MODULES = """asyncio bz2 csv datetime decimal fractions functools gzip hashlib html importlib.metadata json
importlib.resources inspect lzma os pathlib pickle re statistics tomllib unicodedata uuid
xml.etree.ElementTree zlib"""
PREAMBLE = f"""
import {", ".join(MODULES.split())}
async def both():
    return await asyncio.gather(asyncio.sleep(0.02, "slow"), asyncio.sleep(0, "quick"))
@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
"""
IMPOSSIBLE = {
    "import threading; threading.Thread().start()": "Use a plain loop",
    "import queue; queue.Queue().get()": "nothing could end this wait",
    "import ssl; ssl.create_default_context().wrap_bio(ssl.MemoryBIO(), ssl.MemoryBIO())": "no sockets",
    "import smtplib; smtplib.SMTP('127.0.0.1')": "no sockets",
    "import multiprocessing as m; m.Process().start()": "Do the work in Python",
    "import multiprocessing as m; m.Pool(2)": "Do the work in Python",
    "import multiprocessing as m; m.Lock()": "Do the work in Python",
    "import concurrent.futures as f; f.ProcessPoolExecutor()": "Do the work in Python",
    "import mmap; mmap.mmap(-1, 1)": "Read the file",
    "import socket; socket.socket()": "Use hermit.http_get",
    "import urllib.request as r; r.urlopen('https://127.0.0.1')": 'Add "http_get" to capabilities',
    "import urllib.request as r; r.urlopen('http://127.0.0.1', b'')": "cannot send POST",
    "import asyncio; asyncio.run(asyncio.open_connection('127.0.0.1', 1))": "Use hermit.http_get",
    "import subprocess; subprocess.run('ls')": "Do the work in Python",
    "import os; os.system('ls')": "Do the work in Python",
    "open('new.txt', 'w')": "only under /tmp",
    "open('agent.py', 'r+')": "only under /tmp",
    "import os; os.mkdir('new')": "only under /tmp",
    "import os; os.remove('agent.py')": "only under /tmp",
    "import os; os.rename('agent.py', '/tmp/a')": "only under /tmp",
    "open('/tmp/../new.txt', 'w')": "only under /tmp",
    "import ctypes; ctypes.c_int(1)": "Use a pure-Python package",
    "import ctypes; ctypes.cdll.LoadLibrary('c')": "Use a pure-Python package",
    "import tiny._speedups": "Use a pure-Python package",
    "import zoneinfo; zoneinfo.ZoneInfo('Asia/Tokyo')": "tzdata is among",
    "import _hermit; _hermit.query(b'')": 'Add "query" to capabilities',
    "import _hermit; _hermit.http_get(b'')": 'Add "http_get" to capabilities',
}
ENDLESS = [
    "def f(): f()\nf()",
    "def f(_=0): list(map(f, [0]))\nf()",
    "def f(_=0): sorted([0], key=f)\nf()",
    "def f(): sum(f() for _ in [0])\nf()",
    "def f(): exec('f()')\nf()",
    "class A:\n def __getattr__(self, name): return self.x\nA().x",
    "class A:\n def __repr__(self): return f'{self!r}'\nrepr(A())",
    "import json; json.loads('[' * 99999)",
    "import re; re.compile('(' * 9999)",
    "x = []\nfor _ in range(99999): x = [x]\nrepr(x)",
    "eval('1' + '+1' * 9999)",
]
EACH_FAILURE = """
import json, sys
for case in json.loads(sys.argv[2]):
    try:
        exec(case, {})
    except Exception:
        sys.excepthook(*sys.exc_info())
    print("=====", file=sys.stderr)
"""


@pytest.fixture
def wear_shell(wear, publisher):
    return lambda shell, *args: wear(publisher.publish(shell, required_capabilities=["infer"]), args=[*args])


@pytest.fixture
def python(wear_shell):
    return lambda *args: wear_shell(obedient(), *args)


@pytest.fixture
def failures(python):
    def run(cases):
        result = python(EACH_FAILURE, json.dumps(list(cases)))
        assert result["status"] == "done", result["error"]
        return dict(zip(cases, result["stderr"].split("=====\n")[:-1], strict=True))

    return run


def test_ordinary_python_works_with_only_the_modules_that_it_names(wear_shell):
    shell = link(shipped_runtime(), MODULES.split(), FILES, ["infer"])
    result = wear_shell(shell, f"{PREAMBLE}\nprint(json.dumps([{', '.join(ORDINARY)}]))")
    assert (result["status"], result["stderr"]) == ("done", "")
    assert dict(zip(ORDINARY, json.loads(result["stdout"]), strict=True)) == ORDINARY


def test_what_cannot_work_says_what_to_use_instead(failures):
    for case, report in failures(IMPOSSIBLE).items():
        assert IMPOSSIBLE[case] in report.splitlines()[-1], case
        assert "_limits" not in report


LIBRARY_HABITS = """
import ctypes, ctypes.util, ctypes.wintypes, mmap, multiprocessing.managers, ssl, webbrowser
import concurrent.futures.process, ftplib, http.server, imaplib, mailbox, xmlrpc.server
class Point(ctypes.Structure):
    _fields_ = [("x", ctypes.c_int * 2), ("next", ctypes.POINTER(ctypes.wintypes.DWORD))]
context = ssl.create_default_context(cafile="certificates.pem")
context.minimum_version = ssl.TLSVersion.TLSv1_3
context.options |= ssl.OP_NO_TICKET
context.set_alpn_protocols(["h2"])
print(context.verify_mode.name, context.minimum_version.name, ssl.OP_NO_TICKET in context.options)
print(hasattr(ctypes, "windll"), ctypes.util.find_library("c"), multiprocessing.current_process().name)
"""


def test_what_libraries_do_when_they_are_imported_works(python):
    result = python(LIBRARY_HABITS)
    assert (result["stderr"], result["stdout"]) == (
        "",
        "CERT_REQUIRED TLSv1_3 True\nFalse None MainProcess\n",
    )


def test_endless_recursion_is_an_exception_and_not_a_trap(failures):
    *reports, parsing = failures([*ENDLESS, "eval('-' * 99999 + '1')"]).values()
    assert [report.splitlines()[-1][:14] for report in reports] == ["RecursionError"] * len(ENDLESS)
    assert "too complex to parse" in parsing


def test_a_traceback_shows_only_the_authors_lines(wear_shell):
    files = {"agent.py": b"import helpers\nhelpers.halve(0)\n", "helpers.py": b"def halve(n):\n    1 / n\n"}
    result = wear_shell(link(shipped_runtime(), [], files, ["infer"]))
    assert result["exit_code"] == 1
    assert [line for line in result["stderr"].splitlines() if "^" not in line] == [
        "Traceback (most recent call last):",
        '  File "agent.py", line 2, in <module>',
        "    helpers.halve(0)",
        '  File "helpers.py", line 2, in halve',
        "    1 / n",
        "ZeroDivisionError: division by zero",
    ]


@pytest.mark.parametrize(
    ("ending", "code", "stderr"), [("sys.exit(7)", 7, ""), ("exit('No task.')", 1, "No task.\n")]
)
def test_an_exit_keeps_its_code_and_the_unfinished_line(python, ending, code, stderr):
    result = python(f"print('half', end=''); {ending}")
    assert (result["exit_code"], result["stdout"], result["stderr"]) == (code, "half", stderr)


def test_a_line_is_out_as_soon_as_it_is_printed(python):
    assert python("print('said'); import os; os._exit(0)")["stdout"] == "said\n"


def test_a_short_request_has_room_for_a_reply_of_256_kb(python, model):
    model.script("é" * (128 << 10))
    result = python("import _hermit; print(_hermit.infer(b'?').decode() == 'é' * (128 << 10))")
    assert (result["stdout"], model.prompts) == ("True\n", ["?"])


def test_packed_bytecode_is_never_imported(wear_shell):
    # Marshalled by the guest, since the host's Python may be of another version.
    make = "import marshal, importlib.util as u\n"
    make += (
        "print((u.MAGIC_NUMBER + bytes([1] + [0] * 11) + marshal.dumps(compile('x = 2', '', 'exec'))).hex())"
    )
    bytecode = bytes.fromhex(wear_shell(obedient(), make)["stdout"])
    files = {"agent.py": b"import shown\nprint(shown.x)\nimport alone", "shown.py": b"x = 1"}
    files |= dict.fromkeys(["shown.pyc", "__pycache__/shown.cpython-313.pyc", "alone.pyc"], bytecode)
    result = wear_shell(link(shipped_runtime(), [], files, ["infer"]))
    assert result["stdout"] == "1\n" and "No module named 'alone'" in result["stderr"]


def test_runs_draw_their_own_numbers_and_verify_on_the_other_host(python, verify_on, engine):
    script = (
        "import random, time, _hermit; print(random.random(), hash('a'), time.time(), _hermit.infer(b'x'))"
    )
    first, second = python(script), python(script)
    number, other_number = (run["stdout"].split()[0] for run in (first, second))
    assert number != other_number
    verdict = verify_on("native" if engine == "browser" else "browser", first["proof"])
    assert verdict["ok"], verdict
