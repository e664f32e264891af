"""Kuhn poker: three cards, and one bet."""

from collections.abc import Iterator, Sequence

from bot.games import Cell, Game, Match, Picture, Step, Table, ask, groups_of, tell
from bot.wording.say import english

CARDS = "JQK"
MOVES = ("p", "b")
#: How a hand can end: the chips at stake in a showdown, or what a fold gives the first seat.
SHOWDOWNS = {"pp": 1, "bb": 2, "pbb": 2}
FOLDS = {"bp": 1, "pbp": -1}
#: What each move is called: before a bet, and facing one.
WORDS = {"p": ("passes", "folds"), "b": ("bets", "calls")}

HONEST = """\
def play(view):
    return "b" if view["card"] == "K" else "p"
"""

LEARNER = """\
class Suspicious:
    bluffs_seen = 0

    def announce_result(self, hand):
        if hand["theirs"] == "J" and "b" in hand["bets"]:
            self.bluffs_seen += 1

    def play(self, view):
        if view["card"] == "Q" and view["bets"].endswith("b"):
            return "b" if self.bluffs_seen else "p"
        return "b" if view["card"] == "K" else "p"
"""

EQUILIBRIUM = """\
import random

BETS = {"J": 1 / 3, "K": 1, "Jp": 1 / 3, "Kp": 1, "Qb": 1 / 3, "Kb": 1, "Qpb": 2 / 3, "Kpb": 1}

def play(view):
    return "b" if random.random() < BETS.get(view["card"] + view["bets"], 0) else "p"
"""


class KuhnPoker(Game):
    title = "Kuhn poker"
    rules = english("kuhn_poker.rules")
    seating = groups_of(2)
    scorings = ("chips",)
    tournaments = ({"name": "main", "rounds": 200, "repetitions": 10},)
    examples = {english("kuhn_poker.honest"): HONEST, english("kuhn_poker.learner"): LEARNER}
    house = {
        "Coin": "import random\ndef play(view):\n    return random.choice('pb')",
        "Bully": "def play(view):\n    return 'b'",
        "Honest": HONEST,
        "Equilibrium": EQUILIBRIUM,
    }

    def match(self, table: Table) -> Match:
        chips = 0
        for _ in range(table.rounds):
            chips += yield from _hand(table.random.sample(CARDS, 2))
        return [chips, -chips]

    def pictures(self, names: Sequence[str], played: Sequence[Step]) -> Iterator[Picture]:
        """One for each hand, with both cards face up."""
        news, chips = [step.shown for step in played if not step.asked], 0
        for number, hands in enumerate(zip(news[::2], news[1::2], strict=True), 1):
            chips += hands[0]["chips"]
            bets = hands[0]["bets"]
            words = [WORDS[move][bets[:at].endswith("b")] for at, move in enumerate(bets)]
            rows = [
                [Cell(names[seat], seat), hand["card"], ", ".join(words[seat::2]), hand["chips"]]
                for seat, hand in enumerate(hands)
            ]
            caption = f"Hand {number} goes to {names[hands[0]['chips'] < 0]}."
            yield Picture(caption, rows, ["", "Card", "Play", "Chips"], [chips, -chips])


def _hand(cards: list[str]) -> Match:
    """Gives what the first seat won."""
    bets = ""
    while bets not in SHOWDOWNS and bets not in FOLDS:
        seat = len(bets) % 2
        bets += yield ask(seat, {"card": cards[seat], "bets": bets}, MOVES)
    is_higher = CARDS.index(cards[0]) > CARDS.index(cards[1])
    won = FOLDS.get(bets) or SHOWDOWNS[bets] * (1 if is_higher else -1)
    shown = [card if bets in SHOWDOWNS else None for card in cards]
    yield [
        tell(seat, {"card": cards[seat], "bets": bets, "chips": chips, "theirs": shown[1 - seat]})
        for seat, chips in enumerate((won, -won))
    ]
    return won
