"""Copies the contest's mail from the server into the folder. Other mail is not stored."""

import json
import re
from collections.abc import Iterable
from dataclasses import astuple

from bot.config import Settings
from bot.contest.folder import Contest
from bot.mail.envelope import OWN_LETTER, Envelope, fingerprint, read_envelope
from bot.mail.imap import Arrival, Mailbox, Position, open_mailbox
from bot.mail.subject import after_subject
from bot.protocol.headers import TOKEN
from bot.protocol.limits import LARGEST_MESSAGE
from bot.store import letters, messages
from bot.store.messages import Message


def collect(contest: Contest) -> None:
    settings, store, imap = contest.settings, contest.store, contest.mail.imap
    # If the organizer changes which mail counts, each folder is read again from the start.
    criteria = [imap.host, imap.user, contest.mail.address, settings.subject, str(settings.opens)]
    with open_mailbox(imap, contest.folder) as mailbox:
        for folder in mailbox.folders():
            known, *read = json.loads(store.fact(f"read:{folder}") or "[null]")
            start = Position(*read) if known == criteria else Position()
            for arrivals, position in mailbox.arrivals(folder, start, settings.opens):
                for arrival in arrivals:
                    _consider(contest, mailbox, arrival)
                store.set_fact(f"read:{folder}", json.dumps([criteria, *astuple(position)]))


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


def _consider(contest: Contest, mailbox: Mailbox, arrival: Arrival) -> None:
    opens = contest.settings.opens
    envelope = read_envelope(arrival.headers)
    if (opens and arrival.time < opens.timestamp()) or envelope.automatic == OWN_LETTER:
        return
    if not (envelope.bounce or belongs(contest, envelope)):
        return
    whole = arrival.size <= LARGEST_MESSAGE
    raw = mailbox.fetch(arrival.uid) if whole else arrival.headers
    if not raw or (envelope.bounce and not bounced_letters(contest, raw)):
        return
    if not messages.get(contest.store, hash := fingerprint(raw)):
        messages.keep(
            contest.store,
            Message(hash, arrival.time, envelope.sender, envelope.message_id, whole),
            raw,
        )
