"""Distributions in a line or a sentence: bare lists, "1 with 30%, ...", "always 4" and the like."""

import re
from collections.abc import Callable, Iterator

from bot.confined.reader.distribution.context import is_plain
from bot.confined.reader.distribution.numbers import (
    POINT_NUMBER,
    SHARE,
    Mention,
    Number,
    distribution,
    from_numbers,
    from_pairs,
    is_complete,
    read_list,
    read_pairs,
)
from bot.protocol.reading import Candidate, refusal

_WORDS = "one two three four five six seven eight nine ten eleven twelve thirteen".split()
_WHOLE = rf"(?:\d{{1,9}}|{'|'.join(_WORDS)})"
_SPELT_SHARES = {
    r"\s?(percent|per cent)\b": "%",
    r"\b(the other )?half\b": "1/2",
    r"\b(a|one) third\b": "1/3",
    r"\btwo thirds\b": "2/3",
    r"\b(a|one) quarter\b": "1/4",
    r"\bthree quarters\b": "3/4",
}
_LONGEST_PROSE = 2000
_LINK = r"[^\d,;.%\n]{1,30}?"
_PAIRS = (
    re.compile(rf"(?<![\w.])(?P<key>\d{{1,9}}){_LINK}(?P<share>{SHARE})"),
    re.compile(rf"(?P<share>{SHARE}){_LINK}(?P<key>\d{{1,9}})(?![\d%/]|\.\d)"),
)
_LABEL = re.compile(
    r"(?i)^.{0,100}\b(weights|probabilities|chances|distribution|entry)( is| are)?:? +"
)
_INTRODUCTION = re.compile(r"(?i)\b(entry|number|pick|choice|play|with|mine)\b[^.?!\n]*:\s*$")
_RUN = re.compile(rf"(?<![\w.,]){SHARE}(?:(?:[,;]? and |[,;]? |[,;]){SHARE})+")
_PARAGRAPH = re.compile(r"\S(?:.|(?<=[\d%][,;])\s+(?=[\d.])|\n(?![ \t]*\n))*")
_SENTENCE = re.compile(r"\S(?:[^.!?\n]|\.(?=[\w.])|(?<=\.)\.|\n(?=[a-z]))*[.!?]*")


def find(text: str) -> Iterator[Mention]:
    for paragraph in _PARAGRAPH.finditer(text):
        if not re.search(rf"(?i)\b{_WHOLE}\b", words := paragraph[0]):
            continue
        if found := _pairs(words) or _bare_list(words, "?" in text):
            yield Mention(*paragraph.span(), found)
            continue
        for sentence in _SENTENCE.finditer(words[:_LONGEST_PROSE]):
            start = paragraph.start() + sentence.start()
            # A bare number is an entry only as the point of a message, not in a question.
            leading = bool(_INTRODUCTION.search(text[max(0, start - 100) : start])) or (
                "?" not in text and len(text[:start].split(maxsplit=5)) < 5
            )
            if source := _phrase(sentence[0], sure="?" not in text, leading=leading):
                yield Mention(start, start + len(sentence[0]), distribution(source), exact=True)


def _pairs(paragraph: str) -> Candidate | None:
    """Such as "1 with 30%, 2 with 70%", or "30% on 1 and 70% on 2"."""
    if ":" in paragraph and "," in paragraph and (found := read_pairs(paragraph.rstrip(".") + " ")):
        return found
    for spelt, share in _SPELT_SHARES.items():
        paragraph = re.sub(spelt, share, paragraph, flags=re.IGNORECASE)
    for form in _PAIRS:
        pairs = list(form.finditer(paragraph))
        shares = [Number(pair["share"]) for pair in pairs]
        if pairs and is_complete(shares) and not re.search(r"\d", form.sub("", paragraph)):
            lines = [line for line in paragraph.split("\n") if form.search(line)]
            if is_plain(re.sub(r"\d", " ", " ".join(lines))):
                return from_pairs([(int(p["key"]), s) for p, s in zip(pairs, shares, strict=True)])
    return None


def _bare_list(paragraph: str, asks: bool) -> Candidate | None:
    lines = re.sub(r"(?<=[\d%][,;])\s+", " ", paragraph).split("\n")
    rows = [_LABEL.sub("", line).strip() for line in lines]
    rows = [row for row in rows if re.fullmatch(r"[\d\s,;.%/-]+", row)]
    if len(rows) == 1 and len(re.findall(POINT_NUMBER, row := rows[0])) + row.count("/") > 1:
        if row.endswith("..."):
            return refusal("the `...` cannot be filled in; write out every probability")
        slashed = (
            re.fullmatch(r"\d\d?(/\d\d?)+\.?", row)
            and sum(map(int, re.findall(r"\d+", row))) == 100
        )
        row = row.rstrip(".").replace("/", " ") if slashed else row.rstrip(".")
        numbers = [Number(typed) for typed in re.findall(POINT_NUMBER, row)]
        small = all(
            n.value < 1 or (n.whole and len(n.typed) < 3) or "%" in n.typed for n in numbers
        )
        is_phone = re.search(r"(?<![.,\d])0\d|\d-\d|^[1-9]\d*,000\b", row)  # Or thousands.
        if len(numbers) > 1 and not is_phone and (is_complete(numbers) or (small and not asks)):
            return read_list(row)
    for run in _RUN.finditer(paragraph):
        numbers = [Number(typed) for typed in re.findall(SHARE, run[0])]
        if is_complete(numbers) and is_plain(_LABEL.sub("", paragraph.replace(run[0], ""))):
            return from_numbers(numbers)
    return None


