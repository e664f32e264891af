"""Adds up a batch's points and counters as its moves come in."""

import numpy as np

from bot.arrays import Integers
from bot.engine.batch import Batch
from bot.engine.tally import COURSE, MIX, MIX_NUMBERS, Failures, Played, mix_step, phase_ends
from bot.games import Game


class Scorer:
    def __init__(self, game: Game, batch: Batch) -> None:
        self._game, self._setup = game, batch.setup
        phases = len(phase_ends(batch.setup.rounds))
        self._points = np.zeros((len(game.scorings), *batch.lineups.shape), np.int64)
        self._counters = {COURSE: np.zeros((*batch.lineups.shape, phases), np.int64)}
        if batch.setup.hindsight:
            kinds = len(game.moves) or MIX_NUMBERS
            self._counters[MIX] = np.zeros((len(batch), phases, kinds), np.int64)
        self._moves: list[Integers] = []

    def add(self, moves: Integers, phase: int) -> None:
        points = self._game.score(moves).sum(axis=1)
        self._points += points
        self._counters[COURSE][..., phase] += points[0]
        if self._setup.keep_moves:
            self._moves.append(moves)
        if self._setup.hindsight:
            kinds = moves
            if not self._game.moves:
                kinds = np.minimum((moves - 1) // mix_step(moves.shape[-1]), MIX_NUMBERS - 1)
            mix = self._counters[MIX][:, phase]
            for kind in range(mix.shape[1]):
                mix[:, kind] += (kinds == kind).sum(axis=(0, 2))
            for name, counts in self._game.count(moves).items():
                self._counters[name] = self._counters.get(name, 0) + counts

    def played(self, failures: Failures) -> Played:
        moves = np.concatenate(self._moves) if self._moves else None
        return Played(self._points.transpose(1, 2, 0), self._counters, failures, moves)
