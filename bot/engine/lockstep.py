"""Plays a batch a round at a time: one message to each entry carries all of its seats."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from itertools import pairwise

import numpy as np

from bot.engine import seeds
from bot.engine.batch import Batch
from bot.engine.exchange import Exchange
from bot.engine.sampler import Sampler
from bot.engine.scorer import Scorer
from bot.engine.tally import Played, first_fault, phase_ends
from bot.games import load_game
from bot.sandbox.lone_seat import open_seats
from bot.sandbox.seats import Table

#: Hears how many moves have just been played. It may raise, to stop the batch.
Progress = Callable[[int], None]
CHUNK_MOVES = 60_000  # Scored at once; more would fall out of the processor's cache.
CHUNK_ROUNDS = 200  # With processes at the table, progress is reported at least this often.

# Freeing one large block teaches glibc to keep freed memory, and not fault in every chunk afresh.
np.empty(30 << 20, np.uint8)


def play_lockstep(batch: Batch, progress: Progress) -> Played:
    setup, game = batch.setup, load_game(batch.setup.game)
    matches, seats = batch.lineups.shape
    table = Table(tuple(game.moves), seats, setup.rounds, setup.blind)
    names = [player.name for player in batch.players]
    seed_words, order = seeds.deal(
        (setup.seed, setup.tournament), names, batch.lineups, batch.repetitions
    )
    seed_words = seed_words.reshape(-1, 2)
    # A slot is one player in one match: an index into the flattened lineups.
    by_player = np.argsort(batch.lineups.ravel(), kind="stable")
    slots = np.split(by_player, np.cumsum(np.bincount(batch.lineups.ravel()))[:-1])
    sampler = Sampler(batch, slots, seed_words)
    scorer = Scorer(game, batch)
    with ExitStack() as stack:
        hosts = {}
        for player, own in zip(batch.players, slots, strict=True):
            if player.needs_process and player.name not in batch.benched:
                own_seeds = [words.tobytes() for words in seed_words[own]]
                hosted = open_seats(player.program, own_seeds, table, setup.guard)
                hosts[player.name] = stack.enter_context(closing(hosted)), own
        exchange = Exchange(list(hosts.values()), order, table) if hosts else None
        most = max(1, min(CHUNK_MOVES // (matches * seats), CHUNK_ROUNDS if hosts else CHUNK_MOVES))
        for phase, start, stop in _chunks(setup.rounds, most):
            moves = np.full((stop - start, matches * seats), table.default_move, np.int64)
            sampler.fill(moves, start)
            if exchange:
                exchange.play(moves, start)
            scorer.add(moves.reshape(-1, matches, seats), phase)
            progress(moves.size)
        if exchange:
            exchange.finish()
    faults = {name: first_fault(each.faults) for name, (each, _) in hosts.items() if each.faults}
    return scorer.played(faults)


def _chunks(rounds: int, most: int) -> Iterator[tuple[int, int, int]]:
    for phase, (begins, ends) in enumerate(pairwise([0, *phase_ends(rounds)])):
        for start in range(begins, ends, most):
            yield phase, start, min(start + most, ends)
