"""The commands that a message may give."""

import re

COMMANDS = (
    "help",
    "status",
    "test",
    "withdraw",
    "stop",
    "start",
    "watch",
    "submit",
    "yes",
    "not me",
)
SYNONYMS = {"unsubscribe": "stop", "notme": "not me"}


def subject_command(rest: str) -> str | None:
    """The command that makes up the rest of a subject, which comes without case or spaces."""
    word = re.sub(r"[0-9a-f]{32}$", "", re.sub(r"[\W_]", "", rest))
    word = SYNONYMS.get(word, word)
    return word if word in COMMANDS else None
