"""The organizer's private spreadsheet."""

from bot.contest.folder import Contest
from bot.report.spreadsheet import as_csv
from bot.store import entries, runs
from bot.store.runs import Run


def export(contest: Contest, run: Run | None) -> bytes:
    """Names, addresses and times; with a run, of the entries that it played, and their scores."""
    store = contest.store
    everyone = entries.everyone(store)
    rows: list[list[object]] = [["number", "name", "email", "version", "filed"]]
    playing = [
        runs.Entrant(each.name, each.id, each.version or 0) for each in entries.playing(store)
    ]
    entrants = runs.plan_of(store, run).entrants if run else playing
    if run and run == runs.find(store, "latest"):
        played = {each.entry for each in entrants}
        entrants += [each for each in playing if each.entry not in played]
    for each in entrants:
        filed = entries.filed_at(store, each.entry, each.version)
        rows.append([each.entry, each.name, everyone[each.entry].email, each.version, filed])
    if run:
        results = runs.results_of(store, run)
        rows[0].append("overall rank")
        rows[0] += [
            f"{each.name} {column}"
            for each in results.tournaments
            for column in ("rank", *results.scorings)
        ]
        by_more = [each for each in results.tournaments if each.ranked_by]
        rows[0] += [f"{each.name} {each.ranked_by}" for each in by_more]
        for row, entrant in zip(rows[1:], entrants, strict=True):
            row.append(overall.rank if (overall := results.overall_of(entrant.name)) else None)
            for standing in (each.standing_of(entrant.name) for each in results.tournaments):
                row.append(standing and standing.rank)
                row += [standing and standing.scores[scoring] for scoring in results.scorings]
            for tournament in by_more:
                standing = tournament.standing_of(entrant.name)
                row.append(standing and standing.scores[tournament.ranked_by or ""])
    return as_csv(rows)
