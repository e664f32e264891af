"""The confined job: a message or a file in, a `Reading` out."""

import json
import re
import traceback
from dataclasses import asdict
from pathlib import PurePath

from bot.confined.reader import commands, quotations
from bot.confined.reader.body import Body, parse, read_body
from bot.confined.reader.distribution import find_distribution
from bot.confined.reader.foreign import find_foreign
from bot.confined.reader.python import find_python
from bot.protocol.headers import TOKEN, read_sender
from bot.protocol.limits import LONGEST_TEXT, OverLimit
from bot.protocol.reading import (
    LONGEST_EXCERPT,
    MOST_TOKENS,
    TOO_LONG,
    Candidate,
    Problem,
    Reading,
    Request,
    refusal,
)
from bot.protocol.wire import read_fields, write_answer
from bot.text import decode, listed

_OUTLOOKS_REACTION = re.compile(r"(\[\w+\]|\W+)\s*.{1,80} reacted to your message:[\s_]*")


def main() -> None:
    request, data = read_fields()
    try:
        answer = asdict(read(Request(**json.loads(request)), data))
    except Exception:
        answer = {"crash": traceback.format_exc(limit=-3)}
    write_answer(answer)


def read(request: Request, data: bytes) -> Reading:
    try:
        if request.file_name is None:
            return _read_message(request, data)
        if len(data) > LONGEST_TEXT:
            raise OverLimit(TOO_LONG)
        return Reading(_find(request, decode(data).replace("\0", ""), request.file_name))
    except OverLimit as limit:
        return Reading(refusal(f"it is too large to read: {limit}"))
    except (RecursionError, MemoryError):
        return Reading(refusal("it is nested too deeply to read"))


def _read_message(request: Request, raw: bytes) -> Reading:
    body = read_body(parse(raw))
    forwarded_from = _unwrap(body) if request.may_forward else None
    texts = [quotations.own_text(text, request.own_lines) for text in (body.html, body.plain)]
    words = texts[1] if texts[1].strip() else texts[0]
    if body.reaction or _OUTLOOKS_REACTION.fullmatch(words.strip()):
        return Reading(reaction=True)
    said = commands.find_commands(words)
    # Beside one of these, a list in a sentence is being talked about, not entered.
    only_alone = bool({"withdraw", "stop", "yes", "not me"} & set(said))
    renditions = [_find(request, text, only_alone=only_alone) for text in texts if text.strip()]
    return Reading(
        _choose(request, body, renditions),
        said,
        commands.find_name(words),
        list(dict.fromkeys(TOKEN.findall(body.plain or body.html)))[:MOST_TOKENS],
        forwarded_from,
        words.strip()[:LONGEST_EXCERPT],
    )


def _unwrap(body: Body) -> tuple[str, str] | None:
    """Replaces the body with any message that it forwards, and gives that one's sender."""
    if len(body.enclosed) > 1:
        raise OverLimit("a forward may hold one message; use `bot import` for several")
    for message in body.enclosed:
        header = next((value for key, value in message.raw_items() if key.lower() == "from"), "")
        name, address = read_sender(
            " ".join(decode(header.encode(errors="surrogateescape")).split())
        )
        if address:
            vars(body).update(vars(read_body(message)))
            return name, address
    html, plain = quotations.forwarded(body.html), quotations.forwarded(body.plain)
    if found := plain or html:
        body.html, body.plain = html[2] if html else "", plain[2] if plain else ""
        return found[:2]
    return None


def _choose(request: Request, body: Body, renditions: list[Candidate | None]) -> Candidate | None:
    """An attachment comes first. HTML and plain text are one text, so the less damaged is taken."""
    found = [each for each in renditions if each]
    written = min(found, key=lambda c: (bool(c.problems), bool(c.repairs)), default=None)
    attached = {name: each for name, text in body.files if (each := _find(request, text, name))}
    if any(map(_is_code, [written, *attached.values()])):  # Figures beside it are only its data.
        attached = {name: each for name, each in attached.items() if _is_code(each)}
    if len({each.program for each in attached.values()}) > 1:
        return refusal(
            f"{listed(list(attached))} each hold an entry; send only the one that should play"
        )
    for name, each in attached.items():
        if written and not written.problems and written.program != each.program:
            each.warnings.append(
                Problem(None, f"{name} was read, and not the entry in the message itself")
            )
        return each
    unread = body.unread + [
        name for name, _ in body.files if PurePath(name).suffix in (".py", ".pl", ".m")
    ]
    if unread and not written:
        return refusal(
            f"no entry could be read from {listed(unread)}; paste it into the message, "
            "or attach it as a plain .txt file"
        )
    return written


def _is_code(found: Candidate | None) -> bool:
    return bool(found and found.program and found.program.kind != "distribution")


def _find(
    request: Request, text: str, file_name: str | None = None, only_alone: bool = False
) -> Candidate | None:
    found = find_foreign(text, request, file_name) or find_python(text, request, bool(file_name))
    if not found and "distribution" in request.kinds:
        found = find_distribution(commands.without_instructions(text), only_alone)
    return found
