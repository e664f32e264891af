"""All mail leaves through here: the loop guard, the rate limits and the retries."""

import secrets
import time
from hashlib import sha256

from bot.contest.folder import Contest, log
from bot.errors import MailError
from bot.mail.compose import Letter, compose
from bot.mail.envelope import Envelope
from bot.mail.smtp import Refused, open_courier
from bot.signals import uninterrupted
from bot.store import letters, notices
from bot.store.letters import Posted

MINUTE, DAY = 60, 86_400
GIVE_UP_AFTER = 5 * DAY
FIRST_RETRY, LONGEST_RETRY = 30, 4 * 3600
SAME_LETTER_A_DAY = 3

# Someone waits for each of the first kinds. Any kind that is not listed is an ordinary reply.
_REPLY = 1
_PRIORITIES = {"rejection": 0, "confirm": 0, "digest": 2, "results": 3, "invitation": 3}
_BULK = ("results", "invitation")


def new_token() -> str:
    return secrets.token_hex(16)


def post(
    contest: Contest,
    kind: str,
    key: str,
    recipient: str,
    letter: Letter,
    *,
    answering: Envelope | None = None,
    thread: tuple[str, ...] = (),
    proven: bool = False,
    about: str = "",
    token: str = "",
) -> bool:
    """Queues a letter, unless one with this `key` already was. Call it inside a transaction."""
    store, settings = contest.store, contest.settings
    if letters.has_key(store, key) or (kind in _BULK and letters.is_stopped(store, recipient)):
        return False
    posted = Posted(
        token=token or new_token(),
        key=key,
        recipient=recipient,
        kind=kind,
        priority=_PRIORITIES.get(kind, _REPLY),
        proven=proven,
        about=about,
        subject=letter.subject,
        opening=" ".join(letter.text.partition("\n")[0].split()),
        text_hash=sha256(letter.text.encode()).hexdigest(),
        queued=time.time(),
    )
    if answering:
        thread = answering.thread + ((answering.message_id,) if answering.message_id else ())
        if _is_looping(contest, posted):
            return False
    content = compose(
        letter,
        sender=(settings.name, contest.mail.address),
        recipient=recipient,
        token=posted.token,
        thread=thread,
        is_reply=bool(answering),
        stop_subject=f"{settings.subject or ''} stop".strip() if kind in _BULK else None,
    )
    letters.add(store, posted, content)
    return True


def _is_looping(contest: Contest, reply: Posted) -> bool:
    """Some responders carry no telltale header. Silence is the only thing that stops them."""
    today = [
        letter
        for letter in letters.to_since(contest.store, reply.recipient, reply.queued - DAY)
        if letter.priority <= _REPLY and letter.proven == reply.proven
    ]
    repeats = sum(letter.text_hash == reply.text_hash for letter in today)
    if len(today) < contest.settings.limits.replies_per_day and repeats < SAME_LETTER_A_DAY:
        return False
    log.info("No %s for %s, who has had too many replies today.", reply.kind, reply.recipient)
    if contest.store.fact(f"silenced:{reply.recipient}") != (day := str(reply.queued // DAY)):
        contest.store.set_fact(f"silenced:{reply.recipient}", day)
        notices.add(
            contest.store,
            f"{reply.recipient} has written so often that some replies are left out for a day, in "
            "case it is a program. Its entries are still filed.",
        )
    return True


def flush(contest: Contest) -> None:
    """Sends what is due and the rate limits allow. A `MailError` leaves every letter waiting."""
    with contest.store.turn("send") as mine:
        if not mine or not _next(contest):
            return
        with open_courier(contest.mail, contest.folder) as courier:
            while courier.connected and (letter := _next(contest)):
                with uninterrupted():
                    # Written first: if the disk is full, nothing is sent that cannot be recorded.
                    letters.update(contest.store, letter.token, attempts=letter.attempts + 1)
                    try:
                        courier.send(letter.recipient, letters.content(contest.store, letter.token))
                    except Refused as refusal:
                        _note_refusal(contest, letter, refusal)
                    except MailError:
                        letters.update(contest.store, letter.token, attempts=letter.attempts)
                        raise
                    else:
                        letters.update(
                            contest.store, letter.token, state="sent", sent=time.time(), content=b""
                        )
                        log.info("Sent %s to %s.", letter.kind, letter.recipient)


def _next(contest: Contest) -> Posted | None:
    now, store, mail = time.time(), contest.store, contest.mail
    if not (letter := letters.next_due(store, now)):
        return None
    limits = ((mail.per_minute, MINUTE), (mail.per_day, DAY))
    spent = any(most and letters.sent_since(store, now - period) >= most for most, period in limits)
    return None if spent else letter


def _note_refusal(contest: Contest, letter: Posted, refusal: Refused) -> None:
    now = time.time()
    first_tried = letter.first_tried or now
    if refusal.for_good or now - first_tried >= GIVE_UP_AFTER:
        undeliverable(contest, letter, "failed", str(refusal))
        return
    delay = min(FIRST_RETRY * 2 ** min(letter.attempts, 20), LONGEST_RETRY)
    letters.update(
        contest.store, letter.token, due=now + delay, first_tried=first_tried, error=str(refusal)
    )
    log.info(
        "Could not send %s to %s yet (%s); will try again.", letter.kind, letter.recipient, refusal
    )


def undeliverable(contest: Contest, letter: Posted, state: str, reason: str) -> None:
    with contest.store.transaction():
        letters.update(contest.store, letter.token, state=state, error=reason)
        if letter.kind != "digest":  # A digest about a digest would never end.
            notices.add(
                contest.store,
                f"The {letter.kind} letter to {letter.recipient} did not arrive: {reason}",
            )
    log.info("The %s letter to %s did not arrive: %s", letter.kind, letter.recipient, reason)


def stop_letters(contest: Contest, email: str, stopped: bool) -> None:
    letters.set_stopped(contest.store, email, stopped)
    for letter in letters.waiting(contest.store) if stopped else []:
        if letter.recipient == email and letter.kind in _BULK:
            letters.update(contest.store, letter.token, state="dropped", content=b"")
