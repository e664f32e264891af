"""Whether the words around a distribution let it stand as an entry, and mean what it says."""

import ast
import re

from bot.confined.reader.distribution.numbers import Mention, numbers_or_weights
from bot.protocol.reading import Candidate, refusal
from bot.text import one_line

# The words of an ordinary way to offer an entry. None of them can change its meaning.
_PLAIN = frozenset(
    """
    a all always am an and answer are at be bet by can chance chances choice choose choosing d
    distribution does down each enter entry equal equally every fine for from go going guess have
    hello here hi i id ill im in inclusive integer is it just let like likely ll m me mine my number
    numbers of ok okay on one pick picking picks play playing plays please probabilities probability
    put random randomly right round rounds s should simply so strategy submit take thanks that the
    this time to turn uniform uniformly use want whole will with work would
    """.split()
)
_SIGN_OFF = re.compile(
    r"(?im)^\W*?((thanks|thank you)(?P<early>[.!]+)?|(best |kind |warm )?(regards|wishes)|best"
    r"|cheers|sincerely|yours|sent from .*|(tel|phone|mobile|fax)\b.*)[,.! ]*$"
)
_SET_ASIDE = re.compile(
    r"(?i)\b(instead of|rather than|not|were|was|your example|such as|withdraw[\w ]*)\W*$"
)
_PICKING = re.compile(
    r"(?i)\b(one of|out of|from|among|random(ly)?|these|cycle|alternate|repeat|sequence|in turn"
    r"|numbers)\b"
)
_NAMED = re.compile(
    r"(?i)\b(?:always|play|pick|numbers?|make (?:it|that))((?:\s*(?:,|and|or|to|-)?"
    r"\s*\d+\b(?![.,]\d| ?%|/))+)"
    r"(?! ?(?:players|rounds|times))"
)
_CONDITION = re.compile(
    r"(?i)\b(if|when|unless|with|for)\b[^.!?\n]*\d+ (players|rounds)"
    r"|\b(start|begin)\w* (from|at|with) (?!1\b)\d"
)
_SECOND_THOUGHTS = re.compile(
    r"(?i)\b(but|never|except|unless|otherwise|until|instead|edit|actually|correction)\b"
)


def is_plain(words: str) -> bool:
    return set(re.findall(r"\w+", words.lower())) <= _PLAIN


def above_sign_off(text: str) -> str:
    """A signature is full of numbers. A "Thanks!" that opens a message is no sign-off."""
    for sign_off in _SIGN_OFF.finditer(text):
        above = text[: sign_off.start()]
        if re.search(r"\d", above) or (len(above.split()) > 3 and not sign_off["early"]):
            return above
    return text


def meant(text: str, mentions: list[Mention], only_alone: bool) -> list[Mention]:
    """Those that are offered as an entry, and not just asked about or spoken of."""
    kept = []
    for mention in mentions:
        before, after = _sentence_around(text, mention)
        asked_about = after.endswith("?") and not is_plain(before + after)
        in_passing = only_alone and (
            re.search(r"\w", before + after) or text[mention.start : mention.end].isdigit()
        )
        if not (asked_about or in_passing or _SET_ASIDE.search(before)):
            kept.append(mention)
    return kept


def judged(text: str, mention: Mention) -> Candidate:
    """The candidate; or a question to its sender, if other words may change what it means."""
    if not (program := mention.candidate.program) or mention.candidate.problems:
        return mention.candidate
    sentence = " ".join(_sentence_around(text, mention))
    before, after = text[: mention.start], above_sign_off(text)[mention.end :]
    weights = _literal_weights(program.source)
    if weights and all(type(w) is int and w > 0 for w in weights) and weights != [1]:
        if _PICKING.search(sentence) and not re.search("(?i)weight|chance|probab|ratio", sentence):
            return numbers_or_weights([int(weight) for weight in weights])
    if _CONDITION.search(sentence):
        doubt = sentence
    elif mention.exact:
        doubt = _doubt_about_phrase(before, after)
    else:
        doubt = _number_beyond(len(weights), before, after) if weights else ""
    if not doubt:
        return mention.candidate
    return refusal(
        f"the words `{one_line(doubt, 80)}` may change what it means. Send the entry on its own: "
        "to say which number gets which chance, write as in {3: 0.5, 4: 0.5}; for anything that "
        "depends on the play, send a class",
        program=program,
    )


def _number_beyond(highest: int, before: str, after: str) -> str:
    """Words that name a number to play which the list does not reach."""
    for named in _NAMED.finditer(f"{before[-500:]} ; {after[:1000]}"):
        if max(map(int, re.findall(r"\d{1,9}", named[1]))) > highest:
            return named[0]
    return ""


def _doubt_about_phrase(before: str, after: str) -> str:
    """Any other number in its paragraph, or one among second thoughts further down."""
    rest, *later = re.split(r"\n\s*\n", after)
    paragraph = re.split(r"\n\s*\n", before)[-1] + rest
    if re.search(r"(?i)\d|\b(unless|except|otherwise|until)\b", paragraph):
        return paragraph
    return next(
        (each for each in later if _SECOND_THOUGHTS.search(each) and re.search(r"\b\d\d?\b", each)),
        "",
    )


def _sentence_around(text: str, mention: Mention) -> tuple[str, str]:
    before = re.split(
        r"[.!?]\s|\n(?![a-z])|\n$", text[max(0, mention.start - 300) : mention.start]
    )[-1]
    if text[mention.end - 1] in ".!?":
        return before, ""
    after = re.match(r"(?:[^.!?\n]|\.\w|\n(?=[a-z]))*[.!?]?", text[mention.end : mention.end + 300])
    return before, after[0] if after else ""


def _literal_weights(source: str) -> list[float]:
    try:
        weights = ast.literal_eval(source)
    except (SyntaxError, ValueError, TypeError):
        return []
    return weights if isinstance(weights, list) else []
