"""One file a game, and the interface that a game is written against."""

from bot.games.interface import (
    AGAINST_CAST,
    EVERYONE,
    WHOLE_NUMBERS,
    Game,
    GameOptions,
    Insight,
    Insights,
    Seating,
    groups_of,
)
from bot.games.load import BUILT_IN, GameSpec, load_game

__all__ = [
    "AGAINST_CAST",
    "BUILT_IN",
    "EVERYONE",
    "WHOLE_NUMBERS",
    "Game",
    "GameOptions",
    "GameSpec",
    "Insight",
    "Insights",
    "Seating",
    "groups_of",
    "load_game",
]
