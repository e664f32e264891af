"""What goes into the sandbox, and the verdict that comes out when it fails."""

from dataclasses import dataclass, field

FILE_NAME = "<entry>"
LARGEST_MOVE = 2**63 - 1
SUFFIXES = {"python": ".py", "perl": ".pl", "octave": ".m"}


@dataclass(frozen=True)
class Program:
    kind: str  # class, function or distribution
    language: str
    source: str
    target: str = ""  # The name of the class or function that plays.
    #: Code that spares each of its processes the compiling, which they do if it is missing.
    compiled: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class Guard:
    """The limits on one seat, and which of the two layers hold it."""

    move_seconds: float = 2
    average_move_seconds: float = 0.01
    memory_mb: int = 256
    require_kernel: bool = False
    policy: bool = True  # Off only to show that the kernel layer holds alone.


@dataclass(frozen=True)
class Fault:
    """An entry's own failure. The bot's failures are `BotError`s, and exclude nobody."""

    message: str
    line: int | None = None
    round: int | None = None
    #: Out of time or memory, or killed: the one kind that can depend on the batch or the machine.
    overrun: bool = False

    def __str__(self) -> str:
        when = f"round {self.round}: " if self.round else ""
        return when + self.message + (f" (line {self.line})" if self.line else "")


class EntryFailed(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(str(fault))
        self.fault = fault
