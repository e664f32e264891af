"""The text of every letter but the results."""

from collections.abc import Sequence
from typing import Any

from bot.analysis.overall import RULE
from bot.config import Settings
from bot.config.settings import Tournament
from bot.games import Game
from bot.games.legal import Shares, described
from bot.intake.judge import PLAYERS, Verdict, languages_taken
from bot.mail.compose import mailto
from bot.protocol.reading import Problem, Reading
from bot.report.render import local_time, render
from bot.text import counted, listed, one_line, percent

# An unproven address may be a stranger's, whom a forger wants flooded (RFC 3834).
LONGEST_UNPROVEN, LONGEST_PROVEN = 3000, 100_000
_MOST_NUMBERS = 10
_MOST_DOUBTS, _LONGEST_DOUBT = 4, 120


def write(template: str, settings: Settings, /, **values: Any) -> str:
    deadline = settings.deadline and local_time(settings.deadline.timestamp() - 1, settings.zone)
    return render(f"{template}.txt", settings=settings, deadline=deadline, **values)


def about_entry(
    template: str,
    settings: Settings,
    verdict: Verdict,
    proven: bool,
    /,
    players: int = PLAYERS,
    **values: Any,
) -> str:
    source = verdict.program.source.rstrip() if verdict.program else ""
    longest = LONGEST_PROVEN if proven else LONGEST_UNPROVEN
    return write(
        template,
        settings,
        verdict=verdict,
        plays=how_it_plays(verdict, players),
        doubt=doubt(verdict),
        source=source[:longest],
        unshown=len(source[longest:]),
        problems=[
            (Problem(problem.line, str(problem.message)), _lines_around(source, problem))
            for problem in verdict.problems[:3]
        ],
        has_blind=any(tournament.blind for tournament in settings.tournaments),
        **values,
    )


def about_contest(template: str, settings: Settings) -> str:
    """The help letter or the invitation."""
    game = settings.game
    languages = [language.title() for language in languages_taken(settings)]
    off = {"Perl", "Octave"} - set(languages)
    examples = {
        caption: source
        for caption, source in game.examples.items()
        if not off & set(caption.split())
    }
    address = settings.mail.address if settings.mail else settings.organizer
    subject = settings.subject or settings.name
    return write(
        template,
        settings,
        game=game,
        examples=examples,
        languages=languages,
        moves=_moves(game),
        legal=described(game.legal),
        takes_list=isinstance(game.legal, Shares),
        tournaments=[_about_tournament(each, game) for each in settings.tournaments],
        address=address,
        subject=subject,
        link=address and mailto(address, subject),
        rule=RULE,
    )


def _moves(game: Game) -> str:
    """Each move with its meaning; or a phrase, where the moves mean only themselves."""
    telling = {move: meaning for move, meaning in game.moves.items() if meaning != str(move)}
    if game.moves and not any(telling.values()):
        return str(described(list(game.moves)))
    shown = [f"{m!r} ({telling[m]})" if telling.get(m) else repr(m) for m in game.moves]
    return listed(shown, "or")


def _about_tournament(tournament: Tournament, game: Game) -> str:
    facts = []
    rounds = counted(tournament.rounds, "round")
    if tournament.end_chance:
        facts.append(
            f"at least {rounds}, then a chance of {percent(tournament.end_chance)} that the match "
            "ends before each further one, so nobody knows its length"
        )
    elif tournament.rounds > 1 or not game.unfolds:
        facts.append(rounds)
    if tournament.noise:
        facts.append(
            f"noise replaces {percent(tournament.noise)} of moves with another, which is scored "
            "and which everyone sees, its maker too"
        )
    if tournament.self_play:
        facts.append("each entry also meets a copy of itself")
    if tournament.rank_by == "wins":
        facts.append("ranked by matches won, with a tie as half")
    return f"{tournament.name} ({'; '.join(facts)})" if facts else tournament.name


def what_is_taken(game: Game) -> str:
    return " or ".join(str(described(game.legal)) if k == "move" else f"a {k}" for k in game.kinds)


def doubt(found: Reading | Verdict) -> str:
    """Why a reading is unsure, or nothing. It is short enough for an unproven address."""
    quoted = [f'"{one_line(words, _LONGEST_DOUBT)}"' for words in found.unread[:_MOST_DOUBTS]]
    if rest := len(found.unread[_MOST_DOUBTS:]):
        quoted.append(f"{rest} more")
    sentences = [f"These words were not understood: {listed(quoted)}."] if quoted else []
    if reasons := [one_line(str(each), _LONGEST_DOUBT) for each in found.doubts[:_MOST_DOUBTS]]:
        sentences.append(f"There is doubt because {listed(reasons).rstrip('.')}.")
    return " ".join(sentences)


def how_it_plays(verdict: Verdict, players: int = PLAYERS) -> str:
    if verdict.program and verdict.program.kind == "move":
        move = one_line(verdict.program.source, 200)
        return f"You play {move}." if verdict.status == "accepted" else ""
    if verdict.program and verdict.plays:
        return f"The {verdict.program.kind} that plays is `{one_line(verdict.plays, 80)}`."
    if not verdict.probabilities:
        return ""
    chances = [(number, share) for number, share in enumerate(verdict.probabilities, 1) if share]
    if len(chances) == 1:
        plays = f"always play {chances[0][0]}"
    else:
        parts = [f"{number} with {percent(share)}" for number, share in chances[:_MOST_NUMBERS]]
        if rest := sum(share for _, share in chances[_MOST_NUMBERS:]):
            parts.append(f"larger numbers, up to {chances[-1][0]}, with {percent(rest)}")
        plays = f"play {listed(parts)}"
    if verdict.by_table:
        return f"At a table of {players}, for instance, you {plays}."
    return f"You {plays}."


def _lines_around(source: str, problem: Problem) -> Sequence[str]:
    lines = source.split("\n")
    if not problem.line or problem.line > len(lines):
        return []
    shown = range(max(1, problem.line - 2), min(len(lines), problem.line + 1) + 1)
    return [
        f"{'-->' if n == problem.line else '   '} {n:3} | {lines[n - 1][:160]}".rstrip()
        for n in shown
    ]
