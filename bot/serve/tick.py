"""One tick: take in mail, play what is due, send.

Cron starts this every minute, and nearly every time there is nothing to do. So each step asks the
ledger first, and imports its machinery only when there is work.
"""

import math
import time
from collections.abc import Callable
from contextlib import suppress

from bot.contest import schedule
from bot.contest.folder import Contest
from bot.errors import BotError, MailError, UsageError
from bot.post import inbox
from bot.store import letters, messages, notices

SEND_EVERY = 2  # Seconds. In a burst, the first replies need not wait for the last message.


def tick(contest: Contest, play: Callable[[Contest, float | None], None] | None = None) -> None:
    """Raises the first failure at the end, so a server that is down stops just its own step."""
    failures: list[BotError] = []

    def attempt(step: Callable[[Contest], None]) -> bool:
        try:
            step(contest)
        except BotError as failure:
            failures.append(failure)
            return False
        return True

    mail_read_at = None
    with contest.store.turn("mail") as mine:
        began = time.time()
        if mine and all([attempt(inbox.collect), attempt(_handle_waiting)]):
            mail_read_at = began
    if schedule.unfinished(contest) or schedule.due(contest, time.time(), mail_read_at):
        attempt(_send)
        attempt(lambda _: (play or _play)(contest, mail_read_at))
    attempt(_digest)
    attempt(_send)
    if failures:
        raise failures[0]


def require_sandbox(contest: Contest) -> None:
    from bot.sandbox.process import kernel_missing

    if contest.guard.require_kernel and (missing := kernel_missing()):
        raise UsageError(
            f"This machine has no kernel sandbox ({missing}), so `serve` will not run strangers' "
            "code. Use Linux 5.13 or later with Landlock and libseccomp; or, if you trust everyone "
            "who might write, set `allow_unconfined: true`."
        )


def _handle_waiting(contest: Contest) -> None:
    if not (waiting := messages.waiting(contest.store)):
        return
    from bot.post.handle import handle

    require_sandbox(contest)
    next_sending = time.monotonic() + SEND_EVERY
    for message in waiting:
        handle(contest, message)
        if time.monotonic() > next_sending:
            next_sending = math.inf  # If the server is down, the end of the tick finds that again.
            with suppress(MailError, UsageError):
                _send(contest)
                next_sending = time.monotonic() + SEND_EVERY


def _play(contest: Contest, mail_read_at: float | None) -> None:
    from bot.runs.publish import play_due

    require_sandbox(contest)
    play_due(contest, mail_read_at)


def _digest(contest: Contest) -> None:
    quiet_until = float(contest.store.fact("digest") or 0) + 60 * contest.mail.digest_minutes
    if contest.settings.organizer and time.time() >= quiet_until and notices.untold(contest.store):
        from bot.post.digest import post_digest

        post_digest(contest)


def _send(contest: Contest) -> None:
    if letters.next_due(contest.store, time.time()):
        from bot.post.outbox import flush

        flush(contest)
