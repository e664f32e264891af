"""Commands and the `Name:` line: the parts of a message that speak to the bot."""

import re

from bot.confined.reader.wraps import NARROWEST_WRAP
from bot.protocol.commands import SYNONYMS
from bot.text import NAME_LENGTH, one_line

_COMMAND = re.compile(
    r"""["'“‘*]?(?:please\ )?(help|status|test|withdraw|stop|start|submit|unsubscribe|not\ me|yes)
    (?:,?\ please|,?\ thanks?(?:\ you)?|\ [0-9a-f]{32})?[.!?]*["'”’*]?[.!]?""",
    re.IGNORECASE | re.VERBOSE,
)
_YES = re.compile(r"yes\b(?!.*(\?|\b(but|not|no)\b)).{0,50}|i confirm\W*|confirm(ed)?\W*", re.I)
_NOT_ME = re.compile(r"(no\W+)?(that|this|it)( is|'s| was)( not|n't) (me|mine)\W*", re.I)
_NAME = re.compile(r"\*?name\s*:(?! *str *=)\*?\s*(\S.*)", re.IGNORECASE)


def find_commands(text: str) -> list[str]:
    lines = text.split("\n")
    return list(dict.fromkeys(filter(None, (_command(lines, at) for at in range(len(lines))))))


def find_name(text: str) -> str | None:
    for line in text.split("\n"):
        if found := _NAME.match(line.lstrip("\ufeff")):
            return one_line(found[1], NAME_LENGTH)
    return None


def without_instructions(text: str) -> str:
    """So that `Name: Agent 7` is never taken for part of an entry."""
    lines = text.split("\n")
    return "\n".join(
        "" if _NAME.match(line) or _command(lines, at) else line for at, line in enumerate(lines)
    )


def _command(lines: list[str], at: int) -> str | None:
    line, before = lines[at].strip("\ufeff").rstrip(), lines[at - 1].rstrip() if at else ""
    if len(before) > NARROWEST_WRAP and not before.endswith((".", "!", "?")):
        return None  # The last word of a wrapped sentence or line of code.
    if not any(earlier.strip() for earlier in lines[max(0, at - 3) : at]):
        line = line.strip()  # Further down, an indented word is code.
    if _NOT_ME.fullmatch(line.replace("’", "'")):
        return "not me"
    if _YES.fullmatch(line) and not re.search(r"[\[{]|\b\d{1,9}\b", line):
        return "yes"
    found = _COMMAND.fullmatch(line)
    return found and SYNONYMS.get(found[1].lower(), found[1].lower())
