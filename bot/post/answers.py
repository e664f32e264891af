"""Answers to a message: to its sender, or through the digest to the organizer."""

from typing import Any

from bot.intake.judge import Verdict
from bot.mail.compose import Letter, reply_subject
from bot.post import outbox
from bot.post.case import Case
from bot.report import replies
from bot.store import notices

_EXCERPT = 1500


def reply(case: Case, kind: str, text: str, key: str = "", **details: Any) -> None:
    if case.message.reply:
        outbox.post(
            case.contest,
            kind,
            key or f"{kind}:{case.message.hash}",
            case.sender,
            Letter(reply_subject(case.envelope), text),
            answering=case.envelope,
            proven=case.proven,
            **details,
        )


def answer(case: Case, kind: str, key: str = "", **values: Any) -> None:
    """Sends one of the short letters in answer.txt."""
    reply(case, kind, replies.write("answer", case.contest.settings, case=kind, **values), key)


def about_entry(case: Case, template: str, verdict: Verdict, **values: Any) -> str:
    return replies.about_entry(template, case.contest.settings, verdict, case.proven, **values)


def pass_on(case: Case) -> None:
    """Puts the message in the organizer's digest, unless they read this mailbox."""
    if not case.contest.organizer_reads_mailbox:
        quoted = "\n".join(f"> {line}" for line in case.reading.excerpt[:_EXCERPT].split("\n"))
        text = f'{case.sender} waits for your answer to "{case.envelope.subject}":\n\n{quoted}'
        notices.add(case.contest.store, text, case.message.hash)
