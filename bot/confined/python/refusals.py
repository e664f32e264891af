"""What happens when an entry uses a thing that it may not. Until then, the thing does no harm."""

from typing import Any, NoReturn


class Refused(BaseException):
    """No `Exception`, so that a catch-all in the entry does not quietly play something else."""


class NoFiles(FileNotFoundError, PermissionError):
    """An entry that copes without its file may go on."""


def refuse(message: str) -> NoReturn:
    raise (NoFiles if message.startswith("`open`") else Refused)(message)


class Unavailable:
    """Stands for a module that is not allowed, or for anything taken from one."""

    def __init__(self, message: str) -> None:
        vars(self)["_message"] = message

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
    return Unavailable(f"`{name}` is not allowed in an entry")


for _use in """
    call setattr bool str repr format int float index len iter contains getitem setitem enter exit
    hash eq lt le gt ge neg add radd sub rsub mul rmul truediv rtruediv pow rpow mod rmod
    """.split():
    setattr(Unavailable, f"__{_use}__", Unavailable._use)
