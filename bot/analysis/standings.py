"""From a tournament's tally to its table."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise, permutations

import numpy as np

from bot.analysis.intervals import half_width, too_close
from bot.analysis.overall import shared_ranks
from bot.analysis.results import Exclusion, Standing, TournamentResult
from bot.arrays import Floats
from bot.config import Tournament
from bot.engine.passes import Repetitions
from bot.engine.players import Player
from bot.engine.tally import COURSE, MIX, Tally, mix_step, phase_ends
from bot.engine.tournament import Outcome
from bot.games import Game
from bot.text import blank_addresses

Rows = dict[str, list[int]]  # The players behind each row of a table.
FIRST_REPETITIONS = 32  # Fewer would often stop on an interval that is narrow by luck.
MOST_OPPONENTS = 30


def repetitions_for(tournament: Tournament) -> Repetitions:
    """With `auto`, repetitions double until every interval is narrow enough, up to the cap."""

    def wanted(tally: Tally, players: Sequence[Player]) -> int:
        if tournament.repetitions != "auto":
            return tournament.repetitions
        if tally.repetitions:
            rounds = tally.matches_each(len(players)) * tournament.rounds
            totals = tally.totals(len(players))[..., 0]
            playing = [n for n, player in enumerate(players) if player.ranked and rounds[n]]
            if all(
                (half_width(totals[n] / rounds[n]) or 0) <= tournament.precision for n in playing
            ):
                return tally.repetitions
        return min(max(FIRST_REPETITIONS, 2 * tally.repetitions), tournament.max_repetitions)

    return wanted


def tournament_result(
    game: Game,
    tournament: Tournament,
    outcome: Outcome,
    teams: Mapping[str, Sequence[str]],
    closed: bool,
    sat_out: list[str],
) -> TournamentResult:
    result = TournamentResult(
        tournament.name,
        tournament.rounds,
        blind=tournament.blind,
        skipped=outcome.skipped,
        passes=outcome.passes,
        sat_out=sat_out,
    )
    result.excluded = [
        Exclusion(name, blank_addresses(str(fault)), fault.line, fault.round, fault.overrun)
        for name, fault in sorted(outcome.excluded.items())
    ]
    if not (tally := outcome.tally):
        return result
    result.repetitions, result.matches = tally.repetitions, tally.repetitions * len(tally.lineups)
    table = _Table(game, tournament.rounds, tally, outcome.players, closed)
    playing = {p.name: n for n, p in enumerate(outcome.players) if p.name not in outcome.excluded}
    entries = {name: n for name, n in playing.items() if outcome.players[n].ranked}
    rows, unranked = _grouped(entries, teams, absent=[*outcome.excluded, *sat_out])
    if not game.seating.cast:
        unranked |= {name: [n] for name, n in playing.items() if name not in entries}
    result.standings = table.ranked(rows)
    result.unranked = [table.standing(name, members) for name, members in unranked.items()]
    if closed:
        result.mix = _mix(game, tally)
        own = {name: n for name, n in tally.counters.items() if name not in (COURSE, MIX)}
        if own:
            seated = [
                [outcome.players[n].name for n in lineup] for lineup in tally.lineups.tolist()
            ]
            result.insights = game.insights(own, seated)
    return result


def _grouped(
    entries: dict[str, int], teams: Mapping[str, Sequence[str]], absent: list[str]
) -> tuple[Rows, Rows]:
    """The ranked rows, with each team as one; and the teams that lack a member.

    Those go unranked, or a ring could gain by having its losers fail.
    """
    team_of = {member.casefold(): team for team, members in teams.items() for member in members}
    loners = {name for name in entries if name.casefold() not in team_of}
    broken = {team_of.get(name.casefold()) for name in absent} - {None}
    ranked: Rows = {}
    unranked: Rows = {}
    for name, index in entries.items():
        team = team_of.get(name.casefold())
        label = f"{team} (team)" if team in loners else team or name
        (unranked if team in broken else ranked).setdefault(label, []).append(index)
    return ranked, unranked


class _Table:
    def __init__(
        self, game: Game, rounds: int, tally: Tally, players: list[Player], closed: bool
    ) -> None:
        self._game, self._players = game, players
        self._totals = tally.totals(len(players))
        self._rounds = tally.matches_each(len(players)) * rounds
        phase_shares = np.diff([0, *phase_ends(rounds)]) / rounds
        course = tally.by_player(tally.counters[COURSE], len(players))
        self._course = course / (tally.repetitions * phase_shares)
        shown = game.seating.cast or (closed and game.seating.size)
        self._against = head_to_head(tally, len(players), rounds) if shown else None

    def ranked(self, rows: Rows) -> list[Standing]:
        sign = 1 if self._game.lowest_wins else -1
        ranks = shared_ranks(
            {name: sign * self._total(members, 0) for name, members in rows.items()}
        )
        standings = [self.standing(name, rows[name], rank) for name, rank in ranks.items()]
        for above, below in pairwise(standings):
            if too_close(self._samples(rows[above.entry], 0), self._samples(rows[below.entry], 0)):
                above.close_to.append(below.entry)
                below.close_to.append(above.entry)
        return standings

    def standing(self, name: str, members: list[int], rank: int | None = None) -> Standing:
        row = Standing(name, rank, {}, {}, {})
        rounds = int(self._rounds[members[0]])
        for column, scoring in enumerate(self._game.scorings):
            total, samples = self._total(members, column), self._samples(members, column)
            mean, margin = float(total / (rounds * len(samples))), half_width(samples)
            row.scores[scoring] = int(total) if total.denominator == 1 else float(total)
            row.means[scoring] = mean
            row.intervals[scoring] = None if margin is None else (mean - margin, mean + margin)
        row.course = (self._course[members].mean(0) / rounds).round(5).tolist()
        if [name] != (names := [self._players[n].name for n in members]):
            row.members = names
        if self._against is not None:
            row.against = self._opponents(self._against, members)
        if self._game.seating.cast:
            row.grade = self._game.grade({name: mine for name, (mine, _) in row.against.items()})
        return row

    def _total(self, members: list[int], column: int) -> Fraction:
        return Fraction(int(self._totals[members, :, column].sum()), len(members))

    def _samples(self, members: list[int], column: int) -> Floats:
        """The mean a round, in each repetition."""
        return np.asarray(self._totals[members, :, column].mean(0) / self._rounds[members[0]])

    def _opponents(self, against: Floats, members: list[int]) -> dict[str, tuple[float, float]]:
        mine, theirs = against[members].mean(0), against[:, members].mean(1)
        met = [n for n in np.argsort(mine, kind="stable").tolist() if not np.isnan(mine[n])]
        if len(met) > MOST_OPPONENTS and not self._game.seating.cast:
            met = met[:5] + met[-5:]
        if not self._game.lowest_wins:
            met.reverse()
        return {self._players[n].name: (float(mine[n]), float(theirs[n])) for n in met}


def head_to_head(tally: Tally, players: int, rounds: int) -> Floats:
    """[a, b] is a's mean a round in the matches that it shared with b; NaN if they never met."""
    points = tally.points[..., 0].sum(axis=1)
    totals, matches = np.zeros((2, players * players))
    for mine, theirs in permutations(range(tally.lineups.shape[1]), 2):
        pairs = tally.lineups[:, mine] * players + tally.lineups[:, theirs]
        totals += np.bincount(pairs, points[:, mine], players * players)
        matches += np.bincount(pairs, minlength=players * players)
    matches[matches == 0] = np.nan
    return np.asarray(totals / (matches * tally.repetitions * rounds)).reshape(players, players)


def _mix(game: Game, tally: Tally) -> dict[str, list[float]]:
    counts = tally.counters[MIX].sum(axis=0)
    step = mix_step(tally.lineups.shape[1])
    *firsts, last = range(1, step * counts.shape[1] + 1, step)
    ranges = [f"{first}–{first + step - 1}" if step > 1 else str(first) for first in firsts]
    labels = list(game.moves.values()) or [*ranges, f"{last} and up"]
    shares = (counts / counts.sum(axis=1, keepdims=True)).T.round(5).tolist()
    return {label: share for label, share in zip(labels, shares, strict=True) if any(share)}
