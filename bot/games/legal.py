"""Which moves are legal: a list of them, a number `between` two ends, or `shares` of a total."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from bot.text import listed

_MOST_LISTED = 12
_ROUNDING = 1e-9


class Illegal(ValueError):
    """Its text says what is wrong with the move."""


@dataclass(frozen=True)
class Between:
    low: float
    high: float
    whole: bool = False

    def __str__(self) -> str:
        return f"a {'whole ' * self.whole}number from {self.low:,} to {self.high:,}"

    def checked(self, move: Any) -> float:
        number = _number(move, self.whole)
        if not self.low <= number <= self.high:
            raise Illegal(f"{number:,} is out of range")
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

    def __str__(self) -> str:
        numbers = f"{self.parts} {'whole ' * self.whole}numbers"
        return f"a list of {numbers} from 0 that add up to at most {self.total:,}"

    def checked(self, move: Any) -> list[float]:
        if not isinstance(move, list):
            raise Illegal("it is not a list")
        if len(move) != self.parts:
            raise Illegal(f"there {'is' if len(move) == 1 else 'are'} {len(move)} of them")
        numbers = [_number(each, self.whole) for each in move]
        if min(numbers) < 0:
            raise Illegal(f"{min(numbers):,} is below zero")
        if (total := sum(numbers)) > self.total * (1 + _ROUNDING):
            raise Illegal(f"these add up to {total:,.10g}")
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
        raise Illegal("it is not one of them")
    return matches[0]


def described(legal: Legal) -> str:
    if legal is None:
        return "anything that JSON holds"
    if isinstance(legal, Between | Shares):
        return str(legal)
    if len(legal) > 3 and all(type(each) is int for each in legal):
        if max(legal) - min(legal) + 1 == len(legal):
            return str(Between(min(legal), max(legal), whole=True))
    shown = [repr(each) for each in legal[:_MOST_LISTED]]
    return listed([*shown, "another legal move"] if len(legal) > _MOST_LISTED else shown, "or")


def sample(legal: Legal, chance: Random) -> Any:
    assert legal is not None
    return legal.sample(chance) if isinstance(legal, Between | Shares) else chance.choice(legal)


def _as_json_has_it(move: Any) -> Any:
    return list(map(_as_json_has_it, move)) if isinstance(move, tuple | list) else move


def _number(move: Any, whole: bool) -> float:
    if type(move) not in (int, float) or not abs(move) < 1e300:
        raise Illegal("text is no number" if isinstance(move, str) else "it is not a number")
    if whole and move != int(move):
        raise Illegal(f"{move} is not whole")
    number: float = int(move) if whole else move
    return number
