"""The iterated prisoner's dilemma, as in Axelrod's tournaments."""

from bot.games import Game, groups_of
from bot.wording.say import english

POINTS = {("C", "C"): 3, ("C", "D"): 0, ("D", "C"): 5, ("D", "D"): 1}

TIT_FOR_TAT = """\
def play(mine, theirs):
    return theirs[-1] if theirs else "C"
"""

GRUDGER = """\
class Grudger:
    wronged = False

    def announce_result(self, others):
        self.wronged = self.wronged or others[0] == "D"

    def play(self):
        return "D" if self.wronged else "C"
"""


def _returning(move: str) -> str:
    return f"def play(mine, theirs):\n    return {move}"


class PrisonersDilemma(Game):
    title = "Iterated prisoner's dilemma"
    rules = english("prisoners_dilemma.rules")
    moves = {"C": "cooperate", "D": "defect"}
    seating = groups_of(2)
    tournaments = ({"name": "main", "rounds": 200, "repetitions": 10},)
    examples = {
        english("prisoners_dilemma.tit_for_tat"): TIT_FOR_TAT,
        english("prisoners_dilemma.grudger"): GRUDGER,
    }
    house = {
        "Cooperator": _returning("'C'"),
        "Defector": _returning("'D'"),
        "Tit for tat": TIT_FOR_TAT,
        "Grudger": GRUDGER,
        "Win-stay lose-shift": _returning("'C' if mine[-1:] == theirs[-1:] else 'D'"),
        "Tit for two tats": _returning("'D' if theirs[-2:] == ['D', 'D'] else 'C'"),
    }

    def payoff(self, mine: str, /, *others: str) -> int:
        return POINTS[mine, others[0]]
