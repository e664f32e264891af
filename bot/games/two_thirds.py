"""Guess two thirds of the average."""

from fractions import Fraction

from bot.games import EVERYONE, Game, Match, Table, ask, between


class TwoThirds(Game):
    title = "Two thirds of the average"
    rules = (
        "Everyone names a number from 0 to 100, whole or not. Whoever comes closest to two thirds "
        "of the average of all the numbers wins a point. If several are as close, they share it."
    )
    seating = EVERYONE
    symmetric = True
    kinds = ("move",)
    legal = between(0, 100)
    tournaments = ({"name": "main"},)
    examples = {"If you expect an average of 60": "40", "If you expect one of about 20": "13.5"}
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
