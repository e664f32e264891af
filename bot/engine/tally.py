"""What is kept of play: integer totals that merge by addition. Moves are not kept."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from bot.arrays import Integers
from bot.protocol.program import Fault

PHASES = 10
#: Counters that the engine keeps itself: each seat's first scoring in each phase of a match, and
#: how often each move was played in each phase.
COURSE, MIX = "course", "mix"
MIX_NUMBERS = 6
Failures = dict[int, dict[str, Fault]]


@dataclass
class Played:
    """The outcome of a batch. Every array has a row for each of its matches."""

    points: Integers  # (matches, seats, scorings)
    counters: dict[str, Integers]
    #: For each match in which anyone failed, those who failed first. Later ones had seen junk.
    failures: Failures = field(default_factory=dict)
    moves: Integers | None = None  # (rounds, matches, seats), for a replay alone.
    #: The timed player's CPU seconds by the end of each phase.
    seconds: dict[int, float] = field(default_factory=dict)

    @property
    def faults(self) -> dict[str, Fault]:
        found: dict[str, Fault] = {}
        for name, fault in (each for match in self.failures.values() for each in match.items()):
            found[name] = first_fault(fault, found.get(name, fault))
        return found


@dataclass
class Tally:
    """A tournament so far. Rows are lineups, so that an excluded entry's can simply be dropped."""

    lineups: Integers  # (lineups, seats)
    points: Integers  # (lineups, repetitions, seats, scorings)
    counters: dict[str, Integers] = field(default_factory=dict)

    @classmethod
    def empty(cls, lineups: Integers, scorings: int) -> "Tally":
        return cls(lineups, np.zeros((len(lineups), 0, lineups.shape[1], scorings), np.int64))

    @property
    def repetitions(self) -> int:
        return int(self.points.shape[1])

    def extend(self, repetitions: int) -> None:
        self.points = np.pad(
            self.points, [(0, 0), (0, repetitions - self.repetitions), (0, 0), (0, 0)]
        )

    def add(self, rows: Integers, repetitions: Integers, played: Played) -> None:
        self.points[rows, repetitions] = played.points
        for name, counts in played.counters.items():
            if name not in self.counters:
                self.counters[name] = np.zeros((len(self.lineups), *counts.shape[1:]), np.int64)
            np.add.at(self.counters[name], rows, counts)

    def repeat(self, rows: Integers, which: NDArray[np.bool], played: Played, first: int) -> None:
        """Counts some matches of repetition `first` again, for each repetition after it."""
        self.points[rows[which], first + 1 :] = played.points[which, None]
        for name, counts in played.counters.items():
            self.counters[name][rows[which]] += counts[which] * (self.repetitions - first - 1)

    def drop(self, players: list[int]) -> None:
        keep = ~np.isin(self.lineups, players).any(axis=1)
        self.lineups, self.points = self.lineups[keep], self.points[keep]
        for name in self.counters:
            self.counters[name] = self.counters[name][keep]

    def by_player(self, values: Integers, players: int) -> Integers:
        """Sums values shaped (lineups, seats, ...) into (players, ...)."""
        totals = np.zeros((players, *values.shape[2:]), np.int64)
        np.add.at(totals, self.lineups, values)
        return totals

    def totals(self, players: int) -> Integers:
        """(players, repetitions, scorings)"""
        return self.by_player(self.points.swapaxes(1, 2), players)

    def includes(self, player: int) -> NDArray[np.bool]:
        """Whether each lineup has the player in it."""
        return np.asarray((self.lineups == player).any(axis=1))

    def matches_each(self, players: int) -> Integers:
        """How many matches each player has in one repetition."""
        return np.bincount(self.lineups.ravel(), minlength=players)


def mix_step(seats: int) -> int:
    """How many whole numbers are counted together: larger tables use larger numbers."""
    return 1 + seats // 15


def phase_ends(rounds: int) -> list[int]:
    phases = min(PHASES, rounds)
    return [rounds * phase // phases for phase in range(1, phases + 1)]


def first_fault(*faults: Fault) -> Fault:
    """The one to report. The choice does not depend on how matches were batched."""
    return min(faults, key=lambda f: (f.overrun, f.round or 0, f.line or 0, f.message))
