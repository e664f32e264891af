"""People's text: decoding it, making it safe to show, and a few turns of English."""

import re
import unicodedata
from collections.abc import Sequence

# `\w` leaves out combining marks, which many scripts cannot spell a name without.
LETTERS = (
    r"\w\u0300-\u036f\u0483-\u061a\u064b-\u167f\u1681-\u1dff\u200c\u200d\u20d0-\u20ff\u2cef-\u2dff"
    r"\u302a-\u302f\u3099\u309a\ua66f-\uabff\ufb1e\ufe00-\ufe0f\ufe20-\ufe2f\U00010000-\U0001efff"
)
_QUOTED = rf'"(?:[{LETTERS} !#-;=?\[\]^`{{|}}~]|\\["\\]){{1,62}}"'
ADDRESS = re.compile(
    rf"(?:[{LETTERS}.!#$%&'*+/=?^`{{|}}~-]{{1,64}}|{_QUOTED})"
    rf"@[{LETTERS}-]{{1,63}}(?:\.[{LETTERS}-]{{1,63}})+"
)
NAME_LENGTH = 60

# Control codes, lone surrogates, and the marks that turn the text around them backwards.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]"
)
_PLAIN = re.compile(rb"[\t\n\r -~]*")
_WIDE = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Clients put these labels on anything, so they say no more than no label does.
_VAGUE = (None, "ascii", "iso8859-1", "cp1252", "utf-8", *_WIDE)
# Windows gives these labels to its own, larger charsets.
_MEANT = {"euc_kr": "cp949", "shift_jis_2004": "cp932"}


def decode(data: bytes, label: str | None = None) -> str:
    """Text with Unix line ends, from bytes whose charset label may be missing or wrong."""
    # Loading chardet takes a tenth of a second, which an idle tick should not spend on ASCII.
    charset = "ascii" if not label and _PLAIN.fullmatch(data) else _charset(data, label or "")
    text = re.sub("[\ud800-\udfff]", "\ufffd", data.decode(charset, "replace"))  # UTF-7 has these.
    return re.sub(r"\r+\n|\r", "\n", text)


def _charset(data: bytes, label: str) -> str:
    from chardet import detect
    from chardet.registry import lookup_encoding

    # Left to choose among all that it knows, it often takes a short name for another language's.
    named = lookup_encoding(label)
    likely = (
        ["cp1252", "ascii", "utf-8"] if named in _VAGUE else [_MEANT.get(str(named), str(named))]
    )
    found = detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=[*likely, *_WIDE],
        no_match_encoding=likely[0],
        empty_input_encoding=likely[0],
        prefer_superset=True,
        compat_names=False,
    )
    return found["encoding"] or likely[0]


def printable(text: str) -> str:
    """The text without anything that a terminal or a page would obey."""
    return _UNSAFE.sub("", text)


def one_line(text: str, length: int = 300) -> str:
    """Printable text on one line, cut short if need be."""
    line = " ".join(printable(" ".join(text.split())).split())
    return line if len(line) <= length else line[: length - 1] + "…"


def folded(name: str) -> str:
    """Names that look the same count as the same."""
    if not name.isascii():
        name = "".join(
            c for c in unicodedata.normalize("NFKC", name) if unicodedata.category(c) != "Cf"
        )
    return " ".join(name.casefold().split())


def without_plus(address: str) -> str:
    """The mailbox that a plus-address delivers to."""
    return re.sub(r"\+[^@]*", "", address)


def blank_addresses(text: str) -> str:
    return ADDRESS.sub("[address]", text)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


def ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def percent(share: float) -> str:
    return "under 0.01%" if 0 < share < 0.0001 else f"{100 * share:.3g}%"
