"""Teams, whose members the organizer lists by name or by address."""

from bot.contest import people
from bot.contest.folder import Contest
from bot.text import ADDRESS


def by_name(contest: Contest) -> dict[str, list[str]]:
    """The teams as they may be published: with no address among the members, or in a title."""
    teams: dict[str, list[str]] = {}
    taken: set[str] = set()
    for title, members in contest.settings.teams.items():
        names = []
        for member in members:
            for name in names_of(contest, member) or [f"Missing member {len(taken) + 1}"]:
                if name.casefold() not in taken:
                    taken.add(name.casefold())
                    names.append(name)
        if names:
            teams[" + ".join(names) if ADDRESS.search(title) else title] = names
    return teams


def names_of(contest: Contest, member: str) -> list[str]:
    """An address stands for all the entries that it has in play."""
    if address := ADDRESS.search(member):
        return [each.name for each in people.playing_for(contest, address[0].lower())]
    return [member]
