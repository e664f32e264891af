"""Finds the lineups whose repetitions are all the same match, which is then played only once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bot.arrays import Integers
from bot.engine.players import Player


def never_vary(players: Sequence[Player], lineups: Integers) -> NDArray[np.bool]:
    """At a table of more than two, the shuffled seats are chance enough."""
    steady = np.array([_is_steady(player) for player in players])
    return np.asarray(steady[lineups].all(axis=1) & (lineups.shape[1] == 2))


def _is_steady(player: Player) -> bool:
    prepared = player.program.prepared
    return player.needs_process and prepared is not None and prepared.steady
