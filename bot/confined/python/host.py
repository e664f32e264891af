"""Plays all the seats of one Python entry, a round at a time. `wire` describes the messages."""

import gc
import json
import mmap
import os
import sys
from collections import deque
from collections.abc import Callable
from itertools import repeat
from typing import Any

from bot.confined.python import distribution, faults, saved_code
from bot.confined.python.moves import Choices, IllegalMove, Numbers
from bot.confined.python.players import Usher, Work, ignore
from bot.protocol.program import LARGEST_MOVE
from bot.protocol.wire import BLIND, IN, OUT, read_exactly, read_fields, write_all, write_answer
from bot.sandbox import page
from bot.sandbox.page import ANSWERED, BELL, BOT_SLEEPS, ENTRY_SLEEPS, LOOKS, MOVE, NEWS, TOLD

_JOBS: dict[str, Callable[..., Any]] = {
    "weigh": distribution.weights,
    "compile": saved_code.to_save,
}
_WARM_UP = """
import random
class P:
    def __init__(self):
        self.counts = {}
    def announce_result(self, others):
        for move in others:
            if move not in self.counts or not others[-1] == 1:
                self.counts[move] += 1.0
    def play(self):
        first, moves = 1, [n + 1 for n in range(3) if n > 0]
        return random.choice(moves) if moves else first
"""


def main() -> None:
    asked, source, *seeds = read_fields()
    work = json.loads(asked)
    sys.stdout = _Nowhere()
    if "job" in work:
        _answer(source.decode(), **work)
        return
    gc.disable()
    host = Host(source.decode(), Work(**work), seeds)
    gc.freeze()
    gc.enable()
    if work["has_page"]:
        host.play_on_page()
    else:
        host.play()


def _answer(source: str, job: str, **details: Any) -> None:
    try:
        write_answer(_JOBS[job](source, **details))
    except BaseException as error:
        faults.report(error, 0)


class _Nowhere:
    write = staticmethod(len)

    def flush(self) -> None:
        """What an entry prints is dropped."""


