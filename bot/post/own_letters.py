"""The text by which the bot's own letters are known, when a message quotes one with no mark."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from bot import report
from bot.config import Settings
from bot.protocol.headers import GAP
from bot.store.letters import Posted

_TEMPLATES = Path(report.__file__).with_name("templates")
_INCLUDE = re.compile(r'\{%-? *include "([\w.]+)" *-?%\}')
_EXPRESSION = re.compile(r"\{\{.*?\}\}", re.S)
_STATEMENT = re.compile(r"\{%.*?%\}|\{#.*?#\}", re.S)
_SHORTEST = 20  # Anyone might write a shorter phrase.


def own_lines(settings: Settings, replied_to: Sequence[Posted] = ()) -> list[str]:
    """The opening of the letter that is answered, then the form of each kind of letter."""
    return [*(letter.opening for letter in replied_to[:1]), *_forms(_TEMPLATES)]


@cache
def _forms(folder: Path) -> list[str]:
    letters = [path for path in sorted(folder.glob("*.txt")) if not path.name.startswith("_")]
    return list(filter(None, (form_of(_source(path)) for path in letters)))


def _source(path: Path) -> str:
    source = path.read_text(encoding="utf-8")
    return _INCLUDE.sub(lambda include: _source(path.with_name(include[1])), source)


def form_of(template: str) -> str:
    """A template's telling lines, with a `GAP` wherever something is filled in."""
    # What stands between two statements on one line may be left out of the letter.
    template = re.sub(r"(?m)(?<=\S)( ?)\{%.*$", rf"\1{GAP}", template)
    filled = _EXPRESSION.sub(GAP, _STATEMENT.sub("", template))
    lines = [" ".join(line.split()) for line in filled.split("\n") if line.strip()]
    telling = [line for line in lines if GAP not in line[:3] and _tells(line)]
    # The last line tells the reader where a letter ends, so no earlier one may pass for it.
    return "".join(line + "\n" for line in telling + [GAP] * (telling[-1:] != lines[-1:]))


def _tells(line: str) -> bool:
    """A short line will do if it has a long beginning, as "You are in, as ..." has."""
    beginning, gap, _ = line.partition(GAP)
    return len(line.replace(GAP, "")) >= _SHORTEST or bool(gap and len(beginning.split()) >= 4)
