"""Each seat's own clock. It moves only when it is read, so every run of a match sees the same."""

import datetime
import time
from typing import Any

from bot.confined.python.seat_random import entropy

_TICK_NS = 100_000
_STEADY_READINGS = 1000


class Clock:
    #: The round being played, which the host sets.
    round = 0

    def __init__(self) -> None:
        self._start = 1_800_000_000 * 10**9 + entropy(50)
        self._passed = self._readings = self._round = 0

    def passed_ns(self) -> int:
        """Ticks lengthen in a round with many readings, so a wait for a deadline ends soon."""
        self._readings = self._readings + 1 if self._round == Clock.round else 1
        self._round = Clock.round
        self._passed += max(_TICK_NS, _TICK_NS * self._readings**2 // _STEADY_READINGS**2)
        return self._passed

    def passed(self) -> float:
        return self.passed_ns() / 1e9

    def now_ns(self) -> int:
        return self._start + self.passed_ns()

    def now(self) -> float:
        return self.now_ns() / 1e9

    def sleep(self, seconds: float) -> None:
        self._passed += max(0, int(seconds * 1e9))


def time_names(clock: Clock) -> dict[str, Any]:
    def gmtime(seconds: float | None = None) -> time.struct_time:
        return time.gmtime(clock.now() if seconds is None else seconds)

    counters = ("monotonic", "perf_counter", "process_time", "thread_time")
    return {
        **dict.fromkeys(counters, clock.passed),
        **{f"{name}_ns": clock.passed_ns for name in counters},
        "time": clock.now,
        "time_ns": clock.now_ns,
        "sleep": clock.sleep,
        "gmtime": gmtime,
        "localtime": gmtime,
        "ctime": lambda seconds=None: time.asctime(gmtime(seconds)),
        "asctime": lambda moment=None: time.asctime(moment or gmtime()),
        "strftime": lambda form, moment=None: time.strftime(form, moment or gmtime()),
    }


def datetime_names(clock: Clock) -> dict[str, Any]:
    def now(kind: Any, tz: Any = None) -> Any:
        moment = kind.fromtimestamp(clock.now(), tz or datetime.UTC)
        return moment if tz else moment.replace(tzinfo=None)

    def today(kind: Any) -> Any:
        return kind(*time.gmtime(clock.now())[:3])

    readers = dict.fromkeys(("now", "utcnow", "today"), classmethod(now))
    return {
        "datetime": type("datetime", (datetime.datetime,), readers),
        "date": type("date", (datetime.date,), {"today": classmethod(today)}),
    }
