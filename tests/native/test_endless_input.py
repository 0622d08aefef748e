"""A huge file of another kind, or a stream that never ends, is refused without being held in memory."""

import os

import pytest

from support.batches import ASKS_TWICE
from support.memory import measured

COMMAND = """
import sys
from wearer.cli import main
sys.stdin, sys.stderr = open("/dev/zero"), sys.stdout
assert main(sys.argv[1:]) == 1
"""


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("verify huge", "is not a proof"),
        ("run --resume /dev/zero", "is not a proof"),
        ("inspect guest --shell /dev/zero", "larger than the limit"),
        ("reply 0123456789ab -", "longer than any hermit's buffer"),
        ("batch guest tasks.csv --out huge", "is not a batch's result"),
    ],
)
def test_it_is_refused_in_little_memory(terminal, publisher, tmp_path, words, expected):
    publisher.publish(ASKS_TWICE)
    (tmp_path / "tasks.csv").write_text("id,task\n1,a\n")
    (tmp_path / "huge").touch()
    os.truncate("huge", 900 << 20)
    said, megabytes = measured(COMMAND, *words.split())
    assert expected in said and megabytes < 400
