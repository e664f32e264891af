"""Which of a mailbox's messages are the contest's."""

import re
from collections.abc import Iterable

from bot.config import Settings
from bot.contest.folder import Contest
from bot.mail.envelope import Envelope
from bot.mail.subject import after_subject
from bot.protocol.headers import TOKEN
from bot.store import letters


def is_addressed(settings: Settings, envelope: Envelope) -> bool:
    """Whether the subject, or a plus-address, makes a message the contest's."""
    address = settings.mail.address if settings.mail else ""
    by_address = "+" in address and address in envelope.recipients
    return by_address or after_subject(envelope.subject, settings.subject) is not None


def belongs(contest: Contest, envelope: Envelope) -> bool:
    return is_addressed(contest.settings, envelope) or bool(
        letters.with_tokens(contest.store, envelope.tokens)
    )


def bounced_letters(contest: Contest, raw: bytes) -> list[letters.Posted]:
    """The letters that a bounce returns. One that only reports a delay returns none."""
    actions = set(re.findall(rb"(?im)^action:\s*(\w+)", raw))
    if actions and b"failed" not in map(bytes.lower, actions):
        return []
    ids: Iterable[bytes] = re.findall(
        rb"(?im)^\W*(?:message-id|in-reply-to):\s*<([^>]{1,300})>", raw
    )
    tokens = TOKEN.findall(b" ".join(ids).decode("latin-1"))
    # A returned letter names its own thread too; the first is the one that bounced.
    return letters.with_tokens(contest.store, tokens[:20])[:1]
