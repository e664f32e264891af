"""Tells what the sender wrote from what they quoted or forwarded."""

import re
from collections.abc import Sequence

from bot.protocol.headers import read_sender
from bot.text import ADDRESS

_WROTE = re.compile(
    r"(On|Am|Le|El|Op|Il|Em|Den|ma|ti|ke|to|pe|la|su)\b.*\d.*"
    r"\b(wrote|schrieb|a écrit|escribió|schreef|ha scritto|escreveu|skrev|kirjoitti)\b(?! this)"
    r".{0,80}:$"
    r"|On .{0,150}(?<! I) wrote:$"
)
_ORIGINAL = re.compile(
    r"-{2,} ?(Original|Forwarded|Ursprüngliche|Weitergeleitete) .{3,20}-{2,}$", re.I
)
_BEGIN_FORWARDED = re.compile(
    r"(Begin forwarded message|Anfang der weitergeleiteten Nachricht|Début du message réexpédié)"
    r" ?:$"
)
_FROM = re.compile(r"\*?(From|Von|De|Da|Van|Från|Fra|Lähettäjä|Od|От)\s?:\*?\s*(\S.*)")
_HEADER = re.compile(r"\*?[^\W\d][\w -]{0,20}:\*?(\s|$)")
_WHEN_OR_WHAT = re.compile(
    r"(?i)\*?(sent|date|subject|gesendet|betreff|envoyé|objet|lähetetty|aihe)"
)
_WRAP_LENGTH = 55


def own_text(text: str, own_lines: Sequence[str] = ()) -> str:
    """The text without quotations and signature.

    `own_lines` are lines of the bot's own letters, for clients and responders
    that quote with no mark at all.
    """
    lines = text.split("\n")
    bare = [_bare(line) for line in lines]
    kept, in_string = [], False
    for at, line in enumerate(bare):
        if in_string:  # A docstring may hold anything.
            kept.append(lines[at])
        elif _is_quoted(lines, at) or _introduces_quotation(bare, at):
            kept.append("")
            continue
        elif _ends_own_text(lines, bare, at, own_lines) and (line != "--" or any(kept)):
            break
        else:
            kept.append(lines[at])
        in_string ^= (lines[at].count('"""') + lines[at].count("'''")) % 2 == 1
    return "\n".join(kept)


def _is_attribution(bare: list[str], at: int) -> bool:
    return bool(_WROTE.match(bare[at]) or _WROTE.match(" ".join(bare[at : at + 2])))


def _introduces_quotation(bare: list[str], at: int) -> bool:
    """Such as "On Friday at 9, Sam wrote:", in any language, above marked lines."""
    if not bare[at] or not any(line.startswith(">") for line in bare[at + 1 : at + 5]):
        return False
    return _is_attribution(bare, at) or bool(
        bare[at].endswith(":") and re.search(r"\d{4}", bare[at])
    )


def _ends_own_text(lines: list[str], bare: list[str], at: int, own_lines: Sequence[str]) -> bool:
    if bare[at] == "--" and not lines[at][0].isspace():
        # Without its trailing space, a signature's mark may be just a rule above the entry.
        return lines[at] != "--" or not any(
            re.match(r"class |def |[\[{][\d.]", each) for each in bare[at:]
        )
    if any(line and bare[at].startswith(line[:40]) for line in own_lines):
        return True
    return _starts_original(bare, at) or _is_attribution(bare, at)


def forwarded(text: str) -> tuple[str, str, str] | None:
    """The name, address and text of a message that was forwarded inline."""
    lines = text.split("\n")
    for at, line in enumerate(lines):
        if _BEGIN_FORWARDED.match(_bare(line).lstrip("> ")):  # Apple Mail quotes what it forwards.
            lines = [re.sub(r"^> ?", "", later) for later in lines[at + 1 :]]
            break
    bare = [_bare(line) for line in lines]
    for at in range(len(bare)):
        start = at + bool(_ORIGINAL.match(bare[at]))
        sender = next(
            (found for line in bare[start : start + 6] if (found := _FROM.match(line))), None
        )
        if _starts_original(bare, at) and sender and (address := ADDRESS.search(sender[2])):
            name = re.split(r"[<\[]", sender[2])[0]
            name, _ = read_sender(f"{name} <{address[0]}>")
            return name, address[0].lower(), "\n".join(lines[_end_of_headers(bare, start) :])
    return None


def _bare(line: str) -> str:
    return " ".join(line[:400].replace("\ufeff", "").split())


def _is_quoted(lines: list[str], at: int) -> bool:
    if not re.match("\ufeff? {0,3}>", lines[at]):
        return False
    # A wrap can leave the `> 3` of a comparison at the start of a line.
    before, after = lines[at - 1] if at else "", lines[at + 1] if at + 1 < len(lines) else ""
    wrapped = len(before) > _WRAP_LENGTH and re.search(r"[\w)\]'\"]$", before)
    in_code = re.search(r"^\s|[=(\[]", before)
    return not (wrapped and in_code and not before.startswith(">") and not after.startswith(">"))


def _starts_original(bare: list[str], at: int) -> bool:
    """Outlook and others put the earlier message below a block of its headers, unmarked."""
    if _ORIGINAL.match(bare[at]) or _BEGIN_FORWARDED.match(bare[at]):
        return True
    if not _FROM.match(bare[at]):
        return False
    following = [line for line in bare[at + 1 : at + 7] if line][:3]
    headers = list(filter(_HEADER.match, following))
    is_mail = "@" in bare[at] or any(map(_WHEN_OR_WHAT.match, headers))
    return is_mail and len(headers) >= 2 and not any(re.match("(?i)name", each) for each in headers)


def _end_of_headers(bare: list[str], at: int) -> int:
    while at < len(bare) and (not bare[at] or _HEADER.match(bare[at])):
        if re.match(r"name\s*:|.*:$", bare[at], re.I):
            break
        at += 1
    return at
