"""What won, and what would have done better against the moves as they were played."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from bot.arrays import Floats, Integers
from bot.games import Insight, Insights
from bot.games.smallest_number.equilibrium import equilibrium
from bot.wording.phrase import Phrase, phrase

MOST_SINGLE, MOST_RANGES = 15, 4


def count(moves: Integers, won: Integers) -> dict[str, Integers]:
    """For each match, seat and number: picks, wins, and the wins of always playing that number.

    Column n is the number n. The last column holds every number too large to have its own.
    """
    _, matches, seats = moves.shape
    columns = 2 * seats + 32
    picked = np.minimum(moves, columns - 1)
    cells = picked + columns * np.arange(matches * seats).reshape(matches, seats)

    def by_seat(chosen: Integers) -> Integers:
        totals = np.bincount(chosen.ravel(), minlength=matches * seats * columns)
        return totals.reshape(matches, seats, columns)

    wins = by_seat(cells[won == 1])
    return {"picks": by_seat(cells), "wins": wins, "fixed": wins + _missed_wins(picked, columns)}


def _missed_wins(picked: Integers, columns: int) -> Integers:
    """How often each seat would have won with a number that nobody picked."""
    rounds, matches, seats = picked.shape
    cells = picked + columns * np.arange(rounds * matches).reshape(rounds, matches, 1)
    takers = np.bincount(cells.ravel(), minlength=rounds * matches * columns)
    takers = takers.reshape(rounds, matches, columns)
    takers[..., [0, -1]] = seats + 2  # Neither column is a number that one could play.
    numbers = np.arange(columns)
    alone = np.where(takers == 1, numbers, columns)
    winner, runner_up = np.split(np.partition(alone, 1)[..., :2], 2, axis=-1)
    free = takers == 0
    missed: Integers = np.repeat((free & (numbers < winner)).sum(0)[:, None], seats, axis=1)

    # By moving away, the winner leaves the runner-up to beat, and one of a pair leaves the other.
    in_pair = np.take_along_axis(takers, picked, axis=-1) == 2
    to_beat = np.where(picked == winner, runner_up, np.where(in_pair, picked, winner))
    to_beat = np.where(picked > winner, winner, to_beat)
    for seat in range(seats):
        when, match = np.nonzero(to_beat[..., seat] != winner[..., 0])
        gained = (numbers < to_beat[when, match, seat, None]).astype(np.int64)
        gained -= numbers < winner[when, match]
        np.add.at(missed[:, seat], match, gained * free[when, match])
    return missed


def insights(counters: Mapping[str, Integers], names: Sequence[str]) -> Insights:
    picks, wins, fixed = counters["picks"], counters["wins"], counters["fixed"]
    rounds = int(picks[0].sum())
    balance = np.zeros(picks.shape[1])
    solved = equilibrium(len(names))[: len(balance) - 2]
    balance[1 : len(solved) + 1] = solved
    field, winning = picks.mean(0) / rounds, wins.sum(0) / rounds
    matter = np.maximum(np.maximum(field, winning), balance)
    about_all = [*_winners(winning), phrase("smallest_number.equilibrium", players=len(names))]

    def table(named: int, *shares: Floats) -> dict[str, list[float]]:
        bands = _bands(matter, {named, int(winning.argmax())})
        return {label: [float(s[band].sum()) for s in shares] for label, band in bands.items()}

    def personal(seat: int) -> Insight:
        best = int(fixed[seat, 1:-1].argmax()) + 1
        would, won = int(fixed[seat, best]) / rounds, int(wins[seat].sum()) / rounds
        key = "smallest_number.better" if would > won else "smallest_number.no_better"
        return _insight(
            "What would have done better",
            [phrase(key, number=best, would=would, won=won), *about_all],
            ("You", "The field", "Equilibrium", "Won"),
            table(best, picks[seat] / rounds, field, balance, winning),
            weight=would - won,
        )

    columns = ("Rounds won", "The field's picks", "Equilibrium")
    shared = _insight("Which numbers won", about_all, columns, table(1, winning, field, balance))
    return Insights([shared], {name: [personal(seat)] for seat, name in enumerate(names)})


def _insight(
    title: str,
    sentences: list[Phrase],
    columns: Sequence[str],
    rows: dict[str, list[float]],
    weight: float = 0,
) -> Insight:
    told = phrase("smallest_number.finding", sentences=sentences)
    return Insight(title, str(told), columns, rows, weight, told)


def _bands(shares: Floats, named: set[int]) -> dict[str, slice]:
    """The game turns on single numbers, so the small ones and those `named` get a row each."""
    named = {number for number in named if 0 < number < len(shares) - 1}
    top = max([int(np.flatnonzero(shares[:-1] >= 0.1 / len(shares)).max(initial=1)), *named])
    step = max(1, -(-(top - MOST_SINGLE) // MOST_RANGES))
    starts = {*range(1, min(top, MOST_SINGLE) + 1), *range(MOST_SINGLE + 1, top + 1, step)}
    starts |= {top + 1, *named, *(number + 1 for number in named)}
    bands = {
        str(low) if end == low + 1 else f"{low}–{end - 1}": slice(low, end)
        for low, end in pairwise(sorted(starts))
    }
    if shares[top + 1 :].sum() >= 0.0005:
        bands[f"{top + 1} and up"] = slice(top + 1, None)
    return bands


def _winners(winning: Floats) -> list[Phrase]:
    if not winning.any():
        return [phrase("smallest_number.none_won")]
    best, share = int(winning.argmax()), float(winning.max())
    most = phrase("smallest_number.winner", number=best, share=share)
    if best == len(winning) - 1:
        most = phrase("smallest_number.large_winner", above=best - 1, share=share)
    if unwon := round(1 - float(winning.sum()), 9):
        return [most, phrase("smallest_number.some_unwon", share=unwon)]
    return [most, phrase("smallest_number.all_won")]
