"""A command-line model: the prompt goes in on stdin, and the answer comes out on stdout."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO

from wearer.companion.children import Child, Children, CommandFailed
from wearer.core.shapes.needs import Failure, Replied, ReplyNeed
from wearer.core.text import encode, megabytes
from wearer.errors import Code, Refused, quoted
from wearer.native.command_lines import words_of

DEFAULT_SECONDS = 300
MAX_OUTPUT = 4 << 20
_POLL_SECONDS = 0.02
_LAST_WORDS = 600
# Even with no tools, Claude Code sends its model any file that the prompt names as @path.
_PROMPT_STAYS_TEXT = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}
# A hermit writes the prompt, and by default Claude Code would read the wearer's files for it.
_CLAUDE_WITHOUT_TOOLS = ["--tools", "", "--strict-mcp-config", "--safe-mode", "--disable-slash-commands"]


class BrainCommand:
    def __init__(self, line: str, seconds: float = DEFAULT_SECONDS, withheld: Iterable[str] = ()) -> None:
        """`withheld` names the environment variables that the command does not get."""
        self._argv = _read_command(line)
        self.name = Path(self._argv[0]).name  # goes into proofs, where a path or an argument must not
        named = {word.partition("=")[0] for word in self._argv}
        if Path(self.name).stem.lower() == "claude" and "--tools" not in named:
            self._argv += _CLAUDE_WITHOUT_TOOLS
        self._children = Children(self.name, seconds, withheld)

    def answer(self, prompt: str, abandoned: Callable[[], bool] = lambda: False) -> str:
        # Files, not pipes: nothing blocks on a command that never reads, or on a child that it leaves.
        with (
            tempfile.TemporaryDirectory(prefix="wearer-brain-", ignore_cleanup_errors=True) as folder,
            tempfile.TemporaryFile() as stdin,
            tempfile.TemporaryFile() as stdout,
            tempfile.TemporaryFile() as stderr,
        ):
            stdin.write(encode(prompt))
            stdin.seek(0)
            process = self._start(folder, stdin, stdout, stderr)
            try:
                status = self._wait(process, lambda: _size(stdout) + _size(stderr), abandoned)
            finally:
                self._children.end(process)
            stdout.seek(0)
            text = "" if status else stdout.read(MAX_OUTPUT).decode(errors="replace").strip()
            if text:
                return text
            ending = f"exited with status {status}" if status else "printed no answer"
            words = _last_words(stderr) or _last_words(stdout)
            said = f", and said {quoted(words, _LAST_WORDS)}" if words else ""
            raise CommandFailed(f"{self.name} {ending}{said}. Check that it works in a terminal.")

    def ask(self, need: ReplyNeed) -> Replied | Failure:
        """Meets a run's need for a reply."""
        try:
            return {"text": self.answer(need["prompt"])}
        except CommandFailed as error:
            return {"failure": str(error)}

    def close(self) -> None:
        self._children.close()

    def _start(self, folder: str, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]) -> Child:
        variables = {**_PROMPT_STAYS_TEXT, "PWD": folder}
        try:
            return self._children.start(
                self._argv, variables, stdin=stdin, stdout=stdout, stderr=stderr, cwd=folder
            )
        except OSError as error:
            raise CommandFailed(
                f"{self.name} could not be started: {error.strerror}. Check --brain-command."
            ) from None

    def _wait(self, process: Child, written: Callable[[], int], abandoned: Callable[[], bool]) -> int:
        deadline = time.monotonic() + self._children.seconds
        while True:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
            status = process.returncode
            if written() > MAX_OUTPUT:
                raise CommandFailed(
                    f"{self.name} printed over {megabytes(MAX_OUTPUT)}. Make it print only its answer."
                )
            if status is not None:
                return status
            if time.monotonic() > deadline:
                raise CommandFailed(self._children.too_late)
            if abandoned():
                raise CommandFailed(f"{self.name} was ended, as its caller hung up. Ask again.")


def _read_command(line: str) -> list[str]:
    try:
        words = words_of(line)
    except ValueError as error:
        raise Refused(Code.BAD_BRAIN, f"--brain-command cannot be read: {error}. Check its quotes.") from None
    if not words:
        raise Refused(Code.BAD_BRAIN, "--brain-command is empty. Name a program, as in 'llm -m MODEL'.")
    program = shutil.which(os.path.expanduser(words[0]))  # noqa: PTH111 (a Path would drop a leading ./)
    if program is None:
        raise Refused(
            Code.BAD_BRAIN,
            f"No program called {quoted(words[0])} can be run. Install it, or give its full path.",
        )
    return [str(Path(program).absolute()), *words[1:]]


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _last_words(file: IO[bytes]) -> str:
    file.seek(max(0, _size(file) - _LAST_WORDS))
    return file.read(_LAST_WORDS).decode(errors="replace").strip()
