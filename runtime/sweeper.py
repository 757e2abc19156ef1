"""A script that waits for its input to close, and then ends a program with all that the program has started.

Its arguments are a folder to remove, and a variable that the program has in its environment. Its input is the
program's process number. The input closes when the caller is done or dies, however it dies.
"""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

_SIGKILL = 9


def _marked(mark: bytes) -> list[int]:
    """On Linux, the processes that have inherited the mark, even if they have left the program's group."""
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            if mark in environment.read_bytes().split(b"\0"):
                found.append(int(environment.parent.name))
    return found


def _end(program: int, mark: bytes) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(program)], capture_output=True)
        return
    with suppress(OSError):
        os.killpg(program, _SIGKILL)
    while strays := _marked(mark):  # one may start another before it is killed
        for stray in strays:
            with suppress(OSError):
                os.kill(stray, _SIGKILL)


if __name__ == "__main__":
    folder, variable = sys.argv[1:]
    number = sys.stdin.read()
    if number:
        _end(int(number), variable.encode())
    shutil.rmtree(folder, ignore_errors=True)
