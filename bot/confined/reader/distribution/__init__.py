"""Finds a distribution in text: a script, brackets, a table or words. `context` then judges it.

Mail is full of numbers that are no entry, and of words that change what a list means.
"""

import re
from fractions import Fraction
from unicodedata import numeric

from bot.confined.reader.distribution import brackets, context, phrases, script, tables
from bot.confined.reader.distribution.numbers import SHARE, Mention
from bot.confined.reader.repairs import plain_characters
from bot.protocol.reading import Candidate, refusal
from bot.text import listed, one_line

_NOISE = re.compile(
    r"https?://\S+|\[(?:image|cid):[^\]\n]*\]|`|\*(?=\[[^\]]*\]\*)|(?<=\])\*(?![\w(*]| [\d(]| num_)"
)
_QUOTED_ROW = re.compile(r'(?m)^"[^"\n]*"(?:\s?[,;]\s?"[^"\n]*")*$')  # As in a CSV file.
_CHANCE_OF = re.compile(r"(?i)\bp(?:r|rob)? ?\((\d{1,9})\) ?[=:]")
_SEVERAL = r"\d{1,9}(?:, ?\d{1,9}){0,50},? and \d{1,9}"
_EACH = re.compile(
    rf"(?<![\w.,/])(?:(?P<share>{SHARE}) each (?:for|on) (?P<keys>{_SEVERAL})(?![\d%/]|[.,]\d)"
    rf"|(?P<keys_first>{_SEVERAL}) (?:with|at) (?P<share_last>{SHARE}) each)"
)
_QUOTES = str.maketrans("“”‘’", "\"\"''")


def find_distribution(text: str, only_alone: bool = False) -> Candidate | None:
    """With `only_alone`, one that is mentioned in passing does not count."""
    if found := script.find(text):
        return found
    text = _NOISE.sub("", plain_characters(text).translate(_QUOTES))
    text = re.sub(r"(\d{0,9})([¼½¾⅓⅔])", _plain_fraction, text)
    text = _QUOTED_ROW.sub(lambda row: re.sub(r'"\s*[,;]\s*"', "\t", row[0]).strip('"'), text)
    text = _EACH.sub(_one_by_one, _CHANCE_OF.sub(r"\1 =", text))
    bracketed = list(brackets.find(text))
    signed_at = len(context.above_sign_off(text))
    bracketed = [mention for mention in bracketed if mention.start < signed_at] or bracketed
    rest = context.above_sign_off(_without(text, bracketed))
    # A table beside a list is a second entry, but words beside either are likely to explain it.
    mentions = context.meant(text, bracketed, only_alone) + list(tables.find(rest))
    mentions = mentions or context.meant(text, list(phrases.find(rest)), only_alone)
    return _single([context.judged(text, mention) for mention in mentions])


def _plain_fraction(found: re.Match[str]) -> str:
    return str(int(found[1] or 0) + Fraction(numeric(found[2])).limit_denominator(4))


def _one_by_one(found: re.Match[str]) -> str:
    """Gives each number of "30% each for 1 and 2" its own share."""
    if found["share"]:
        return ", ".join(f"{found['share']} for {n}" for n in re.findall(r"\d+", found["keys"]))
    keys = re.findall(r"\d+", found["keys_first"])
    return ", ".join(f"{n} with {found['share_last']}" for n in keys)


def _without(text: str, mentions: list[Mention]) -> str:
    """The text with those parts blanked, and everything else in its place."""
    letters = list(text)
    for mention in mentions:
        letters[mention.start : mention.end] = " " * (mention.end - mention.start)
    return "".join(letters)


def _single(found: list[Candidate]) -> Candidate | None:
    sources = list(dict.fromkeys(each.program.source for each in found if each.program))
    unclear = next((each for each in found if each.problems), None)
    if unclear or len({source.replace(" ", "") for source in sources}) < 2:
        return unclear or next(iter(found), None)
    shown = listed([one_line(source, 60) for source in sources[:4]])
    return refusal(
        f"it holds more than one distribution: {shown}. Send only the one that should play"
    )
