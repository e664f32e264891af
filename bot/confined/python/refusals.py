"""What happens when an entry uses a thing that it may not. Until then, the thing does no harm.

Each message is a packed phrase. An entry can catch these, and is to get hold of nothing but text.
"""

from typing import Any, NoReturn

from bot.wording.phrase import Phrase, packed, phrase


class Refused(BaseException):
    """No `Exception`, so that a catch-all in the entry does not quietly play something else."""


class NoFiles(FileNotFoundError, PermissionError):
    """An entry that copes without its file may go on."""


class ReadOnly(TypeError):
    """A write to what an entry's seats share."""


def read_only() -> ReadOnly:
    return ReadOnly(packed(phrase("fault.read_only")))


def refuse(message: str, opens_file: bool = False) -> NoReturn:
    raise (NoFiles if opens_file else Refused)(message)


class Unavailable:
    """Stands for a module that is not allowed, or for anything taken from one."""

    def __init__(self, why: Phrase) -> None:
        vars(self)["_message"] = packed(why)

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return []
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __mro_entries__(self, bases: object) -> tuple[type]:
        """A class of tests may inherit from it, as long as none is made."""
        return (type("Unavailable", (), {"__new__": self._use}),)

    def _use(self, *_: object, **__: object) -> NoReturn:
        refuse(self._message)


def not_allowed(name: str) -> Unavailable:
    return Unavailable(phrase("fault.not_allowed", name=name))


for _use in """
    call setattr bool str repr format int float index len iter contains getitem setitem enter exit
    hash eq lt le gt ge neg add radd sub rsub mul rmul truediv rtruediv pow rpow mod rmod
    """.split():
    setattr(Unavailable, f"__{_use}__", Unavailable._use)
