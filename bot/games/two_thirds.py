"""Guess two thirds of the average."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from bot.games import EVERYONE, Cell, Game, Match, Picture, Step, Table, ask, between
from bot.wording.say import english


class TwoThirds(Game):
    title = "Two thirds of the average"
    rules = english("two_thirds.rules")
    seating = EVERYONE
    symmetric = True
    kinds = ("move",)
    legal = between(0, 100)
    tournaments = ({"name": "main"},)
    examples = {english("two_thirds.high"): "40", english("two_thirds.low"): "13.5"}
    house = {"Middle": "50", "One step": "33", "Two steps": "22", "Theorist": "0"}

    def match(self, table: Table) -> Match:
        view = {"players": table.seats}
        named = yield [ask(seat, view, self.legal) for seat in range(table.seats)]
        misses = _misses(named)
        least = min(misses)
        share = 1 / misses.count(least)
        return [share if miss == least else 0 for miss in misses]

    def pictures(self, names: Sequence[str], played: Sequence[Step]) -> Iterator[Picture]:
        named = [step.move for step in played]
        misses, mean = _misses(named), sum(named) / len(named)
        closest = sorted(range(len(named)), key=misses.__getitem__)
        rows = [
            [
                Cell(each, strong=misses[seat] == misses[closest[0]])
                for each in (named[seat], names[seat])
            ]
            for seat in closest
        ]
        caption = f"The average is {mean:.4g}, and two thirds of it {2 * mean / 3:.4g}."
        yield Picture(caption, rows, ["Number", "Named by"])


def _misses(named: Sequence[float]) -> list[Fraction]:
    # Exactly as written, so that rounding neither makes a tie nor breaks one.
    guesses = [Fraction(str(guess)) for guess in named]
    target = Fraction(2, 3) * sum(guesses) / len(guesses)
    return [abs(guess - target) for guess in guesses]
