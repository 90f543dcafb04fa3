"""Run the program, and translate what it says."""

import csv
import io
import json
import os
import re
import subprocess
import sys
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

Json: TypeAlias = "str | float | bool | list[Json] | dict[str, Json] | None"
Option: TypeAlias = str | float | bool | Path | Sequence[str] | Mapping[str, float] | None

PROGRAM = Path(__file__).parent / "bin" / ("pith.exe" if os.name == "nt" else "pith")
BAD_INPUT, INTERRUPTED = 2, 130

# Quoted text is the user's own.
FLAG = re.compile(r'"(?:[^"\\]|\\.)*"|(?<![\w-])--([a-z][a-z-]*)')
# These notes say how the data were read and coded, and are no cause for concern.
ROUTINE = re.compile(r"^(read \d(?!.*dropped)|without )|is standardised|the success is|rise in the order|is written as")


class PithWarning(UserWarning):
    """Something that may spoil the result, such as dropped rows or a poor verdict."""


def main() -> None:
    """Serve as the command pith."""
    if os.name == "nt":  # There, exec returns to the shell at once.
        sys.exit(subprocess.call([PROGRAM, *sys.argv[1:]]))
    os.execv(PROGRAM, ["pith", *sys.argv[1:]])


def csv_line(fields: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL, lineterminator="").writerow(fields)
    return line.getvalue()


def flags(options: Mapping[str, Option]) -> list[str]:
    """Write each option as one argument, so that no value can be taken for a flag."""
    arguments = []
    for name, value in options.items():
        if name in ("output", "json", "emit", "slurm", "help"):
            raise TypeError(f"{name} belongs to the command line only")
        if value is None:
            continue
        if isinstance(value, Mapping):
            value = [f"{label}={count}" for label, count in value.items()]
        elif isinstance(value, str) and name in ("group", "predictors", "features", "columns"):
            value = [value]
        text = csv_line(value) if isinstance(value, Sequence) and not isinstance(value, str) else value
        arguments.append(f"--{name.replace('_', '-')}={text}")
    return arguments


def in_arguments(text: str, folder: Path) -> str:
    """Reword a message for a caller who gave arguments and data, not flags and files."""
    text = re.sub(re.escape(f"{folder}{os.sep}") + r"(\w+)\.\w+", r"\1", text).replace(
        "unknown flag", "unknown argument"
    )
    return FLAG.sub(lambda match: match[1].replace("-", "_") if match[1] else match[0], text)


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda match: ascii(match[0])[1:-1], text)


def call(command: Sequence[str], environment: Mapping[str, str]) -> subprocess.CompletedProcess[str]:
    """Run a command. It has ended when this returns or raises, so its files can then be removed."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, encoding="utf-8", env=environment) as program:
        try:
            output, errors = program.communicate()
        finally:
            # After an interrupt, subprocess.run would kill it but not wait for it.
            program.kill()
            program.wait()
    return subprocess.CompletedProcess(command, program.returncode, output, errors)


def run(arguments: Sequence[str], folder: Path) -> dict[str, Json]:
    """Return the program's report. Its own temporary files go in the folder, to be removed with it."""
    scratch = dict.fromkeys(["TMPDIR", "TMP"], str(folder))
    done = call([str(PROGRAM), *arguments, "--json"], os.environ | scratch)
    if done.returncode == INTERRUPTED:
        raise KeyboardInterrupt
    if done.returncode != 0:
        message = in_arguments(
            re.split(r"(?m)^pith: ", done.stderr, maxsplit=1)[-1].split("\nSee 'pith")[0].strip(), folder
        )
        raise (ValueError if done.returncode == BAD_INPUT else RuntimeError)(message)
    report: dict[str, Json] = json.loads(done.stdout)
    notes = [in_arguments(str(note), folder) for note in items(report["notes"])]
    report["notes"] = list(notes)
    if report.get("verdict") == "poor":
        report["advice"] = in_arguments(str(report["advice"]), folder)
        notes.append(f"the verdict is poor: {report['cause']}")
    for note in notes:
        if not ROUTINE.search(note):
            warnings.warn(printable(note), PithWarning, stacklevel=4)
    return report


def items(value: Json) -> list[Json]:
    return value if isinstance(value, list) else []


def fields(value: Json) -> dict[str, Json]:
    return value if isinstance(value, dict) else {}
