"""Who can take a seat: entries, champions and house players."""

import re
from dataclasses import dataclass

from bot.games import Game
from bot.protocol.program import Program


@dataclass(frozen=True)
class Player:
    #: Unique in its tournament. Seeds derive from it, so it must not depend on who else entered.
    name: str
    program: Program
    ranked: bool = True
    blind: bool = True
    #: A distribution's weights at this table.
    weights: tuple[float, ...] = ()
    #: An impostor's moves, which are fixed before it plays.
    script: tuple[int, ...] = ()

    @property
    def needs_process(self) -> bool:
        return not (self.weights or self.script)


def house_program(game: Game, name: str) -> Program:
    """House players are the game's own code, so a glance at the source tells what they are."""
    source = game.house[name]
    if re.search(r"^def play\(", source, re.MULTILINE):
        return Program("function", "python", source, "play")
    if classes := re.findall(r"^class (\w+)", source, re.MULTILINE):
        return Program("class", "python", source, classes[-1])
    return Program("distribution", "python", source)
