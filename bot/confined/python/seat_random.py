"""Each seat's own `random`. Whatever would ask the system for a seed asks the seat instead."""

import _random
import random
from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property
from types import ModuleType
from typing import Any


class Seat:
    """What one seat has to itself. Nothing is made until the entry asks for it."""

    def __init__(self, seed: bytes, reseeds_numpy: bool) -> None:
        self.seed, self.reseeds_numpy = seed, reseeds_numpy
        self.namespace: dict[str, Any] = {}
        self.modules: dict[str, Any] = {}
        #: What its stand-in modules keep, and where its printing goes.
        self.own: dict[str, Any] = {}
        self.redirected: dict[str, Any] = {}

    @cached_property
    def random(self) -> "RandomModule":
        return RandomModule(int.from_bytes(self.seed))

    @cached_property
    def entropy(self) -> "Random":
        return Random(self.seed)


SEAT: ContextVar[Seat] = ContextVar("seat")


def entropy(bits: int) -> int:
    return SEAT.get().entropy.getrandbits(bits)


class Random(random.Random):
    def seed(self, a: Any = None, version: int = 2) -> None:
        super().seed(entropy(128) if a is None else a, version)


class RandomModule(Random):
    """Stands in for the module: there too, the functions are one generator's methods."""

    __all__ = random.__all__
    Random = SystemRandom = Random

    def __init__(self, seed: int) -> None:
        _random.Random.seed(self, seed)  # What the library comes to, for a whole number.
        self.gauss_next = None


class _CurrentRandom(ModuleType):
    """For the library code that draws from `random` on an entry's behalf."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        method: Callable[..., Any] = getattr(SEAT.get().random, name)
        return method


CURRENT_RANDOM = _CurrentRandom("random")
