"""A tournament's settings that its game cannot follow."""

from collections.abc import Iterator

from bot.config.settings import Settings, Tournament

LEAST_END_CHANCE = 0.0001


def misfits(tournament: Tournament, settings: Settings) -> Iterator[str]:
    given = tournament.model_dump(exclude_defaults=True).keys()
    has_rounds = "rounds" in tournament.model_fields_set
    if has_rounds and given <= {"name", "rounds", "repetitions"}:
        return  # It fits any game, so an idle tick need not load this one.
    game = settings.game
    if game.unfolds:
        for key in sorted(given & {"blind", "noise", "end_chance"}):
            yield f"`{key}` is not for a game with a match() of its own, which decides such things"
    elif not has_rounds:
        yield "tournaments: `rounds` is missing"
    if tournament.blind and game.seating.cast:
        yield "the cast cannot play `blind`"
    if tournament.cast == "champions" and not game.seating.cast:
        yield "`cast` is for games that are played against a cast"
    if tournament.noise and len(game.moves) < 2:
        yield "`noise` swaps one listed move for another, and this game has no list of moves"
    if 0 < tournament.end_chance < LEAST_END_CHANCE:
        yield f"`end_chance` must be at least {LEAST_END_CHANCE}, or a match might never end"
    if tournament.self_play and (game.seating.size != 2 or game.seating.cast):
        yield "`self_play` is for games in which every pair of entries meets"
