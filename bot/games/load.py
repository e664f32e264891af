"""Finds a game by its name, or builds one from an organizer's file."""

import sys
import traceback
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib import import_module
from json import loads
from types import ModuleType
from typing import Any

from bot.errors import UsageError
from bot.games.interface import Game, Seating

BUILT_IN = ("smallest-number", "three-way-dilemma", "steal-share-catch")
_MAPPING = Mapping, "a dictionary"
_SEQUENCE = list | tuple, "a list or a tuple"
_REQUIRED: dict[str, tuple[Any, str]] = {
    "title": (str, "text"),
    "rules": (str, "text"),
    "seating": (Seating, "groups_of(n), AGAINST_CAST or EVERYONE"),
    **dict.fromkeys(("moves", "house", "examples"), _MAPPING),
    **dict.fromkeys(("tournaments", "scorings", "kinds"), _SEQUENCE),
}


@dataclass(frozen=True)
class GameSpec:
    """A game as plain data, which a run records and a batch carries."""

    name: str
    source: str | None = None
    options: str = "{}"  # JSON, so that a spec can be hashed.


@cache
def load_game(spec: GameSpec) -> Game:
    return game_class(spec.name, spec.source)(loads(spec.options))


@cache
def game_class(name: str, source: str | None) -> type[Game]:
    if source is None:
        return _only_game(import_module(f"bot.games.{name.replace('-', '_')}"), name)
    module = ModuleType(f"game_{sha256(source.encode()).hexdigest()[:12]}")
    sys.modules[module.__name__] = module
    try:
        with redirect_stdout(sys.stderr):  # Standard output may be promised to JSON.
            exec(compile(source, name, "exec"), vars(module))  # The organizer's code, not an entry.
        found = _only_game(module, name)
        _check(found())
    except UsageError:
        raise
    except Exception as error:
        lines = [
            at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == name
        ]
        where = f"{name}, line {lines[-1]}" if lines else name
        raise UsageError(f"{where}: {type(error).__name__}: {error}") from error
    return found


def _only_game(module: ModuleType, name: str) -> type[Game]:
    games = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Game)
        if value.__module__ == module.__name__
    ]
    if len(games) != 1:
        raise UsageError(f"{name} must define one subclass of bot.games.Game; it has {len(games)}.")
    return games[0]


def _check(game: Game) -> None:
    """Finds the usual slips in an organizer's game before an entry is blamed for them."""
    import numpy as np

    for name, (kind, wanted) in _REQUIRED.items():
        if not isinstance(getattr(game, name, None), kind):
            raise ValueError(f"the game's `{name}` must be {wanted}")
    if not game.house:
        raise ValueError("the game needs a house player, to give entries their trial")
    if game.moves and "distribution" in game.kinds:
        raise ValueError("distributions need moves = WHOLE_NUMBERS")
    if not game.seating.size and "function" in game.kinds:
        raise ValueError('a table of everyone has no fixed histories: set kinds = ("class",)')
    if type(game).score is Game.score and not (game.moves and game.seating.size):
        raise ValueError("payoff() needs listed moves and a fixed number of seats; write score()")
    moves = np.full((1, 1, game.seating.size or 2), 0 if game.moves else 1)
    if game.score(moves).shape != (len(game.scorings), *moves.shape):
        raise ValueError("score() must return an array shaped (scorings, ..., seats)")
    if counters := game.count(moves):  # Otherwise these would first run after the close.
        game.insights(counters, [[f"Player {n}" for n in range(moves.shape[-1])]])
