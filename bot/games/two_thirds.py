"""Guess two thirds of the average."""

from fractions import Fraction

from bot.games import EVERYONE, Game, Match, Table, ask, between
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
        # Exactly as written, so that rounding neither makes a tie nor breaks one.
        guesses = [Fraction(str(guess)) for guess in named]
        target = Fraction(2, 3) * sum(guesses) / table.seats
        misses = [abs(guess - target) for guess in guesses]
        least = min(misses)
        share = 1 / misses.count(least)
        return [share if miss == least else 0 for miss in misses]
