"""Gives each seat of a Python entry a player that shares nothing with the others."""

import re
from collections.abc import Callable
from contextvars import Context
from dataclasses import dataclass
from functools import partial
from typing import Any

from bot.confined.python.namespace import MODULE_NAME, entry_builtins
from bot.confined.python.saved_code import compiled
from bot.confined.python.seat_random import SEAT, Seat

# Code that says one of these may reach state which is kept for the current seat, so each call to
# it must enter that seat's context. Other code is spared the cost.
_NEEDS_CONTEXT = re.compile(
    r"numpy|decimal|dataclass|statistics|Random|seed|^[ \t]+(import|from) |[:;] *import ", re.M
)
# Code that may swap one of these methods in mid-match has it looked up afresh for every call.
_MAY_SWAP_METHODS = re.compile(r"\.(play|announce_result|__class__)\b(?![(.])|setattr|__dict__")


@dataclass(frozen=True)
class Work:
    """What the bot asks of a process."""

    kind: str
    target: str
    compiled: str
    choices: list[Any]
    players: int
    rounds: int
    blind: bool = False
    policy: bool = True
    has_page: bool = False


def ignore(_: object) -> None:
    """Stands in for an `announce_` method that an entry does without."""


#: How a seat plays and is told, what to blame for an illegal move, and its `random` to swap in.
Seated = tuple[Callable[[], Any], Callable[[Any], Any], Any, Any]


class Usher:
    def __init__(self, source: str, work: Work, seats: int) -> None:
        self._code, can_share = compiled(source, work.compiled, work.policy)
        self._work = work
        self._needs_context = bool(_NEEDS_CONTEXT.search(source))
        self._swaps_methods = bool(_MAY_SWAP_METHODS.search(source))
        self._shares = seats > 1 and can_share and not self._needs_context
        self._builtins = entry_builtins(source, work.policy)
        self._shared: dict[str, Any] | None = None
        #: A namespace that the seats share, if it needs each one's `random` before each call.
        self.swapped_into: dict[str, Any] = {}

    def seat(self, seed: bytes, histories: list[list[Any]]) -> Seated:
        context = Context()
        play, tell, function, random = context.run(self._seat, seed, histories)
        if self._needs_context:
            run: Callable[..., Any] = context.run
            play, tell = partial(run, play), partial(run, tell)
        return play, tell, function, random

    def _seat(self, seed: bytes, histories: list[list[Any]]) -> Seated:
        SEAT.set(own := Seat(seed))
        target, random = (self._shared or self._run_source(own))[self._work.target], None
        if self.swapped_into:
            random = self.swapped_into["random"] = own.random
        if self._work.kind == "function":
            return partial(target, *histories), ignore, target, random
        player = self._ready(target())
        if not self._swaps_methods:
            return player.play, getattr(player, "announce_result", ignore), player.play, random

        def tell(others: Any) -> None:
            getattr(player, "announce_result", ignore)(others)

        return lambda: player.play(), tell, player.play, random

    def _run_source(self, own: Seat) -> dict[str, Any]:
        namespace = own.namespace = {"__builtins__": self._builtins, "__name__": MODULE_NAME}
        exec(self._code, namespace)
        if self._shares:
            self._shared = namespace
            self.swapped_into = namespace if "random" in namespace else {}
        return namespace

    def _ready(self, player: Any) -> Any:
        work = self._work
        getattr(player, "announce_num_players", ignore)(None if work.blind else work.players)
        getattr(player, "announce_game_length", ignore)(None if work.blind else work.rounds)
        getattr(player, "get_ready", tuple)()
        return player
