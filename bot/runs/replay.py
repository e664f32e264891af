"""One match of a stored run, played again to be watched."""

from dataclasses import dataclass, replace
from typing import Any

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
    moves: list[list[Any]]  # By round, then player; and the same for the first scoring.
    points: list[list[int]]


def replay_match(contest: Contest, run: Run, name: str, number: int) -> Match:
    """Matches are numbered from 1, by their players' names and then by repetition."""
    plan, results = runs.plan_of(contest.store, run), runs.results_of(contest.store, run)
    pairs = zip(plan.tournaments, results.tournaments, strict=True)
    if not (found := next((pair for pair in pairs if pair[0].name.lower() == name.lower()), None)):
        raise UsageError(
            f"Run {run.name} has no tournament `{name}`; it has "
            f"{listed([t.name for t in plan.tournaments])}."
        )
    tournament, result = found
    if not 1 <= number <= result.matches:
        raise UsageError(f"There is no match {number}: {tournament.name} had {result.matches:,}.")
    game = load_game(plan.game)
    setup = replace(match_setup(contest, plan, tournament), hindsight=False)
    out = {each.entry for each in result.excluded}
    called = able_to_play(tournament, players_in(contest, plan, tournament))
    players = sorted((p for p in called if p.name not in out), key=lambda p: p.name)
    players, _ = made_ready(setup, players, game.seating.size or len(players))
    lineups = all_lineups(game.seating, players)
    row, repetition = divmod(number - 1, result.repetitions)
    lineup = lineups[in_name_order(lineups)[row]]
    moves = replay(setup, players, lineup[None], repetition).moves
    assert moves is not None
    choices = list(game.moves)
    shown = [
        [choices[code] for code in codes] if choices else codes for codes in moves[:, 0].tolist()
    ]
    points = game.score(moves)[0, :, 0].tolist()
    return Match(
        number, result.matches, repetition + 1, [players[n].name for n in lineup], shown, points
    )
