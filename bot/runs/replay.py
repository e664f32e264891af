"""One match of a stored run, played again to be watched."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from bot.contest.folder import Contest
from bot.engine.lineups import all_lineups, in_name_order
from bot.engine.passes import made_ready
from bot.engine.replay import replay
from bot.errors import UsageError
from bot.games import load_game
from bot.runs.plan import able_to_play, match_setup, players_in
from bot.store import runs
from bot.store.runs import Run
from bot.text import listed


@dataclass(frozen=True)
class Match:
    number: int
    of: int
    repetition: int
    names: list[str]
    totals: list[float]
    #: Where all move at once: by round, then player; and the same for the first scoring.
    moves: list[list[Any]] = field(default_factory=list)
    points: list[list[float]] = field(default_factory=list)
    #: Where the game unfolds: as in a `Story`. The names are then in the order of the seats.
    events: list[tuple[int, Any, bool, Any]] = field(default_factory=list)


class Replayer:
    """One tournament's matches, numbered from 1: by players' names, repetition and rotation."""

    def __init__(self, contest: Contest, run: Run, name: str) -> None:
        plan, results = runs.plan_of(contest.store, run), runs.results_of(contest.store, run)
        pairs = zip(plan.tournaments, results.tournaments, strict=True)
        if not (
            found := next((each for each in pairs if each[0].name.lower() == name.lower()), None)
        ):
            raise UsageError(
                f"Run {run.name} has no tournament `{name}`; it has "
                f"{listed([t.name for t in plan.tournaments])}."
            )
        tournament, self.result = found
        self._game = game = load_game(plan.game)
        self._setup = replace(match_setup(contest, plan, tournament), hindsight=False)
        out = {each.entry for each in self.result.excluded}
        called = able_to_play(tournament, players_in(contest, plan, tournament))
        self._players = sorted((p for p in called if p.name not in out), key=lambda p: p.seed_name)
        lineups = all_lineups(game.seating, self._players, tournament.meets_itself)
        self._lineups = lineups[in_name_order(lineups)]

    def play(self, number: int) -> Match:
        result, game = self.result, self._game
        if not 1 <= number <= result.matches:
            raise UsageError(f"There is no match {number}: {result.name} had {result.matches:,}.")
        row, rest = divmod(number - 1, result.repetitions * game.rotations)
        repetition, rotation = divmod(rest, game.rotations)
        present, lineup = np.unique(self._lineups[row], return_inverse=True)
        players, _ = made_ready(self._setup, [self._players[n] for n in present], len(lineup))
        played = replay(self._setup, players, lineup[None], repetition)
        names = [players[n].name for n in lineup]
        match = partial(Match, number, result.matches, repetition + 1)
        if played.moves is None:
            story = played.stories[0][rotation]
            return match([names[n] for n in story.columns], story.scores, events=story.events)
        choices = list(game.moves)
        rounds = played.moves[:, 0].tolist()
        moves = [[choices[code] for code in codes] for codes in rounds] if choices else rounds
        points = game.score(played.moves)[0, :, 0].tolist()
        return match(names, played.points[0, :, 0].tolist(), moves, points)
