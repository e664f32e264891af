"""The bot's side of a `page`. Whatever is written there is as untrusted as the pipe."""

import fcntl
import mmap
import os
from collections.abc import Sequence

from bot.protocol.program import EntryFailed, Guard, Program
from bot.sandbox import page
from bot.sandbox.conversation import parse_fault
from bot.sandbox.page import ANSWERED, BELL, BOT_SLEEPS, ENTRY_SLEEPS, LOOKS, MOVE, NEWS, TOLD
from bot.sandbox.seats import Seats, Table

# A shorter match has little to gain, and at a larger table more processes would be looking at once.
FEWEST_ROUNDS, MOST_PLAYERS = 500, 100
_ANSWER, _NEWS = slice(8 * (MOVE + 1)), slice(8 * NEWS, None)


def open_seats(program: Program, seeds: Sequence[bytes], table: Table, guard: Guard) -> Seats:
    plain = program.kind == "class" and not (table.choices or table.blind)
    long = table.rounds >= FEWEST_ROUNDS and table.players <= MOST_PLAYERS
    alone = len(seeds) == 1 and plain and long and page.WORKS_HERE
    return (LoneSeat if alone else Seats)(program, seeds, table, guard)


class LoneSeat(Seats):
    def __init__(
        self, program: Program, seeds: Sequence[bytes], table: Table, guard: Guard
    ) -> None:
        with open(os.memfd_create("page", os.MFD_ALLOW_SEALING), "r+b", buffering=0) as memory:
            memory.truncate(page.size(table.players))
            # A page that shrank would crash the bot as it read.
            fcntl.fcntl(memory, fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK | fcntl.F_SEAL_GROW)
            self._page = mmap.mmap(memory.fileno(), 0)
            self._words = memoryview(self._page).cast("q")
            super().__init__(program, seeds, table, guard, memory.fileno())

    def tell(self, news: memoryview, round: int) -> None:
        if self._process.open:
            self._page[_NEWS] = news
            self._words[TOLD] = round
            self._wake(round)

    def pause(self) -> None:
        """There is no need: looking at a page costs nothing."""

    def moves(self, round: int) -> bytes:
        words = self._words
        if self._process.open:
            for _ in LOOKS:
                if words[ANSWERED] == round:
                    return self._page[_ANSWER]
                self._wake(round)  # It may have fallen asleep just as it was told.
                os.sched_yield()
            try:
                self._sleep(round)
            except EntryFailed as failure:
                self.fail(failure.fault, round)
        return self._page[_ANSWER] if self._process.open else self._defaults

    def close(self) -> None:
        super().close()
        self._words.release()
        self._page.close()

    def _wake(self, round: int) -> None:
        if self._words[ENTRY_SLEEPS] == round:
            self._process.offer(BELL)

    def _sleep(self, round: int) -> None:
        talk, readings = self._timed(round), 0
        self._words[BOT_SLEEPS] = round
        if self._words[ANSWERED] != round:
            self._process.has_said()  # As on a pipe, the clock is not read after the first wait.
        while self._words[ANSWERED] != round:
            self._wake(round)
            if not self._process.has_said():
                talk.check_clock()
                continue
            heard, readings = talk.receive(4096), readings + 1
            words = heard.lstrip(BELL)
            if failed := parse_fault(words):
                self._note(failed[0])
                self.close()
                return
            # Two readings may be old bells: those left unread, and the last round's, rung late.
            if (words or not heard or readings > 2) and self._words[ANSWERED] != round:
                raise talk.died(words)
