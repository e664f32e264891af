"""What a message asks for. The first rule in `RULES` that applies decides, and gives its reason."""

import re
import time
from collections.abc import Callable

from bot.contest import schedule
from bot.intake.judge import Verdict
from bot.post import changes, in_person
from bot.post.answers import about_entry, answer, pass_on, reply
from bot.post.case import Case, Decision
from bot.report import replies
from bot.report.render import local_time
from bot.store import entries, holds, notices
from bot.store.messages import Outcome


def decide(case: Case) -> Decision:
    decision = next(filter(None, (rule(case) for rule in RULES)))
    if case.reading.forwarded_from and decision[0] is not Outcome.QUESTION:
        notices.add(
            case.contest.store,
            f"What you forwarded from {case.sender} was {decision[0]}: {decision[1]}.",
        )
    if case.verdict and decision[0] is not Outcome.IN_PERSON:
        _tell_organizer_the_rest(case, case.verdict)
    return decision


def _tell_organizer_the_rest(case: Case, verdict: Verdict) -> None:
    """A question that came along with an entry, and a slip of the game's that its trial showed."""
    store, source = case.contest.store, verdict.program.source if verdict.program else ""
    lines = map(str.strip, case.reading.excerpt.split("\n"))
    asks = any(re.search(r"[?？](\s|$)", line) and line not in source for line in lines)
    if asks and case.envelope.sender != case.contest.settings.organizer:
        pass_on(case)
    if verdict.trial and (fault := verdict.trial.house_fault):
        notices.add(store, f"In the trial of an entry from {case.sender}, the house player {fault}")


def _reaction(case: Case) -> Decision | None:
    return (Outcome.IGNORED, "an emoji reaction") if case.reading.reaction else None


def _not_me(case: Case) -> Decision | None:
    if "not me" in case.commands and case.answered and case.answered[0].about:
        return changes.disown(case, case.answered[0])
    return None


def _too_many(case: Case) -> Decision | None:
    if not case.reading.candidate or case.verdict:
        return None
    key = f"too many:{case.sender}:{case.proven}:{case.message.arrived // 3600}"
    if not case.contest.store.fact(f"told:{key}"):
        case.contest.store.set_fact(f"told:{key}", case.message.hash)
        text = f"{case.sender} is past the hourly limit. `bot status` shows their last entry."
        notices.add(case.contest.store, text, case.message.hash)
    answer(case, "too many", key=key)
    return Outcome.OVER_LIMIT, "too many entries in an hour"


def _test(case: Case) -> Decision | None:
    if "test" not in case.commands or "submit" in case.commands:
        return None
    if not case.verdict:
        answer(case, "nothing to test")
        return Outcome.COMMAND, "test, with no entry"
    reply(case, "test", about_entry(case, "tested", case.verdict))
    return Outcome.TESTED, case.verdict.status


def _rejected(case: Case) -> Decision | None:
    if not case.verdict or case.verdict.status == "accepted":
        return None
    earlier = entries.playing_for(case.contest.store, case.sender)
    text = about_entry(case, "rejection", case.verdict, earlier=earlier, closed=case.closed)
    reply(case, "rejection", text)
    return Outcome.REJECTED, case.verdict.problems[0].message.rstrip(".")


def _entry(case: Case) -> Decision | None:
    return changes.enter(case) if case.verdict else None


def _confirmation(case: Case) -> Decision | None:
    """A "yes" is about the letter that it answers, and not one further up the thread."""
    nearest = next((letter for letter in case.answered if letter.kind != "unconfirmed"), None)
    if "yes" in case.commands and nearest and nearest.kind == "confirm":
        return changes.confirm(case, nearest)
    return None


def _change(case: Case) -> Decision | None:
    decisions = [
        changes.request(case, action) for action in case.commands if action in changes.COMMANDS
    ]
    return (decisions[0][0], "; ".join(detail for _, detail in decisions)) if decisions else None


def _help(case: Case) -> Decision | None:
    if "help" not in case.commands:
        return None
    reply(case, "help", replies.about_contest("help", case.contest.settings))
    if len(case.reading.excerpt.split()) > 20:  # More than a greeting: there is a question too.
        pass_on(case)
    return Outcome.COMMAND, "help"


def _status(case: Case) -> Decision | None:
    if "status" not in case.commands:
        return None
    contest, now = case.contest, time.time()
    upcoming, closes = schedule.next_run(contest, now), contest.closes
    answer(
        case,
        "status",
        own=entries.playing_for(contest.store, case.sender),
        held=holds.waiting(contest.store, case.sender),
        field=len(entries.playing(contest.store)),
        closed=closes and closes <= now and local_time(closes - 1, contest.settings.zone),
        next_run=upcoming and upcoming[1] > now and local_time(upcoming[1], contest.settings.zone),
    )
    return Outcome.COMMAND, "status"


def _question(case: Case) -> Decision:
    if case.envelope.sender == case.contest.settings.organizer:
        if case.reading.forwarded_from:
            notices.add(
                case.contest.store, f"No entry was found in what you forwarded from {case.sender}."
            )
        return Outcome.QUESTION, "the organizer's own, with no entry"
    pass_on(case)
    letter, words = next(iter(case.answered), None), case.reading.excerpt
    answers = letter and letter.kind
    if letter and answers == "confirm" and holds.get(case.contest.store, int(letter.about)).open:
        answer(case, "unconfirmed", key=f"unconfirmed:{letter.about}")
    elif re.search(r"\d", words) and "?" not in words and answers != "question":
        # It may have been meant as an entry, and silence would say that it was one.
        answer(case, "question")
    else:
        answer(case, "question", key=f"question:{case.sender}")
    return Outcome.QUESTION, ""


RULES: list[Callable[[Case], Decision | None]] = [
    _reaction,
    in_person.organizers_own,
    in_person.organizers_thread,
    _not_me,
    _too_many,
    _test,
    _rejected,
    _entry,
    _confirmation,
    _change,
    _help,
    _status,
    _question,
]
