"""Run the C compiler, and other build tools, so that they give the same bytes on any machine."""

import os
import subprocess
from pathlib import Path

from scripts import toolchains

# Relative to a folder beside the sources, so that no path of the machine reaches the output.
TARGET = ("--target=wasm32-wasi", "--sysroot=../libc/usr")


def cc() -> list[str]:
    return [toolchains.runtime_clang().name, *TARGET]


def run(folder: Path, *command: str, site: str = "/dev/null") -> str:
    # Nothing of the caller's environment, such as CFLAGS, may change the output.
    fixed = {"SOURCE_DATE_EPOCH": "0", "PYTHONHASHSEED": "0", "LC_ALL": "C", "TZ": "UTC", "CONFIG_SITE": site}
    env = {"PATH": os.environ["PATH"], **fixed}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed in {folder}:\n{done.stdout[-2000:]}{done.stderr[-4000:]}")
    return done.stdout
