"""The text of every letter but the results."""

from collections.abc import Sequence
from typing import Any

from bot.analysis.overall import RULE
from bot.config import Settings
from bot.intake.judge import PLAYERS, Verdict
from bot.mail.compose import mailto
from bot.protocol.reading import Problem, Reading
from bot.report.render import local_time, render
from bot.text import listed, one_line, percent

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
        problems=[(problem, _lines_around(source, problem)) for problem in verdict.problems[:3]],
        has_blind=any(tournament.blind for tournament in settings.tournaments),
        **values,
    )


def about_contest(template: str, settings: Settings) -> str:
    """The help letter or the invitation."""
    game = settings.game
    off = {"Perl", "Octave"} - {language.title() for language in settings.languages}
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
        moves=[f"{move!r} ({meaning})" for move, meaning in game.moves.items()],
        address=address,
        subject=subject,
        link=address and mailto(address, subject),
        rule=RULE,
    )


def doubt(found: Reading | Verdict) -> str:
    """Why a reading is unsure, or nothing. It is short enough for an unproven address."""
    quoted = [f'"{one_line(words, _LONGEST_DOUBT)}"' for words in found.unread[:_MOST_DOUBTS]]
    if rest := len(found.unread[_MOST_DOUBTS:]):
        quoted.append(f"{rest} more")
    sentences = [f"These words were not understood: {listed(quoted)}."] if quoted else []
    if reasons := [one_line(each, _LONGEST_DOUBT) for each in found.doubts[:_MOST_DOUBTS]]:
        sentences.append(f"There is doubt because {listed(reasons).rstrip('.')}.")
    return " ".join(sentences)


def how_it_plays(verdict: Verdict, players: int = PLAYERS) -> str:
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
