"""The smallest number that exactly one player picked wins."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from bot.arrays import Integers
from bot.games import EVERYONE, WHOLE_NUMBERS, Cell, Game, Insights, Picture
from bot.games.smallest_number import hindsight
from bot.wording.say import english

CLASS = """\
import random

class Player:
    def __init__(self):
        self.taken = []

    def announce_result(self, others):
        self.taken = others or []

    def play(self):
        free = [n for n in range(1, 6) if n not in self.taken]
        return random.choice(free[:2] or [1])
"""


class SmallestNumber(Game):
    title = "Smallest number challenge"
    rules = english("smallest_number.rules")
    moves = WHOLE_NUMBERS
    seating = EVERYONE
    scorings = ("official", "zero-sum")
    kinds = ("distribution", "class")
    tournaments = (
        {"name": "sprint", "rounds": 10, "repetitions": 1000},
        {"name": "middle", "rounds": 1000, "repetitions": 30},
        {"name": "marathon", "rounds": 10_000, "repetitions": 10},
        {"name": "blind", "rounds": 1000, "repetitions": 30, "blind": True},
    )
    examples = {
        english("smallest_number.list"): "[0.5, 0.25, 0.25]",
        english("smallest_number.formula"): ("[1 / n for n in range(1, num_players + 1)]"),
        english("smallest_number.class"): CLASS,
    }
    house = {
        "Even": "[1] * (num_players or 5)",
        "Halving": "[0.5 ** n for n in range(num_players or 5)]",
        "Modest": "[0.6, 0.4]",
    }

    def score(self, moves: Integers) -> Integers:
        seats = moves.shape[-1]
        ordered = np.sort(moves, axis=-1)
        differs = ordered[..., 1:] != ordered[..., :-1]
        alone = np.ones(moves.shape, bool)
        alone[..., 1:] = differs
        alone[..., :-1] &= differs
        first = alone.argmax(axis=-1, keepdims=True)
        won = np.take_along_axis(alone, first, axis=-1)
        winning_number = np.take_along_axis(ordered, first, axis=-1) * won
        official, zero_sum = scores = np.empty((2, *moves.shape), np.int64)
        official[:] = moves == winning_number
        zero_sum[:] = official * seats - won
        return scores

    def count(self, moves: Integers) -> Mapping[str, Integers]:
        return hindsight.count(moves, self.score(moves)[0])

    def insights(
        self, counters: Mapping[str, Integers], seated: Sequence[Sequence[str]]
    ) -> Insights:
        return hindsight.insights({name: rows[0] for name, rows in counters.items()}, seated[0])

    def pictures(self, names: Sequence[str], played: Sequence[list[int]]) -> Iterator[Picture]:
        return (_picture(number, names, picks) for number, picks in enumerate(played, 1))


def _picture(number: int, names: Sequence[str], picks: list[int]) -> Picture:
    pickers: dict[int, list[str]] = {pick: [] for pick in sorted(picks)}
    for name, pick in zip(names, picks, strict=True):
        pickers[pick].append(name)
    won = next((pick for pick, who in pickers.items() if len(who) == 1), None)
    rows = [
        [
            Cell(pick, strong=pick == won, struck=len(who) > 1),
            Cell(", ".join(who), strong=pick == won),
            "wins" if pick == won else "knocked out" if len(who) > 1 else "too high",
        ]
        for pick, who in pickers.items()
    ]
    ending = f"{pickers[won][0]} wins with {won}." if won else "no number is alone, so nobody wins."
    return Picture(f"Round {number:,}: {ending}", rows, ["Number", "Picked by", ""])