def _phrase(sentence: str, sure: bool, leading: bool) -> str | None:
    """The source for a sentence that holds one known phrase, and otherwise only harmless words."""
    sentence = " ".join(sentence.lower().rstrip(".!").split())
    sentence = re.sub(
        r"^(hi|hello|hey|dear)\b[^,!\d]{0,30}[,!]|,? (because|since|as it)\b\D*$", "", sentence
    )
    forms = _PHRASES | (_LOOSE_PHRASES if sure else {}) | (_BARE_NUMBER if leading else {})
    for pattern, source in forms.items():
        if (found := re.search(pattern, sentence)) and not sentence.endswith("?"):
            if is_plain(sentence[: found.start("all")] + " " + sentence[found.end("all") :]):
                return source(found)
    return None


def _whole(word: str) -> int:
    return int(word) if word.isdigit() else _WORDS.index(word) + 1


def _range(found: re.Match[str]) -> str:
    low = _whole(found["low"])
    if "players" in found["high"]:
        count = "num_players" if low == 1 else f"(num_players - {low - 1})"
        return f"{{n: 1 / {count} for n in range({low}, num_players + 1)}}"
    low, high = sorted((low, _whole(found["high"])))
    return f"{{n: 1/{high - low + 1} for n in range({low}, {high + 1})}}"


def _one_of(found: re.Match[str]) -> str:
    numbers = [int(number) for number in re.findall(r"\d+", found["choices"])]
    shares = (f"{n}: {numbers.count(n)}/{len(numbers)}" for n in dict.fromkeys(numbers))
    return "{" + ", ".join(shares) + "}"


def _always(found: re.Match[str]) -> str:
    return f"{{{_whole(found['number'])}: 1}}"


_RANDOM = r"^(?=.*\b(?:random|uniform|equal|any\b)).*?"
_LOW = rf"(?P<low>{_WHOLE})"
_HIGH = rf"(?P<high>{_WHOLE}|(?:the )?(?:number of |num_)players)"
_TO = r" ?(?:to|-|\.\.+|through|up to) ?"
_CHOICES = r"(?P<choices>\d{1,9}(?:(?:, ?|,? or |,? and )\d{1,9})+)"
_VERB = r"(?:play|pick|choose|go with|going with|take|guess)s?"
_THE_NUMBER = rf"(?:the )?(?:number )?(?P<number>{_WHOLE})\b(?! ?%| rounds)"
_EVERY_TIME = r"(?:always|every (?:single )?(?:time|round)|all the time)"
_MINE_IS = r"(?:number|entry|pick|choice)(?: is|:)|down for"
_Phrases = dict[str, Callable[[re.Match[str]], str]]
_PHRASES: _Phrases = {
    rf"{_RANDOM}(?P<all>(?:any .*?)?between {_LOW} and {_HIGH})\b": _range,
    rf"{_RANDOM}\b(?P<all>(?:any \D*)?(?:over )?{_LOW}{_TO}{_HIGH})\b": _range,
    rf"(?P<all>random\.randint\({_LOW}, ?{_HIGH}\))": _range,
    rf"(?P<all>random\.choice\(\[{_CHOICES}\]\))": _one_of,
    rf"(?P<all>(?:one|any) of {_CHOICES})": _one_of,
    rf"{_RANDOM}\b(?P<all>(?:either |among )?{_CHOICES})": _one_of,
    r"\b(?P<all>(?P<choices>\d{1,9} or \d{1,9}),? 50[-/]50)": _one_of,
    rf"\b(?P<all>always:? (?:{_VERB} )?{_THE_NUMBER})": _always,
    rf"\b(?P<all>{_THE_NUMBER},? {_EVERY_TIME})": _always,
}
#: These are also how people talk of other things, so they do not count beside a question.
_LOOSE_PHRASES: _Phrases = {
    rf"\b(?P<all>(?:{_VERB}|{_MINE_IS}) {_THE_NUMBER})": _always,
    r"^(?P<all>(?:just|only) (?P<number>\d{1,9}))$": _always,
}
_BARE_NUMBER: _Phrases = {r"^(?P<all>(?P<number>[1-9]\d{0,2}))(,? please)?$": _always}
