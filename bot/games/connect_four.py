"""Connect Four."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from bot.games import Cell, Game, Match, Picture, Step, Table, ask, groups_of
from bot.wording.say import english

ROWS, COLUMNS = 6, 7
MINE, THEIRS = 1, 2
Place = tuple[int, int]  # The column, and the height in it.
# A player's discs are also bits, column by column. A spare bit on top keeps the columns apart.
COLUMN_BITS = ROWS + 1
DIRECTIONS = (1, COLUMN_BITS, COLUMN_BITS - 1, COLUMN_BITS + 1)

RANDOM = """\
import random

def play(view):
    return random.choice(view["legal"])
"""

CENTRE = """\
def play(view):
    return min(view["legal"], key=lambda column: abs(column - 3))
"""

CAREFUL = """\
import random

def makes_four(board, column, who):
    row = max(r for r in range(6) if board[r][column] == 0)
    for down, right in (0, 1), (1, 0), (1, 1), (1, -1):
        length = 1
        for way in 1, -1:
            r, c = row + way * down, column + way * right
            while 0 <= r < 6 and 0 <= c < 7 and board[r][c] == who:
                length, r, c = length + 1, r + way * down, c + way * right
        if length >= 4:
            return True
    return False

def play(view):
    for who in 1, 2:
        for column in view["legal"]:
            if makes_four(view["board"], column, who):
                return column
    return random.choice(view["legal"])
"""


class ConnectFour(Game):
    title = "Connect Four"
    rules = english("connect_four.rules")
    seating = groups_of(2)
    tournaments = ({"name": "main", "repetitions": 20},)
    examples = {english("connect_four.random"): RANDOM, english("connect_four.centre"): CENTRE}
    house = {"Random": RANDOM, "Centre": CENTRE, "Careful": CAREFUL}

    def match(self, table: Table) -> Match:
        boards = [[[0] * COLUMNS for _ in range(ROWS)] for _ in (0, 1)]
        legal, heights, discs = list(range(COLUMNS)), [0] * COLUMNS, [0, 0]
        # Each seat's view is kept up to date, which is far quicker than a new one for each move.
        turns = [ask(seat, {"board": boards[seat], "legal": legal}, legal) for seat in (0, 1)]
        for seat in islice(cycle((0, 1)), ROWS * COLUMNS):
            column = yield turns[seat]
            height = heights[column] = heights[column] + 1
            boards[seat][-height][column], boards[1 - seat][-height][column] = MINE, THEIRS
            discs[seat] |= 1 << (column * COLUMN_BITS + height)
            if has_four(discs[seat]):
                return [1 - seat, seat]
            if height == ROWS:
                legal.remove(column)
        return [0.5, 0.5]

    def pictures(self, names: Sequence[str], played: Sequence[Step]) -> Iterator[Picture]:
        discs: dict[Place, int] = {}
        for step in played:
            place = step.move, sum(column == step.move for column, _ in discs)
            discs[place] = step.seat
            four = _four_through(place, discs)
            rows = [
                [
                    Cell(seat=discs.get(at := (column, height)), strong=at == place or at in four)
                    for column in range(COLUMNS)
                ]
                for height in reversed(range(ROWS))
            ]
            ending = ", and has four in a line." if four else "."
            caption = f"{names[step.seat]} plays column {step.move}{ending}"
            yield Picture(caption, rows, [str(n) for n in range(COLUMNS)], board=True)


def _four_through(place: Place, discs: dict[Place, int]) -> set[Place]:
    lines = (
        {(place[0] + n * right, place[1] + n * up) for n in range(start, start + 4)}
        for right, up in ((0, 1), (1, 0), (1, 1), (1, -1))
        for start in range(-3, 1)
    )
    return next(
        (line for line in lines if all(discs.get(at) == discs[place] for at in line)), set()
    )


def has_four(discs: int) -> bool:
    for step in DIRECTIONS:
        pairs = discs & (discs >> step)
        if pairs & (pairs >> 2 * step):
            return True
    return False
