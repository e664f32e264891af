"""What a game's `match` is written with: the `Table`, `ask` and `tell`."""

from collections.abc import Callable, Generator
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from bot.games.legal import Between, Legal, Shares

_READY = (list, tuple, range, Between, Shares)


class Request(NamedTuple):
    seat: int
    #: A view, or news.
    shown: Any
    legal: Legal
    wants_move: bool


#: What `Game.match` gives: it yields requests, is sent the moves, and returns each seat's score.
Match = Generator[Request | list[Request], Any, Any]


class Table:
    def __init__(self, seats: int, rounds: int, seed: Callable[[], bytes]) -> None:
        self.seats, self.rounds, self._seed = seats, rounds, seed

    @cached_property
    def random(self) -> Random:
        """The match's chance. It is the same in each rotation, and no entry can work it out."""
        return Random(int.from_bytes(self._seed()))


def ask(seat: int, view: Any, legal: Any = None) -> Request:
    """Yield this to get the seat's move. Yield a list of them to get moves made at once."""
    if legal is not None:
        if type(legal) not in _READY:
            if isinstance(legal, str):
                raise TypeError("`legal` must be a list of moves, between(...) or shares(...)")
            legal = list(legal)
        if not legal:
            raise ValueError(f"seat {seat} is asked, but has no legal move")
    return Request(seat, view, legal, True)


def tell(seat: int, news: Any) -> Request:
    """Yield this to call the seat's `announce_result`, if it has one."""
    return Request(seat, news, None, False)
