"""The rules that keep the bot out of the organizer's own conversations."""

import re

from bot.post import changes
from bot.post.answers import pass_on
from bot.post.case import Case, Decision
from bot.protocol.headers import TOKEN
from bot.store import letters, messages, notices
from bot.store.holds import Reason
from bot.store.messages import Message, Outcome
from bot.text import without_plus

_LEFT_ALONE: Decision = Outcome.IN_PERSON, ""


def organizers_own(case: Case) -> Decision | None:
    """What the organizer writes to others, such as an invitation or an answer, enters nobody."""
    settings, store, envelope = case.contest.settings, case.contest.store, case.envelope
    if case.sender != settings.organizer or _is_meant_for_the_bot(case):
        return None
    if re.match(r"(?i)(fwd?|wg|tr|vl):", envelope.subject):
        notices.add(
            store,
            f"No sender was found in your forward, `{envelope.subject}`. Forward it as an "
            "attachment, or use `bot add`.",
        )
        return Outcome.IN_PERSON, "a forward with no sender"
    ours = {case.sender, *([settings.mail.address] if settings.mail else envelope.recipients)}
    to_others = envelope.recipients - ours - set(map(without_plus, ours))
    thread = (message for each in envelope.thread for message in messages.with_id(store, each))
    return _LEFT_ALONE if to_others or any(each.sender != case.sender for each in thread) else None


def organizers_thread(case: Case) -> Decision | None:
    """Once the organizer has answered in person, the two of them may pass code back and forth."""
    if _is_meant_for_the_bot(case) or not _answered_in_person(case):
        return None
    if case.verdict and case.verdict.status == "accepted":
        changes.hold_entry(case, Reason.IN_PERSON)
    elif case.contest.settings.organizer not in case.envelope.recipients:
        pass_on(case)
    return _LEFT_ALONE


def _is_meant_for_the_bot(case: Case) -> bool:
    return "submit" in case.commands or bool(case.reading.forwarded_from)


def _answered_in_person(case: Case) -> bool:
    """Whether the thread has a message of this sender's, and after it one of the organizer's."""
    store, organizer = case.contest.store, case.contest.settings.organizer
    own: list[Message] = []
    for message_id in case.envelope.thread:
        known = messages.with_id(store, message_id)
        if own and any(message.sender == organizer != case.sender for message in known):
            return True
        # After a call for help, what is neither the bot's nor seen here is the organizer's.
        unseen = not known and not letters.with_tokens(store, TOKEN.findall(message_id))
        if unseen and any(each.outcome in (Outcome.QUESTION, Outcome.REJECTED) for each in own):
            return True
        own += [message for message in known if message.sender == case.sender]
    return False
