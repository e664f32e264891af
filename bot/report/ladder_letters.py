"""A ladder's letters: to a challenger, and to whoever has lost the top."""

from bot.analysis.records import Record
from bot.analysis.results import Results
from bot.config import Settings
from bot.mail.compose import Letter
from bot.report import replies, tables
from bot.report.render import figure
from bot.report.tables import Row, Table


def challenged(
    settings: Settings, results: Results, name: str, before: int | None, records: list[list[Record]]
) -> Letter:
    against = {
        tournament.name: _against(own).as_text()
        for tournament, own in zip(results.tournaments, records, strict=True)
        if own
    }
    return _letter(settings, results, name, overtaken=False, before=before, against=against)


def overtaken(settings: Settings, results: Results, name: str) -> Letter:
    return _letter(settings, results, name, overtaken=True, before=1, against={})


def _letter(settings: Settings, results: Results, name: str, **values: object) -> Letter:
    first = next((each for each in results.tournaments if each.standings), None)
    table = tables.overall_table(results, [name]) or (
        first and tables.standings_table(results, first, [name])
    )
    rank, field, _ = results.place_of(name) or (None, 0, False)
    text = replies.write(
        "ladder",
        settings,
        name=name,
        rank=rank,
        field=field,
        leaders=results.leaders,
        table=table.around_reader().as_text() if table else "",
        failures={
            tournament.name: each.reason
            for tournament in results.tournaments
            for each in tournament.excluded
            if each.entry == name
        },
        **values,
    )
    return Letter(f"{settings.name}: the ladder", text)


def _against(records: list[Record]) -> Table:
    rows = [
        Row([each.rival, *map(figure, (each.won, each.tied, each.lost, each.mine, each.theirs))])
        for each in records
    ]
    return Table(["Against", "Won", "Tied", "Lost", "You", "They"], rows, names=0)
