"""A run from end to end: record the plan, play it, and store the results."""

import platform
import time
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

import numpy as np

from bot.analysis.overall import overall_standing
from bot.analysis.results import ENGINE, EntryRecord, Results, TournamentResult
from bot.analysis.standings import repetitions_for, tournament_result
from bot.config import Tournament
from bot.contest.folder import Contest, log
from bot.engine.lockstep import Progress
from bot.engine.overruns import unwatched
from bot.engine.players import Player
from bot.engine.tournament import play_tournament
from bot.engine.workers import Workers, cluster_workers, local_workers
from bot.games import load_game
from bot.report.page import report_page
from bot.report.spreadsheet import standings_csv
from bot.runs import collusion
from bot.runs.collusion import Ring
from bot.runs.plan import able_to_play, match_setup, players_in, public_hash, versions_in
from bot.sandbox.jobs import prepared
from bot.store import entries, runs
from bot.store.files import FORMAT
from bot.store.runs import Plan, Run
from bot.text import counted, listed


@dataclass
class PlayedRun:
    results: Results
    #: For the organizer alone.
    rings: list[Ring] = field(default_factory=list)
    lookalikes: list[list[str]] = field(default_factory=list)

    def findings(self) -> dict[str, str]:
        """Each suspicion in a sentence, with its evidence."""
        rings = {
            f"{listed(ring.entries)} may be a ring.": f"{ring.evidence} Nobody was excluded."
            for ring in self.rings
        }
        alike = {
            f"{listed(names)} have near-identical sources.": "That alone is no offence."
            for names in self.lookalikes
        }
        return rings | alike


def workers_for(
    scheduler: str | None, jobs: int | None = None, progress: Progress = unwatched
) -> AbstractContextManager[Workers]:
    return cluster_workers(scheduler, progress) if scheduler else local_workers(jobs, progress)


def play_one(
    contest: Contest, plan: Plan, tournament: Tournament, players: list[Player], workers: Workers
) -> tuple[TournamentResult, list[Ring]]:
    setup = match_setup(contest, plan, tournament)
    able = able_to_play(tournament, players)
    outcome = play_tournament(setup, able, repetitions_for(tournament, setup), workers)
    sat_out = sorted(p.name for p in players if p.ranked and tournament.blind and not p.blind)
    result = tournament_result(setup, tournament, outcome, plan.teams, plan.closed, sat_out)
    return result, collusion.find_rings(setup, outcome)


def play(contest: Contest, run: Run, workers: Workers) -> PlayedRun:
    """Plays a recorded run and writes results/<run>/. The caller then marks it finished."""
    plan = runs.plan_of(contest.store, run)
    _refresh_saved_code(contest, plan)
    game, versions = load_game(plan.game), versions_in(contest, plan.entrants)
    started = time.monotonic()
    played = [
        play_one(contest, plan, each, players_in(contest, plan, each), workers)
        for each in plan.tournaments
    ]
    tournaments = [result for result, _ in played]
    results = Results(
        format=FORMAT,
        run=run.name,
        kind=run.kind,
        game=plan.game.name,
        seed=plan.seed,
        entries=[
            EntryRecord(
                each.name,
                each.version,
                public_hash(plan, each, versions[each.name]),
                versions[each.name].filed,
                each.organizer,
            )
            for each in plan.entrants
        ],
        tournaments=tournaments,
        overall=overall_standing(tournaments),
        contest=plan.contest,
        closed=plan.closed,
        scorings=list(game.scorings),
        lowest_wins=game.lowest_wins,
        libraries=libraries(),
        engine=ENGINE,
    )
    sources = {name: version.program.source for name, version in versions.items()}
    page = report_page(
        game, results, sources if plan.closed and contest.settings.publish_sources else {}
    )
    runs.write_results(
        contest.store, results, {"report.html": page, "standings.csv": standings_csv(results)}
    )
    log.info(
        "Played %s run %s: %s, in %.0f s.",
        run.kind,
        run.name,
        counted(len(sources), "entry", "entries"),
        time.monotonic() - started,
    )
    rings = {tuple(ring.entries): ring for _, found in reversed(played) for ring in found}
    return PlayedRun(results, list(rings.values()), collusion.find_lookalikes(game, sources))


def _refresh_saved_code(contest: Contest, plan: Plan) -> None:
    """After an upgrade each entry is compiled once more, and not by every process that it has."""
    versions = versions_in(contest, plan.entrants + plan.champions).values()
    stale = [version.program for version in versions if not version.program.prepared]
    fresh = [prepared(program, contest.guard) for program in stale]
    with contest.store.transaction():
        for program in fresh:
            entries.save_prepared(contest.store, program)


def run_by_hand(contest: Contest, plan: Plan, workers: Workers) -> PlayedRun:
    run = runs.record(contest.store, "manual", time.time(), plan)
    played = play(contest, run, workers)
    runs.mark_finished(contest.store, run)
    return played


def libraries() -> dict[str, str]:
    return {"python": platform.python_version(), "numpy": np.__version__}
