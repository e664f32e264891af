"""Handling a message: count the attempt, read and try it, then decide in one transaction."""

import sqlite3
import traceback
from dataclasses import replace

from bot.config import Settings
from bot.contest.folder import Contest, log
from bot.errors import BotError
from bot.intake import judge
from bot.mail.envelope import Envelope, passed_dmarc, read_envelope
from bot.mail.subject import after_subject
from bot.post import inbox, outbox, rules
from bot.post.case import Case, Decision
from bot.protocol.commands import subject_command
from bot.signals import uninterrupted
from bot.store import letters, messages, notices
from bot.store.letters import Posted
from bot.store.messages import Message, Outcome
from bot.text import one_line

MOST_ATTEMPTS = 5
HOUR = 3600


def handle(contest: Contest, message: Message) -> None:
    """Settles a message, or raises if the bot cannot work at all just now."""
    store = contest.store
    with uninterrupted():
        if message.attempts >= MOST_ATTEMPTS:
            _set_aside(
                contest, message, f"the bot was killed {MOST_ATTEMPTS} times while handling it"
            )
            return
        messages.set_attempts(store, message.hash, message.attempts + 1)
        try:
            outcome, detail = _settle(contest, message)
        except (BotError, OSError, sqlite3.OperationalError):
            # That was no fault of the message's.
            messages.set_attempts(store, message.hash, message.attempts)
            raise
        except Exception as error:
            log.debug("%s", traceback.format_exc())
            _set_aside(contest, message, one_line(f"{type(error).__name__}: {error}"))
        else:
            log.info(
                "Message %s from %s: %s.",
                message.hash[:8],
                message.sender,
                ", ".join(filter(None, [outcome, detail])),
            )


def _settle(contest: Contest, message: Message) -> Decision:
    raw = messages.path_of(contest.store, message.hash).read_bytes()
    envelope = read_envelope(raw)
    ignored = _why_ignored(contest, envelope)
    case = None if ignored else _open_case(contest, message, envelope, raw)
    with contest.store.transaction():
        if case:
            decision = rules.decide(case)
        elif envelope.bounce and (returned := inbox.bounced_letters(contest, raw)):
            outbox.undeliverable(contest, returned[0], "bounced", "it bounced")
            decision = Outcome.BOUNCE, f"of a letter to {returned[0].recipient}"
        else:
            decision = Outcome.IGNORED, ignored or ""
        messages.settle(contest.store, message.hash, *decision, proven=bool(case and case.proven))
    return decision


def _why_ignored(contest: Contest, envelope: Envelope) -> str | None:
    mail = contest.settings.mail
    if mail and envelope.sender == mail.address != contest.settings.organizer:
        return "mail from the contest's own address"
    return envelope.automatic


def _open_case(contest: Contest, message: Message, envelope: Envelope, raw: bytes) -> Case:
    """The slow part, done outside any transaction: reading the message and trying its entry."""
    settings, store = contest.settings, contest.store
    assert envelope.sender
    name, sender = envelope.display_name, envelope.sender
    replied_to = letters.with_tokens(store, envelope.tokens)
    reading = judge.too_large()
    if message.whole:
        opening = replied_to[0].opening if replied_to else ""
        reading = judge.read(
            settings,
            contest.guard,
            raw,
            may_forward=may_forward(settings, envelope),
            letter_opening=opening,
        )
    # A client that starts a new thread loses the headers, but can still quote a confirmation code.
    answered = [
        each
        for each in replied_to + letters.with_tokens(store, reading.tokens)
        if each.recipient == sender
    ]
    trusted = settings.mail and settings.mail.trust_dmarc
    proven = bool(message.vouched or answered or (trusted and passed_dmarc(envelope, trusted)))
    commands = reading.commands + _new_in_subject(settings, envelope, replied_to)
    if reading.forwarded_from:
        (name, sender), answered, commands = reading.forwarded_from, [], []
        if settings.mail and sender == settings.mail.address:
            sender, reading = envelope.sender, replace(reading, candidate=None)
    case = Case(contest, message, envelope, reading, sender, name, proven, answered, commands)
    recent = messages.entries_since(store, envelope.sender, proven, message.arrived - HOUR)
    exempt = message.vouched or (reading.forwarded_from and proven)
    if reading.candidate and (recent < settings.limits.entries_per_hour or exempt):
        return replace(case, verdict=judge.judge(settings, contest.guard, reading, message.hash))
    return case


def _new_in_subject(settings: Settings, envelope: Envelope, replied_to: list[Posted]) -> list[str]:
    """A reply inherits its subject, and a command that came with it is carried out already."""
    command = command_in(settings, envelope.subject)
    inherited = [command_in(settings, letter.subject) for letter in replied_to]
    return [command] if command and command not in inherited else []


def may_forward(settings: Settings, envelope: Envelope) -> bool:
    """The organizer's replies quote whole messages too, and are no forwards."""
    return envelope.sender == settings.organizer and not envelope.subject.lower().startswith("re:")


def command_in(settings: Settings, subject: str) -> str | None:
    rest = after_subject(subject, settings.subject)
    return subject_command(
        subject.lower().removeprefix("re:") if rest is None or not settings.subject else rest
    )


def _set_aside(contest: Contest, message: Message, cause: str) -> None:
    path = messages.path_of(contest.store, message.hash).relative_to(contest.store.state.parent)
    with contest.store.transaction():
        messages.settle(contest.store, message.hash, Outcome.SET_ASIDE, cause)
        notices.add(
            contest.store,
            f"A message from {message.sender} was set aside unanswered: {cause}. Read it, and "
            f"file any entry in it with `bot add`, or try again with `bot import --reply {path}`.",
            message.hash,
        )
    log.info("Message %s from %s: set aside, %s.", message.hash[:8], message.sender, cause)
