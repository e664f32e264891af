"""One message with all that is known about it, and the way to answer it."""

from dataclasses import dataclass
from typing import Any

from bot.contest.folder import Contest
from bot.intake.judge import Verdict
from bot.mail.compose import Letter, reply_subject
from bot.mail.envelope import Envelope
from bot.post import outbox
from bot.protocol.reading import Reading
from bot.report import replies
from bot.report.render import local_time
from bot.store import notices
from bot.store.letters import Posted
from bot.store.messages import Message, Outcome

#: What became of a message, and a few words for the log.
Decision = tuple[Outcome, str]
_EXCERPT = 1500


@dataclass(frozen=True)
class Case:
    contest: Contest
    message: Message
    envelope: Envelope
    reading: Reading
    #: For a message that the organizer forwarded, these are its first sender's.
    sender: str
    display_name: str
    proven: bool
    #: The letters to the sender that it answers, nearest first.
    answered: list[Posted]
    commands: list[str]
    #: None if it holds no entry, or one too many for the hour.
    verdict: Verdict | None = None

    @property
    def closed(self) -> str | None:
        """When the contest closed, if this came after that."""
        closes = self.contest.closes
        if closes and self.message.arrived >= closes and not self.message.vouched:
            return local_time(closes - 1, self.contest.settings.zone)
        return None

    def reply(self, kind: str, text: str, key: str = "", **details: Any) -> None:
        if self.message.reply:
            outbox.post(
                self.contest,
                kind,
                key or f"{kind}:{self.message.hash}",
                self.sender,
                Letter(reply_subject(self.envelope), text),
                answering=self.envelope,
                proven=self.proven,
                **details,
            )

    def answer(self, case: str, key: str = "", **values: Any) -> None:
        """Sends one of the short letters in answer.txt."""
        self.reply(case, replies.write("answer", self.contest.settings, case=case, **values), key)

    def pass_on(self) -> None:
        """Puts the message in the organizer's digest, unless they read this mailbox."""
        if not self.contest.organizer_reads_mailbox:
            quoted = "\n".join(f"> {line}" for line in self.reading.excerpt[:_EXCERPT].split("\n"))
            text = f'{self.sender} waits for your answer to "{self.envelope.subject}":\n\n{quoted}'
            notices.add(self.contest.store, text, self.message.hash)

    def about_entry(self, template: str, verdict: Verdict, **values: Any) -> str:
        return replies.about_entry(template, self.contest.settings, verdict, self.proven, **values)
