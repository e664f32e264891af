"""Which moves are legal: a list of them, a number `between` two ends, or `shares` of a total."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from bot.wording.phrase import Phrase, phrase

_MOST_LISTED = 12
_ROUNDING = 1e-9


class Illegal(ValueError):
    def __init__(self, key: str, /, **values: Any) -> None:
        self.why = phrase(key, **values)

    def __str__(self) -> str:
        return str(self.why)


@dataclass(frozen=True)
class Between:
    low: float
    high: float
    whole: bool = False

    def described(self) -> Phrase:
        return phrase("legal.between", low=f"{self.low:,}", high=f"{self.high:,}", whole=self.whole)

    def checked(self, move: Any) -> float:
        number = _number(move, self.whole)
        if not self.low <= number <= self.high:
            raise Illegal("illegal.range", number=f"{number:,}")
        return number

    def sample(self, chance: Random) -> float:
        low, high = max(self.low, -1e9), min(self.high, 1e9)
        if self.whole:
            return chance.randint(math.ceil(low), math.floor(high))
        return chance.uniform(low, high)


@dataclass(frozen=True)
class Shares:
    total: float
    parts: int
    whole: bool = False

    def described(self) -> Phrase:
        return phrase("legal.shares", parts=self.parts, total=f"{self.total:,}", whole=self.whole)

    def checked(self, move: Any) -> list[float]:
        if not isinstance(move, list):
            raise Illegal("illegal.no_list")
        if len(move) != self.parts:
            raise Illegal("illegal.count", n=len(move))
        numbers = [_number(each, self.whole) for each in move]
        if min(numbers) < 0:
            raise Illegal("illegal.negative", number=f"{min(numbers):,}")
        if (total := sum(numbers)) > self.total * (1 + _ROUNDING):
            raise Illegal("illegal.total", total=f"{total:,.10g}")
        return numbers

    def sample(self, chance: Random) -> list[float]:
        cuts = sorted(Between(0, self.total, self.whole).sample(chance) for _ in range(self.parts))
        return [high - low for low, high in zip([0, *cuts], cuts, strict=False)]


#: None allows anything that JSON holds.
Legal = Sequence[Any] | Between | Shares | None


def between(low: float, high: float, whole: bool = False) -> Between:
    """A number from `low` to `high`, both included."""
    if not low <= high:
        raise ValueError(f"there is no number between {low} and {high}")
    return Between(low, high, whole)


def shares(total: float, parts: int, whole: bool = False) -> Shares:
    """A list of `parts` numbers from 0 that add up to at most `total`."""
    if total < 0 or parts < 1:
        raise ValueError("shares need a total from 0, and at least one part")
    return Shares(total, parts, whole)


def checked(legal: Legal, move: Any) -> Any:
    """The move as the game knows it, such as 3 for 3.0, or a tuple for JSON's list."""
    if isinstance(legal, Between | Shares):
        return legal.checked(move)
    if legal is None:
        return move
    if type(move) is list:
        matches = [each for each in legal if _as_json_has_it(each) == move]
    else:
        matches = [legal[legal.index(move)]] if move in legal else []
    # True equals 1, and stands for it only where there is no other number.
    if not matches or (type(move) is bool and not all(each in (0, 1) for each in legal)):
        raise Illegal("illegal.unlisted")
    return matches[0]


def described(legal: Legal) -> Phrase:
    if legal is None:
        return phrase("legal.anything")
    if isinstance(legal, Between | Shares):
        return legal.described()
    if len(legal) > 3 and all(type(each) is int for each in legal):
        if max(legal) - min(legal) + 1 == len(legal):
            return Between(min(legal), max(legal), whole=True).described()
    shown = [repr(each) for each in legal[:_MOST_LISTED]]
    more = [phrase("legal.another")] * (len(legal) > _MOST_LISTED)
    return phrase("legal.listed", moves=[*shown, *more])


def sample(legal: Legal, chance: Random) -> Any:
    assert legal is not None
    return legal.sample(chance) if isinstance(legal, Between | Shares) else chance.choice(legal)


def _as_json_has_it(move: Any) -> Any:
    return list(map(_as_json_has_it, move)) if isinstance(move, tuple | list) else move


def _number(move: Any, whole: bool) -> float:
    if type(move) not in (int, float) or not abs(move) < 1e300:
        raise Illegal("illegal.text" if isinstance(move, str) else "illegal.no_number")
    if whole and move != int(move):
        raise Illegal("illegal.fraction", number=str(move))
    number: float = int(move) if whole else move
    return number
