"""Finds the lineups whose repetitions are all the same match, which is then played only once."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bot.arrays import Integers
from bot.engine.players import Player
from bot.protocol.program import Guard, Program

# Under the policy, only these modules reach a seat's seed, and only by name.
_CHANCE = re.compile("random|numpy|statistics")
_BARE_IMPORT = re.compile("^import random$", re.MULTILINE)


def never_vary(players: Sequence[Player], lineups: Integers, guard: Guard) -> NDArray[np.bool]:
    """At a table of more than two, the shuffled seats are chance enough."""
    if lineups.shape[1] != 2 or not guard.policy:
        return np.zeros(len(lineups), bool)
    steady = np.array([_ignores_its_seed(player.program) for player in players])
    return np.asarray(steady[lineups].all(axis=1))


def _ignores_its_seed(program: Program) -> bool:
    if program.language != "python" or program.kind == "distribution":
        return False
    # Python reads look-alike letters in a name as the plain ones.
    source = unicodedata.normalize("NFKC", _BARE_IMPORT.sub("", program.source))
    return not _CHANCE.search(source)
