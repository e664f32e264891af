"""Plays a stored run again, and compares the scores."""

from dataclasses import replace
from functools import cache, partial

from bot.analysis.overall import overall_standing
from bot.analysis.results import Standing, TournamentResult
from bot.contest.folder import Contest
from bot.engine.workers import Workers
from bot.protocol.program import EntryFailed, Guard, Program
from bot.runs.plan import players_in, versions_in
from bot.runs.play import libraries, play_one
from bot.sandbox.jobs import with_compiled
from bot.store import runs
from bot.store.runs import Run


def verify(contest: Contest, run: Run, workers: Workers) -> tuple[list[str], list[str]]:
    """How a fresh play differs from the stored results, and which libraries have changed."""
    plan, stored = runs.plan_of(contest.store, run), runs.results_of(contest.store, run)
    differences = []
    hashes = {name: version.sha256 for name, version in versions_in(contest, plan.entrants).items()}
    if {entry.name: entry.sha256 for entry in stored.entries} != hashes or stored.seed != plan.seed:
        differences.append("results.json names other entries, sources or a seed than the run had.")
    if stored.overall != overall_standing(stored.tournaments):
        differences.append("The overall standing does not follow from the tournaments.")
    afresh = cache(partial(_compiled_afresh, contest.guard))
    recorded = {each.name: each for each in stored.tournaments}
    for tournament in plan.tournaments:
        before = recorded.get(tournament.name, TournamentResult(tournament.name, 0))
        # Running out of time or memory depends on the machine, so such a pass is taken as recorded.
        overran = any(each.overrun for each in before.excluded)
        out = {each.entry for each in before.excluded if overran}
        called = players_in(contest, plan, tournament)
        players = [replace(p, program=afresh(p.program)) for p in called if p.name not in out]
        after, _ = play_one(
            contest, replace(plan, closed=False), tournament, players, replace(workers, narrow=True)
        )
        differences += [f"{tournament.name}: {each}" for each in _compare(before, after, out)]
    changed = [
        f"The run used {name} {version}; this is {libraries().get(name)}."
        for name, version in stored.libraries.items()
        if libraries().get(name) != version
    ]
    return differences, changed


def _compiled_afresh(guard: Guard, program: Program) -> Program:
    """The saved code is set aside, since the published hash is of the source."""
    try:
        return with_compiled(program, guard) if program.compiled else program
    except EntryFailed:
        return replace(program, compiled="")


def _described(row: Standing) -> str:
    figures = [*row.means.values(), *(end for both in row.intervals.values() for end in both or ())]
    return f"rank {row.rank} with {row.scores} ({', '.join(f'{each:.6f}' for each in figures)})"


def _compare(before: TournamentResult, after: TournamentResult, out: set[str]) -> list[str]:
    def summary(result: TournamentResult, skip: set[str]) -> dict[str, str]:
        rows = {row.entry: _described(row) for row in result.standings + result.unranked}
        return rows | {
            each.entry: "an exclusion" for each in result.excluded if each.entry not in skip
        }

    stored, fresh = summary(before, out), summary(after, set())
    return [
        f"{name} has {stored.get(name, 'no result')} on record, but "
        f"{fresh.get(name, 'no result')} now."
        for name in sorted(stored.keys() | fresh.keys())
        if stored.get(name) != fresh.get(name)
    ]