class Host:
    """Each list has an item for each seat. One that fails plays the default move from then on."""

    def __init__(self, source: str, work: Work, seeds: list[bytes]) -> None:
        seats, others = len(seeds), work.players - 1
        self.source, self.work = source, work
        self.moves = (
            Choices(work.choices, seats, others) if work.choices else Numbers(seats, others)
        )
        self.plays: list[Callable[[], Any]] = [self._play_default] * seats
        self.tells: list[Callable[[Any], Any]] = [ignore] * seats
        self.functions: list[Any] = [None] * seats
        self.randoms: list[Any] = [None] * seats
        self.swapped_into: dict[str, Any] = {}
        kept = seats if work.kind == "function" else 0
        self.own_histories: list[list[Any]] = [[] for _ in range(kept)]
        self.other_histories: list[list[Any]] = [[] for _ in range(kept * others)]
        try:
            usher = Usher(source, work, seats)
        except BaseException as error:
            faults.report(error, 0)
            return
        for n, seed in enumerate(seeds):
            theirs = self.other_histories[n * others : (n + 1) * others]
            try:
                seated = usher.seat(seed, self.own_histories[n : n + 1] + theirs)
                self.plays[n], self.tells[n], self.functions[n], self.randoms[n] = seated
            except BaseException as error:
                faults.report(error, 1)
        self.swapped_into = usher.swapped_into

    def play(self) -> None:
        work, seats = self.work, len(self.plays)
        size = len(BLIND) if work.blind else 8 * seats * (work.players - 1)
        next_moves = self._tell_and_ask if work.kind == "class" else self._record_and_ask
        moves = self._ask(1)
        for round in range(1, work.rounds + 1):
            write_all(self._packed(moves, round))
            if round == work.rounds:  # Its result is announced too, and nothing played after it.
                self.plays = [self._play_default] * seats
            moves = next_moves(read_exactly(size), moves, round)
        write_all(self._packed(moves, work.rounds))

    def play_on_page(self) -> None:
        if self.functions[0] is not None:  # Or it has failed already, and said so.
            self._whole_match(memoryview(mmap.mmap(page.DESCRIPTOR, 0)).cast("q"))

    def _whole_match(self, words: memoryview) -> None:
        """Each move finds the caches cold, so this loop is bare. It is as deep as `_ask`."""
        (play,), (tell,) = self.plays, self.tells
        news, give_way, last = words[NEWS:].tolist, os.sched_yield, self.work.rounds
        try:
            for round in range(1, last + 1):
                if type(move := play()) is not int or not 0 < move <= LARGEST_MOVE:
                    move = self._plain(move, 0)
                words[MOVE], words[ANSWERED] = move, round
                if words[BOT_SLEEPS] == round:
                    os.write(OUT, BELL)
                for _ in LOOKS:
                    give_way()
                    if words[TOLD] > round:
                        break
                else:
                    _sleep_until_told(words, round + 1)
                tell(news())
        except BaseException as error:
            faults.report(error, round)
        else:
            words[ANSWERED] = last + 1

    def _ask(self, round: int) -> list[Any]:
        moves: list[Any] = []
        shared, plays = self.swapped_into, iter(self.plays)
        seats = zip(plays, self.randoms, strict=True)
        while True:
            try:
                if shared:
                    for play, shared["random"] in seats:
                        moves.append(play())
                else:
                    for play in plays:
                        moves.append(play())
                return moves
            except BaseException as error:
                moves.append(self._fail(len(moves), error, round))

    def _record_and_ask(self, news: bytes, played: list[Any], round: int) -> list[Any]:
        deque(map(list.append, self.own_histories, played), 0)
        deque(map(list.append, self.other_histories, self.moves.seen(news)), 0)
        return self._ask(round + 1)

    def _tell_and_ask(self, news: bytes, played: list[Any], round: int) -> list[Any]:
        moves: list[Any] = []
        views = repeat(None) if self.work.blind else self.moves.views(news)
        seats = zip(self.tells, self.plays, views, self.randoms, strict=False)
        told, shared = False, self.swapped_into
        while True:
            try:
                for tell, play, others, shared["random"] in seats:
                    told = False
                    tell(others)
                    told = True
                    moves.append(play())
                return moves
            except BaseException as error:
                moves.append(self._fail(len(moves), error, round + told))

    def _packed(self, moves: list[Any], round: int) -> bytes:
        """The moves as the bot reads them. Any that is not plain is made so, in place."""
        while not (answer := self.moves.packed(moves)):
            for seat, move in enumerate(moves):
                try:
                    moves[seat] = self._plain(move, seat)
                except BaseException as error:
                    moves[seat] = self._fail(seat, error, round)
        return answer

    def _plain(self, move: Any, seat: int) -> Any:
        try:
            return self.moves.plain(move)
        except IllegalMove as wanted:
            raise faults.illegal_move(
                move, str(wanted), self.functions[seat], self.source
            ) from None

    def _fail(self, seat: int, error: BaseException, round: int) -> Any:
        faults.report(error, round)
        self.plays[seat], self.tells[seat] = self._play_default, ignore
        return self.moves.default

    def _play_default(self) -> Any:
        return self.moves.default


def _sleep_until_told(words: memoryview, round: int) -> None:
    words[ENTRY_SLEEPS] = round
    while words[TOLD] != round:
        if not os.read(IN, 4096):
            os._exit(0)
    words[ENTRY_SLEEPS] = 0


# Done in the template, so that no entry's process pays for Python's own first-time work.
for _saved in ["", saved_code.to_save(_WARM_UP)] * 8:
    _work = Work(kind="class", target="P", compiled=_saved, choices=[], players=2, rounds=1)
    Host(_WARM_UP, _work, [bytes(16)] * 2)._ask(1)
