"""The parts of mail headers that are read on both sides of the boundary."""

import re
from email.errors import HeaderParseError
from email.header import decode_header
from email.utils import parseaddr

from bot.text import ADDRESS, decode, one_line

#: The unguessable part of a letter's Message-ID. Whoever can quote it has read that letter.
TOKEN = re.compile(r"(?<![0-9a-f])[0-9a-f]{32}(?![0-9a-f])")
#: Stands for whatever is filled in, in the forms by which the reader knows the bot's letters.
GAP = "\ufffc"


def read_sender(value: str) -> tuple[str, str | None]:
    """The display name and the address in a From header."""
    value = value[:1000].strip()
    if angled := re.fullmatch(r"([^<>]*|\s*\".*\"\s*)<([^<>]*)>[^<>@]*", value):
        # parseaddr gives up on an unquoted comma, as in `Smith, Joan <joan@example.org>`.
        name, address = angled[1].strip(), angled[2].strip()
        name = re.sub(r"\\(.)", r"\1", name[1:-1]) if re.fullmatch('".*"', name) else name
    elif unbracketed := re.fullmatch(r'("[^"@]*"|[^<>()@":;]+)\s+([^\s<>()",;]+@[\w.-]+)', value):
        name, address = unbracketed[1].strip('" '), unbracketed[2]
    elif value.count("(") < 20:
        name, address = parseaddr(value)
    else:
        return "", None
    if ADDRESS.fullmatch(bare := re.sub(r'^"([\w.+-]+)"@', r"\1@", address)) and ".." not in bare:
        address = bare  # Needless quotes make no other person.
    return one_line(decode_words(name)), address.lower() if ADDRESS.fullmatch(address) else None


def decode_words(value: str) -> str:
    """Undoes RFC 2047's encoded words."""

    def undo(run: re.Match[str]) -> str:
        try:
            parts = decode_header(run[0])
        except (HeaderParseError, ValueError):
            return run[0]
        return "".join(p if isinstance(p, str) else decode(p, charset) for p, charset in parts)

    return re.sub(
        r"=\?[^?\s]+\?[bq]\?[^?]*\?=(\s*=\?[^?\s]+\?[bq]\?[^?]*\?=)*", undo, value, flags=re.I
    )
