"""Hands letters to the SMTP server, and sorts its refusals by whose problem they are."""

import asyncio
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import aiosmtplib

from bot.config import Mail
from bot.errors import MailError
from bot.mail.credentials import TIMEOUT, login_refused, secret, unreachable
from bot.text import one_line

_DEFAULT_PORTS = {"tls": 465, "starttls": 587, "none": 25}
_LOGIN_NEEDED = (530, 534, 535)
_QUOTA = "5.4.5"  # Gmail's daily limit comes as a permanent code, and is not.


class Refused(Exception):
    """The server will not take this letter. A problem with all letters is a `MailError`."""

    def __init__(self, reason: str, for_good: bool) -> None:
        super().__init__(one_line(reason, 200))
        self.for_good = for_good


class Courier:
    def __init__(
        self, mail: Mail, client: aiosmtplib.SMTP, loop: asyncio.AbstractEventLoop
    ) -> None:
        self._mail, self._client, self._loop = mail, client, loop

    @property
    def connected(self) -> bool:
        return self._client.is_connected

    def send(self, recipient: str, content: bytes) -> None:
        options = [] if recipient.isascii() else ["SMTPUTF8"]
        sending = self._client.sendmail(
            self._mail.address, [recipient], content, mail_options=options
        )
        try:
            self._loop.run_until_complete(sending)
        except aiosmtplib.SMTPRecipientsRefused as refusals:
            raise self._sorted(refusals.recipients[0]) from None
        except (aiosmtplib.SMTPNotSupported, ValueError) as error:
            raise Refused(str(error), for_good=True) from None
        except aiosmtplib.SMTPResponseException as refusal:
            raise self._sorted(refusal) from None
        except (aiosmtplib.SMTPException, OSError) as error:
            self._client.close()
            raise Refused(f"the connection was lost: {error}", for_good=False) from None

    def _sorted(self, refusal: aiosmtplib.SMTPResponseException) -> Exception:
        said = f"{refusal.code} {refusal.message}"
        host = self._mail.smtp.host
        if _QUOTA in said:
            return MailError(f"The SMTP server {host} has reached its sending limit; letters wait.")
        about_us = isinstance(refusal, aiosmtplib.SMTPSenderRefused) and refusal.code >= 500
        if about_us or refusal.code in _LOGIN_NEEDED:
            return MailError(
                f"The SMTP server {host} will not send as {self._mail.address} ({refusal.code}). "
                "Check `mail.address` and `smtp.user`."
            )
        return Refused(said, for_good=refusal.code >= 500)


@contextmanager
def open_courier(mail: Mail, folder: Path) -> Iterator[Courier]:
    server = mail.smtp
    password = secret(server, folder) if server.user else None
    port = server.port or _DEFAULT_PORTS[server.security]

    async def token() -> str:
        return password or ""

    client = aiosmtplib.SMTP(
        hostname=server.host,
        port=port,
        username=server.user,
        password=None if server.token_command else password,
        oauth_token_generator=token if server.user and server.token_command else None,
        local_hostname=mail.address.rpartition("@")[2],
        use_tls=server.security == "tls",
        # Left unset, it would log in over cleartext when STARTTLS is not offered.
        start_tls=server.security == "starttls",
        tls_context=None if server.security == "none" else ssl.create_default_context(),
        timeout=TIMEOUT,
    )
    with closing(asyncio.new_event_loop()) as loop, closing(client):
        try:
            loop.run_until_complete(client.connect())
        except aiosmtplib.SMTPAuthenticationError as refusal:
            said = f"{refusal.code} {refusal.message}"
            raise login_refused("SMTP", server, said, refusal.code < 500, password or "") from None
        except (aiosmtplib.SMTPException, OSError, UnicodeError) as error:
            raise unreachable("SMTP", server, port, error) from None
        yield Courier(mail, client, loop)
        with suppress(aiosmtplib.SMTPException, OSError):
            loop.run_until_complete(client.quit())
