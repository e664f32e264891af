"""People's text: decoding it, making it safe to show, and a few turns of English."""

import codecs
import re
from collections.abc import Sequence

# `\w` leaves out combining marks, which many scripts cannot spell a name without.
_LETTERS = (
    r"\w\u0300-\u036f\u0483-\u061a\u064b-\u167f\u1681-\u1dff\u200c\u200d\u20d0-\u20ff\u2cef-\u2dff"
    r"\u302a-\u302f\u3099\u309a\ua66f-\uabff\ufb1e\ufe00-\ufe0f\ufe20-\ufe2f\U00010000-\U0001efff"
)
_QUOTED = rf'"(?:[{_LETTERS} !#-;=?\[\]^`{{|}}~]|\\["\\]){{1,62}}"'
ADDRESS = re.compile(
    rf"(?:[{_LETTERS}.!#$%&'*+/=?^`{{|}}~-]{{1,64}}|{_QUOTED})"
    rf"@[{_LETTERS}-]{{1,63}}(?:\.[{_LETTERS}-]{{1,63}})+"
)
NAME_LENGTH = 60

# Control codes, lone surrogates, and the marks that turn the text around them backwards.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]"
)
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def decode(data: bytes, label: str | None = None) -> str:
    """Text with Unix line ends, from bytes whose charset label may be missing or wrong."""
    for charset in _likely_charsets(data, (label or "").lower()):
        try:
            text = data.decode(charset)
            text.encode()  # Some codecs let lone surrogates through.
            break
        except (LookupError, ValueError):
            continue
    else:
        text = data.decode("cp1252", "replace")
    return re.sub(r"\r+\n|\r", "\n", text)


def _likely_charsets(data: bytes, label: str) -> list[str]:
    marked = [charset for mark, charset in _BYTE_ORDER_MARKS if data.startswith(mark)]
    if not marked and data.count(0) > len(data) / 4:
        marked = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    # Clients put these labels on anything. Valid UTF-8 is hardly ever an accident.
    if label in ("", "us-ascii", "ascii", "iso-8859-1", "latin1", "windows-1252"):
        return [*marked, "utf-8"]
    return [*marked, label, label.replace("windows-", "cp"), "utf-8"]


def printable(text: str) -> str:
    """The text without anything that a terminal or a page would obey."""
    return _UNSAFE.sub("", text)


def one_line(text: str, length: int = 300) -> str:
    """Printable text on one line, cut short if need be."""
    line = " ".join(printable(" ".join(text.split())).split())
    return line if len(line) <= length else line[: length - 1] + "…"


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
