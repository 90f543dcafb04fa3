"""What the program says, in a Python user's terms."""

import re
import warnings
from collections.abc import Iterable

# Quoted text is the user's own.
FLAG = re.compile(r'"(?:[^"\\]|\\.)*"|(?<![\w-])--([a-z][a-z-]*)')
FILE = re.compile(r"\S*pith-\d+[/\\](\w+)\.\w+")
# These notes say how the data were read and coded, and are no cause for concern.
ROUTINE = re.compile(r"^(read \d(?!.*dropped)|without )|is standardised|the success is|rise in the order|is written as")


class PithWarning(UserWarning):
    """Something that may spoil the result, such as dropped rows or a poor verdict."""


def in_arguments(text: str) -> str:
    """Reword a message for a caller who gave arguments and data, not flags and files."""
    text = FILE.sub(r"\1", text).replace("unknown flag", "unknown argument").replace("memory has no", "data has no")
    return FLAG.sub(lambda match: match[1].replace("-", "_") if match[1] else match[0], text)


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda match: ascii(match[0])[1:-1], text)


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        if not ROUTINE.search(note):
            # The caller is beyond Call.run and the command.
            warnings.warn(printable(note), PithWarning, stacklevel=4)
