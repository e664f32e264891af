"""The results letter: how the reader did, whether it was luck, and what would have done better."""

import quopri
from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.analysis.overall import RULE
from bot.analysis.results import Results, Standing, TournamentResult
from bot.games import Game
from bot.mail.compose import Letter
from bot.report import tables
from bot.report.render import render
from bot.report.tables import Table
from bot.text import counted, listed, ordinal

# Gmail cuts a message off at 102 KB. This leaves room for the plain text and the headers.
LONGEST_HTML = 70_000


@dataclass
class Section:
    title: str
    subtitle: str = ""
    lines: list[str] = field(default_factory=list)
    table: Table | None = None


@dataclass(frozen=True)
class Mailing:
    """What all the letters about one run have in common."""

    game: Game
    results: Results
    previous: Results | None = None
    correction: bool = False
    note: str = ""


def results_letter(mailing: Mailing, names: Sequence[str]) -> Letter:
    """The letter to the author of the entries `names`."""
    results = mailing.results
    title = "final results" if results.closed else "results so far"
    if mailing.correction:
        title = "corrected results"
    sections = _tables(results, names)
    for name in names:
        sections += _hindsight(mailing, name, len(names) > 1)
    view = {
        "contest": results.contest,
        "title": title,
        "mailing": mailing,
        "openings": [_opening(mailing, name, len(names) > 1) for name in names],
        "uncertain": any(each.repetitions > 1 for each in results.tournaments),
    }
    html = render("results.html", sections=sections, cut=False, **view)
    kept = len(sections)
    while len(quopri.encodestring(html.encode())) > LONGEST_HTML and kept:
        kept = kept * 3 // 4
        html = render("results.html", sections=sections[:kept], cut=True, **view)
    subject = f"{'Correction: ' * mailing.correction}{results.contest}: {title}"
    return Letter(
        subject,
        render("results.txt", sections=sections[:kept], cut=kept < len(sections), **view),
        html,
    )


def _opening(mailing: Mailing, name: str, several: bool) -> Section:
    results = mailing.results
    who = name if several else "You"
    if place := results.place_of(name):
        rank, of, shared = place
        row = results.overall_of(name)
        team = f", with the team {row.entry}" if row and row.members else ""
        opening = Section(f"{who} came {ordinal(rank)} of {of}{team}.")
        opening.subtitle = " ".join(
            filter(None, ["The place is shared." * shared, _change(mailing, name, rank)])
        )
    elif all(each.skipped for each in results.tournaments):
        opening = Section("No tournament could be played.")
    else:
        opening = Section(f"{name if several else 'Your entry'} could not be ranked.")
    opening.lines = [
        f"{each.name}: {_summary(results, each, name)}" for each in results.tournaments
    ]
    return opening


def _change(mailing: Mailing, name: str, rank: int) -> str:
    if not mailing.previous:
        return ""
    if not (before := mailing.previous.place_of(name)):
        return "You were not ranked in the last run."
    if before[0] == rank:
        return "That is the same place as in the last run."
    direction = "up" if rank < before[0] else "down"
    return (
        f"That is {direction} {counted(abs(rank - before[0]), 'place')} since the last run, from "
        f"{ordinal(before[0])}."
    )


def _summary(results: Results, tournament: TournamentResult, name: str) -> str:
    if excluded := next((each for each in tournament.excluded if each.entry == name), None):
        return f"your entry was excluded: {excluded.reason}. The others played without it."
    if tournament.skipped:
        return f"not played, because {tournament.skipped}."
    if not (row := tournament.standing_of(name)):
        why = (
            "your entry cannot play blind"
            if name in tournament.sat_out
            else "your team lacked a member"
        )
        return f"not ranked, since {why}."
    scoring = tournament.ranked_by or results.scorings[0]
    grade = f", graded {row.grade}" if row.grade else ""
    score = f"{scoring} {tables.score(row, scoring)}"
    place = f"{ordinal(row.rank or 0)} of {len(tournament.standings)}"
    return f"{place} ({score}{grade}). {_fate(tournament, row) or _luck(tournament, row)}".strip()


def _fate(tournament: TournamentResult, row: Standing) -> str:
    if tournament.format == "round-robin":
        return ""
    if not (fate := row.fate):
        return "You lasted to the end."
    return {
        "ecology": f"You died out in generation {fate.when:,}, when {fate.to} was the most common.",
        "moran": (
            f"Where you did not take over, you typically died out in generation {fate.when:,}, "
            f"and most often to {fate.to}."
        ),
        "survival": f"You went out in stage {fate.when}, which {fate.to} led.",
    }[tournament.format]


def _luck(tournament: TournamentResult, row: Standing) -> str:
    if row.close_to:
        return f"You cannot be told apart from {listed(row.close_to, 'or')}: luck could swap you."
    if tournament.repetitions > 1 and len(tournament.standings) > 1:
        return "The gap to the next in the table is more than luck."
    return ""


def _tables(results: Results, names: Sequence[str]) -> list[Section]:
    overall = tables.overall_table(results, names)
    sections = [Section("Overall", "", [RULE], overall.around_reader())] if overall else []
    for each in results.tournaments:
        if each.standings:
            table = tables.standings_table(results, each, names).around_reader()
            out = [exclusion.entry for exclusion in each.excluded]
            who = listed(out) if len(out) <= 5 else counted(len(out), "entry", "entries")
            lines = [f"Excluded: {who}."] if out else []
            sections.append(Section(each.name, tables.heading(each), lines, table))
    return sections


def _hindsight(mailing: Mailing, name: str, several: bool) -> list[Section]:
    """Results hold these only after the close, but for the scores against a cast."""
    sections = []
    cast = not mailing.game.seating.entries_meet
    for each in mailing.results.tournaments:
        where = f"{each.name}, {name}" if several else each.name
        if (row := each.standing_of(name)) and row.against:
            first, *_, last = [*row.against] * 2
            unit = (
                f"per match of {counted(each.rounds, 'round')}"
                if cast
                else "per round, in the matches that you shared"
            )
            lines = [f"The table gives {mailing.results.scorings[0]} {unit}."]
            if row.against[first][0] != row.against[last][0]:
                lines.insert(0, f"You did best against {first}, and worst against {last}.")
            sections.append(
                Section(
                    "Against each opponent",
                    where,
                    [" ".join(lines)],
                    tables.against_table(row, each.rounds, cast),
                )
            )
        for insight in each.insights.personal.get(name, each.insights.shared) if row else []:
            sections.append(
                Section(insight.title, where, [insight.text], tables.insight_table(insight))
            )
    return sections
