"""The unit of work: some matches, with all that it takes to play them on any machine."""

from dataclasses import dataclass, replace

import numpy as np

from bot.arrays import Integers
from bot.engine.players import Player
from bot.games import GameSpec
from bot.protocol.program import Guard


@dataclass(frozen=True)
class MatchSetup:
    """What all the matches of a tournament have in common."""

    game: GameSpec
    guard: Guard
    seed: str
    tournament: str
    rounds: int
    blind: bool = False
    #: Count what only final results show. It takes time, and would leak the field's play.
    hindsight: bool = False
    keep_moves: bool = False
    #: The name of a player whose CPU time is noted as the match goes on.
    timed: str | None = None


@dataclass(frozen=True)
class Batch:
    setup: MatchSetup
    players: tuple[Player, ...]
    lineups: Integers  # (matches, seats)
    repetitions: Integers  # (matches,)
    #: Players known to overrun. They play the default move, so that nobody waits for them again.
    benched: frozenset[str] = frozenset()

    def __len__(self) -> int:
        return len(self.lineups)

    def part(self, start: int, stop: int) -> "Batch":
        """Some of the matches, carrying only the players who are in them."""
        lineups = self.lineups[start:stop]
        present = np.flatnonzero(np.bincount(lineups.ravel()))
        return replace(
            self,
            players=tuple(self.players[index] for index in present),
            lineups=present.searchsorted(lineups),
            repetitions=self.repetitions[start:stop],
        )
