"""However a call ends, the program ends too, and no copy of the data stays."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

CALLER = """
import numpy, pith
try:
    pith.coreset(numpy.random.rand(30000, 150), "x1 ~ .", model="linear", size=4000)
except (KeyboardInterrupt, RuntimeError) as error:
    print(repr(error))
"""


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(process):
    try:
        return ") Z " not in Path(f"/proc/{process}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize(
    ("target", "sent", "printed"),
    [
        ("python", signal.SIGINT, "KeyboardInterrupt()"),
        ("python", signal.SIGTERM, ""),
        ("python", signal.SIGKILL, ""),
        ("program", signal.SIGKILL, "RuntimeError('the pith program was killed by signal 9"),
    ],
)
def test_a_signal(scratch, target, sent, printed):
    with subprocess.Popen([sys.executable, "-c", CALLER], stdout=subprocess.PIPE, text=True) as python:
        wait_until(lambda: list(scratch.glob("*/data.parquet")))
        program = int(Path(f"/proc/{python.pid}/task/{python.pid}/children").read_text())
        os.kill(program if target == "program" else python.pid, sent)
        assert python.communicate()[0].startswith(printed)
    wait_until(lambda: not is_running(program))
    assert list(scratch.iterdir()) == []
