"""What a message's headers say. The body is read elsewhere, inside the sandbox."""

import re
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from hashlib import sha256

from bot.protocol.headers import TOKEN, decode_words, read_sender
from bot.text import ADDRESS, decode, one_line

OWN_HEADER = "X-Contest-Bot"
OWN_LETTER = "the bot's own letter"

_LONGEST_HEADERS, _LONGEST_VALUE = 500_000, 8000
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_DAEMON = re.compile(r"(mailer-?daemon|postmaster|mail-?delivery\S*)(@|$)")
_NO_REPLY = re.compile(
    r"(no[-_.]?reply|do[-_.]?not[-_.]?reply|owner-\S+|\S+-(bounces?|request))[+@]"
)
_AWAY = re.compile(r"\s*(auto(matic)?[- ]?(reply|response)|out of (the )?office( \w+)?)\s*:", re.I)
_DELIVERED_TO = ("to", "cc", "delivered-to", "x-original-to", "envelope-to")


@dataclass(frozen=True)
class Envelope:
    sender: str | None
    display_name: str
    subject: str
    message_id: str | None
    #: The thread's Message-IDs, oldest first; the last is the one that this message answers.
    thread: tuple[str, ...]
    recipients: frozenset[str]
    date: float | None
    #: Why no person is behind this message, if none is.
    automatic: str | None
    bounce: bool
    authentication: str

    @property
    def tokens(self) -> list[str]:
        """The tokens of any letters that it answers, nearest first."""
        return TOKEN.findall(" ".join([*reversed(self.thread), self.subject]))


def fingerprint(raw: bytes) -> str:
    """Names a message by its bytes, whichever line ends the server or a file gave it."""
    return sha256(raw.replace(b"\r\n", b"\n").rstrip(b"\n")).hexdigest()


def read_envelope(raw: bytes) -> Envelope:
    headers = _headers(raw)

    def first(name: str) -> str:
        return headers.get(name, [""])[0]

    name, sender = read_sender(first("from"))
    answered = _MESSAGE_ID.findall(first("in-reply-to"))[:1]
    thread = [found for found in _MESSAGE_ID.findall(first("references")) if found not in answered]
    delivered = " ".join(value for name in _DELIVERED_TO for value in headers.get(name, []))
    bounce = _is_bounce(headers)
    return Envelope(
        sender=sender,
        display_name=name,
        subject=one_line(decode_words(first("subject")), 500),
        message_id=next(iter(_MESSAGE_ID.findall(first("message-id"))), None),
        thread=tuple(thread + answered),
        recipients=frozenset(ADDRESS.findall(delivered.lower())),
        date=_moment(first("date")),
        automatic="a bounce" if bounce else _why_automatic(headers, sender),
        bounce=bounce,
        authentication=first("authentication-results"),  # Any below the topmost may be forged.
    )


def passed_dmarc(envelope: Envelope, server: str) -> bool:
    """Whether the organizer's own server vouches for the From domain."""
    results = re.sub(r'\([^()]*\)|"[^"]*"', "", envelope.authentication.lower()).split(";")
    # Microsoft leaves out the server's name, and starts with the first result.
    named = "microsoft" if "=" in results[0] else results[0].strip().partition(" ")[0]
    if named != server.lower() or not envelope.sender:
        return False
    domain = f"header.from={envelope.sender.rpartition('@')[2]}"
    return any(words[:1] == ["dmarc=pass"] and domain in words for words in map(str.split, results))


def _headers(raw: bytes) -> dict[str, list[str]]:
    head = re.split(rb"\r?\n\r?\n", raw[:_LONGEST_HEADERS], maxsplit=1)[0]
    headers: dict[str, list[str]] = {}
    for line in re.sub(rb"\r?\n(?=[ \t])", b"", head).split(b"\n"):
        name, colon, value = line.partition(b":")
        if colon:
            name = name.strip().lower()
            value = value[-_LONGEST_VALUE:] if name == b"references" else value[:_LONGEST_VALUE]
            headers.setdefault(name.decode("latin-1"), []).append(decode(value.strip()))
    return headers


def _moment(date: str) -> float | None:
    try:
        return parsedate_to_datetime(date).timestamp()
    except (ValueError, OverflowError):
        return None


def _is_bounce(headers: dict[str, list[str]]) -> bool:
    content_type = " ".join(headers.get("content-type", [])).lower()
    sender = " ".join(headers.get("from", [])).lower()
    return (
        "delivery-status" in content_type
        or "x-failed-recipients" in headers
        or any(map(_DAEMON.match, re.split(r'[\s<>"]+', sender)))
    )


def _why_automatic(headers: dict[str, list[str]], sender: str | None) -> str | None:
    """RFC 3834's signs, and those of the common responders that ignore it."""

    def value(name: str) -> str:
        return headers.get(name, [""])[0].lower()

    signs = {
        OWN_LETTER: OWN_HEADER.lower() in headers,
        "an automatic reply": (
            value("auto-submitted").partition(";")[0].strip() not in ("", "no")
            or value("precedence") == "auto_reply"
            or bool(headers.keys() & {"x-autoreply", "x-autorespond"})
            or value("return-path").replace(" ", "") == "<>"
            or _AWAY.match(decode_words(value("subject")))
        ),
        "a report": value("content-type").startswith("multipart/report"),
        "list mail": (
            value("precedence") in ("bulk", "list", "junk")
            or bool(headers.keys() & {"list-id", "list-post", "list-unsubscribe", "mailing-list"})
        ),
        "mail with no sender to answer": not sender or _NO_REPLY.match(sender),
    }
    return next((reason for reason, shown in signs.items() if shown), None)
