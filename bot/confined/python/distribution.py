"""Evaluates a distribution: Python whose last statement gives the weights."""

import ast
import math
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from bot.confined.python.namespace import entry_builtins
from bot.confined.python.policy import compile_entry, parse
from bot.confined.python.seat_random import SEAT, Seat
from bot.confined.python.stand_ins import MODULE_NAME
from bot.confined.python.traits import traits_of
from bot.protocol.program import LARGEST_WEIGHTED, EntryFailed, Fault

_TOO_LONG = f"a distribution may go up to {LARGEST_WEIGHTED:,}; for a larger number, send a class"


def weights(source: str, players: int | None, rounds: int | None, policy: bool) -> list[float]:
    tree = parse(source)
    SEAT.set(Seat(bytes(16), traits_of(tree).reseeds_numpy))
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr | ast.Assign):
        raise EntryFailed(Fault("its last line must be the list of probabilities"))
    keep = ast.Assign([ast.Name("_weights_", ast.Store())], last.value)
    tree.body[-1] = ast.fix_missing_locations(ast.copy_location(keep, last))
    tree.body.insert(0, parse("import math").body[0])
    namespace = {
        "__builtins__": entry_builtins(policy),
        "__name__": MODULE_NAME,
        "num_players": players,
        "num_rounds": rounds,
    }
    exec(compile_entry(tree, policy), namespace)
    try:
        return _checked(_as_list(namespace["_weights_"]))
    except ValueError as problem:
        raise EntryFailed(Fault(str(problem), last.lineno)) from None


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        for number in value:
            if isinstance(number, bool | str) or number < 1 or number != int(number):
                raise ValueError(f"{number!r} cannot be played: only whole numbers above zero can")
            if number > LARGEST_WEIGHTED:
                raise ValueError(_TOO_LONG)
        return [value.get(number, 0) for number in range(1, int(max(value, default=0)) + 1)]
    if isinstance(value, str | set | frozenset) or not isinstance(value, Iterable):
        raise ValueError(f"it gives one {type(value).__name__}, not a list of probabilities")
    return list(islice(value, LARGEST_WEIGHTED + 1))


def _checked(given: list[Any]) -> list[float]:
    if len(given) > LARGEST_WEIGHTED:
        raise ValueError(_TOO_LONG)
    found = []
    for number, weight in enumerate(given, 1):
        if not hasattr(weight, "__float__") or not math.isfinite(weight):
            shown = "..." if weight is ... else repr(weight)[:40]
            raise ValueError(f"the probability of {number} is {shown}, which is not a number")
        if weight < -1e-12:  # 1 - 0.9 - 0.1 is a little below zero, and means zero.
            raise ValueError(f"the probability of {number} is {weight}, and none can be negative")
        found.append(max(float(weight), 0.0))
    if sum(found) == math.inf:
        raise ValueError("the weights are too large to add up")
    if not sum(found):
        raise ValueError("at least one number needs a probability above zero")
    return found
