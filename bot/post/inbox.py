"""Copies the contest's mail from the server into the folder. Other mail is not stored."""

import json
from dataclasses import astuple

from bot.contest.folder import Contest
from bot.mail.envelope import OWN_LETTER, fingerprint, read_envelope
from bot.mail.imap import Arrival, Mailbox, Position, open_mailbox
from bot.post.addressed import belongs, bounced_letters
from bot.protocol.limits import LARGEST_MESSAGE
from bot.store import messages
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
