"""What a finder gives back."""

import re
from dataclasses import dataclass, field

from bot.confined.reader.repairs import plain_characters
from bot.protocol.reading import Candidate
from bot.wording.phrase import Text


@dataclass
class Found:
    candidate: Candidate | None
    #: The text without what was read.
    rest: str
    doubts: list[Text] = field(default_factory=list)


def around_code(text: str, code: Candidate) -> Found:
    """A line was read if its letters come next in the source, whatever was repaired around them."""
    if not code.program:
        return Found(code, "")
    source, at, rest = _letters(code.program.source), 0, []
    for line in text.split("\n"):
        words, colon, tail = line.partition(": ")  # As in "Here it is: import random".
        if source.startswith(letters := _letters(line), at):
            line, at = "." * bool(letters), at + len(letters)  # It ends a sentence.
        elif colon and not at and source.startswith(letters := _letters(tail)):
            line, at = words, len(letters)
        rest.append(line)
    return Found(code, "\n".join(rest))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", plain_characters(text)).lower()
