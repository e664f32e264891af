"""Who can take a seat: entries, champions and house players."""

import ast
from dataclasses import dataclass

from bot.errors import UsageError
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
    """House players are the game's own code, so this process may parse them."""
    source = game.house[name]
    try:
        body = ast.parse(source).body
    except SyntaxError as error:
        raise UsageError(f"The game's house player {name} cannot be read: {error}") from None
    if any(isinstance(node, ast.FunctionDef) and node.name == "play" for node in body):
        return Program("function", "python", source, "play")
    if classes := [node.name for node in body if isinstance(node, ast.ClassDef)]:
        return Program("class", "python", source, classes[-1])
    return Program("distribution", "python", source)
