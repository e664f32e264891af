"""One question to a confined process, answered in JSON."""

import json
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from math import isfinite
from typing import Any

from bot.protocol.program import EntryFailed, Fault, Guard, Program
from bot.protocol.wire import pack_fields
from bot.sandbox.conversation import Conversation, parse_fault
from bot.sandbox.process import Template, template_for

LONGEST_ANSWER = 8 << 20


def ask(template: Template, guard: Guard, fields: Sequence[bytes]) -> Any:
    """The job's answer. It gets one move's time, and raises `EntryFailed` if it fails."""
    seconds = guard.move_seconds
    with closing(template.fork(guard, guard.memory_mb << 20, seconds + 1)) as process:
        talk = Conversation(process, seconds, seconds)
        talk.await_ready()
        talk.send(pack_fields(fields))
        answer = talk.receive(1 << 20)
        while answer[:1] in b"{!?" and not answer.endswith(b"\n") and len(answer) < LONGEST_ANSWER:
            if not (more := talk.receive(1 << 20)):
                break
            answer += more
        if failed := parse_fault(answer):
            raise EntryFailed(failed[0])
        try:
            return json.loads(answer)["answer"]
        except (ValueError, LookupError, TypeError, RecursionError):
            raise talk.died(answer) from None


@lru_cache(maxsize=64)
def evaluate(
    program: Program, guard: Guard, players: int | None, rounds: int | None
) -> tuple[float, ...]:
    """A distribution's weights for 1, 2, 3, ...; they need not sum to 1."""
    weights = _ask_about(
        program, guard, job="weigh", policy=guard.policy, players=players, rounds=rounds
    )
    if isinstance(weights, list) and all(type(w) is float and w >= 0 for w in weights):
        if isfinite(total := sum(weights)) and total > 0:
            return tuple(weights)
    raise EntryFailed(Fault("it did not give a list of probabilities"))


def with_compiled(program: Program, guard: Guard) -> Program:
    """The program with its code ready, if it is Python that plays in a process."""
    hosted = program.language == "python" and program.kind != "distribution"
    saved = _ask_about(program, guard, job="compile") if hosted and guard.policy else ""
    return replace(program, compiled=saved if isinstance(saved, str) and saved.isascii() else "")


def _ask_about(program: Program, guard: Guard, **work: Any) -> Any:
    return ask(template_for(program), guard, [json.dumps(work).encode(), program.source.encode()])
