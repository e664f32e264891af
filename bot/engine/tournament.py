"""Plays a tournament, excluding entries that fail, until nobody has played against junk."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from math import ceil

import numpy as np

from bot.arrays import Integers
from bot.engine.batch import Batch, MatchSetup
from bot.engine.lineups import all_lineups, too_few
from bot.engine.players import Player
from bot.engine.repeats import never_vary
from bot.engine.tally import Played, Tally, merge_faults
from bot.engine.workers import Workers
from bot.games import load_game
from bot.protocol.program import EntryFailed, Fault
from bot.sandbox.jobs import evaluate

#: Given a clean tally and its players, the repetitions wanted in all. Play ends when it has them.
Repetitions = Callable[[Tally, Sequence[Player]], int]

# What bounds a batch: seats in all, moves in one round's messages, and moves kept in histories.
_MOST_SEATS, _MOST_NEWS, _MOST_HISTORY = 24_000, 8_000_000, 20_000_000
_SEATS_EACH_SHORT, _SEATS_EACH_LONG, _SHORT_ROUNDS = 1000, 100, 200


@dataclass
class Outcome:
    players: list[Player]  # The tally's lineups index this list.
    tally: Tally | None = None
    skipped: str | None = None
    excluded: dict[str, Fault] = field(default_factory=dict)
    passes: int = 0


def play_tournament(
    setup: MatchSetup, players: Sequence[Player], repetitions: Repetitions, workers: Workers
) -> Outcome:
    rule = load_game(setup.game).seating
    outcome = Outcome([])
    while not outcome.tally:
        left = sorted((p for p in players if p.name not in outcome.excluded), key=lambda p: p.name)
        if reason := too_few(rule, left):
            return replace(outcome, players=[], skipped=reason)
        outcome.players, faults = with_weights(setup, left, rule.size or len(left))
        if not faults:
            outcome.passes += 1
            outcome.tally, faults = _play_pass(setup, outcome.players, repetitions, workers)
        outcome.excluded |= faults
    return outcome


def with_weights(
    setup: MatchSetup, players: Sequence[Player], seats: int
) -> tuple[list[Player], dict[str, Fault]]:
    """The players, with distributions evaluated for this table; and the faults of any that fail."""
    told = (None, None) if setup.blind else (seats, setup.rounds)
    ready, faults = [], {}
    for player in players:
        try:
            if player.program.kind == "distribution":
                player = replace(player, weights=evaluate(player.program, setup.guard, *told))
            ready.append(player)
        except EntryFailed as failure:
            faults[player.name] = replace(failure.fault, round=1)
    return ready, faults


def _play_pass(
    setup: MatchSetup, players: list[Player], repetitions: Repetitions, workers: Workers
) -> tuple[Tally | None, dict[str, Fault]]:
    """The tally and the faults; or no tally, if what is left must be played again."""
    game = load_game(setup.game)
    tally = Tally.empty(all_lineups(game.seating, players), len(game.scorings))
    excluded: dict[str, Fault] = {}
    while (wanted := repetitions(tally, players)) > tally.repetitions:
        if faults := _play_more(setup, players, tally, wanted, workers):
            excluded |= faults
            left = [player for player in players if player.name not in excluded]
            if game.seating.size is None or too_few(game.seating, left):
                return None, excluded
            tally.drop([index for index, player in enumerate(players) if player.name in faults])
    return tally, excluded


def _play_more(
    setup: MatchSetup, players: list[Player], tally: Tally, wanted: int, workers: Workers
) -> dict[str, Fault]:
    first = tally.repetitions
    tally.extend(wanted)
    once = never_vary(players, tally.lineups, setup.guard)
    counts = np.where(once, 1, wanted - first)
    faults: dict[str, Fault] = {}
    playing: dict[Future[Played], tuple[Integers, Integers]] = {}

    def collect() -> None:
        for future in wait(playing, return_when=FIRST_COMPLETED).done:
            played = future.result()
            rows, repetitions = playing.pop(future)
            tally.add(rows, repetitions, played)
            tally.repeat(rows, once[rows], played, first)
            merge_faults(faults, played.faults)

    seats, matches = tally.lineups.shape[1], int(counts.sum())
    width = workers.width or _width(setup, players, seats, matches, workers)
    for rows, repetitions in _cut(counts, first, width):
        benched = frozenset(name for name, fault in faults.items() if fault.overrun)
        batch = Batch(setup, tuple(players), tally.lineups[rows], repetitions, benched)
        batch = batch.part(0, len(batch))
        playing[workers.submit(batch)] = rows, repetitions
        while len(playing) >= workers.in_flight(sum(p.needs_process for p in batch.players)):
            collect()
    while playing:
        collect()
    return faults


def _cut(counts: Integers, first: int, width: int) -> Iterator[tuple[Integers, Integers]]:
    """Each batch's rows of the tally and repetitions, given how many matches each row has."""
    ends = np.cumsum(counts)
    for start in range(0, ends[-1], width):
        matches = np.arange(start, min(start + width, ends[-1]))
        rows = ends.searchsorted(matches, "right")
        yield rows, first + matches - (ends[rows] - counts[rows])


def _width(
    setup: MatchSetup, players: list[Player], seats: int, matches: int, workers: Workers
) -> int:
    # Wide batches start fewer processes, which counts in short matches. Narrow ones stay in cache.
    each = _SEATS_EACH_SHORT if setup.rounds <= _SHORT_ROUNDS else _SEATS_EACH_LONG
    limits = [each * len(players) // seats, _MOST_SEATS // seats, _MOST_NEWS // seats**2]
    if any(player.program.kind == "function" for player in players):
        limits.append(_MOST_HISTORY // (seats**2 * setup.rounds))
    # As many batches as it takes, rounded up so that every job has the same share. But one batch of
    # many processes keeps every core busy, and a second would only start as many again.
    processes = sum(player.needs_process for player in players)
    jobs = 1 if workers.local and processes >= 4 * workers.jobs else workers.jobs
    batches = ceil(matches / (max(1, min(limits)) * jobs)) * jobs
    width = ceil(matches / batches)
    return max(1, width * 2 // 3) if workers.narrow else width
