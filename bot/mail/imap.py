"""Reads a mailbox without changing it: nothing is marked, moved or deleted."""

import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientError, LoginError

from bot.config.settings import Imap
from bot.errors import MailError, UsageError
from bot.mail.credentials import TIMEOUT, login_refused, secret, unreachable
from bot.text import listed

_AT_ONCE = 250
# RFC 5530's codes for trouble that passes, and the words of servers that use none.
_TEMPORARY = re.compile(
    r"\[(UNAVAILABLE|INUSE|LIMIT|SERVERBUG)\]|temporar|try again later|too many", re.I
)
_SPAM_NAMES = ("junk", "spam", "junk email", "junk e-mail", "inbox.junk", "inbox.spam")


@dataclass(frozen=True)
class Position:
    """How far a folder has been read. UIDs mean nothing once its validity changes."""

    validity: int = 0
    uid: int = 0


@dataclass(frozen=True)
class Arrival:
    uid: int
    time: float
    size: int
    headers: bytes


class Mailbox:
    def __init__(self, client: Any, server: Imap) -> None:
        self._client, self._server = client, server

    def folders(self) -> list[str]:
        listing = self._call("list_folders")
        names = [name for _, _, name in listing]
        if self._server.folders is None:
            spam = [name for flags, _, name in listing if b"\\Junk" in flags]
            # Spam comes first, so that a message rescued from it meanwhile is seen in the inbox.
            return [*(spam or [name for name in names if name.lower() in _SPAM_NAMES]), "INBOX"]
        for folder in self._server.folders:
            if folder not in names and folder.upper() != "INBOX":
                raise UsageError(f"The mailbox has no folder `{folder}`; it has {listed(names)}.")
        return self._server.folders

    def arrivals(
        self, folder: str, read: Position, since: datetime | None
    ) -> Iterator[tuple[list[Arrival], Position]]:
        """The headers of what came after `read`, some at a time, each lot with the new position."""
        status = self._call("select_folder", folder, readonly=True)
        validity = status[b"UIDVALIDITY"]
        last = read.uid if read.validity == validity else 0
        newest = status.get(b"UIDNEXT", 0) - 1
        if not status[b"EXISTS"] or 0 <= newest <= last:
            return
        # SINCE compares dates in the server's own time zone.
        dates = ["SINCE", since.date() - timedelta(1)] if since else []
        # `n:*` always matches the last message, however old.
        uids = sorted(
            uid for uid in self._call("search", ["UID", f"{last + 1}:*", *dates]) if uid > last
        )
        for start in range(0, len(uids), _AT_ONCE):
            lot = uids[start : start + _AT_ONCE]
            fetched = self._call("fetch", lot, ["INTERNALDATE", "RFC822.SIZE", "BODY.PEEK[HEADER]"])
            arrivals = [
                Arrival(
                    uid,
                    data[b"INTERNALDATE"].timestamp(),
                    data[b"RFC822.SIZE"],
                    data[b"BODY[HEADER]"],
                )
                for uid in lot
                if (data := fetched.get(uid, {})).get(b"BODY[HEADER]")
            ]
            yield arrivals, Position(validity, lot[-1])
        if newest > max(uids, default=last):
            yield [], Position(validity, newest)

    def end_of(self, folder: str) -> Position:
        status = self._call("select_folder", folder, readonly=True)
        return Position(status[b"UIDVALIDITY"], status.get(b"UIDNEXT", 1) - 1)

    def fetch(self, uid: int) -> bytes | None:
        """The whole message, or None if it has just been moved away."""
        raw: bytes | None = self._call("fetch", [uid], ["BODY.PEEK[]"]).get(uid, {}).get(b"BODY[]")
        return raw

    def _call(self, command: str, *args: Any, **options: Any) -> Any:
        try:
            return getattr(self._client, command)(*args, **options)
        except (IMAPClientError, OSError) as error:
            cause = "it stopped answering" if isinstance(error, TimeoutError) else error
            raise MailError(f"Lost the IMAP server {self._server.host}: {cause}") from None


@contextmanager
def open_mailbox(server: Imap, folder: Path) -> Iterator[Mailbox]:
    password = secret(server, folder)
    port = server.port or (993 if server.security == "tls" else 143)
    context = None if server.security == "none" else ssl.create_default_context()
    client = None
    try:
        try:
            client = IMAPClient(
                server.host,
                port,
                ssl=server.security == "tls",
                ssl_context=context,
                timeout=TIMEOUT,
            )
            # Otherwise times are an hour off across daylight saving.
            client.normalise_times = False
            if server.security == "starttls":
                client.starttls(context)
            _log_in(client, server, password)
        except LoginError as refusal:
            said = _words(refusal)
            temporary = bool(_TEMPORARY.search(said))
            raise login_refused("IMAP", server, said, temporary, password) from None
        except (IMAPClientError, OSError, UnicodeError) as error:
            raise unreachable("IMAP", server, port, error) from None
        yield Mailbox(client, server)
        with suppress(IMAPClientError, OSError):
            client.logout()
    finally:
        if client:
            with suppress(OSError):
                client.shutdown()


def _log_in(client: Any, server: Imap, password: str) -> None:
    if server.token_command:
        client.oauth2_login(server.user, password)
    elif (server.user + password).isascii():
        client.login(server.user, password)
    else:
        client.plain_login(server.user, password)


def _words(error: Exception) -> str:
    """What the server said. The library hands some of it on as the `repr` of bytes."""
    return re.sub(r"""^b(['"])(.*)\1$""", r"\2", str(error))
