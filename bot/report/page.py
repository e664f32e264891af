"""report.html: one page with no script and no network, that the organizer can publish."""

from collections.abc import Mapping
from itertools import pairwise

from bot.analysis.overall import RULE
from bot.analysis.results import Results, TournamentResult
from bot.games import Game
from bot.report import charts, tables
from bot.report.render import render
from bot.text import blank_addresses


def report_page(game: Game, results: Results, sources: Mapping[str, str]) -> bytes:
    return render(
        "report.html",
        game=game,
        results=results,
        rule=RULE,
        tables=tables,
        charts=charts,
        close_calls=_close_calls,
        organizers={entry.name for entry in results.entries if entry.organizer},
        sources={name: blank_addresses(source) for name, source in sources.items()},
    ).encode()


def _close_calls(tournament: TournamentResult) -> list[tuple[str, str]]:
    """Neighbours near the top who cannot be told apart."""
    neighbours = pairwise(tournament.standings[: tables.TOP + 1])
    return [
        (above.entry, below.entry) for above, below in neighbours if below.entry in above.close_to
    ]
